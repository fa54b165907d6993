//! From the paths on the command line to the modules that are checked.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{self, Path, PathBuf};
use std::{env, fs};

use odoo_source::addons::{self, Library, MANIFEST};
use odoo_source::checks::surroundings::holds_modules;
use sdd_base::{Refusal, disk, refuse};

use crate::arguments::CheckOptions;

/// What one run works on. Every path in it is absolute, and no module stands in it twice.
pub struct Selection {
    pub current_dir: PathBuf,
    /// The addons folders of each `--odoo`.
    pub odoo_folders: Vec<PathBuf>,
    /// Each folder that was named or that holds a named module, with the paths of its modules from
    /// there. The modules of one folder are checked together, for one version of Odoo.
    pub folders: BTreeMap<PathBuf, Vec<PathBuf>>,
    /// Named files that belong to no module. pre-commit names every file of a commit.
    pub stray_files: BTreeSet<PathBuf>,
}

impl Selection {
    pub fn of(options: &CheckOptions) -> Result<Self, Refusal> {
        let mut selection = Self {
            current_dir: existing(Path::new("."))?,
            odoo_folders: Vec::new(),
            folders: BTreeMap::new(),
            stray_files: BTreeSet::new(),
        };
        for typed in &options.sources {
            selection.add_source(typed)?;
        }
        let mut seen = BTreeSet::new();
        for typed in &options.paths {
            let Some((folder, modules)) = selection.modules_at(typed)? else {
                selection.stray_files.insert(existing(typed)?);
                continue;
            };
            for module in modules {
                if seen.insert(folder.join(&module)) {
                    selection
                        .folders
                        .entry(folder.clone())
                        .or_default()
                        .push(module);
                }
            }
        }
        Ok(selection)
    }

    fn add_source(&mut self, typed: &Path) -> Result<(), Refusal> {
        let folders = Library::folders_of(&existing(typed)?);
        if !folders.iter().any(|folder| holds_modules(folder)) {
            refuse!(
                "{} holds no addons. Give --odoo a checkout of Odoo, its package folder, or a \
                 folder of modules.",
                typed.display()
            );
        }
        self.odoo_folders.extend(folders);
        Ok(())
    }

    /// A folder, and the modules in it for which the path stands. `None` for a file in no module.
    fn modules_at(&self, typed: &Path) -> Result<Option<(PathBuf, Vec<PathBuf>)>, Refusal> {
        let path = existing(typed)?;
        if let Some(module) = module_around(typed, &path)
            && let (Some(folder), Some(name)) = (module.parent(), module.file_name())
        {
            return Ok(Some((folder.to_owned(), vec![name.into()])));
        }
        if !path.is_dir() {
            return Ok(None);
        }
        let mut modules: Vec<_> = addons::modules_under(&path).collect();
        if modules.is_empty() {
            refuse!(
                "There is no {MANIFEST} in {} or below it. Give a module, or a folder of modules.",
                path.display()
            );
        }
        // A project may hold a checkout of Odoo. That is checked only where nothing else is named.
        let is_own = |module: &PathBuf| !self.is_odoos(&path.join(module));
        if modules.iter().any(is_own) {
            modules.retain(is_own);
        }
        Ok(Some((path, modules)))
    }

    fn is_odoos(&self, module: &Path) -> bool {
        self.odoo_folders
            .iter()
            .any(|folder| module.parent() == Some(folder))
    }

    /// The folder in which the dependencies of the modules in `folder` are looked for.
    pub fn project_of<'a>(&'a self, folder: &'a Path) -> &'a Path {
        // A home folder holds many projects, and often several versions of Odoo.
        let holds_home = env::home_dir().is_some_and(|home| home.starts_with(&self.current_dir));
        if folder.starts_with(&self.current_dir) && !holds_home {
            &self.current_dir
        } else {
            folder
        }
    }
}

fn existing(typed: &Path) -> Result<PathBuf, Refusal> {
    let not_listed = if typed.is_dir() {
        fs::read_dir(typed).err()
    } else {
        None
    };
    match (dunce::canonicalize(typed), not_listed) {
        (Ok(path), None) => Ok(path),
        (Err(error), _) | (_, Some(error)) => {
            refuse!(
                "{} cannot be read: {error}. Check the path.",
                typed.display()
            )
        }
    }
}

/// The module that the path is, or is in. `real` is the same path with its links resolved.
fn module_around(typed: &Path, real: &Path) -> Option<PathBuf> {
    let module = real.ancestors().find(|dir| addons::is_module(dir))?;
    // Odoo knows a linked module by the link's name, and finds its dependencies beside the link.
    let typed = path::absolute(typed).ok()?;
    let link = typed
        .ancestors()
        .find(|dir| dir.is_symlink() && disk::resolve(dir) == module);
    match link {
        Some(link) => Some(disk::resolve(link.parent()?).join(link.file_name()?)),
        None => Some(module.to_owned()),
    }
}
