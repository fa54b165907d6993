//! What Odoo's screens call the models, fields and values that a check names.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use odoo_client::fields::Field;
use odoo_client::{Call, Client, Fault, Object, languages};
use serde_json::json;

use crate::context::Context;
use crate::data::image::Images;
use crate::phrase::Language;
use crate::pipeline::spec::{Check, Spec};

/// Where Odoo cannot be asked, or does not tell, the technical name stands in. It says the same.
#[derive(Default)]
pub struct Labels<'a> {
    images: Option<Images<'a>>,
    models: RefCell<BTreeMap<String, String>>,
    /// Once Odoo gives no answer, it is not asked again.
    is_silent: Cell<bool>,
}

impl<'a> Labels<'a> {
    /// A client for the server on which the spec's checks of records ran, if there are any and the
    /// conversation is granted it.
    pub fn client_for<'c>(cx: &Context<'c>, spec: &Spec) -> Option<Client<'c>> {
        let mut records = spec.evidence.criteria.values();
        let record = records.find(|record| matches!(record.check, Check::Postcondition { .. }))?;
        let client = cx.client().ok()?;
        (client.target().fingerprint() == record.target).then_some(client)
    }

    /// They are in `language` if Odoo has it.
    pub fn new(client: Option<&'a Client<'a>>, language: Language) -> Self {
        let images = client.map(|client| {
            let context = match language {
                Language::English => Object::new(),
                _ => languages::context_for(client, language.code()),
            };
            Images::in_one_language(client, &context)
        });
        Self {
            images,
            ..Self::default()
        }
    }

    fn ask<T>(&self, request: impl FnOnce(&Images) -> Result<T, Fault>) -> Option<T> {
        let images = self.images.as_ref().filter(|_| !self.is_silent.get())?;
        let answer = request(images);
        self.is_silent
            .set(answer.as_ref().is_err_and(Fault::is_unanswered));
        answer.ok()
    }

    pub fn model(&self, model: &str) -> String {
        let read = || {
            let call = Call::search_read("ir.model", json!([["model", "=", model]]), &["name"]);
            let rows: Option<Vec<Object>> = self.ask(|images| images.call(call));
            let name = rows.and_then(|rows| Some(rows.first()?.get("name")?.as_str()?.to_owned()));
            name.unwrap_or_else(|| model.to_owned())
        };
        let mut known = self.models.borrow_mut();
        known.entry(model.to_owned()).or_insert_with(read).clone()
    }

    /// The label of a path of fields, such as `Customer / Country`, and its last field.
    pub fn path(&self, model: Option<&str>, path: &str) -> (String, Option<Field>) {
        let mut labels = Vec::new();
        let mut model = model.map(str::to_owned);
        let mut last = None;
        for name in path.split('.') {
            let fields = model.and_then(|model| self.ask(|images| images.fields(&model)));
            last = fields.and_then(|fields| fields.by_name.get(name).cloned());
            let label = last.as_ref().map(|field| field.label.as_str());
            let label = label.filter(|label| !label.is_empty());
            labels.push(label.unwrap_or(name).to_owned());
            model = last.as_ref().and_then(|field| field.relation.clone());
        }
        (labels.join(" / "), last)
    }

    pub fn record(&self, model: &str, id: i64) -> Option<String> {
        self.ask(|images| images.display_names(model, &[id]))?
            .remove(&id)
    }
}
