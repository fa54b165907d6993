//! Where modules come from: the project, Odoo's source, and last the granted instance.
//!
//! This file finds and reads modules. `load_order` and `symbols` add the questions that build on
//! that, and nothing here calls them.

pub(super) mod load_order;
mod model_names;
mod symbols;

use std::any::{Any, TypeId};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use elsa::sync::FrozenMap;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sdd_base::text::regex;

use super::cache::{Cache, ReadAs, Reader};
use super::depth::Depth;
use super::file::{Language, Text};
use super::folders::{entries_in, is_module};
use super::instance::Instance;
use super::lookup::Lookup;
use super::manifest::Manifest;
use super::module::Module;
use super::place::Place;
use super::python;

/// What a dotted name imports: a file, or `None` for a folder without `__init__.py`.
type PythonModule = Option<Arc<python::File>>;

/// Odoo's own source.
pub struct Core {
    /// The folder of the package `odoo`.
    pub dir: PathBuf,
    /// The major version that its `release.py` gives.
    pub version: u32,
}

/// Finds modules by name and reads them, for one call and one version of Odoo.
///
/// The first answer for a name stays for the whole call. So all checks see the same source even if
/// the disk changes, and they can borrow it while other threads read more.
pub struct Library<'a> {
    pub version: u32,
    pub instance: Option<&'a Instance<'a>>,
    cache: &'a Cache,
    /// The project's modules by name.
    own: FxHashMap<String, PathBuf>,
    /// Addons folders, in the order in which they are searched.
    folders: Vec<PathBuf>,
    /// The folder of the package `odoo`.
    core: Option<PathBuf>,
    names: OnceLock<BTreeSet<String>>,
    base_model: OnceLock<Option<Arc<python::Class>>>,
    places: FrozenMap<String, Box<Place>>,
    modules: FrozenMap<String, Arc<Module>>,
    python_modules: FrozenMap<String, Box<Lookup<PythonModule>>>,
}

impl<'a> Library<'a> {
    /// The addons folders of a git checkout, of Odoo's package folder, or of a plain folder of
    /// modules.
    pub fn folders_of(source: &Path) -> Vec<PathBuf> {
        let mut folders = vec![
            source.join("odoo/addons"),
            source.join("addons"),
            source.to_owned(),
        ];
        folders.retain(|folder| folder.is_dir());
        folders
    }

    /// Odoo's own source, if the folder of `base` lies in it.
    pub fn core_around(base: &Path) -> Option<Core> {
        let core = base.parent()?.parent()?;
        let release = Text::read(&core.join("release.py"), Language::Python).ok()?;
        if !is_module(base) {
            return None;
        }
        let version = regex!(r"(?m)^version_info = \(\D*(\d+)").captures(&release.content)?;
        let major = version[1].parse().ok()?;
        Some(Core {
            dir: core.to_owned(),
            version: major,
        })
    }

    /// Of two modules with one name in `own`, the first counts.
    pub fn new(
        cache: &'a Cache,
        version: u32,
        own: &[PathBuf],
        folders: Vec<PathBuf>,
        instance: Option<&'a Instance<'a>>,
    ) -> Self {
        let with_name = |dir: &PathBuf| {
            let name = dir.file_name()?.to_string_lossy().into_owned();
            Some((name, dir.clone()))
        };
        let mut library = Self {
            version,
            instance,
            cache,
            own: own.iter().rev().filter_map(with_name).collect(),
            folders,
            core: None,
            names: OnceLock::new(),
            base_model: OnceLock::new(),
            places: FrozenMap::new(),
            modules: FrozenMap::new(),
            python_modules: FrozenMap::new(),
        };
        if let Some(base) = library.folder_of("base")
            && let Some(core) = Self::core_around(&base)
        {
            library.core = Some(core.dir);
        }
        library
    }

    /// What `read` makes of a file, kept between calls. `None` if there is no such file.
    pub fn read_whole<T: Any + Send + Sync>(
        &self,
        path: &Path,
        read: fn(&Path) -> T,
    ) -> Option<Arc<T>> {
        let read_as = ReadAs::Whole(TypeId::of::<T>());
        self.cache.reader().file(path, read_as, || read(path))
    }

