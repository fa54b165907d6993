//! Which project a conversation works in after it has moved to another folder.

use std::path::{Path, PathBuf};

use sdd_base::disk;

use super::git;
use super::layout::holds_plugin_files;

/// The root of the other project that `working_dir` is in, or `None` while it is in the one at
/// `opened_in`.
///
/// A folder below the first one belongs to it, a submodule or a clone of other addons included. The
/// exceptions are a git worktree, which is a second copy of the source, and a folder where the
/// plugin has worked by itself. A folder above the first one is only a place to run commands from.
pub fn moved_to(opened_in: &Path, working_dir: &Path) -> Option<PathBuf> {
    if opened_in == working_dir {
        return None;
    }
    let opened_in = disk::resolve(opened_in);
    let working_dir = disk::resolve(working_dir);
    if opened_in.starts_with(&working_dir) {
        return None;
    }
    // The folders that hold `working_dir` and not `opened_in`, from the inside out.
    let candidates = working_dir
        .ancestors()
        .take_while(|dir| !opened_in.starts_with(dir));
    for dir in candidates.clone() {
        if git::is_worktree(dir) || holds_plugin_files(dir) {
            return Some(dir.to_owned());
        }
    }
    if working_dir.starts_with(&opened_in) {
        return None;
    }
    for dir in candidates {
        if git::is_checkout(dir) {
            return Some(dir.to_owned());
        }
    }
    Some(working_dir)
}
