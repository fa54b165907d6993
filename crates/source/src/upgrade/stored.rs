//! What Odoo has stored about some modules. It knows by XML ids what belongs to a module: models,
//! fields and the values of selections have them too.

use std::collections::{BTreeSet, HashSet};

use odoo_facts::{FieldKind, changes};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use crate::addons::{LiveOdoo, NoAnswer};

pub const MODELS: &str = "ir.model";
pub const FIELDS: &str = "ir.model.fields";
pub const CHOICES: &str = "ir.model.fields.selection";
const XML_IDS: &str = "ir.model.data";

/// Odoo adds these to models by itself.
const AUTOMATIC_FIELDS: [&str; 7] = [
    "id",
    "display_name",
    "__last_update",
    "create_uid",
    "create_date",
    "write_uid",
    "write_date",
];

/// A row of one of Odoo's own tables.
pub trait Row: DeserializeOwned {
    const MODEL: &str;
    const COLUMNS: &[&str];

    fn search(server: &dyn LiveOdoo, domain: Value) -> Result<Vec<Self>, NoAnswer> {
        let rows = server.search_read(Self::MODEL, domain, Self::COLUMNS)?;
        Ok(serde_json::from_value(rows.into())?)
    }

    /// It asks nothing if there are no values.
    fn with<T: Into<Value>>(
        server: &dyn LiveOdoo,
        column: &str,
        values: impl IntoIterator<Item = T>,
    ) -> Result<Vec<Self>, NoAnswer> {
        let values: Vec<Value> = values.into_iter().map(Into::into).collect();
        if values.is_empty() {
            return Ok(Vec::new());
        }
        Self::search(server, json!([[column, "in", values]]))
    }
}

/// Odoo gives `false` for an empty text.
pub fn text<'de, D: Deserializer<'de>>(column: D) -> Result<String, D::Error> {
    Ok(Value::deserialize(column)?
        .as_str()
        .unwrap_or_default()
        .to_owned())
}

/// The id in a many2one column, which Odoo gives as `[id, name]`.
pub fn link<'de, D: Deserializer<'de>>(column: D) -> Result<Option<i64>, D::Error> {
    Ok(Value::deserialize(column)?[0].as_i64())
}

/// A flag that later versions give as a word.
fn is_set<'de, D: Deserializer<'de>>(column: D) -> Result<bool, D::Error> {
    Ok(Value::deserialize(column)? != false)
}

#[derive(Deserialize)]
pub struct XmlId {
    pub module: String,
    pub name: String,
    pub model: String,
    pub res_id: i64,
    pub noupdate: bool,
}

impl Row for XmlId {
    const MODEL: &str = XML_IDS;
    const COLUMNS: &[&str] = &["module", "name", "model", "res_id", "noupdate"];
}

impl XmlId {
    pub fn full(&self) -> String {
        format!("{}.{}", self.module, self.name)
    }

    /// Whether it names a part of a model's definition, and no record of a data file.
    pub fn is_of_schema(&self) -> bool {
        let kinds = ["model_", "field_", "selection__", "constraint_"];
        self.model.starts_with(MODELS)
            && self.model != "ir.model.access"
            && kinds.iter().any(|kind| self.name.starts_with(kind))
    }

    /// Those of these XML ids that exist.
    pub fn named(server: &dyn LiveOdoo, ids: &BTreeSet<String>) -> Result<Vec<Self>, NoAnswer> {
        let names = ids.iter().filter_map(|id| Some(id.split_once('.')?.1));
        let mut found = Self::with(server, "name", names)?;
        found.retain(|row| ids.contains(&row.full()));
        Ok(found)
    }
}

#[derive(Deserialize)]
pub struct StoredModel {
    pub id: i64,
    pub model: String,
    pub name: String,
    pub transient: bool,
}

impl Row for StoredModel {
    const MODEL: &str = MODELS;
    const COLUMNS: &[&str] = &["model", "name", "transient"];
}

#[derive(Deserialize)]
pub struct StoredField {
    pub id: i64,
    pub model: String,
    pub name: String,
    field_description: String,
    ttype: String,
    pub store: bool,
    pub required: bool,
    /// Only later versions say so.
    #[serde(default)]
    pub company_dependent: bool,
    #[serde(deserialize_with = "is_set")]
    pub translate: bool,
    #[serde(deserialize_with = "text")]
    pub related: String,
    #[serde(deserialize_with = "text")]
    pub relation: String,
    #[serde(deserialize_with = "text")]
    pub relation_table: String,
}