    /// The folder of the package `odoo`, if Odoo's source is at hand.
    pub fn core(&self) -> Option<&Path> {
        self.core.as_deref()
    }

    pub(super) fn reader(&self) -> Reader<'a> {
        self.cache.reader()
    }

    /// Whether a folder of addons is part of Odoo's own checkout or package.
    pub fn is_odoos(&self, addons: &Path) -> bool {
        self.core()
            .is_some_and(|core| addons.starts_with(core) || addons.parent() == core.parent())
    }

    pub fn folder_of(&self, name: &str) -> Option<PathBuf> {
        if let Some(dir) = self.own.get(name) {
            return Some(dir.clone());
        }
        // A name comes from a manifest, and must not lead out of the addons folders.
        if name.is_empty() || name.contains(['/', '\\', '.']) {
            return None;
        }
        let mut candidates = self.folders.iter().map(|folder| folder.join(name));
        candidates.find(|dir| is_module(dir))
    }

    pub fn place(&self, name: &str) -> &Place {
        if let Some(known) = self.places.get(name) {
            return known;
        }
        let place = self.find_place(name);
        self.places.insert(name.to_owned(), Box::new(place))
    }

    fn find_place(&self, name: &str) -> Place {
        if let Some(dir) = self.folder_of(name)
            && let Some(manifest) = Manifest::read(&self.cache.reader(), &dir)
        {
            return Place::Source(dir, manifest);
        }
        match self.instance {
            Some(instance) => instance.place(name),
            None => Place::Unknown,
        }
    }

    /// The names of the modules whose source is at hand.
    pub fn names(&self) -> &BTreeSet<String> {
        self.names.get_or_init(|| self.list_names())
    }

    fn list_names(&self) -> BTreeSet<String> {
        let mut names: BTreeSet<_> = self.own.keys().cloned().collect();
        for entry in self.folders.iter().flat_map(|folder| entries_in(folder)) {
            if is_module(&entry.path()) {
                names.insert(entry.file_name().to_string_lossy().into_owned());
            }
        }
        names
    }

    /// The names of the project's modules.
    pub fn own_names(&self) -> impl Iterator<Item = &String> {
        self.own.keys()
    }

    /// The direct dependencies of a module. Every module but `base` depends on `base`.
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
        let mut all = BTreeSet::new();
        let mut waiting: Vec<_> = names.into_iter().collect();
        while let Some(name) = waiting.pop() {
            if all.insert(name) {
                waiting.extend(self.depends(name));
            }
        }
        all
    }

    /// A module that has already been read in this call.
    pub fn loaded(&self, name: &str) -> Option<&Module> {
        self.modules.get(name)
    }

    /// Reads a module. If it has been read in this call, it keeps the depth of that first read.
    /// `None` where there is no source.
    pub fn load(&self, name: &str, depth: Depth) -> Option<&Module> {
        if let Some(module) = self.loaded(name) {
            return Some(module);
        }
        let Place::Source(dir, _) = self.place(name) else {
            return None;
        };
        let version = self.version;
        let read_as = ReadAs::Module { depth, version };
        let cached = self.cache.reader().cached(dir, read_as, |reader| {
            Module::read(reader, name, dir, depth, version).map(Arc::new)
        });
        let module = Option::clone(&cached)?;
        Some(self.modules.insert(name.to_owned(), module))
    }

    /// Reads the `targets` in full, and the outline of all that they depend on.
    pub fn load_with_dependencies(&self, targets: &[&str]) {
        let all = Vec::from_iter(self.closure(targets.iter().copied()));
        // Modules differ much in size, so each is a task of its own.
        all.par_iter().with_max_len(1).for_each(|name| {
            let depth = if targets.contains(name) {
                Depth::Full
            } else {
                Depth::Outline
            };
            self.load(name, depth);
        });
    }
}
