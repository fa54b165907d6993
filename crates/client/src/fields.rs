//! A model's fields, as the server describes them.

use std::collections::BTreeMap;

use odoo_facts::FieldKind;
use sdd_base::{refuse, text};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::call::{Call, Object};
use crate::client::Client;
use crate::error::Result;
use crate::fault::Fault;
use crate::secret::is_secret_name;

/// What `fields_get` is asked of each field: the parts of a [`Field`].
const ATTRIBUTES: [&str; 15] = [
    "digits",
    "currency_field",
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

/// One field as `fields_get` describes it. An attribute that the server leaves out has its default.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Field {
    /// For a message. Code asks [`Self::kind`].
    #[serde(rename = "type")]
    pub type_name: String,
    #[serde(rename = "string")]
    pub label: String,
    #[serde(deserialize_with = "truth")]
    pub store: bool,
    #[serde(deserialize_with = "truth")]
    pub readonly: bool,
    #[serde(deserialize_with = "truth")]
    pub required: bool,
    #[serde(deserialize_with = "truth")]
    pub translate: bool,
    #[serde(deserialize_with = "truth")]
    pub company_dependent: bool,
    /// The model that a relational field points to.
    pub relation: Option<String>,
    /// The many2one that is the other side of a one2many.
    pub relation_field: Option<String>,
    /// Key and label.
    pub selection: Vec<(Value, Value)>,
    /// Of a float that Odoo rounds: all its digits, and those after the point.
    pub digits: Value,
    /// Of an amount: the field that holds its currency.
    pub currency_field: Value,
    depends: Vec<String>,
    /// Called `group_operator` before Odoo 18.
    #[serde(alias = "group_operator")]
    pub aggregator: Value,
}

/// Odoo gives a flag as the module has declared it, which may be `1` or `"True"`, and goes by
/// whether Python takes that for true.
fn truth<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<bool, D::Error> {
    Ok(match Value::deserialize(deserializer)? {
        Value::Null => false,
        Value::Bool(flag) => flag,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(keys) => !keys.is_empty(),
    })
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

    /// Whether a person can edit it, and one read gives its whole value at little cost.
    fn is_simple(&self) -> bool {
        self.is_input()
            && !self.readonly
            && !self.translate
            && !self.is_x2many()
            && self.kind() != FieldKind::Binary
    }

    /// Whether its value can be too large to show unasked.
    fn is_bulky(&self) -> bool {
        use FieldKind::{Binary, Html, Json, Many2many, One2many, Properties};
        matches!(
            self.kind(),
            Binary | Html | One2many | Many2many | Properties | Json
        )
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

/// The fields of one model that this user can see.
pub struct Fields {
    pub model: String,
    pub by_name: BTreeMap<String, Field>,
}

impl Fields {
    pub fn fetch(client: &Client, model: &str, context: &Object) -> Result<Self, Fault> {
        let call = Call::new(model, "fields_get")
            .kwarg("attributes", ATTRIBUTES.as_slice())
            .under(context);
        Ok(Self {
            model: model.to_owned(),
            by_name: client.fetch(&call)?,
        })
    }

    /// Refuses a name that the model does not have, and suggests one that it has.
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
        self.names_where(|name, field| {
            field.is_input() && field.kind() != FieldKind::One2many && !is_bookkeeping(name)
        })
    }

    /// The editable values that are cheap to read.
    pub fn simple(&self) -> impl Iterator<Item = &String> {
        self.names_where(|name, field| {
            field.is_simple() && !is_bookkeeping(name) && !is_secret_name(name)
        })
    }

    /// What a read gives when no field is named: the record's own stored values, without bulk and
    /// bookkeeping.
    pub fn useful(&self) -> Vec<String> {
        let names = self.names_where(|name, field| {
            name == "display_name" || (field.store && !field.is_bulky() && !is_bookkeeping(name))
        });
        names.cloned().collect()
    }

    /// The links to records whose fields this model shows as its own, by `_inherits`.
    pub fn delegates(&self) -> impl Iterator<Item = (&String, &Field)> {
        self.by_name.iter().filter(|(name, field)| {
            field.kind() == FieldKind::Many2one && field.required && self.inherits_through(name)
        })
    }

    /// `fields_get` does not name `_inherits`. An inherited field is known by being editable, not
    /// stored, and dependent only on the field of the same name behind the link.
    fn inherits_through(&self, link: &str) -> bool {
        self.by_name.iter().any(|(name, field)| {
            !field.store && !field.readonly && field.depends == [format!("{link}.{name}")]
        })
    }

    fn names_where(&self, holds: impl Fn(&str, &Field) -> bool) -> impl Iterator<Item = &String> {
        let chosen = self
            .by_name
            .iter()
            .filter(move |(name, field)| holds(name, field));
        chosen.map(|(name, _)| name)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_flag_counts_as_python_counts_it() {
        let described = json!({ "required": 1, "store": "True", "readonly": 0, "translate": null });
        let field: Field = serde_json::from_value(described).unwrap();
        assert!(field.required && field.store);
        assert!(!field.readonly && !field.translate);
    }
}
