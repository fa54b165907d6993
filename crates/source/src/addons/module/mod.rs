//! One module, as Odoo would import and load it.

mod definition;
mod imports;
mod script;
mod xml_ids;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use definition::Definition;
use definition::Definitions;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
pub(super) use script::Package;
pub use script::Script;

use super::cache::Reader;
use super::data::{DataFile, Purpose, Record, Step};
use super::depth::Depth;
use super::manifest::Manifest;
use super::python::addon_package;
use super::views::ViewRecord;

/// The keys of a manifest that list data files, in the order in which Odoo loads them.
const DATA_KEYS: [(&str, Purpose); 3] = [
    ("init_xml", Purpose::Data),
    ("data", Purpose::Data),
    ("demo", Purpose::Demo),
];

/// All that Odoo takes from one module's folder: the Python that it imports and the data that it
/// loads. Files that nothing imports or lists are not part of it.
///
/// It is made without a look at any other module, so it stays in the cache until one of its own
/// files changes. Where `lacks_code` or `lacks_data` is set, a thing that is not found in it may
/// still exist.
pub struct Module {
    pub name: String,
    pub dir: PathBuf,
    pub manifest: Arc<Manifest>,
    /// The files that importing the module runs. Its `__init__.py` is the first.
    pub scripts: Vec<Script>,
    /// In the order in which Odoo registers them.
    pub definitions: Vec<Definition>,
    pub data: Vec<DataFile>,
    /// Those of the demo files come last.
    pub steps: Vec<Step>,
    pub views: Vec<ViewRecord>,
    /// The steps that make groups and access rights.
    rights: Vec<usize>,
    /// The steps that make an `ir.asset`.
    pub asset_steps: Vec<usize>,
    /// The first step of each XML id.
    pub ids: FxHashMap<Box<str>, usize>,
    /// Some of its Python could not be read, or makes models whose names it computes.
    pub lacks_code: bool,
    /// Some of its data could not be read.
    pub lacks_data: bool,
}

impl Module {
    /// `None` if the folder has no manifest.
    pub(super) fn read(
        reader: &Reader,
        name: &str,
        dir: &Path,
        depth: Depth,
        version: u32,
    ) -> Option<Self> {
        let manifest = Manifest::read(reader, dir)?;
        let package = Package {
            name: addon_package(name),
            dir,
        };
        let (scripts, data) = rayon::join(
            || imports::read_imported(reader, &package, depth),
            || read_data(reader, dir, &manifest),
        );
        let definitions = Definitions::of(&scripts, version);
        let has_broken_script = scripts.iter().any(|script| script.file.broken.is_some());
        let has_broken_data = data.iter().any(|file| !file.is_demo && file.is_broken());
        let mut steps = Vec::new();
        for (index, file) in data.iter().enumerate() {
            steps.extend(file.steps(name, index));
        }
        let mut module = Self {
            name: name.to_owned(),
            dir: dir.to_owned(),
            lacks_code: definitions.has_computed_name || has_broken_script,
            lacks_data: !manifest.is_readable() || has_broken_data,
            manifest,
            scripts,
            definitions: definitions.named,
            data,
            steps,
            views: Vec::new(),
            rights: Vec::new(),
            asset_steps: Vec::new(),
            ids: FxHashMap::default(),
        };
        module.views = module
            .records()
            .filter_map(|(step, record)| ViewRecord::read(step, record))
            .collect();
        let rights = module
            .records()
            .filter(|(_, record)| is_about_rights(*record));
        module.rights = rights.map(|(step, _)| step).collect();
        module.asset_steps = module
            .records()
            .filter(|(_, record)| record.row().is_none() && record.model() == "ir.asset")
            .map(|(step, _)| step)
            .collect();
        module.ids = xml_ids::first_steps(module.records(), version);
        Some(module)
    }

    pub fn record(&self, step: usize) -> Record<'_> {
        let step = &self.steps[step];
        Record {
            module: &self.name,
            file: &self.data[step.file],
            step,
        }
    }

    /// Each with the number of its step.
    pub fn records(&self) -> impl Iterator<Item = (usize, Record<'_>)> {
        (0..self.steps.len()).map(|step| (step, self.record(step)))
    }

    /// Its groups and access rights, without those of its demo data.
    pub(super) fn rights(&self) -> impl Iterator<Item = Record<'_>> {
        self.rights.iter().map(|step| self.record(*step))
    }

    pub fn script(&self, dotted: &str) -> Option<&Script> {
        self.scripts.iter().find(|script| script.dotted == dotted)
    }

    /// Whether an XML id may come from what cannot be read as data: from Python, or from a file
    /// that Python loads. `name` is the id without its module.
    pub(crate) fn may_make_id(&self, name: &str) -> bool {
        let may_make = |script: &Script| {
            xml_ids::is_named_in_code(script.source(), name)
                || xml_ids::is_in_file_loaded_by(script.source(), &self.dir, name)
        };
        self.lacks_data
            || self.scripts.iter().any(may_make)
            || xml_ids::is_in_initial_sql(&self.dir, &self.name, name)
    }

    /// Whether it makes or extends the model that an XML id spells with underscores.
    pub(super) fn touches_model(&self, underscored: &str) -> bool {
        let mut models = self.definitions.iter().map(|definition| &definition.model);
        models.any(|name| name.len() == underscored.len() && name.replace('.', "_") == underscored)
    }
}

fn is_about_rights(record: Record) -> bool {
    !record.file.is_demo && matches!(record.model(), "res.groups" | "ir.model.access")
}

fn read_data(reader: &Reader, dir: &Path, manifest: &Manifest) -> Vec<DataFile> {
    let mut listed = Vec::new();
    for (key, purpose) in DATA_KEYS {
        listed.extend(manifest.list(key).map(|path| (path, purpose)));
    }
    listed
        .par_iter()
        .map(|(path, purpose)| DataFile::read(reader, dir, path, *purpose))
        .collect()
}
