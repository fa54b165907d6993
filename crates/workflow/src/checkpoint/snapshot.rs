//! Takes a checkpoint.

use sdd_base::{Cancel, clock, text};

use super::manifest::{Checkpoint, Manifest};
use super::packs::Packs;
use super::tree::Tree;
use super::{catalog, retention, scan, walk};
use crate::error::Result;
use crate::project::{Project, copies, git, specs};
use crate::store::Lock;

/// What a new checkpoint is to cover, and what it belongs to.
pub struct Request<'a> {
    pub label: &'a str,
    /// From `clean_dirs`.
    pub dirs: &'a [String],
    pub spec_id: Option<&'a str>,
    pub phase: Option<String>,
    /// A spec's base checkpoint is kept until the spec ends.
    pub base: bool,
}

/// A checkpoint that has just been taken, with its tree still in memory.
pub struct Snapshot {
    pub checkpoint: Checkpoint,
    pub tree: Tree,
}

/// Refuses if a checkpoint of the whole project would be over the limits.
pub fn require_room(project: &Project, cancel: &Cancel) -> Result<()> {
    specs::require_no_source(project)?;
    walk::list(project, &[String::new()], cancel)?;
    Ok(())
}

/// Takes a checkpoint, lets `activate` point at it, and then drops the oldest ones that are not in
/// use.
pub fn take(
    project: &Project,
    request: &Request,
    cancel: &Cancel,
    activate: impl FnOnce(&Checkpoint) -> Result<()>,
) -> Result<Snapshot> {
    take_adjusted(project, request, cancel, |_| Ok(()), activate)
}

/// [`take`] for the files as `adjust` leaves them. What it adds must be in the store when it
/// returns. It runs under the lock of the checkpoints.
pub fn take_adjusted(
    project: &Project,
    request: &Request,
    cancel: &Cancel,
    adjust: impl FnOnce(&mut Tree) -> Result<()>,
    activate: impl FnOnce(&Checkpoint) -> Result<()>,
) -> Result<Snapshot> {
    specs::require_no_source(project)?;
    let lock = catalog::lock(project)?;
    let mut tree = store_content(project, request, cancel)?;
    adjust(&mut tree)?;
    let snapshot = publish(project, &lock, request, tree)?;
    activate(&snapshot.checkpoint)?;
    retention::drop_oldest(project, &lock, &[&snapshot.checkpoint.id])?;
    copies::tidy(project)?;
    Ok(snapshot)
}

/// Writes the content, then the tree, then the manifest. It drops no checkpoint.
pub(super) fn store(
    project: &Project,
    lock: &Lock,
    request: &Request,
    cancel: &Cancel,
) -> Result<Snapshot> {
    publish(
        project,
        lock,
        request,
        store_content(project, request, cancel)?,
    )
}

fn store_content(project: &Project, request: &Request, cancel: &Cancel) -> Result<Tree> {
    let packs = Packs::open(project)?;
    packs.remove_drafts()?;
    scan::scan_and_store(project, request.dirs, &packs, cancel)
}

fn publish(project: &Project, lock: &Lock, request: &Request, tree: Tree) -> Result<Snapshot> {
    let created_at = clock::now();
    let tree_digest = tree.save(project)?;
    let manifest = Manifest {
        label: text::clip(&text::one_line(request.label), 200),
        created_at,
        phase: request.phase.clone(),
        spec_id: request.spec_id.map(str::to_owned),
        session_id: project.caller.conversation.clone(),
        dirs: request.dirs.iter().map(|dir| dot_for_root(dir)).collect(),
        base: request.base,
        branch: git::branch(&project.root),
        commit: git::commit(&project.root),
        tree: Some(tree_digest),
        file_count: tree.files.len(),
        bytes: tree.files.iter().map(|entry| entry.bytes).sum(),
        ..Manifest::default()
    };
    let checkpoint = catalog::publish(project, lock, manifest)?;
    Ok(Snapshot { checkpoint, tree })
}

fn dot_for_root(dir: &str) -> String {
    let shown = if dir.is_empty() { "." } else { dir };
    shown.to_owned()
}
