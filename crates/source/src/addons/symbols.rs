//! Whether a dotted path into Odoo or an addon leads anywhere.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cache::Reader;
use super::file::{Language, Text};
use super::python::{
    Binding, Depth, Name, {self},
};
use super::{Library, Lookup, Place};

const MAX_HOPS: usize = 8;

/// A Python file of a package.
pub struct Script {
    pub dotted: String,
    /// Relative to the package's folder.
    pub path: String,
    pub file: Arc<python::File>,
}

/// The file behind a dotted name, in the `package` that lives in `dir`.
pub(super) fn read(
    reader: &Reader,
    dir: &Path,
    package: &str,
    dotted: &str,
    depth: Depth,
) -> Option<Script> {
    let inside = dotted
        .strip_prefix(package)?
        .trim_start_matches('.')
        .replace('.', "/");
    let candidates = match inside.is_empty() {
        true => vec![("__init__.py".to_owned(), true)],
        false => vec![
            (format!("{inside}/__init__.py"), true),
            (format!("{inside}.py"), false),
        ],
    };
    let way = if depth == Depth::Full {
        "python"
    } else {
        "outline"
    };
    candidates.into_iter().find_map(|(path, is_package)| {
        let place = dir.join(&path);
        let parse = || {
            python::File::parse(
                Text::read(&place, Language::Python),
                Name { dotted, is_package },
                depth,
            )
        };
        Some(Script {
            file: reader.file(&place, way, parse)?,
            dotted: dotted.to_owned(),
            path,
        })
    })
}

/// A Python module: a file, or a folder without `__init__.py`.
pub type Package = Option<Arc<python::File>>;

impl Library<'_> {
    /// The folder and the name of the top package in which a dotted path lies.
    fn home_of(&self, dotted: &str) -> Lookup<(PathBuf, String)> {
        match dotted
            .strip_prefix("odoo.addons.")
            .map(|rest| rest.split('.').next().unwrap_or_default())
        {
            Some(addon) => match self.place(addon) {
                Place::Source(dir, _) => {
                    Lookup::Found((dir.clone(), format!("odoo.addons.{addon}")))
                }
                Place::Absent => Lookup::Missing,
                _ => Lookup::Unknown,
            },
            None if dotted == "odoo" || dotted.starts_with("odoo.") => {
                self.core().map_or(Lookup::Unknown, |core| {
                    Lookup::Found((core.to_owned(), "odoo".to_owned()))
                })
            }
            None => Lookup::Unknown,
        }
    }

    pub fn package(&self, dotted: &str) -> Lookup<Package> {
        let find = || {
            self.home_of(dotted).and_then(|(dir, top)| {
                if let Some(script) = self
                    .loaded(top.trim_start_matches("odoo.addons."))
                    .and_then(|module| module.script(dotted))
                {
                    return Lookup::Found(Some(Arc::clone(&script.file)));
                }
                match read(&self.cache.reader(), &dir, &top, dotted, Depth::Outline) {
                    Some(script) => Lookup::Found(Some(script.file)),
                    None if dir
                        .join(
                            dotted[top.len()..]
                                .trim_start_matches('.')
                                .replace('.', "/"),
                        )
                        .is_dir() =>
                    {
                        Lookup::Found(None)
                    }
                    None => Lookup::Missing,
                }
            })
        };
        self.packages
            .get(dotted)
            .unwrap_or_else(|| self.packages.insert(dotted.to_owned(), Box::new(find())))
            .clone()
    }

    /// Whether `from module import name` works.
    pub fn exports(&self, module: &str, name: &str) -> Lookup<()> {
        self.exports_within(module, name, MAX_HOPS)
    }

    fn exports_within(&self, module: &str, name: &str, hops: usize) -> Lookup<()> {
        if module == "odoo.addons" {
            return self.package(&format!("{module}.{name}")).map(drop);
        }
        self.package(module).and_then(|file| {
            // Odoo 19 has no `odoo/__init__.py`. Its `init.py` sets some names on the package.
            let file = file.or_else(|| {
                self.package("odoo.init")
                    .found()
                    .flatten()
                    .filter(|_| module == "odoo")
            });
            let is_bound = |file: &Arc<python::File>| {
                file.names
                    .get(name)
                    .is_some_and(|bound| !is_own_child(bound, module, name))
            };
            if name.starts_with("__")
                || file.as_ref().is_some_and(is_bound)
                || self.package(&format!("{module}.{name}")).is_found()
            {
                return Lookup::Found(());
            }
            let Some(file) = file else {
                return Lookup::Missing;
            };
            let stars = file
                .imports
                .iter()
                .filter(|import| import.name.as_deref() == Some("*"));
            let mut is_certain =
                file.broken.is_none() && !file.names.contains_key("__getattr__") && hops > 0;
            for star in stars.filter(|_| hops > 0) {
                match self.exports_within(&star.module, name, hops - 1) {
                    Lookup::Found(()) if self.is_starred(&star.module, name) => {
                        return Lookup::Found(());
                    }
                    Lookup::Unknown => is_certain = false,
                    _ => {}
                }
            }
            if is_certain {
                Lookup::Missing
            } else {
                Lookup::Unknown
            }
        })
    }

    /// Whether `import *` takes a name that the module has.
    fn is_starred(&self, module: &str, name: &str) -> bool {
        match self
            .package(module)
            .found()
            .flatten()
            .as_ref()
            .and_then(|file| file.names.get("__all__"))
        {
            Some(Binding::Value(all)) if all.items().is_some() => {
                all.texts().any(|listed| listed == name)
            }
            _ => true,
        }
    }

    /// The first part of an attribute chain that is not there, for as long as the chain goes through modules.
    pub fn first_missing<'p>(&self, path: &'p str) -> Lookup<&'p str> {
        let mut module = path.split('.').next().unwrap_or_default();
        for part in path.split('.').skip(1) {
            let next = &path[..module.len() + 1 + part.len()];
            match self.exports(module, part) {
                Lookup::Missing => return Lookup::Found(next),
                Lookup::Unknown if next != "odoo.addons" => return Lookup::Unknown,
                _ => {}
            }
            // A name in a package hides its submodule of that name.
            let file = self.package(module).found().flatten();
            let is_hidden = file.is_some_and(|file| {
                file.names
                    .get(part)
                    .is_some_and(|bound| !is_own_child(bound, module, part))
            });
            if next != "odoo.addons" && (is_hidden || !self.package(next).is_found()) {
                break;
            }
            module = next;
        }
        Lookup::Missing
    }

    /// The names that a module has, for a hint.
    pub fn names_in(&self, module: &str) -> Vec<String> {
        let file = self.package(module).found().flatten();
        file.iter()
            .flat_map(|file| file.names.iter())
            .filter(|(name, bound)| !is_own_child(bound, module, name))
            .map(|(name, _)| name.to_string())
            .collect()
    }
}

/// `from . import name` in a package, which proves nothing of the name.
fn is_own_child(binding: &Binding, module: &str, name: &str) -> bool {
    matches!(binding, Binding::Import(path) if path.strip_prefix(module).and_then(|rest| rest.strip_prefix('.')) == Some(name))
}
