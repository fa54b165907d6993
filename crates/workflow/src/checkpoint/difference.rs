//! How the project's files differ from a checkpoint.

use sdd_base::{Cancel, refuse, text};

use super::exclusion::{OffLimits, PathKind};
use super::manifest::Checkpoint;
use super::paths::{clean_dirs, is_under};
use super::scan::scan;
use super::tree::{Entry, Tree};
use crate::error::Result;
use crate::project::Project;

/// The files that are not as a checkpoint has them, whether or not they could be restored.
///
/// It names no file that is off limits or that the checkpoint left out. The lists of files are
/// sorted by path.
pub struct Difference {
    /// The folders that were compared.
    pub dirs: Vec<String>,
    /// The files that were changed or deleted since, as the checkpoint has them.
    pub differing: Vec<Entry>,
    /// Those of them that were deleted.
    pub deleted: Vec<String>,
    /// The files that were made since.
    pub created: Vec<String>,
}

impl Difference {
    /// `only` narrows the comparison to some folders. It comes from [`clean_dirs`].
    pub fn since(
        project: &Project,
        checkpoint: &Checkpoint,
        only: &[String],
        cancel: &Cancel,
    ) -> Result<Self> {
        let dirs = dirs_to_compare(checkpoint, only)?;
        let mut then = checkpoint.tree(project)?;
        for dir in only {
            let was_there = then.files.iter().any(|entry| is_under(&entry.path, dir));
            if !was_there && !project.root.join(dir).exists() {
                refuse!(
                    "{dir} is neither in the project nor in checkpoint {}.",
                    checkpoint.id
                );
            }
        }
        let now = scan(project, &dirs, cancel)?;
        if checkpoint.is_from_old_plugin() {
            keep_present_modes(&mut then, &now);
        }
        let off_limits = OffLimits::of(project);
        let differing: Vec<Entry> = then
            .files
            .iter()
            .filter(|entry| dirs.iter().any(|dir| is_under(&entry.path, dir)))
            .filter(|entry| now.get(&entry.path) != Some(entry))
            .filter(|entry| !off_limits.covers(&entry.path, PathKind::File))
            .cloned()
            .collect();
        let deleted = differing
            .iter()
            .filter(|entry| !project.root.join(&entry.path).exists())
            .map(|entry| entry.path.clone())
            .collect();
        let created = now
            .files
            .into_iter()
            .map(|entry| entry.path)
            .filter(|path| then.get(path).is_none() && !then.leaves_out(path))
            .collect();
        Ok(Self {
            dirs,
            differing,
            deleted,
            created,
        })
    }

    /// The differing files that still exist.
    pub fn changed(&self) -> impl Iterator<Item = &String> {
        let paths = self.differing.iter().map(|entry| &entry.path);
        paths.filter(|path| self.deleted.binary_search(path).is_err())
    }
}

/// The folders that are both asked for and covered by the checkpoint.
fn dirs_to_compare(checkpoint: &Checkpoint, only: &[String]) -> Result<Vec<String>> {
    let covered_dirs = clean_dirs(&checkpoint.manifest.dirs)?;
    let mut dirs = Vec::new();
    for covered in &covered_dirs {
        for asked in only {
            if is_under(covered, asked) {
                dirs.push(covered.clone());
            } else if is_under(asked, covered) {
                dirs.push(asked.clone());
            }
        }
    }
    if dirs.is_empty() {
        refuse!(
            "Checkpoint {} covers only {}. Give dirs inside that, or none.",
            checkpoint.id,
            text::list(&covered_dirs, 10)
        );
    }
    Ok(dirs)
}

/// The TypeScript plugin kept no modes, so a file keeps the one that it has.
fn keep_present_modes(then: &mut Tree, now: &Tree) {
    for entry in &mut then.files {
        if let Some(present) = now.get(&entry.path) {
            entry.mode = present.mode;
        }
    }
}
