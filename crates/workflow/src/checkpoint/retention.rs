//! Removes checkpoints, and the stored content that only they needed.

use std::collections::HashSet;

use sdd_base::digest::Digest;
use sdd_base::disk;

use super::cache::Cache;
use super::layout::{DIR, MANIFEST, PACKS};
use super::manifest::Checkpoint;
use super::packs::Packs;
use super::tree::Tree;
use super::{catalog, database_copies, loaded};
use crate::error::Result;
use crate::project::{Project, copies, pointers};
use crate::store::{Lock, files};

/// Keeps the newest `maxCheckpoints`, those in `spared`, and every checkpoint that is active, is a
/// base, holds a journal or a database, or holds what a restore replaced.
pub(super) fn drop_oldest(project: &Project, lock: &Lock, spared: &[&str]) -> Result<()> {
    let active: Vec<_> = pointers::all(project)?
        .into_iter()
        .filter_map(|stored| stored.pointer.checkpoint_id)
        .collect();
    let copies = database_copies::all(project)?;
    let is_in_use = |checkpoint: &Checkpoint| {
        spared.contains(&checkpoint.id.as_str())
            || active.contains(&checkpoint.id)
            || checkpoint.is_base(project)
            || checkpoint.is_from_restore()
            || checkpoint.has_journal()
            || copies
                .iter()
                .any(|copy| copy.checkpoint.as_ref() == Some(&checkpoint.id))
    };
    let newest_first = catalog::list(project)?.into_iter().rev();
    let unused: Vec<_> = newest_first
        .skip(project.config.max_checkpoints as usize)
        .filter(|checkpoint| !is_in_use(checkpoint))
        .collect();
    remove(project, lock, &unused)
}

/// Removes the checkpoint even if it is in use, and then every conversation's pointer to it.
pub fn drop_one(project: &Project, checkpoint: Checkpoint) -> Result<()> {
    let id = checkpoint.id.clone();
    let lock = catalog::lock(project)?;
    remove(project, &lock, &[checkpoint])?;
    drop(lock);
    pointers::forget_checkpoint(project, &id)
}

fn remove(project: &Project, _: &Lock, checkpoints: &[Checkpoint]) -> Result<()> {
    if checkpoints.is_empty() {
        return Ok(());
    }
    for checkpoint in checkpoints {
        files::refuse_links(&project.root, &checkpoint.dir)?;
        copies::forget(project, &checkpoint.dir)?;
        // The manifest goes first. Without it the rest is no checkpoint, however far this gets.
        files::remove(&checkpoint.dir.join(MANIFEST))?;
        files::remove(&checkpoint.dir)?;
    }
    collect_garbage(project)
}

/// Removes the trees and the content that no checkpoint needs. When in doubt, it removes nothing.
fn collect_garbage(project: &Project) -> Result<()> {
    let kept = catalog::list(project)?;
    // A manifest that cannot be read may be mended, and must then still find its content.
    if count_manifests(project)? > kept.len() {
        return Ok(());
    }
    let trees_dir = Tree::dir(project);
    files::refuse_links(&project.root, &trees_dir)?;
    let live_trees: HashSet<_> = kept
        .iter()
        .filter_map(|checkpoint| checkpoint.manifest.tree)
        .chain(loaded::trees(project))
        .collect();
    let mut dead_trees = disk::names_in(&trees_dir)?;
    dead_trees.retain(|name| !live_trees.iter().any(|tree| tree.to_string() == *name));
    if dead_trees.is_empty() {
        return Ok(());
    }

    let sizes = kept.iter().map(|checkpoint| checkpoint.manifest.bytes);
    if Packs::is_worth_sweeping(project, sizes.max().unwrap_or(0))? {
        let Ok(live_content) = content_of(project, &live_trees) else {
            return Ok(());
        };
        Packs::open(project)?.sweep(&live_content)?;
    }
    if live_trees.is_empty() {
        Cache::forget(project);
    }
    for name in dead_trees {
        files::remove(&trees_dir.join(name))?;
    }
    for folder in [trees_dir, project.sdd(DIR).join(PACKS)] {
        copies::keep_new_files(project, &folder)?;
        copies::forget_removed_files(project, &folder)?;
    }
    Ok(())
}

/// How many folders have a manifest, whether or not it can be read.
fn count_manifests(project: &Project) -> Result<usize> {
    let dir = project.sdd(DIR);
    let has_manifest = |name: &&String| dir.join(name).join(MANIFEST).exists();
    Ok(disk::names_in(&dir)?.iter().filter(has_manifest).count())
}

/// The digests of all the files in these trees.
fn content_of(project: &Project, trees: &HashSet<Digest>) -> Result<HashSet<Digest>> {
    let mut content = HashSet::new();
    for digest in trees {
        let tree = Tree::load(project, *digest)?;
        content.extend(tree.files.iter().map(|entry| entry.digest));
    }
    Ok(content)
}
