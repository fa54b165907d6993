//! When the modules are copied: all at the start of an MCP server, and a spec's own when it is DONE.

use std::path::PathBuf;

use sdd_base::clock;

use crate::checkpoint::KeptModules;
use crate::error::Result;
use crate::mailbox;
use crate::pipeline::phase::Phase;
use crate::pipeline::spec::Spec;
use crate::pipeline::spec::ownership::Party;
use crate::project::{Project, git, specs};
use crate::store::{Presence, files};

/// Long enough for a weekend. A draft that has not moved for longer counts as given up.
const DRAFT_MINUTES: i64 = 3 * 24 * 60;

fn place(project: &Project) -> PathBuf {
    mailbox::path_of_project(project, "modules")
}

fn place_of_servers(project: &Project) -> PathBuf {
    mailbox::path_of_project(project, "servers")
}

/// Whether an MCP server runs for this project.
pub fn is_served(project: &Project) -> bool {
    Presence::is_shown(&place_of_servers(project))
}

pub fn kept(project: &Project) -> Result<Option<KeptModules>> {
    KeptModules::open(&place(project))
}

/// For a server that has just started. It keeps the result for as long as it runs.
pub fn begin(project: &Project) -> Result<Presence> {
    mailbox::create_dir(project)?;
    let needs_copy = !is_copy_in_use(project)?;
    let presence = Presence::show(&place_of_servers(project))?;
    if needs_copy {
        KeptModules::keep(project, &place(project))?;
    }
    Ok(presence)
}

/// Whether another server still runs, or has left a spec that waits for approval on this branch.
fn is_copy_in_use(project: &Project) -> Result<bool> {
    let Some(KeptModules { listing, .. }) = kept(project)? else {
        return Ok(false);
    };
    if is_served(project) {
        return Ok(true);
    }
    let mut states = Vec::new();
    for id in specs::ids(project) {
        states.extend(Party::of(project, &id)?.map(|spec| spec.state));
    }
    let Some(latest) = states.iter().max_by_key(|state| &state.updated_at) else {
        return Ok(false);
    };
    let is_draft = latest.phase != Phase::Done && latest.base_checkpoint.is_none();
    let is_recent =
        latest.updated_at >= listing.kept_at && clock::is_after(&latest.updated_at, -DRAFT_MINUTES);
    Ok(is_draft && is_recent && listing.branch == git::branch(&project.root))
}

/// On any host: the work of a spec that is DONE is no early edit of the next one.
pub fn accept_work_of(project: &Project, spec: &Spec) -> Result<()> {
    let (Some(modules), Some(kept)) = (&spec.state.ended_with, kept(project)?) else {
        return Ok(());
    };
    // A module that is only linked into the project has no copy.
    let mut folders: Vec<_> = modules.keys().cloned().collect();
    folders.retain(|folder| files::refuse_links(&project.root, &project.root.join(folder)).is_ok());
    kept.renew(project, &folders)
}
