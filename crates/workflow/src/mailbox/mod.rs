//! What the MCP server, the hook and the person's terminal leave for each other.
//!
//! They are separate processes, so they meet in files. Those lie in the state folder, where the
//! guard and a client's sandbox keep the agent from writing.

pub mod clients;
pub mod hook_notes;
pub mod questions;

use std::path::PathBuf;

use sdd_base::digest::Digest;
use sdd_base::{clock, disk};

use crate::error::Result;
use crate::project::Project;
use crate::store::files;

const DIR: &str = "mcp";
const KEPT_MINUTES: i64 = 30 * 24 * 60;

fn dir(project: &Project) -> PathBuf {
    project.state_dir.join(DIR)
}

/// The place of a file. `kind` starts its name, and `key` tells it from the others of that kind.
fn path(project: &Project, kind: &str, key: impl AsRef<[u8]>) -> PathBuf {
    dir(project).join(format!("{kind}-{}", Digest::of(key)))
}

/// The place of a file of which each project has one.
pub fn path_of_project(project: &Project, kind: &str) -> PathBuf {
    path(project, kind, project.root.as_os_str().as_encoded_bytes())
}

pub fn create_dir(project: &Project) -> Result<()> {
    files::create_private_dir(&dir(project))
}

/// Removes what nobody has fetched or renewed for a long time.
pub fn remove_old_files(project: &Project) -> Result<()> {
    let dir = dir(project);
    for name in disk::names_in(&dir)? {
        let file = dir.join(name);
        if clock::written_at(&file).is_some_and(|time| !clock::is_after(&time, -KEPT_MINUTES)) {
            files::remove(&file)?;
        }
    }
    Ok(())
}
