//! Logbook entries that wait for the next change of their spec.
//!
//! Accepting a spec's files must not rewrite them. They often come from git, and a file that was
//! rewritten after `git stash` makes `git stash pop` fail.

use std::path::PathBuf;

use sdd_base::digest::Digest;

use super::logbook::{Logbook, Node};
use crate::error::Result;
use crate::project::{Project, copies};
use crate::store::{Lock, files, lines};

fn path(project: &Project, spec_id: &str) -> PathBuf {
    let name = format!("{}.jsonl", Digest::of(spec_id));
    copies::dir(project).join("unwritten").join(name)
}

pub fn add(project: &Project, _: &Lock, spec_id: &str, entry: &Node) -> Result<()> {
    let path = path(project, spec_id);
    files::create_private_dir(path.parent().unwrap_or(&path))?;
    lines::append(&path, entry)
}

/// Adds the waiting entries to the logbook, and says whether there were any.
pub fn add_to(project: &Project, spec_id: &str, logbook: &mut Logbook) -> Result<bool> {
    let waiting: Vec<Node> = lines::read(&path(project, spec_id))?;
    let has_any = !waiting.is_empty();
    for entry in waiting {
        logbook.add_unless_present(entry);
    }
    Ok(has_any)
}

pub fn clear(project: &Project, _: &Lock, spec_id: &str) -> Result<()> {
    files::remove(&path(project, spec_id))?;
    Ok(())
}
