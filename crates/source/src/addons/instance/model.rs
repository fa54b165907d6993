//! A model of the instance, in the form that a model in source has.

use odoo_facts::{FieldKind, Version};
use serde_json::Value;

use super::live::text_in;
use crate::addons::model_kind::ModelKind;
use crate::addons::python::{Class, FieldDefinition, Literal};

/// Of `ir.model.fields`.
pub(super) const FIELD_COLUMNS: [&str; 10] = [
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

/// What `fields_get` is asked for.
pub(super) const FIELD_ATTRIBUTES: [&str; 3] = ["searchable", "depends", "readonly"];

/// The arguments of a field that are text, each with the column that holds it.
const TEXT_ARGUMENTS: [(&str, &str); 3] = [
    ("comodel_name", "relation"),
    ("inverse_name", "relation_field"),
    ("related", "related"),
];

/// The column of `ir.model` with the ids of the models that `_inherits` names.
pub(super) const DELEGATES: &str = "inherited_model_ids";

/// Of `ir.model`.
pub(super) fn columns(version: &Version) -> &'static [&'static str] {
    if version.marks_abstract_models() {
        &["modules", "state", "transient", DELEGATES, "abstract"]
    } else {
        &["modules", "state", "transient", DELEGATES]
    }
}

/// A model with the fields of all installed modules. A scope hides those whose owners it does not
/// depend on.
pub struct RemoteModel {
    /// `None` where the instance does not tell abstract models from regular ones.
    pub kind: Option<ModelKind>,
    /// The modules that make or extend it. Empty for a model that was made in the web client.
    pub owners: Vec<String>,
    pub class: Class,
    /// The models that its `_inherits` names. A field that source adds to one of them is its own too.
    pub delegates: Vec<String>,
}

impl RemoteModel {
    /// From its row in `ir.model`, its rows in `ir.model.fields`, and the answer of `fields_get`.
    pub(super) fn new(
        model: &Value,
        fields: &[Value],
        descriptions: &Value,
        delegates: Vec<String>,
    ) -> Self {
        let entry = |row: &Value| {
            let name = text_in(row, "name");
            (name.into(), field_definition(row, &descriptions[name]))
        };
        let class = Class {
            fields: fields.iter().map(entry).collect(),
            ..Class::default()
        };
        Self {
            kind: model_kind(model),
            owners: owners(model),
            class,
            delegates,
        }
    }
}

fn model_kind(model: &Value) -> Option<ModelKind> {
    if model["transient"] == true {
        Some(ModelKind::Transient)
    } else if model["abstract"].as_bool()? {
        Some(ModelKind::Abstract)
    } else {
        Some(ModelKind::Regular)
    }
}

fn owners(row: &Value) -> Vec<String> {
    if row["state"] == "manual" {
        return Vec::new();
    }
    text_in(row, "modules")
        .split(", ")
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect()
}

fn field_definition(row: &Value, description: &Value) -> FieldDefinition {
    let kind = match FieldKind::named(text_in(row, "ttype")) {
        FieldKind::Other => None,
        known => Some(known),
    };
    let mut field = FieldDefinition::new(0, kind);
    field.owners = owners(row);
    let mut add = |name: &str, value| field.arguments.push((name.into(), value));

    for (name, column) in TEXT_ARGUMENTS {
        if let Some(text) = row[column].as_str() {
            add(name, Literal::from(text));
        }
    }
    let is_stored = row["store"] == true;
    add("required", Literal::Bool(row["required"] == true));
    add("store", Literal::Bool(is_stored));
    add("search", Literal::Bool(description["searchable"] != false));
    let depends = description["depends"].as_array();
    if depends.is_some_and(|paths| !paths.is_empty()) || !is_stored {
        add("compute", Literal::Lambda);
    }
    if kind == Some(FieldKind::Selection) {
        add("selection", selection(row));
    }
    field
}

/// Only a fixed list of values is stored, and only that is enforced.
fn selection(row: &Value) -> Literal {
    let values = Literal::parse(text_in(row, "selection"));
    if values.truth() == Some(true) {
        values
    } else {
        Literal::Lambda
    }
}
