//! The granted instance as a source of dependencies. Each part is read when it is first needed, and only read.

use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock, PoisonError};

use elsa::sync::FrozenMap;
use rustc_hash::FxHashMap;
use sdd_base::text;
use serde_json::{Value, json};

use super::file::Text;
use super::python::{Class, FieldDefinition, Literal};
use super::xml::Document;
use super::{LiveOdoo, Lookup, ModelKind, NoAnswer, Place};

pub struct RemoteModel {
    pub kind: Option<ModelKind>,
    /// The modules that make or extend it. None for a model that was made in the web client.
    pub owners: Vec<String>,
    pub class: Class,
}

pub struct RemoteView {
    pub id: i64,
    pub parent: Option<String>,
    pub children: Vec<String>,
    pub model: Option<String>,
    pub kind: String,
    pub is_primary: bool,
    pub is_active: bool,
    pub priority: i64,
}

/// Each module's state and dependencies.
type Modules = FxHashMap<String, (String, Vec<String>)>;

pub struct Instance<'a> {
    server: &'a dyn LiveOdoo,
    /// An instance of another version answers nothing.
    version: u32,
    /// Why some questions went unanswered.
    problems: Mutex<BTreeSet<String>>,
    modules: OnceLock<Option<Modules>>,
    views: OnceLock<Option<FxHashMap<String, RemoteView>>>,
    models: FrozenMap<String, Box<Lookup<RemoteModel>>>,
    ids: FrozenMap<String, Box<Option<FxHashMap<String, String>>>>,
    archs: FrozenMap<i64, Box<Option<Document>>>,
}

