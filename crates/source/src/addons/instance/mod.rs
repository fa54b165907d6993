//! The granted instance as a source of dependencies.
//!
//! This file makes the requests and keeps the answers. `module`, `model` and `view` turn the rows
//! into values.

pub(super) mod live;
mod model;
mod module;
mod view;

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, OnceLock};

use elsa::sync::FrozenMap;
use live::{LiveOdoo, NoAnswer, text_in};
pub use model::RemoteModel;
use module::RemoteModule;
use rustc_hash::FxHashMap;
use sdd_base::text;
use serde_json::{Value, json};
pub use view::RemoteView;

use super::file::Text;
use super::lookup::Lookup;
use super::place::Place;
use super::xml::Document;

/// The model of each XML id of one module. The ids are without the module's name.
type ModelsById = FxHashMap<String, String>;

/// Answers for the modules that have no source. It only reads.
///
/// Each part is read when it is first needed, and is kept until the call ends. A read that fails
/// is no error: the fact stays unknown, and [`Self::problems`] tells why.
pub struct Instance<'a> {
    server: &'a dyn LiveOdoo,
    /// An instance of another version answers nothing.
    version: u32,
    /// Why some questions went unanswered.
    problems: Mutex<BTreeSet<String>>,
    // In all that follow, `None` stands for a read that failed.
    modules: OnceLock<Option<FxHashMap<String, RemoteModule>>>,
    views: OnceLock<Option<FxHashMap<String, RemoteView>>>,
    models: FrozenMap<String, Box<Lookup<RemoteModel>>>,
    ids: FrozenMap<String, Box<Option<ModelsById>>>,
    archs: FrozenMap<i64, Box<Option<Document>>>,
}

impl<'a> Instance<'a> {
    pub fn new(server: &'a dyn LiveOdoo, version: u32) -> Self {
        Self {
            server,
            version,
            problems: Mutex::default(),
            modules: OnceLock::new(),
            views: OnceLock::new(),
            models: FrozenMap::new(),
            ids: FrozenMap::new(),
            archs: FrozenMap::new(),
        }
    }

    pub fn problems(&self) -> Vec<String> {
        self.lock_problems().iter().cloned().collect()
    }

    /// Whether its list of modules was asked for, and came.
    pub fn was_read(&self) -> bool {
        self.modules.get().is_some_and(Option::is_some)
    }

