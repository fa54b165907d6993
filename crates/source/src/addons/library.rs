//! Where modules come from: the project, Odoo's source, and last the granted instance.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use elsa::sync::FrozenMap;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sdd_base::text::regex;

use super::file::{Language, Text};
use super::manifest::Manifest;
use super::python::Depth;
use super::symbols::Package;
use super::{Cache, Instance, Lookup, Module, is_module};

pub enum Place {
    Source(PathBuf, Arc<Manifest>),
    /// On the instance, with what it depends on. Only an installed module can be read there.
    Instance {
        depends: Vec<String>,
        is_installed: bool,
    },
    /// The instance has no such module.
    Absent,
    Unknown,
}

pub struct Library<'a> {
    pub version: u32,
    pub instance: Option<&'a Instance<'a>>,
    pub(super) cache: &'a Cache,
    /// The project's modules by name.
    own: FxHashMap<String, PathBuf>,
    /// Addons folders, in the order in which they are searched.
    folders: Vec<PathBuf>,
    core: Option<PathBuf>,
    places: FrozenMap<String, Box<Place>>,
    modules: FrozenMap<String, Arc<Module>>,
    pub(super) packages: FrozenMap<String, Box<Lookup<Package>>>,
}

impl<'a> Library<'a> {
    /// The addons folders of a git checkout, of Odoo's package folder, or of a plain folder of modules.
    pub fn folders_of(source: &Path) -> Vec<PathBuf> {
        let folders = [
            source.join("odoo/addons"),
            source.join("addons"),
            source.to_owned(),
        ];
        folders
            .into_iter()
            .filter(|folder| folder.is_dir())
            .collect()
    }

    /// Odoo's package folder and its major version, if the folder of `base` lies in one.
    pub fn core_around(base: &Path) -> Option<(PathBuf, u32)> {
        let core = base.parent()?.parent()?;
        let release = Text::read(&core.join("release.py"), Language::Python)
            .ok()
            .filter(|_| is_module(base))?;
        let major = regex!(r"(?m)^version_info = \(\D*(\d+)").captures(&release.content)?[1]
            .parse()
            .ok()?;
        Some((core.to_owned(), major))
    }

    /// Of two modules with one name in `own`, the first counts.
    pub fn new(
        cache: &'a Cache,
        version: u32,
        own: &[PathBuf],
        folders: Vec<PathBuf>,
        instance: Option<&'a Instance<'a>>,
    ) -> Self {
        let named =
            |dir: &PathBuf| Some((dir.file_name()?.to_string_lossy().into_owned(), dir.clone()));
        let (places, modules, packages) = Default::default();
        let own = own.iter().rev().filter_map(named).collect();
        let mut library = Self {
            version,
            instance,
            cache,
            own,
            folders,
            core: None,
            places,
            modules,
            packages,
        };
        library.core = library
            .folder_of("base")
            .and_then(|base| Self::core_around(&base))
            .map(|(core, _)| core);
        library
    }

    pub fn core(&self) -> Option<&Path> {
        self.core.as_deref()
    }

    /// Whether a folder of addons is part of Odoo's own checkout or package.
    pub fn is_odoos(&self, addons: &Path) -> bool {
        self.core()
            .is_some_and(|core| addons.starts_with(core) || addons.parent() == core.parent())
    }

    pub fn folder_of(&self, name: &str) -> Option<PathBuf> {
        let is_name = !name.is_empty() && !name.contains(['/', '\\', '.']);
        let listed = || {
            self.folders
                .iter()
                .map(|folder| folder.join(name))
                .find(|dir| is_name && is_module(dir))
        };
        self.own.get(name).cloned().or_else(listed)
    }

    pub fn place(&self, name: &str) -> &Place {
        let find = || {
            let source = self
                .folder_of(name)
                .and_then(|dir| Some((Manifest::read(&self.cache.reader(), &dir)?, dir)));
            match (source, self.instance) {
                (Some((manifest, dir)), _) => Place::Source(dir, manifest),
                (None, Some(instance)) => instance.place(name),
                (None, None) => Place::Unknown,
            }
        };
        self.places
            .get(name)
            .unwrap_or_else(|| self.places.insert(name.to_owned(), Box::new(find())))
    }

    /// The names of the modules whose source is at hand.
    pub fn names(&self) -> BTreeSet<String> {
        let entries = self
            .folders
            .iter()
            .flat_map(std::fs::read_dir)
            .flatten()
            .flatten()
            .filter(|entry| is_module(&entry.path()));
        entries
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
            .chain(self.own.keys().cloned())
            .collect()
    }

    pub fn own_names(&self) -> impl Iterator<Item = &String> {
        self.own.keys()
    }

    /// Every module but `base` depends on `base`.
    pub fn depends(&self, name: &str) -> Vec<&str> {
        let listed = match self.place(name) {
            Place::Source(_, manifest) => manifest.list("depends").collect(),
            Place::Instance { depends, .. } => depends.iter().map(String::as_str).collect(),
            Place::Absent | Place::Unknown => Vec::new(),
        };
        if name == "base" {
            Vec::new()
        } else if listed.is_empty() {
            vec!["base"]
        } else {
            listed
        }
    }

    /// These modules and all that they depend on.
    pub fn closure<'n>(&'n self, names: impl IntoIterator<Item = &'n str>) -> BTreeSet<&'n str> {
        let (mut all, mut next): (_, Vec<_>) = (BTreeSet::new(), names.into_iter().collect());
        while let Some(name) = next.pop() {
            if all.insert(name) {
                next.extend(self.depends(name));
            }
        }
        all
    }

    pub fn loaded(&self, name: &str) -> Option<&Module> {
        self.modules.get(name)
    }

    /// Reads a module, unless it has been read in this call. `None` where there is no source.
    pub fn load(&self, name: &str, depth: Depth) -> Option<&Module> {
        self.loaded(name).or_else(|| {
            let Place::Source(dir, _) = self.place(name) else {
                return None;
            };
            let way = format!("module {depth:?} {}", self.version);
            let module = self.cache.reader().cached(dir, &way, |reader| {
                Module::read(reader, name, dir, depth, self.version).map(Arc::new)
            });
            Some(self.modules.insert(name.to_owned(), (*module).clone()?))
        })
    }

    /// Reads the `targets` in full, and the outline of all that they depend on.
    pub fn load_with_dependencies(&self, targets: &[&str]) {
        let all: Vec<_> = self.closure(targets.iter().copied()).into_iter().collect();
        all.par_iter().with_max_len(1).for_each(|name| {
            self.load(
                name,
                if targets.contains(name) {
                    Depth::Full
                } else {
                    Depth::Outline
                },
            );
        });
    }
}