fn string(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn owners(row: &Value) -> Vec<String> {
    let listed = row["modules"]
        .as_str()
        .filter(|_| row["state"] != "manual")
        .unwrap_or_default();
    listed
        .split(", ")
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect()
}

impl<'a> Instance<'a> {
    pub fn new(server: &'a dyn LiveOdoo, version: u32) -> Self {
        let (problems, modules, views, models, ids, archs) = Default::default();
        Self {
            server,
            version,
            problems,
            modules,
            views,
            models,
            ids,
            archs,
        }
    }

    pub fn problems(&self) -> Vec<String> {
        self.problems
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .cloned()
            .collect()
    }

    pub fn was_read(&self) -> bool {
        self.modules.get().is_some_and(Option::is_some)
    }

    fn give_up<T>(&self, why: String) -> Option<T> {
        self.problems
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(text::clip(&text::one_line(&why), 300));
        None
    }

    /// The answer of a read of `model`. A failure is noted as a problem.
    fn answer<T>(&self, model: &str, read: Result<T, NoAnswer>) -> Option<T> {
        match read {
            Ok(answer) => Some(answer),
            Err(why) => self.give_up(format!("Reading {model} failed: {why}")),
        }
    }

    fn rows(&self, model: &str, domain: Value, fields: &[&str]) -> Option<Vec<Value>> {
        self.answer(model, self.server.search_read(model, domain, fields))
    }

    fn modules(&self) -> Option<&Modules> {
        let read = || {
            match self.server.version() {
                Ok(version) if version.major == self.version => {}
                Ok(version) => {
                    return self.give_up(format!(
                        "It runs Odoo {}, not {}.",
                        version.name, self.version
                    ));
                }
                Err(fault) => return self.give_up(fault.to_string()),
            }
            let rows = self.rows("ir.module.module", json!([]), &["name", "state"])?;
            let mut depends: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for row in self.rows(
                "ir.module.module.dependency",
                json!([]),
                &["name", "module_id"],
            )? {
                depends
                    .entry(row["module_id"][0].as_i64())
                    .or_default()
                    .push(string(&row["name"]));
            }
            let entry = |row: Value| {
                (
                    string(&row["name"]),
                    (
                        string(&row["state"]),
                        depends.remove(&row["id"].as_i64()).unwrap_or_default(),
                    ),
                )
            };
            Some(rows.into_iter().map(entry).collect())
        };
        self.modules.get_or_init(read).as_ref()
    }

    pub fn place(&self, name: &str) -> Place {
        match self.modules().map(|modules| modules.get(name)) {
            None => Place::Unknown,
            Some(Some((state, depends))) if state != "uninstallable" => Place::Instance {
                depends: depends.clone(),
                is_installed: is_installed(state),
            },
            Some(_) => Place::Absent,
        }
    }

    pub fn module_names(&self, only_installed: bool) -> impl Iterator<Item = &str> {
        let all = self.modules().into_iter().flatten();
        all.filter(move |(_, (state, _))| !only_installed || is_installed(state))
            .map(|(name, _)| name.as_str())
    }

    pub fn model(&self, name: &str) -> &Lookup<RemoteModel> {
        let read = || Box::new(self.read_model(name).unwrap_or(Lookup::Unknown));
        self.models
            .get(name)
            .unwrap_or_else(|| self.models.insert(name.to_owned(), read()))
    }

    fn read_model(&self, name: &str) -> Option<Lookup<RemoteModel>> {
        let marks_abstract = self.server.version().ok()?.marks_abstract_models();
        let columns =
            &["modules", "state", "transient", "abstract"][..3 + usize::from(marks_abstract)];
        let Some(model) = self
            .rows("ir.model", json!([["model", "=", name]]), columns)?
            .pop()
        else {
            return Some(Lookup::Missing);
        };
        let columns = [
            "name",
            "ttype",
            "relation",
            "relation_field",
            "required",
            "store",
            "related",
            "selection",
            "modules",
            "state",
        ];
        let rows = self.rows("ir.model.fields", json!([["model", "=", name]]), &columns)?;
        let attributes = ["searchable", "depends", "readonly"];
        let described = self.answer(name, self.server.fields_get(name, &attributes))?;
        let field = |row: &Value| {
            let described = &described[string(&row["name"])];
            let texts = [
                ("comodel_name", "relation"),
                ("inverse_name", "relation_field"),
                ("related", "related"),
            ];
            let mut arguments: Vec<_> = texts
                .iter()
                .filter_map(|(name, column)| Some(((*name).into(), row[column].as_str()?.into())))
                .collect();
            arguments.extend(
                ["required", "store"].map(|name| (name.into(), Literal::Bool(row[name] == true))),
            );
            arguments.push((
                "search".into(),
                Literal::Bool(described["searchable"] != false),
            ));
            if described["depends"]
                .as_array()
                .is_some_and(|paths| !paths.is_empty())
                || row["store"] != true
            {
                arguments.push(("compute".into(), Literal::Lambda));
            }
            if row["ttype"] == "selection" {
                // Only a fixed list of values is stored, and only that is enforced.
                let values = Some(Literal::parse(&string(&row["selection"])))
                    .filter(|values| values.truth() == Some(true));
                arguments.push(("selection".into(), values.unwrap_or(Literal::Lambda)));
            }
            let kind = FieldDefinition::kind_named(&string(&row["ttype"]));
            (
                string(&row["name"]).into(),
                FieldDefinition {
                    kind,
                    arguments,
                    owners: owners(row),
                    ..Default::default()
                },
            )
        };
        let kind = match (&model["transient"], &model["abstract"]) {
            (Value::Bool(true), _) => Some(ModelKind::Transient),
            (_, Value::Bool(is_abstract)) => Some(if *is_abstract {
                ModelKind::Abstract
            } else {
                ModelKind::Regular
            }),
            _ => None,
        };
        let class = Class {
            fields: rows.iter().map(field).collect(),
            ..Class::default()
        };
        Some(Lookup::Found(RemoteModel {
            kind,
            owners: owners(&model),
            class,
        }))
    }

    pub fn has_default(&self, model: &str, field: &str) -> Option<bool> {
        let defaults: Value = self.answer(model, self.server.default_get(model, &[field]))?;
        Some(defaults.get(field).is_some())
    }

    /// The model of each of a module's XML ids, but for those of fields.
    pub fn ids(&self, module: &str) -> Option<&FxHashMap<String, String>> {
        let read = || {
            let domain = json!([
                ["module", "=", module],
                [
                    "model",
                    "not in",
                    ["ir.model.fields", "ir.model.fields.selection"]
                ]
            ]);
            let rows = self.rows("ir.model.data", domain, &["name", "model"])?;
            Some(
                rows.iter()
                    .map(|row| (string(&row["name"]), string(&row["model"])))
                    .collect(),
            )
        };
        self.ids
            .get(module)
            .unwrap_or_else(|| self.ids.insert(module.to_owned(), Box::new(read())))
            .as_ref()
    }

    /// The model for which an XML id such as `base.model_res_partner` stands.
    pub fn model_named(&self, underscored: &str) -> Option<String> {
        // In a pattern, `_` stands for any one character.
        let rows = self.rows(
            "ir.model",
            json!([["model", "=like", underscored]]),
            &["model"],
        )?;
        rows.iter()
            .map(|row| string(&row["model"]))
            .find(|name| name.replace('.', "_") == underscored)
    }

    /// The views that have an XML id. Odoo applies no others while it installs.
    pub fn views(&self) -> Option<&FxHashMap<String, RemoteView>> {
        let read = || {
            let columns = [
                "xml_id",
                "inherit_id",
                "model",
                "type",
                "mode",
                "active",
                "priority",
            ];
            let rows = self.rows("ir.ui.view", json!([]), &columns)?;
            let named = || {
                rows.iter().filter_map(|row| {
                    Some((row["xml_id"].as_str().filter(|id| !id.is_empty())?, row))
                })
            };
            let ids: FxHashMap<_, _> = named().map(|(id, row)| (row["id"].as_i64(), id)).collect();
            let view = |row: &Value| RemoteView {
                id: row["id"].as_i64().unwrap_or_default(),
                parent: row["inherit_id"][0]
                    .as_i64()
                    .map(|id| ids.get(&Some(id)).copied().unwrap_or_default().to_owned()),
                children: Vec::new(),
                model: row["model"].as_str().map(str::to_owned),
                kind: string(&row["type"]),
                is_primary: row["mode"] == "primary",
                is_active: row["active"] == true,
                priority: row["priority"].as_i64().unwrap_or_default(),
            };
            let mut views: FxHashMap<_, _> = named()
                .map(|(id, row)| (id.to_owned(), view(row)))
                .collect();
            for (id, row) in named() {
                let parent = ids
                    .get(&row["inherit_id"][0].as_i64())
                    .and_then(|parent| views.get_mut(*parent));
                parent
                    .into_iter()
                    .for_each(|parent| parent.children.push(id.to_owned()));
            }
            Some(views)
        };
        self.views.get_or_init(read).as_ref()
    }

    pub fn arch(&self, view: i64) -> Option<&Document> {
        let read = || {
            let row = self
                .rows("ir.ui.view", json!([["id", "=", view]]), &["arch_db"])?
                .pop()?;
            Document::parse(&Text::new(row["arch_db"].as_str()?.trim().to_owned())).ok()
        };
        self.archs
            .get(&view)
            .unwrap_or_else(|| self.archs.insert(view, Box::new(read())))
            .as_ref()
    }
}

fn is_installed(state: &str) -> bool {
    matches!(state, "installed" | "to upgrade")
}