    fn lock_problems(&self) -> MutexGuard<'_, BTreeSet<String>> {
        sdd_base::locked(&self.problems)
    }

    fn note_problem(&self, why: &str) {
        let problem = text::clip(&text::one_line(why), 300);
        self.lock_problems().insert(problem);
    }

    /// The answer of a read of `model`. A failure is noted as a problem.
    fn answer<T>(&self, model: &str, read: Result<T, NoAnswer>) -> Option<T> {
        if let Err(why) = &read {
            self.note_problem(&format!("Reading {model} failed: {why}"));
        }
        read.ok()
    }

    fn rows(&self, model: &str, domain: Value, columns: &[&str]) -> Option<Vec<Value>> {
        self.answer(model, self.server.search_read(model, domain, columns))
    }

    fn all_rows(&self, model: &str, columns: &[&str]) -> Option<Vec<Value>> {
        self.rows(model, json!([]), columns)
    }

    fn modules(&self) -> Option<&FxHashMap<String, RemoteModule>> {
        self.modules.get_or_init(|| self.read_modules()).as_ref()
    }

    fn read_modules(&self) -> Option<FxHashMap<String, RemoteModule>> {
        if let Some(why) = self.why_unusable() {
            self.note_problem(&why);
            return None;
        }
        let modules = self.all_rows("ir.module.module", &module::COLUMNS)?;
        let dependencies =
            self.all_rows("ir.module.module.dependency", &module::DEPENDENCY_COLUMNS)?;
        Some(module::by_name(&modules, &dependencies))
    }

    fn why_unusable(&self) -> Option<String> {
        let wanted = self.version;
        match self.server.version() {
            Ok(running) if running.major == wanted => None,
            Ok(running) => Some(format!("It runs Odoo {}, not {wanted}.", running.name)),
            Err(why) => Some(why.to_string()),
        }
    }

    pub fn place(&self, name: &str) -> Place {
        let Some(modules) = self.modules() else {
            return Place::Unknown;
        };
        modules.get(name).map_or(Place::Absent, RemoteModule::place)
    }

    /// The names of all the modules that it lists.
    pub fn listed_modules(&self) -> impl Iterator<Item = &str> {
        let all = self.modules().into_iter().flatten();
        all.map(|(name, _)| name.as_str())
    }

    pub fn installed_modules(&self) -> impl Iterator<Item = &str> {
        let all = self.modules().into_iter().flatten();
        all.filter(|(_, module)| module.is_installed())
            .map(|(name, _)| name.as_str())
    }

    pub fn model(&self, name: &str) -> &Lookup<RemoteModel> {
        if let Some(known) = self.models.get(name) {
            return known;
        }
        let model = self.read_model(name).unwrap_or(Lookup::Unknown);
        self.models.insert(name.to_owned(), Box::new(model))
    }

    /// `None` if a read failed.
    fn read_model(&self, name: &str) -> Option<Lookup<RemoteModel>> {
        let version = self.server.version().ok()?;
        let domain = json!([["model", "=", name]]);
        let mut rows = self.rows("ir.model", domain.clone(), model::columns(&version))?;
        let Some(row) = rows.pop() else {
            return Some(Lookup::Missing);
        };
        let fields = self.rows("ir.model.fields", domain, &model::FIELD_COLUMNS)?;
        let descriptions = self.server.fields_get(name, &model::FIELD_ATTRIBUTES);
        let descriptions = self.answer(name, descriptions)?;
        let model = RemoteModel::new(&row, &fields, &descriptions, self.delegates_of(&row)?);
        Some(Lookup::Found(model))
    }

    /// `row` is of `ir.model`.
    fn delegates_of(&self, row: &Value) -> Option<Vec<String>> {
        let ids = &row[model::DELEGATES];
        if ids.as_array().is_none_or(Vec::is_empty) {
            return Some(Vec::new());
        }
        let rows = self.rows("ir.model", json!([["id", "in", ids]]), &["model"])?;
        Some(
            rows.iter()
                .map(|row| text_in(row, "model").into())
                .collect(),
        )
    }

    pub fn has_default(&self, model: &str, field: &str) -> Option<bool> {
        let defaults = self.answer(model, self.server.default_get(model, &[field]))?;
        Some(defaults.get(field).is_some())
    }

    /// The model of each of a module's XML ids, but for those of fields.
    pub fn ids(&self, module: &str) -> Option<&ModelsById> {
        if let Some(known) = self.ids.get(module) {
            return known.as_ref();
        }
        let ids = self.read_ids(module);
        self.ids.insert(module.to_owned(), Box::new(ids)).as_ref()
    }

    fn read_ids(&self, module: &str) -> Option<ModelsById> {
        let of_fields = ["ir.model.fields", "ir.model.fields.selection"];
        let domain = json!([["module", "=", module], ["model", "not in", of_fields]]);
        let rows = self.rows("ir.model.data", domain, &["name", "model"])?;
        let entry = |row| (text_in(row, "name").into(), text_in(row, "model").into());
        Some(rows.iter().map(entry).collect())
    }

    /// The model for which an XML id such as `base.model_res_partner` stands.
    pub fn model_named(&self, underscored: &str) -> Option<String> {
        // In a pattern, `_` stands for any one character.
        let domain = json!([["model", "=like", underscored]]);
        let rows = self.rows("ir.model", domain, &["model"])?;
        let mut names = rows.iter().map(|row| text_in(row, "model"));
        let name = names.find(|name| name.replace('.', "_") == underscored)?;
        Some(name.to_owned())
    }

    /// The views that have an XML id. Odoo applies no others while it installs.
    pub fn views(&self) -> Option<&FxHashMap<String, RemoteView>> {
        let views = self.views.get_or_init(|| {
            let rows = self.all_rows("ir.ui.view", &view::COLUMNS)?;
            Some(view::by_xml_id(rows))
        });
        views.as_ref()
    }

    /// The arch of the view with this id in the database.
    pub fn arch(&self, view: i64) -> Option<&Document> {
        if let Some(known) = self.archs.get(&view) {
            return known.as_ref();
        }
        let arch = self.read_arch(view);
        self.archs.insert(view, Box::new(arch)).as_ref()
    }

    fn read_arch(&self, view: i64) -> Option<Document> {
        let domain = json!([["id", "=", view]]);
        let row = self.rows("ir.ui.view", domain, &["arch_db"])?.pop()?;
        let arch = row["arch_db"].as_str()?.trim();
        Document::parse(&Text::new(arch.to_owned())).ok()
    }
}
