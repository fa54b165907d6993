//! The little that the plugin reads of git. It never runs git.

use std::fs;
use std::path::{Path, PathBuf};

pub fn is_checkout(dir: &Path) -> bool {
    dir.join(".git").exists()
}

/// A submodule has a `.git` file too. Only a worktree's names a folder that holds `commondir`.
pub fn is_worktree(dir: &Path) -> bool {
    linked_git_dir(dir).is_some_and(|git_dir| git_dir.join("commondir").is_file())
}

/// The branch of the checkout that holds `dir`, or its commit if it is on no branch.
pub fn branch(dir: &Path) -> Option<String> {
    let head = fs::read_to_string(git_dir(dir)?.join("HEAD")).ok()?;
    Some(
        head.trim()
            .trim_start_matches("ref: refs/heads/")
            .to_owned(),
    )
}

/// The commit of that branch. `None` where git keeps it in no file of its own, as in a worktree.
pub fn commit(dir: &Path) -> Option<String> {
    let file = git_dir(dir)?.join("refs/heads").join(branch(dir)?);
    Some(fs::read_to_string(file).ok()?.trim().to_owned())
}

fn git_dir(dir: &Path) -> Option<PathBuf> {
    let checkout = dir.ancestors().find(|dir| is_checkout(dir))?;
    Some(linked_git_dir(checkout).unwrap_or_else(|| checkout.join(".git")))
}

fn linked_git_dir(dir: &Path) -> Option<PathBuf> {
    let link = fs::read_to_string(dir.join(".git")).ok()?;
    Some(dir.join(link.strip_prefix("gitdir:")?.trim()))
}
