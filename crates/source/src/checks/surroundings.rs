//! Where a check looks for the modules that it needs.

use std::fs;
use std::path::{Path, PathBuf};

use odoo_facts::changes::CURRENT;
use sdd_base::{Refusal, refuse};

use crate::addons::manifest::Manifest;
use crate::addons::{
    Cache, Depth, Library, MANIFEST, Module, {self},
};

/// The source that is at hand beside the modules under check.
pub struct Surroundings<'a> {
    /// Any module at or under this folder may be a dependency.
    pub root: &'a Path,
    /// The addons folders of Odoo's own source. Their modules are taken to be sound.
    pub odoo_folders: Vec<PathBuf>,
    pub precedence: Precedence,
    pub cache: &'a Cache,
}

/// Which of two modules with one name counts as a dependency.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precedence {
    /// The one under `root`.
    Project,
    OdooFolders,
}

/// The order in which a name is looked up: first `own`, then each folder in `searched`.
pub(crate) struct SearchPath {
    pub own: Vec<PathBuf>,
    pub searched: Vec<PathBuf>,
}

/// Whether a module lies directly in this folder.
pub fn holds_modules(folder: &Path) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| addons::is_module(&entry.path()))
}

impl Surroundings<'_> {
    pub(super) fn is_odoo_folder(&self, folder: &Path) -> bool {
        self.odoo_folders.iter().any(|odoos| odoos == folder)
    }

    fn is_outranked(&self, module: &Path) -> bool {
        let has_namesake = |folder: &PathBuf| has_namesake_in(folder, module);
        self.precedence == Precedence::OdooFolders && self.odoo_folders.iter().any(has_namesake)
    }

    /// The modules in `neighbours` come before the rest of the project, which may hold another
    /// copy.
    pub(crate) fn search_path(&self, targets: &[PathBuf], neighbours: Option<&Path>) -> SearchPath {
        let mut own = targets.to_vec();
        for folder in addons::modules_under(self.root) {
            let module = self.root.join(folder);
            let is_odoos = module
                .parent()
                .is_some_and(|parent| self.is_odoo_folder(parent));
            let is_shadowed = neighbours.is_some_and(|folder| has_namesake_in(folder, &module));
            if !is_odoos && !is_shadowed && !self.is_outranked(&module) {
                own.push(module);
            }
        }
        let mut searched = Vec::from_iter(neighbours.map(Path::to_owned));
        searched.extend_from_slice(&self.odoo_folders);
        SearchPath { own, searched }
    }

    /// Reads one module, with no instance. The library has the source of others, where that is at
    /// hand.
    pub fn with_module<T>(
        &self,
        dir: &Path,
        read: impl FnOnce(&Library, &Module) -> T,
    ) -> Result<T, Refusal> {
        let neighbours = dir.parent().filter(|_| addons::is_module(dir));
        let path = self.search_path(&[dir.to_owned()], neighbours);
        let series = addons::on_workers(|| Manifest::read(&self.cache.reader(), dir)?.series());
        let version = series.unwrap_or(CURRENT);
        let library = Library::new(self.cache, version, &path.own, path.searched, None);
        let name = addons::name_of(dir, "");
        let Some(module) = addons::on_workers(|| library.load(&name, Depth::Outline)) else {
            refuse!(
                "{} cannot be read as a module. Give a folder with a {MANIFEST}, and a name of \
                 letters, digits and _.",
                dir.display()
            );
        };
        Ok(read(&library, module))
    }
}

/// Whether `folder` holds another module with the name of this one.
fn has_namesake_in(folder: &Path, module: &Path) -> bool {
    let namesake = folder.join(module.file_name().unwrap_or_default());
    module.parent() != Some(folder) && addons::is_module(&namesake)
}