impl Row for StoredField {
    const MODEL: &str = FIELDS;
    const COLUMNS: &[&str] = &[
        "model",
        "name",
        "field_description",
        "ttype",
        "store",
        "required",
        "translate",
        "related",
        "relation",
        "relation_table",
    ];

    fn search(server: &dyn LiveOdoo, domain: Value) -> Result<Vec<Self>, NoAnswer> {
        let mut columns = Self::COLUMNS.to_vec();
        if !changes::PROPERTY_TABLE.has(server.version()?.major) {
            columns.push("company_dependent");
        }
        Ok(serde_json::from_value(
            server.search_read(FIELDS, domain, &columns)?.into(),
        )?)
    }
}

impl StoredField {
    pub fn kind(&self) -> FieldKind {
        FieldKind::named(&self.ttype)
    }

    pub fn path(&self) -> String {
        format!("{}.{}", self.model, self.name)
    }

    /// As a person knows it, and as the source does.
    pub fn title(&self) -> String {
        format!(
            "{} ({})",
            sdd_base::text::quote(&self.field_description, 60),
            self.path()
        )
    }

    /// Whether it can hold anything that is not also somewhere else.
    pub fn has_own_values(&self) -> bool {
        self.related.is_empty() && self.kind() != FieldKind::One2many
    }
}

#[derive(Deserialize)]
pub struct StoredChoice {
    pub id: i64,
    #[serde(deserialize_with = "link")]
    pub field_id: Option<i64>,
    pub value: String,
    pub name: String,
}

impl Row for StoredChoice {
    const MODEL: &str = CHOICES;
    const COLUMNS: &[&str] = &["field_id", "value", "name"];
}

/// All that has an XML id of one of the modules.
pub struct Stored {
    modules: Vec<String>,
    pub xml_ids: Vec<XmlId>,
    pub models: Vec<StoredModel>,
    pub fields: Vec<StoredField>,
    pub choices: Vec<StoredChoice>,
}

impl Stored {
    pub fn read(server: &dyn LiveOdoo, modules: &[&str]) -> Result<Self, NoAnswer> {
        let xml_ids = XmlId::with(server, "module", modules.iter().copied())?;
        let ids_of = |model: &'static str| {
            let of_model = xml_ids
                .iter()
                .filter(move |row| row.model == model && row.is_of_schema());
            of_model.map(|row| row.res_id)
        };
        let mut fields = StoredField::with(server, "id", ids_of(FIELDS))?;
        fields.retain(|field| !AUTOMATIC_FIELDS.contains(&field.name.as_str()));
        Ok(Self {
            modules: modules.iter().map(|&name| name.to_owned()).collect(),
            models: StoredModel::with(server, "id", ids_of(MODELS))?,
            choices: StoredChoice::with(server, "id", ids_of(CHOICES))?,
            fields,
            xml_ids,
        })
    }

    /// The first of the modules that has an XML id for this record.
    pub fn owner(&self, model: &str, id: i64) -> &str {
        let row = self
            .xml_ids
            .iter()
            .find(|row| row.res_id == id && row.model == model);
        row.map_or("", |row| &row.module)
    }

    pub fn field(&self, model: &str, name: &str) -> Option<&StoredField> {
        self.fields
            .iter()
            .find(|field| field.name == name && field.model == model)
    }

    pub fn model(&self, name: &str) -> Option<&StoredModel> {
        self.models.iter().find(|model| model.model == name)
    }

    /// The records of a wizard are thrown away anyway.
    pub fn is_transient(&self, model: &str) -> bool {
        self.model(model).is_some_and(|model| model.transient)
    }

    /// Those of the records that another module has an XML id for too. Odoo keeps them.
    pub fn shared(
        &self,
        server: &dyn LiveOdoo,
        model: &str,
        ids: impl IntoIterator<Item = i64>,
    ) -> Result<HashSet<i64>, NoAnswer> {
        let ids: Vec<_> = ids.into_iter().collect();
        if ids.is_empty() {
            return Ok(HashSet::new());
        }
        let domain = json!([
            ["model", "=", model],
            ["res_id", "in", ids],
            ["module", "not in", self.modules],
            ["module", "!=", "__cloc_exclude__"]
        ]);
        Ok(XmlId::search(server, domain)?
            .iter()
            .map(|row| row.res_id)
            .collect())
    }
}
