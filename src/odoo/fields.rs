//! A model's fields, as the server describes them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::{Call, Client, Fault, Object};
use crate::error::{Result, refuse};
use crate::text;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Field {
    #[serde(rename = "type")]
    pub kind: String,
    pub store: bool,
    /// Called `group_operator` before Odoo 18.
    #[serde(alias = "group_operator")]
    pub aggregator: Value,
}

pub struct Fields {
    pub model: String,
    pub by_name: BTreeMap<String, Field>,
}

impl Fields {
    pub fn fetch(client: &Client, model: &str, context: &Object) -> Result<Self, Fault> {
        let attributes = ["type", "store", "aggregator", "group_operator"];
        let by_name =
            client.fetch(&Call::new(model, "fields_get").kwarg("attributes", attributes.as_slice()).under(context))?;
        Ok(Self { model: model.to_owned(), by_name })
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

    /// What a read gives when no field is named: the record's own stored values, without bulk and bookkeeping.
    pub fn useful(&self) -> Vec<String> {
        let is_useful = |name: &str, field: &Field| {
            field.store
                && !matches!(field.kind.as_str(), "binary" | "html" | "one2many" | "many2many" | "properties" | "json")
                && !matches!(name, "create_uid" | "create_date" | "write_uid" | "write_date")
        };
        self.by_name
            .iter()
            .filter(|(name, field)| *name == "display_name" || is_useful(name, field))
            .map(|(name, _)| name.clone())
            .collect()
    }
}
