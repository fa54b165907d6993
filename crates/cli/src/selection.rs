//! From the paths on the command line to the modules that are checked.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use odoo_source::addons::manifest::Manifest;
use odoo_source::addons::{Cache, MANIFEST};
use sdd_base::{Refusal, refuse};

use crate::discovery;
use crate::report::SkipReason;

/// What one run works on. Every path in it is absolute, and no module stands in it twice.
#[derive(Default)]
pub struct Selection {
    /// Each module, with the folder that was named for it, or else the folder that holds it.
    pub modules: BTreeMap<PathBuf, PathBuf>,
    pub misnamed_manifests: BTreeSet<PathBuf>,
    /// What the paths lead to, and is not checked. The report names all of it.
    pub skipped: BTreeMap<PathBuf, SkipReason>,
}

impl Selection {
    /// Run it on the workers, since it reads manifests.
    pub fn of(paths: &[PathBuf], odoo_folders: &[PathBuf], cache: &Cache) -> Result<Self, Refusal> {
        let mut selection = Self::default();
        for typed in paths {
            let path = discovery::existing(typed)?;
            if let Some(module) = discovery::module_around(typed)? {
                let folder = module.parent().unwrap_or(&module);
                selection.add(discovery::identity(&module), folder);
            } else if path.is_dir() {
                selection.add_folder(&path, odoo_folders, cache)?;
            } else {
                // pre-commit names every file of a commit.
                selection.skipped.insert(path, SkipReason::InNoModule);
            }
        }
        selection
            .skipped
            .retain(|path, _| !selection.modules.contains_key(path));
        Ok(selection)
    }

    fn add(&mut self, module: PathBuf, folder: &Path) {
        self.modules
            .entry(module)
            .or_insert_with(|| folder.to_owned());
    }

    fn add_folder(
        &mut self,
        folder: &Path,
        odoo_folders: &[PathBuf],
        cache: &Cache,
    ) -> Result<(), Refusal> {
        let found = discovery::search(folder)?;
        if found.modules.is_empty() && found.misnamed_manifests.is_empty() {
            refuse!(
                "There is no {MANIFEST} in {} or below it. Give a module, or a folder of modules.",
                folder.display()
            );
        }
        self.misnamed_manifests.extend(found.misnamed_manifests);

        // A project may hold a checkout of Odoo. That is checked only if the folder has no other.
        let modules: Vec<_> = found
            .modules
            .iter()
            .map(|module| discovery::identity(module))
            .collect();
        let is_in_source = |module: &Path| {
            odoo_folders
                .iter()
                .any(|odoos| module.parent() == Some(odoos))
        };
        let has_own = !modules.iter().all(|module| is_in_source(module));
        for module in modules {
            if has_own && is_in_source(&module) {
                self.skipped.insert(module, SkipReason::InSource);
            } else if !is_installable(&module, cache) {
                self.skipped.insert(module, SkipReason::NotInstallable);
            } else {
                self.add(module, folder);
            }
        }
        Ok(())
    }
}

fn is_installable(module: &Path, cache: &Cache) -> bool {
    let manifest = Manifest::read(&cache.reader(), module);
    manifest.is_none_or(|manifest| manifest.is_installable())
}
