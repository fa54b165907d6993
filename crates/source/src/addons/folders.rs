//! Which folders are modules, and what their files are to a server.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use sdd_base::disk::slashed;

pub const MANIFEST: &str = "__manifest__.py";

/// How far below a root a module may lie.
const SEARCH_DEPTH: usize = 6;
/// From this depth on, the search does not enter links.
const LINK_DEPTH: usize = 2;

/// How the paths of documentation and translations start.
const PROSE: [&str; 6] = [
    "readme/",
    "README",
    "HISTORY",
    "doc/",
    "i18n/",
    "static/description/",
];

/// What a module's file is to a running server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Python or the manifest: read once for each server process.
    Loaded,
    /// Data, views, assets and tests.
    Other,
    /// Documentation and translations, which change no behaviour.
    Prose,
}

/// `path` starts inside the module's folder.
pub fn kind_of(path: &str) -> FileKind {
    if path.starts_with("tests/") || path.ends_with(".xml") || path.ends_with(".csv") {
        FileKind::Other
    } else if path.ends_with(".py") {
        FileKind::Loaded
    } else if PROSE.iter().any(|start| path.starts_with(start)) {
        FileKind::Prose
    } else {
        FileKind::Other
    }
}

pub fn is_module(dir: &Path) -> bool {
    dir.join(MANIFEST).is_file()
}

/// The module's technical name. `dir` is relative to `root`, and empty when the project is the
/// module.
pub fn name_of(root: &Path, dir: &str) -> String {
    root.join(dir)
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// The folders of the modules at or under `root`, relative to it, nearest first.
pub fn modules_under(root: &Path) -> impl Iterator<Item = PathBuf> {
    let mut queue = VecDeque::from([(PathBuf::new(), 0)]);
    std::iter::from_fn(move || {
        while let Some((folder, depth)) = queue.pop_front() {
            let dir = root.join(&folder);
            if is_module(&dir) {
                return Some(folder);
            }
            if is_searched(&dir, depth) {
                for name in subfolders(&dir) {
                    queue.push_back((folder.join(name), depth + 1));
                }
            }
        }
        None
    })
}

fn is_searched(dir: &Path, depth: usize) -> bool {
    if depth >= SEARCH_DEPTH || (depth >= LINK_DEPTH && dir.is_symlink()) {
        return false;
    }
    let is_virtual_environment = dir.join("pyvenv.cfg").exists();
    !is_virtual_environment
}

/// The names of the folders and links in `dir` that may hold modules, sorted.
fn subfolders(dir: &Path) -> Vec<OsString> {
    let mut names: Vec<_> = entries_in(dir)
        .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_file()))
        .map(|entry| entry.file_name())
        .filter(|name| !name.as_encoded_bytes().starts_with(b".") && name != "node_modules")
        .collect();
    names.sort();
    names
}

/// What can be read of a folder. One that cannot be listed is empty.
pub(super) fn entries_in(dir: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(dir).into_iter().flatten().flatten()
}

/// The path from the project's root of a module's file. `dir` is empty when the project is the
/// module.
pub fn path_in(dir: &str, file: &str) -> String {
    if dir.is_empty() {
        file.to_owned()
    } else {
        format!("{dir}/{file}")
    }
}

/// The folder of the module of that name nearest to the root, relative to it.
pub fn find(root: &Path, name: &str) -> Option<String> {
    modules_under(root)
        .map(|folder| slashed(&folder))
        .find(|dir| name_of(root, dir) == name)
}

/// A module's files, relative to it and sorted. Hidden folders and caches are passed over, and so
/// is each folder whose path `enters` refuses.
///
/// A folder that is a link, or cannot be listed, stands in the list as a file does.
pub fn files_of(dir: &Path, enters: &dyn Fn(&str) -> bool) -> Vec<String> {
    let mut files = Vec::new();
    // Each ends in `/`, but for the module's own folder, which is empty.
    let mut folders = vec![String::new()];
    while let Some(folder) = folders.pop() {
        let Ok(entries) = fs::read_dir(dir.join(&folder)) else {
            if let Some(path) = folder.strip_suffix('/') {
                files.push(path.to_owned());
            }
            continue;
        };
        for entry in entries.flatten() {
            let name = entry.file_name();
            let name = name.to_string_lossy();
            let path = format!("{folder}{name}");
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                files.push(path);
            } else if !is_hidden_or_cache(&name) && enters(&path) {
                folders.push(path + "/");
            }
        }
    }
    files.sort();
    files
}

fn is_hidden_or_cache(folder: &str) -> bool {
    folder.starts_with('.') || folder == "node_modules" || folder == "__pycache__"
}
