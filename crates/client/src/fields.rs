//! A model's fields, as the server describes them.

use std::collections::BTreeMap;

use odoo_facts::FieldKind;
use sdd_base::{refuse, text};
use serde::Deserialize;
use serde_json::Value;

use crate::error::Result;
use crate::{Call, Client, Fault, Object, is_secret_name};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Field {
    #[serde(rename = "type")]
    pub type_name: String,
    #[serde(rename = "string")]
    pub label: String,
    pub store: bool,
    pub readonly: bool,
    pub required: bool,
    pub translate: bool,
    pub company_dependent: bool,
    pub relation: Option<String>,
    pub relation_field: Option<String>,
    /// Key and label.
    pub selection: Vec<(Value, Value)>,
    depends: Vec<String>,
    /// Called `group_operator` before Odoo 18.
    #[serde(alias = "group_operator")]
    pub aggregator: Value,
}

impl Field {
    pub fn kind(&self) -> FieldKind {
        FieldKind::named(&self.type_name)
    }

    pub fn is_x2many(&self) -> bool {
        self.kind().is_x2many()
    }

    /// Whether it holds a value of its own, and not only what Odoo computes from others.
    pub fn is_input(&self) -> bool {
        // A company-dependent field is not marked as stored up to Odoo 17.
        self.company_dependent || (self.store && (!self.readonly || self.depends.is_empty()))
    }
}

/// Whether Odoo keeps a field of this name by itself.
pub fn is_bookkeeping(name: &str) -> bool {
    matches!(
        name,
        "id" | "display_name"
            | "parent_path"
            | "__last_update"
            | "create_uid"
            | "create_date"
            | "write_uid"
            | "write_date"
    )
}

pub struct Fields {
    pub model: String,
    pub by_name: BTreeMap<String, Field>,
}

impl Fields {
    pub fn fetch(client: &Client, model: &str, context: &Object) -> Result<Self, Fault> {
        let attributes = [
            "type",
            "string",
            "store",
            "readonly",
            "required",
            "translate",
            "company_dependent",
            "relation",
            "relation_field",
            "selection",
            "depends",
            "aggregator",
            "group_operator",
        ];
        let by_name = client.fetch(
            &Call::new(model, "fields_get")
                .kwarg("attributes", attributes.as_slice())
                .under(context),
        )?;
        Ok(Self {
            model: model.to_owned(),
            by_name,
        })
    }

    pub fn get(&self, name: &str) -> Result<&Field> {
        match self.by_name.get(name) {
            Some(field) => Ok(field),
            None => refuse!(
                "{} has no field {} that this user can see.{} fields_get lists them.",
                self.model,
                text::quote(name, 80),
                text::did_you_mean(name, self.by_name.keys())
            ),
        }
    }

    /// The fields that it takes to make a record again.
    pub fn inputs(&self) -> impl Iterator<Item = &String> {
        self.by_name
            .iter()
            .filter(|(name, field)| {
                field.is_input() && field.type_name != "one2many" && !is_bookkeeping(name)
            })
            .map(|(name, _)| name)
    }

    /// The links to records whose fields this model shows as its own, by `_inherits`.
    pub fn delegates(&self) -> impl Iterator<Item = (&String, &Field)> {
        let borrows = |link: &str| {
            self.by_name.iter().any(|(name, field)| {
                !field.store && !field.readonly && field.depends == [format!("{link}.{name}")]
            })
        };
        self.by_name.iter().filter(move |(name, field)| {
            field.type_name == "many2one" && field.required && borrows(name)
        })
    }

    /// The editable values that are cheap to read.
    pub fn simple(&self) -> impl Iterator<Item = &String> {
        let is_simple = |field: &Field| {
            field.is_input()
                && !field.readonly
                && !field.translate
                && !field.is_x2many()
                && field.type_name != "binary"
        };
        self.by_name
            .iter()
            .filter(move |(name, field)| {
                is_simple(field) && !is_bookkeeping(name) && !is_secret_name(name)
            })
            .map(|(name, _)| name)
    }

    /// What a read gives when no field is named: the record's own stored values, without bulk and bookkeeping.
    pub fn useful(&self) -> Vec<String> {
        let is_useful = |name: &str, field: &Field| {
            field.store
                && !matches!(
                    field.type_name.as_str(),
                    "binary" | "html" | "one2many" | "many2many" | "properties" | "json"
                )
                && !is_bookkeeping(name)
        };
        self.by_name
            .iter()
            .filter(|(name, field)| *name == "display_name" || is_useful(name, field))
            .map(|(name, _)| name.clone())
            .collect()
    }
}
