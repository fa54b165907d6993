//! One module, as Odoo would import and load it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use odoo_facts::changes;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sdd_base::text::regex;

use super::cache::Reader;
use super::data::{DataFile, Record, Step};
use super::manifest::Manifest;
use super::python::{
    Binding, Class, Depth, Import, Literal, {self},
};
use super::symbols::{
    Script, {self},
};
use super::views::ViewRecord;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelKind {
    Regular,
    Transient,
    Abstract,
}

/// A class that makes or extends a model.
pub struct Definition {
    pub model: String,
    /// Its `_inherit`.
    pub parents: Vec<String>,
    /// `None` where its base class is in another module.
    pub kind: Option<ModelKind>,
    /// The index of its file.
    pub file: usize,
    pub class: Arc<Class>,
    /// The module's own classes from which it derives in Python, nearest first.
    pub bases: Vec<Arc<Class>>,
    /// It derives from a class that is not in this module.
    pub has_foreign_base: bool,
}

impl Definition {
    pub fn is_extension(&self) -> bool {
        self.parents.contains(&self.model)
    }
}

pub struct Module {
    pub name: String,
    pub dir: PathBuf,
    pub manifest: Arc<Manifest>,
    /// The files that importing the module runs.
    pub scripts: Vec<Script>,
    /// In the order in which Odoo registers them.
    pub definitions: Vec<Definition>,
    pub data: Vec<DataFile>,
    /// Those of the demo files come last.
    pub steps: Vec<Step>,
    pub views: Vec<ViewRecord>,
    /// The first step of each XML id.
    pub ids: FxHashMap<Box<str>, usize>,
    /// Some of its Python could not be read, or makes models whose names it computes.
    pub lacks_code: bool,
    /// Some of its data could not be read.
    pub lacks_data: bool,
}

impl Module {
    pub(super) fn read(
        reader: &Reader,
        name: &str,
        dir: &Path,
        depth: Depth,
        version: u32,
    ) -> Option<Self> {
        let manifest = Manifest::read(reader, dir)?;
        let mut listed: Vec<_> = ["init_xml", "data"]
            .iter()
            .flat_map(|key| manifest.list(key))
            .map(|path| (path, false))
            .collect();
        listed.extend(manifest.list("demo").map(|path| (path, true)));
        let (scripts, data) = rayon::join(
            || import_all(reader, name, dir, depth),
            || {
                listed
                    .par_iter()
                    .map(|(path, is_demo)| DataFile::read(reader, dir, path, *is_demo))
                    .collect::<Vec<_>>()
            },
        );
        let is_whole = |file: &DataFile| {
            file.is_demo
                || !matches!(
                    file.content.as_deref(),
                    Some(super::data::Content::Broken(_))
                )
        };
        let (definitions, are_all_named) = definitions(&scripts, version);
        let mut module = Self {
            name: name.to_owned(),
            dir: dir.to_owned(),
            lacks_code: !are_all_named || scripts.iter().any(|script| script.file.broken.is_some()),
            lacks_data: !manifest.is_readable() || !data.iter().all(is_whole),
            manifest,
            definitions,
            scripts,
            steps: data
                .iter()
                .enumerate()
                .flat_map(|(index, file)| file.steps(name, index))
                .collect(),
            data,
            views: Vec::new(),
            ids: FxHashMap::default(),
        };
        module.views = module
            .records()
            .filter_map(|(step, record)| ViewRecord::read(step, record))
            .collect();
        module.ids = module.index_ids(version);
        Some(module)
    }

    fn index_ids(&self, version: u32) -> FxHashMap<Box<str>, usize> {
        let mut ids = FxHashMap::default();
        for (step, record) in self.records() {
            match (record.tag(), &record.step.id) {
                ("delete", _) => {}
                ("report" | "act_window", _) if !changes::SHORTCUT_TAGS.has(version) => {}
                // `ir.model.data._update_xmlids` names records that Python made.
                ("function", _) => {
                    let code = record
                        .element()
                        .into_iter()
                        .flat_map(|call| call.subtree())
                        .filter_map(|part| part.get("eval"));
                    for found in code.flat_map(|code| {
                        regex!(r#"['"]xml_id['"]\s*:\s*['"]([^'"]+)"#).captures_iter(code)
                    }) {
                        ids.entry(found[1].into()).or_insert(step);
                    }
                }
                (_, Some(id)) => drop(ids.entry(id.clone()).or_insert(step)),
                _ => {}
            }
        }
        ids
    }

    pub fn record(&self, step: usize) -> Record<'_> {
        let step = &self.steps[step];
        Record {
            module: &self.name,
            file: &self.data[step.file],
            step,
        }
    }

    pub fn records(&self) -> impl Iterator<Item = (usize, Record<'_>)> {
        (0..self.steps.len()).map(|step| (step, self.record(step)))
    }

