//! Edits of modules before a spec is approved, on a host whose edits the guard may not see.
//!
//! The base checkpoint is taken at the approval, so it would hide such an edit from each check and
//! from the review. So the modules' files are noted earlier: when the MCP server starts, and when a
//! spec stops writing.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use odoo_source::addons::MANIFEST;
use sdd_base::digest::Digest;
use sdd_base::{AtPath, Cancel, refuse};
use serde::{Deserialize, Serialize};

use super::Position;
use super::ownership::{Party, Stake};
use crate::error::Result;
use crate::project::Project;
use crate::store::files;
use crate::{checkpoint, mailbox};

/// The project's modules at one moment.
#[derive(Default, Serialize, Deserialize)]
struct Listing {
    module_dirs: Vec<String>,
    files: BTreeMap<String, Digest>,
}

impl Listing {
    fn now(project: &Project, cancel: &Cancel) -> Result<Self> {
        let mut listing = Self::default();
        for file in checkpoint::list_files(project, &[String::new()], cancel)?.files {
            let (dir, name) = file.path.rsplit_once('/').unwrap_or(("", &file.path));
            if name == MANIFEST {
                listing.module_dirs.push(dir.to_owned());
            }
        }
        // The server may be set up for all of a person's projects. One without modules is not read.
        if !listing.module_dirs.is_empty() {
            let tree = checkpoint::scan(project, &[String::new()], cancel)?;
            for dir in &listing.module_dirs {
                let entries = tree.under(dir).iter();
                let digests = entries.map(|entry| (entry.path.clone(), entry.digest));
                listing.files.extend(digests);
            }
        }
        Ok(listing)
    }

    fn noted(project: &Project) -> Result<Self> {
        let path = place(project);
        let bytes = fs::read(&path).at("read", &path)?;
        match postcard::from_bytes(&bytes) {
            Ok(listing) => Ok(listing),
            Err(error) => refuse!("{} is damaged: {error}.", path.display()),
        }
    }
}

fn place(project: &Project) -> PathBuf {
    mailbox::path_of_project(project, "modules")
}

fn are_watched(project: &Project) -> bool {
    place(project).exists()
}

/// From now on, an edit of a module is an early one.
fn note_files(project: &Project) -> Result<()> {
    // If this fails, the gate must say so, and not compare with an older listing.
    files::remove(&place(project))?;
    let listing = Listing::now(project, &Cancel::default())?;
    let bytes = postcard::to_stdvec(&listing).expect("a listing is plain data");
    mailbox::create_dir(project)?;
    files::write(&place(project), bytes, files::PRIVATE)
}

/// For a server that has just started. A spec that still waits for its approval keeps the listing
/// of the server before it.
pub fn begin_watch(project: &Project) -> Result<()> {
    let phase = Position::of(project).phase;
    let awaits_approval = phase.is_some_and(|phase| !phase.is_writing() && !phase.has_ended());
    if awaits_approval && are_watched(project) {
        return Ok(());
    }
    note_files(project)
}

/// Runs a call of any host. If it ends a spec's writing, that spec's work is no early edit of the
/// next one.
pub fn around_call<T>(project: &Project, call: impl FnOnce() -> T) -> T {
    let is_writing = || Position::of(project).writing_spec().is_some();
    let was_writing = are_watched(project) && is_writing();
    let answer = call();
    if was_writing && !is_writing() {
        // If it fails, the next gate says so.
        let _ = note_files(project);
    }
    answer
}

/// The files of modules that were added, changed or deleted since they were noted, but for those
/// that another spec is writing.
pub fn find(project: &Project, spec_id: &str, cancel: &Cancel) -> Result<BTreeSet<String>> {
    let noted = Listing::noted(project)?;
    let now = Listing::now(project, cancel)?;
    let paths = noted.files.keys().chain(now.files.keys());
    let differing = paths.filter(|path| noted.files.get(*path) != now.files.get(*path));
    let mut edited: BTreeSet<_> = differing.cloned().collect();

    let mut others = Party::others(project, Some(spec_id))?;
    others.retain(|other| other.state.phase.is_writing());
    for dir in &now.module_dirs {
        if others.iter().any(|other| other.stake(dir) != Stake::None) {
            edited.retain(|path| !Path::new(path).starts_with(dir));
        }
    }
    Ok(edited)
}
