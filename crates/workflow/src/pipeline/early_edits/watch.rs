//! When the modules are copied: at the start of an MCP server, and when a spec stops writing.

use std::path::PathBuf;
use std::time::Duration;

use crate::checkpoint::KeptModules;
use crate::error::Result;
use crate::mailbox;
use crate::pipeline::phase::Phase;
use crate::pipeline::spec::Position;
use crate::pipeline::spec::ownership::Party;
use crate::project::{Project, specs};
use crate::store::Lock;

fn place(project: &Project) -> PathBuf {
    mailbox::path_of_project(project, "modules")
}

fn lock_path(project: &Project) -> PathBuf {
    mailbox::path_of_project(project, "watch")
}

/// Whether an MCP server runs for this project.
pub fn is_served(project: &Project) -> bool {
    Lock::is_held(&lock_path(project))
}

pub fn kept(project: &Project) -> Option<KeptModules> {
    KeptModules::open(&place(project))
}

/// For a server that has just started. The copy of another server stays if that one still runs, or
/// has left a spec that waits for approval. The lock tells a later server that this one runs.
pub fn begin(project: &Project) -> Result<Option<Lock>> {
    mailbox::create_dir(project)?;
    let lock = Lock::take_within(&lock_path(project), Duration::ZERO)?;
    let stays = match kept(project) {
        Some(kept) => lock.is_none() || has_draft_since(project, &kept.kept_at)?,
        None => false,
    };
    if !stays {
        KeptModules::keep(project, &place(project))?;
    }
    Ok(lock)
}

fn has_draft_since(project: &Project, time: &str) -> Result<bool> {
    for id in specs::ids(project) {
        if let Some(Party { state, .. }) = Party::of(project, &id)?
            && state.phase != Phase::Done
            && state.base_checkpoint.is_none()
            && state.updated_at.as_str() >= time
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Runs a call of any host. If it ends a spec's writing, that spec's work is no early edit of the
/// next one.
pub fn around_call<T>(project: &Project, call: impl FnOnce() -> T) -> T {
    let is_writing = || Position::of(project).writing_spec().is_some();
    let was_writing = place(project).exists() && is_writing();
    let answer = call();
    if was_writing && !is_writing() {
        // If it fails there is no copy, and the next gate says so.
        let _ = KeptModules::keep(project, &place(project));
    }
    answer
}
