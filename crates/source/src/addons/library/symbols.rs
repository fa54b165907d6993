//! Whether a dotted path into Odoo or an addon leads anywhere.

use std::sync::Arc;

use super::{Library, PythonModule};
use crate::addons::depth::Depth;
use crate::addons::lookup::Lookup;
use crate::addons::module::Package;
use crate::addons::place::Place;
use crate::addons::python::{self, ADDONS_PREFIX, Binding, addon_package};

/// A name is followed through so many `import *`, which also ends a cycle.
const MAX_STAR_IMPORTS: usize = 8;

/// The package that holds all addons. No single folder stands behind it.
const ADDONS: &str = "odoo.addons";

/// Where `BaseModel` is defined, in newer and in older versions.
const BASE_MODEL_FILES: [&str; 2] = ["odoo.orm.models", "odoo.models"];

impl Library<'_> {
    /// The class from which every model derives, if Odoo's source is at hand.
    pub fn base_model(&self) -> Option<&python::Class> {
        let find = || {
            let file = self.python_file(self.base_model_file()?)?;
            let mut classes = file.classes.iter();
            classes.find(|class| class.name == "BaseModel").cloned()
        };
        self.base_model.get_or_init(find).as_deref()
    }

    /// The dotted name of its file.
    pub fn base_model_file(&self) -> Option<&'static str> {
        let mut files = BASE_MODEL_FILES.into_iter();
        files.find(|dotted| self.python_file(dotted).is_some())
    }

    /// What `import dotted` gives: a file, or `None` for a folder without `__init__.py`.
    pub fn python_module(&self, dotted: &str) -> Lookup<PythonModule> {
        if let Some(known) = self.python_modules.get(dotted) {
            return known.clone();
        }
        let package = self.top_package(dotted);
        let found = Box::new(package.and_then(|package| self.read_python(&package, dotted)));
        self.python_modules.insert(dotted.to_owned(), found).clone()
    }

    /// The file that `import dotted` runs, if it is at hand.
    pub fn python_file(&self, dotted: &str) -> Option<Arc<python::File>> {
        self.python_module(dotted).found().flatten()
    }

    /// The addon in which a dotted path lies, or else Odoo itself.
    fn top_package(&self, dotted: &str) -> Lookup<Package<'_>> {
        if let Some(inside) = dotted.strip_prefix(ADDONS_PREFIX) {
            let addon = inside.split('.').next().unwrap_or_default();
            return match self.place(addon) {
                Place::Source(dir, _) => {
                    let name = addon_package(addon);
                    Lookup::Found(Package { name, dir })
                }
                Place::Absent => Lookup::Missing,
                Place::Instance { .. } | Place::Unknown => Lookup::Unknown,
            };
        }
        match self.core() {
            Some(dir) if dotted == "odoo" || dotted.starts_with("odoo.") => {
                let name = "odoo".to_owned();
                Lookup::Found(Package { name, dir })
            }
            _ => Lookup::Unknown,
        }
    }

    fn read_python(&self, package: &Package, dotted: &str) -> Lookup<PythonModule> {
        if let Some(module) = self.loaded(package.name.trim_start_matches(ADDONS_PREFIX))
            && let Some(script) = module.script(dotted)
        {
            return Lookup::Found(Some(Arc::clone(&script.file)));
        }
        match package.read_script(&self.cache.reader(), dotted, Depth::Outline) {
            Some(script) => Lookup::Found(Some(script.file)),
            None if package.has_folder(dotted) => Lookup::Found(None),
            None => Lookup::Missing,
        }
    }

    /// Whether `from module import name` works.
    pub fn exports(&self, module: &str, name: &str) -> Lookup<()> {
        self.exports_within(module, name, MAX_STAR_IMPORTS)
    }

    fn exports_within(&self, module: &str, name: &str, hops: usize) -> Lookup<()> {
        if module == ADDONS {
            return self.submodule(module, name);
        }
        let mut file = match self.python_module(module) {
            Lookup::Found(file) => file,
            other => return other.presence(),
        };
        // Odoo 19 has no `odoo/__init__.py`. Its `init.py` sets some names on the package.
        if file.is_none() && module == "odoo" {
            file = self.python_file("odoo.init");
        }
        let is_bound = file.as_ref().is_some_and(|file| binds(file, module, name));
        if name.starts_with("__") || is_bound || self.submodule(module, name).is_found() {
            return Lookup::Found(());
        }
        match file {
            Some(file) => self.gets_without_binding(&file, name, hops),
            None => Lookup::Missing,
        }
    }

    fn submodule(&self, module: &str, name: &str) -> Lookup<()> {
        self.python_module(&format!("{module}.{name}")).presence()
    }

    /// Whether a file has a name that it does not bind: from an `import *`, or in a way that cannot
    /// be seen.
    fn gets_without_binding(&self, file: &python::File, name: &str, hops: usize) -> Lookup<()> {
        if hops == 0 {
            return Lookup::Unknown;
        }
        let mut is_certain = file.broken.is_none() && !file.names.contains_key("__getattr__");
        for import in &file.imports {
            if import.name.as_deref() != Some("*") {
                continue;
            }
            match self.exports_within(&import.module, name, hops - 1) {
                Lookup::Found(()) if self.star_takes(&import.module, name) => {
                    return Lookup::Found(());
                }
                Lookup::Found(()) | Lookup::Missing => {}
                Lookup::Unknown => is_certain = false,
            }
        }
        if is_certain {
            Lookup::Missing
        } else {
            Lookup::Unknown
        }
    }

    /// Whether `import *` takes a name that the module has.
    fn star_takes(&self, module: &str, name: &str) -> bool {
        let file = self.python_file(module);
        match file.as_ref().and_then(|file| file.names.get("__all__")) {
            Some(Binding::Value(all)) if all.items().is_some() => {
                all.texts().any(|listed| listed == name)
            }
            _ => true,
        }
    }

    /// Follows an attribute chain for as long as it goes through modules. `Found` holds the path up
    /// to the first part that is not there, and `Missing` means that there is no such part.
    pub fn first_missing<'p>(&self, path: &'p str) -> Lookup<&'p str> {
        let mut parts = path.split('.');
        let mut module = parts.next().unwrap_or_default();
        for part in parts {
            let next = &path[..module.len() + 1 + part.len()];
            match self.exports(module, part) {
                Lookup::Missing => return Lookup::Found(next),
                Lookup::Unknown if next != ADDONS => return Lookup::Unknown,
                Lookup::Unknown | Lookup::Found(()) => {}
            }
            // A name in a package hides its submodule of that name.
            let file = self.python_file(module);
            let is_hidden = file.is_some_and(|file| binds(&file, module, part));
            let is_module = next == ADDONS || (!is_hidden && self.python_module(next).is_found());
            if !is_module {
                break;
            }
            module = next;
        }
        Lookup::Missing
    }

    /// The names that a module has, for a hint.
    pub fn names_in(&self, module: &str) -> Vec<String> {
        let Some(file) = self.python_file(module) else {
            return Vec::new();
        };
        file.names
            .iter()
            .filter(|(name, binding)| !is_own_submodule(binding, module, name))
            .map(|(name, _)| name.to_string())
            .collect()
    }
}

/// Whether the file of `module` itself gives the name a value.
fn binds(file: &python::File, module: &str, name: &str) -> bool {
    let binding = file.names.get(name);
    binding.is_some_and(|binding| !is_own_submodule(binding, module, name))
}

/// `from . import name` in a package, which does not prove that the name exists.
fn is_own_submodule(binding: &Binding, module: &str, name: &str) -> bool {
    let Binding::Import(path) = binding else {
        return false;
    };
    let after_module = path.strip_prefix(module);
    after_module.and_then(|rest| rest.strip_prefix('.')) == Some(name)
}
