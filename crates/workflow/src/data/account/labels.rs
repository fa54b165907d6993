//! What Odoo's screens call a model.

use std::collections::{BTreeMap, BTreeSet};

use odoo_client::{Call, Client};
use serde::Deserialize;
use serde_json::json;

use crate::phrase::{Phrase, say};

/// The labels of some models, such as Contact for `res.partner`.
#[derive(Default)]
pub struct ModelLabels(BTreeMap<String, String>);

#[derive(Deserialize)]
struct ModelRow {
    model: String,
    name: String,
}

impl ModelLabels {
    /// Not every user may read the list of models. A model is then shown by its technical name.
    pub fn read<'m>(client: &Client, models: impl IntoIterator<Item = &'m str>) -> Self {
        let models = BTreeSet::from_iter(models);
        let domain = json!([["model", "in", models]]);
        let call = Call::search_read("ir.model", domain, &["model", "name"]);
        let rows: Vec<ModelRow> = client.fetch(&call).unwrap_or_default();
        Self(rows.into_iter().map(|row| (row.model, row.name)).collect())
    }

    /// `Contact`.
    pub fn short(&self, model: &str) -> Phrase {
        self.0.get(model).map_or(model, String::as_str).into()
    }

    /// `Contact (res.partner)`.
    pub fn full(&self, model: &str) -> Phrase {
        match self.0.get(model) {
            Some(label) if label != model => say!("value.labelled", label, name = model),
            _ => model.into(),
        }
    }
}
