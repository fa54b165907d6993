//! Finding modules on the disk. A module that is missed would pass unchecked, so the search has no
//! limit of depth, follows links, and stops at a folder that it cannot list.

use std::collections::{BTreeSet, VecDeque};
use std::path::{self, Path, PathBuf};
use std::{fs, io};

use odoo_source::addons::{self, MANIFEST};
use sdd_base::{Refusal, disk, regex};

/// The path with its links resolved. Refuses if there is no such path.
pub fn existing(typed: &Path) -> Result<PathBuf, Refusal> {
    dunce::canonicalize(typed).map_err(|error| unreadable(typed, &error))
}

fn unreadable(path: &Path, error: &io::Error) -> Refusal {
    Refusal(format!(
        "{} cannot be read: {error}. Check the path and its permissions.",
        path.display()
    ))
}

fn unlisted(folder: &Path, error: &io::Error) -> Refusal {
    Refusal(format!(
        "{} cannot be listed, and it may hold a module: {error}. Make it readable, or name the \
         other folders.",
        folder.display()
    ))
}

/// The folder of the module that the path is, or is in. If a link leads to it, this is the link.
pub fn module_around(typed: &Path) -> Result<Option<PathBuf>, Refusal> {
    let real = existing(typed)?;
    let Some(module) = real.ancestors().find(|dir| addons::is_module(dir)) else {
        return Ok(None);
    };
    let typed = path::absolute(typed).map_err(|error| unreadable(typed, &error))?;
    // With a `/` at its end, a link counts as the folder that it leads to.
    let typed: PathBuf = typed.components().collect();
    let is_link_to_module = |dir: &&Path| dir.is_symlink() && disk::resolve(dir) == module;
    let link = typed.ancestors().find(is_link_to_module);
    Ok(Some(
        link.map_or_else(|| module.to_owned(), with_real_parent),
    ))
}

/// The one path that stands for a module, however it was reached. Odoo knows a linked module by
/// the link's name, so a link with a name of its own stays.
pub fn identity(module: &Path) -> PathBuf {
    let real = disk::resolve(module);
    if real.file_name() == module.file_name() {
        real
    } else {
        with_real_parent(module)
    }
}

fn with_real_parent(path: &Path) -> PathBuf {
    let parent = disk::resolve(path.parent().unwrap_or(path));
    parent.join(path.file_name().unwrap_or_default())
}

#[derive(Default)]
pub struct Found {
    pub modules: Vec<PathBuf>,
    /// Files such as `__openerp__.py` in a package that has no manifest.
    pub misnamed_manifests: Vec<PathBuf>,
}

/// What is under a folder, the nearest first. Hidden folders and installed packages are left out.
pub fn search(root: &Path) -> Result<Found, Refusal> {
    let mut found = Found::default();
    let mut visited = BTreeSet::new();
    let mut folders = VecDeque::from([root.to_owned()]);
    while let Some(folder) = folders.pop_front() {
        if addons::is_module(&folder) {
            found.modules.push(folder);
            continue;
        }
        // A link may lead back up.
        if folder.join("pyvenv.cfg").exists() || !visited.insert(disk::resolve(&folder)) {
            continue;
        }
        for path in entries(&folder).map_err(|error| unlisted(&folder, &error))? {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if is_misnamed_manifest(&name) && folder.join("__init__.py").exists() {
                found.misnamed_manifests.push(path);
            } else if !name.starts_with('.') && name != "node_modules" && path.is_dir() {
                folders.push_back(path);
            }
        }
    }
    Ok(found)
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        paths.push(entry?.path());
    }
    paths.sort();
    Ok(paths)
}

fn is_misnamed_manifest(name: &str) -> bool {
    name != MANIFEST && regex!(r"(?i)^_+(manif\w+|openerp_*)\.py(\.txt)?$").is_match(name)
}
