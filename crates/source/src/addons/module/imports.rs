//! Which files run when a module is imported, and in which order their classes are made.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sdd_base::text::regex;

use super::script::{Package, Script};
use crate::addons::cache::Reader;
use crate::addons::depth::Depth;
use crate::addons::folders::entries_in;
use crate::addons::python::{Binding, Class, Import};

/// A class is followed through so many re-exports, which also ends a cycle.
const MAX_REEXPORTS: usize = 8;

/// The package's `__init__.py`, and then each of its files that an import reaches from there.
pub(super) fn read_imported(reader: &Reader, package: &Package, depth: Depth) -> Vec<Script> {
    let mut scripts = Vec::new();
    let mut wanted = vec![package.name.clone()];
    let mut seen = FxHashSet::from_iter([package.name.clone()]);
    // Each round reads, in parallel, the files that those of the round before import.
    while !wanted.is_empty() {
        let found: Vec<_> = wanted
            .par_iter()
            .filter_map(|dotted| package.read_script(reader, dotted, depth))
            .collect();
        wanted.clear();
        for import in found.iter().flat_map(|script| &script.file.imports) {
            wanted.extend(reached_by(import, &package.name));
        }
        for script in &found {
            wanted.extend(imported_without_statement(script, package.dir));
        }
        wanted.retain(|dotted| seen.insert(dotted.clone()));
        scripts.extend(found);
    }
    scripts
}

/// The dotted names of all the files below `package` that an import may run, outermost first.
fn reached_by(import: &Import, package: &str) -> Vec<String> {
    let whole = match &import.name {
        Some(name) => format!("{}.{name}", import.module),
        None => import.module.clone(),
    };
    let after_package = whole.strip_prefix(package);
    let Some(inside) = after_package.and_then(|rest| rest.strip_prefix('.')) else {
        return Vec::new();
    };
    let ends = inside.match_indices('.').map(|(dot, _)| dot);
    ends.chain([inside.len()])
        .map(|end| format!("{package}.{}", &inside[..end]))
        .collect()
}

fn imports_computed_names(script: &Script) -> bool {
    regex!(r"\b(import_module|__import__)\(").is_match(script.source())
}

/// The files that an `__init__.py` may import through `__all__`, or by names that it computes.
fn imported_without_statement(script: &Script, dir: &Path) -> Vec<String> {
    let Some(folder) = script.path.strip_suffix("__init__.py") else {
        return Vec::new();
    };
    let child = |name: &str| format!("{}.{name}", script.dotted);
    if imports_computed_names(script) {
        let names = importable_names(&dir.join(folder));
        return names.iter().map(|name| child(name)).collect();
    }
    match script.file.names.get("__all__") {
        Some(Binding::Value(names)) => names.texts().map(child).collect(),
        _ => Vec::new(),
    }
}

fn importable_names(folder: &Path) -> BTreeSet<String> {
    entries_in(folder)
        .filter_map(|entry| Some(entry.path().file_stem()?.to_str()?.to_owned()))
        .filter(|stem| !stem.starts_with("__") && stem != "tests")
        .collect()
}

/// A class with the index of its script.
pub(super) struct ClassInScript<'a> {
    pub script: usize,
    pub class: &'a Arc<Class>,
}

/// What [`read_imported`] gave, with an index by dotted name.
pub(super) struct Scripts<'a> {
    all: &'a [Script],
    by_name: FxHashMap<&'a str, usize>,
}

impl<'a> Scripts<'a> {
    pub fn new(all: &'a [Script]) -> Self {
        let names = all.iter().map(|script| script.dotted.as_str());
        let by_name = names.zip(0..).collect();
        Self { all, by_name }
    }

    /// All classes, in the order in which Python makes them.
    pub fn classes_in_order(&self) -> Vec<ClassInScript<'a>> {
        let Some(package) = self.all.first() else {
            return Vec::new();
        };
        let mut importer = Importer {
            scripts: self,
            package: &package.dotted,
            has_run: vec![false; self.all.len()],
            classes: Vec::new(),
        };
        importer.run(0);
        importer.classes
    }

    /// The module's own class at a dotted path, as a base of `heir`.
    pub fn base_class(&self, mut path: &'a str, heir: &Class) -> Option<&'a Arc<Class>> {
        for _ in 0..=MAX_REEXPORTS {
            let (module, name) = path.rsplit_once('.')?;
            let file = &*self.all[*self.by_name.get(module)?].file;
            // A class may take the name of its own base, so only the classes before it count.
            let classes = file.classes.iter();
            let earlier = classes.take_while(|class| !std::ptr::eq(Arc::as_ptr(class), heir));
            if let Some(class) = earlier.filter(|class| class.name == name).last() {
                return Some(class);
            }
            let Binding::Import(source) = file.names.get(name)? else {
                return None;
            };
            path = source;
        }
        None
    }
}

/// Goes through the scripts as Python does: each runs once, when it is first imported.
struct Importer<'s, 'a> {
    scripts: &'s Scripts<'a>,
    package: &'a str,
    has_run: Vec<bool>,
    classes: Vec<ClassInScript<'a>>,
}

impl Importer<'_, '_> {
    fn run(&mut self, script: usize) {
        if self.has_run[script] {
            return;
        }
        self.has_run[script] = true;
        let file = &*self.scripts.all[script].file;
        let mut classes = file.classes.iter().peekable();
        for import in &file.imports {
            while let Some(class) = classes.next_if(|class| class.line < import.line) {
                self.classes.push(ClassInScript { script, class });
            }
            for dotted in reached_by(import, self.package) {
                if let Some(&imported) = self.scripts.by_name.get(dotted.as_str()) {
                    self.run(imported);
                }
            }
        }
        for class in classes {
            self.classes.push(ClassInScript { script, class });
        }
        self.run_imported_without_statement(&self.scripts.all[script]);
    }

    fn run_imported_without_statement(&mut self, parent: &Script) {
        if !parent.path.ends_with("__init__.py") {
            return;
        }
        if !parent.file.names.contains_key("__all__") && !imports_computed_names(parent) {
            return;
        }
        for (index, script) in self.scripts.all.iter().enumerate() {
            if let Some((package, _)) = script.dotted.rsplit_once('.')
                && package == parent.dotted
            {
                self.run(index);
            }
        }
    }
}
