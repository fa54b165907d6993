//! Which folders are modules, and what their files are to a server.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use sdd_base::disk::slashed;

pub const MANIFEST: &str = "__manifest__.py";

const SEARCH_DEPTH: usize = 6;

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
    let under = |folders: &[&str]| folders.iter().any(|folder| path.starts_with(folder));
    if path.ends_with(".py") {
        if under(&["tests/"]) {
            FileKind::Other
        } else {
            FileKind::Loaded
        }
    } else if !path.ends_with(".xml")
        && !path.ends_with(".csv")
        && under(&[
            "readme/",
            "README",
            "HISTORY",
            "doc/",
            "i18n/",
            "static/description/",
        ])
    {
        FileKind::Prose
    } else {
        FileKind::Other
    }
}

pub fn is_module(dir: &Path) -> bool {
    dir.join(MANIFEST).is_file()
}

/// The module's technical name. `dir` is relative to `root`, and empty when the project is the module.
pub fn name_of(root: &Path, dir: &str) -> String {
    root.join(dir)
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// The folders of the modules at or under `root`, relative to it, nearest first.
pub fn modules_under(root: &Path) -> impl Iterator<Item = PathBuf> {
    let mut folders = VecDeque::from([(PathBuf::new(), 0)]);
    std::iter::from_fn(move || {
        while let Some((folder, depth)) = folders.pop_front() {
            let dir = root.join(&folder);
            if is_module(&dir) {
                return Some(folder);
            }
            if depth < SEARCH_DEPTH
                && (depth < 2 || !dir.is_symlink())
                && !dir.join("pyvenv.cfg").exists()
            {
                let children = fs::read_dir(&dir).into_iter().flatten().flatten();
                let mut names: Vec<_> = children
                    .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_file()))
                    .map(|entry| entry.file_name())
                    .filter(|name| {
                        !name.as_encoded_bytes().starts_with(b".") && name != "node_modules"
                    })
                    .collect();
                names.sort();
                folders.extend(names.into_iter().map(|name| (folder.join(name), depth + 1)));
            }
        }
        None
    })
}

/// The path from the project's root of a module's file. `dir` is empty when the project is the module.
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

/// A module's files, relative to it and sorted. Hidden folders and caches are passed over.
/// A folder that is a link, or cannot be listed, stands in the list as a file does.
pub fn files_of(dir: &Path, enters: &dyn Fn(&str) -> bool) -> Vec<String> {
    let (mut files, mut folders) = (Vec::new(), vec![String::new()]);
    while let Some(folder) = folders.pop() {
        let Ok(entries) = fs::read_dir(dir.join(&folder)) else {
            files.extend(folder.strip_suffix('/').map(str::to_owned));
            continue;
        };
        for entry in entries.flatten() {
            let name = entry.file_name();
            let name = name.to_string_lossy();
            let path = format!("{folder}{name}");
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                files.push(path);
            } else if !name.starts_with('.')
                && name != "node_modules"
                && name != "__pycache__"
                && enters(&path)
            {
                folders.push(path + "/");
            }
        }
    }
    files.sort();
    files
}
