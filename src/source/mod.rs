//! What the plugin knows of Odoo modules on disk.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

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
        if under(&["tests/"]) { FileKind::Other } else { FileKind::Loaded }
    } else if !path.ends_with(".xml")
        && !path.ends_with(".csv")
        && under(&["readme/", "README", "HISTORY", "doc/", "i18n/", "static/description/"])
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
    root.join(dir).file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The folder of the module of that name nearest to the root, relative to it.
pub fn find(root: &Path, name: &str) -> Option<String> {
    let mut folders = VecDeque::from([(PathBuf::new(), 0)]);
    while let Some((folder, depth)) = folders.pop_front() {
        let dir = root.join(&folder);
        if is_module(&dir) {
            if dir.file_name().is_some_and(|own| own == name) {
                return Some(folder.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
            }
        } else if depth < SEARCH_DEPTH && (depth < 2 || !dir.is_symlink()) && !dir.join("pyvenv.cfg").exists() {
            let children = fs::read_dir(&dir).into_iter().flatten().flatten().filter(|entry| entry.path().is_dir());
            let names = children
                .map(|entry| entry.file_name())
                .filter(|name| !name.as_encoded_bytes().starts_with(b".") && name != "node_modules");
            folders.extend(names.map(|name| (folder.join(name), depth + 1)));
        }
    }
    None
}