    /// Whether an XML id may come from what cannot be read as data: from Python, or from a file that Python loads.
    pub(super) fn may_make(&self, name: &str) -> bool {
        let mut sources = self.scripts.iter().map(|script| &script.file.text.content);
        let names_it = |source: &str| {
            let ids = regex!(r#"['"](?:xml_id|name)['"]:\s*f?['"](?:\w+\.)?(\w+)['"]"#)
                .captures_iter(source);
            regex!(r"_update_xmlids|_load_records\(|ir\.model\.data").is_match(source)
                && ids.into_iter().any(|found| found[1] == *name)
        };
        let loads_it = |source: &str| {
            let paths = regex!(r#"['"]([\w/]+\.xml)['"]"#)
                .captures_iter(source)
                .filter(|_| source.contains("convert_file"));
            let mut texts =
                paths.filter_map(|path| std::fs::read_to_string(self.dir.join(&path[1])).ok());
            texts.any(|text| text.contains(&format!("\"{name}\"")))
        };
        // Odoo runs this file before it loads `base`.
        let is_seeded = || {
            std::fs::read_to_string(self.dir.join("data/base_data.sql"))
                .is_ok_and(|sql| sql.contains(&format!("('{name}', '{}'", self.name)))
        };
        self.lacks_data
            || sources.any(|source| {
                source.contains(name) && names_it(source)
                    || source.contains("convert_file") && loads_it(source)
            })
            || is_seeded()
    }

    pub fn script(&self, dotted: &str) -> Option<&Script> {
        self.scripts.iter().find(|script| script.dotted == dotted)
    }
}

/// The dotted names of all the files that an import may run, outermost first.
fn reached_by(import: &Import, package: &str) -> Vec<String> {
    let whole = import.name.as_ref().map_or_else(
        || import.module.clone(),
        |name| format!("{}.{name}", import.module),
    );
    let Some(rest) = whole
        .strip_prefix(package)
        .filter(|rest| rest.starts_with('.'))
    else {
        return Vec::new();
    };
    let ends = rest
        .match_indices('.')
        .map(|(at, _)| at)
        .skip(1)
        .chain([rest.len()]);
    ends.map(|end| format!("{package}{}", &rest[..end]))
        .collect()
}

fn imports_by_name(script: &Script) -> bool {
    regex!(r"\b(import_module|__import__)\(").is_match(&script.file.text.content)
}

/// The files that a package may import with no statement: through `__all__`, or by names that it computes.
fn imported_unseen(script: &Script, dir: &Path) -> Vec<String> {
    let Some(folder) = script.path.strip_suffix("__init__.py") else {
        return Vec::new();
    };
    let child = |name: &str| format!("{}.{name}", script.dotted);
    if imports_by_name(script) {
        let entries = std::fs::read_dir(dir.join(folder))
            .into_iter()
            .flatten()
            .flatten();
        let stems =
            entries.filter_map(|entry| Some(entry.path().file_stem()?.to_str()?.to_owned()));
        let stems: BTreeSet<_> = stems
            .filter(|stem| !stem.starts_with("__") && stem != "tests")
            .collect();
        return stems.iter().map(|stem| child(stem)).collect();
    }
    match script.file.names.get("__all__") {
        Some(Binding::Value(names)) => names.texts().map(child).collect(),
        _ => Vec::new(),
    }
}

fn import_all(reader: &Reader, name: &str, dir: &Path, depth: Depth) -> Vec<Script> {
    let package = format!("odoo.addons.{name}");
    let (mut scripts, mut wanted) = (Vec::new(), vec![package.clone()]);
    let mut seen: FxHashSet<_> = wanted.iter().cloned().collect();
    while !wanted.is_empty() {
        let found: Vec<_> = wanted
            .par_iter()
            .filter_map(|dotted| symbols::read(reader, dir, &package, dotted, depth))
            .collect();
        let imports = found.iter().flat_map(|script| &script.file.imports);
        wanted = imports
            .flat_map(|import| reached_by(import, &package))
            .chain(found.iter().flat_map(|script| imported_unseen(script, dir)))
            .filter(|dotted| seen.insert(dotted.clone()))
            .collect();
        scripts.extend(found);
    }
    scripts
}

struct Importer<'a> {
    scripts: &'a [Script],
    by_name: FxHashMap<&'a str, usize>,
    has_run: Vec<bool>,
    classes: Vec<(usize, &'a Arc<Class>)>,
}

impl<'a> Importer<'a> {
    fn run(&mut self, index: usize) {
        if std::mem::replace(&mut self.has_run[index], true) {
            return;
        }
        let file = &*self.scripts[index].file;
        let mut classes = file.classes.iter().peekable();
        for import in &file.imports {
            while let Some(class) = classes.next_if(|class| class.line < import.line) {
                self.classes.push((index, class));
            }
            for dotted in reached_by(import, &self.scripts[0].dotted) {
                self.by_name
                    .get(dotted.as_str())
                    .copied()
                    .into_iter()
                    .for_each(|next| self.run(next));
            }
        }
        self.classes.extend(classes.map(|class| (index, class)));
        let (scripts, own) = (self.scripts, &self.scripts[index]);
        if own.path.ends_with("__init__.py") {
            let is_child = |other: &usize| {
                scripts[*other]
                    .dotted
                    .rsplit_once('.')
                    .is_some_and(|(parent, _)| parent == own.dotted)
            };
            let is_unseen = file.names.contains_key("__all__") || imports_by_name(own);
            (0..scripts.len())
                .filter(|other| is_unseen && is_child(other))
                .for_each(|other| self.run(other));
        }
    }

    /// The module's own class at a dotted path, through re-exports.
    fn class_at(&self, path: &str, before: &Class, hops: usize) -> Option<&'a Arc<Class>> {
        let (module, name) = path.rsplit_once('.')?;
        let file: &python::File = &self.scripts[*self.by_name.get(module)?].file;
        // A class may take the name of its own base.
        let defined = file
            .classes
            .iter()
            .take_while(|class| !std::ptr::eq(&***class, before))
            .filter(|class| class.name == name)
            .last();
        defined.or_else(|| match file.names.get(name)? {
            Binding::Import(path) if hops < 8 => self.class_at(path, before, hops + 1),
            _ => None,
        })
    }

    fn derive(&self, class: &Class, definition: &mut Definition, may_be_model: &mut bool) {
        for path in &class.bases {
            let is_odoo = path.starts_with("odoo.") && !path.starts_with("odoo.addons.");
            let kind = match path
                .rsplit('.')
                .next()
                .filter(|_| is_odoo || path.starts_with("models."))
            {
                Some("Model") => Some(ModelKind::Regular),
                Some("TransientModel") => Some(ModelKind::Transient),
                Some("AbstractModel" | "BaseModel") => Some(ModelKind::Abstract),
                _ => None,
            };
            definition.kind = definition.kind.or(kind);
            match self.class_at(path, class, 0) {
                _ if kind.is_some() || path == "object" => {}
                Some(base) if definition.bases.len() < 32 => {
                    definition.bases.push(Arc::clone(base));
                    self.derive(base, definition, may_be_model);
                }
                _ => {
                    definition.has_foreign_base = true;
                    // Other frameworks of Odoo's community copy `_name` and `_inherit`, for what are no models.
                    *may_be_model |= path.contains(".models.") || path.contains(".wizard");
                }
            }
        }
    }
}

/// With whether the name of each model could be told.
fn definitions(scripts: &[Script], version: u32) -> (Vec<Definition>, bool) {
    let by_name = scripts
        .iter()
        .enumerate()
        .map(|(index, script)| (script.dotted.as_str(), index))
        .collect();
    let mut importer = Importer {
        scripts,
        by_name,
        has_run: vec![false; scripts.len()],
        classes: Vec::new(),
    };
    if !scripts.is_empty() {
        importer.run(0);
    }
    let mut are_all_named = true;
    let define = |(file, class): &(usize, &Arc<Class>)| {
        let (model, parents, bases, class) =
            (String::new(), Vec::new(), Vec::new(), Arc::clone(class));
        let mut definition = Definition {
            model,
            parents,
            kind: None,
            file: *file,
            class,
            bases,
            has_foreign_base: false,
        };
        let (class, mut may_be_model) = (Arc::clone(&definition.class), false);
        importer.derive(&class, &mut definition, &mut may_be_model);
        let inherited = |name| {
            class.attribute(name).or_else(|| {
                definition
                    .bases
                    .iter()
                    .find_map(|base| base.attribute(name))
            })
        };
        let (name, inherit) = (
            inherited("_name").and_then(Literal::text),
            inherited("_inherit"),
        );
        let is_model =
            definition.kind.is_some() || (may_be_model && (name.is_some() || inherit.is_some()));
        let is_registered = class.attribute("_register").and_then(Literal::truth) != Some(false);
        let is_named = [inherited("_name"), inherit]
            .iter()
            .flatten()
            .all(|value| value.is_known());
        are_all_named &= is_named || !is_model;
        if !is_model || !is_registered || !is_named {
            return None;
        }
        let parents: Vec<_> = inherit
            .into_iter()
            .flat_map(Literal::texts)
            .map(str::to_owned)
            .collect();
        let model = match (name.or(inherit.and_then(Literal::text)), parents.as_slice()) {
            (Some(name), _) => name.to_owned(),
            _ if changes::NAME_FROM_CLASS.has(version) => dotted_name(&class.name),
            (None, [only]) => only.clone(),
            (None, _) => class.name.clone(),
        };
        Some(Definition {
            model,
            parents,
            ..definition
        })
    };
    (
        importer.classes.iter().filter_map(define).collect(),
        are_all_named,
    )
}

/// `ResPartner` gives `res.partner`.
fn dotted_name(class: &str) -> String {
    let before = std::iter::once('_').chain(class.chars());
    let parts = before.zip(class.chars()).flat_map(|(before, c)| {
        [
            (c.is_ascii_uppercase() && before != '_').then_some('.'),
            Some(c),
        ]
    });
    parts.flatten().collect::<String>().to_lowercase()
}
