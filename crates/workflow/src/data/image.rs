//! A record's values in the form that the journal keeps: one that can be compared, and written back.
//!
//! A many2one is an id, an x2many is sorted ids with the archived ones, and a translated field is
//! `{"text": source, "terms": [[language, source term, translation]]}`.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use odoo_client::fields::{Field, Fields};
use odoo_client::{Call, Client, Fault, Object, settings, translations};
use sdd_base::digest::Digest;
use serde_json::{Value, json};

/// Longer values are compared by digest, so that the journal holds a picture once and not twice.
const LONG_VALUE: usize = 1000;

/// Reads and writes under one call's context.
pub struct Images<'a> {
    pub client: &'a Client<'a>,
    pub context: Object,
    fields: Rc<RefCell<HashMap<String, Rc<Fields>>>>,
    languages: OnceCell<Vec<String>>,
}

/// A value as `read` gave it, in the journal's form. Writing a many2one's `[id, name]` back would clear the field.
pub fn normalize(field: &Field, value: Value) -> Value {
    match value {
        Value::Array(pair) if field.type_name == "many2one" => {
            pair.into_iter().next().unwrap_or(false.into())
        }
        Value::Array(_) if field.is_x2many() => {
            let mut ids = ids_in(&value);
            ids.sort_unstable();
            ids.into()
        }
        Value::Null => false.into(),
        other => other,
    }
}

/// The items of a list, or the one value.
pub fn each(value: &Value) -> &[Value] {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// The ids in a many2one's or an x2many's value.
pub fn ids_in(value: &Value) -> Vec<i64> {
    each(value).iter().filter_map(Value::as_i64).collect()
}

/// A translated field's source text; any other value as it is.
pub fn source_text(value: &Value) -> &Value {
    if value["terms"].is_array() {
        &value["text"]
    } else {
        value
    }
}

/// The value, or a digest that stands for it.
pub fn compact(value: &Value) -> Value {
    let text = value.to_string();
    if text.len() > LONG_VALUE && !value.is_array() {
        json!({ "sha256": Digest::of(text) })
    } else {
        value.clone()
    }
}

/// Equality in which 2 and 2.0 are one number.
pub fn same(a: &Value, b: &Value) -> bool {
    a == b || (a.is_number() && a.as_f64() == b.as_f64())
}

impl<'a> Images<'a> {
    pub fn new(client: &'a Client<'a>, context: &Object) -> Self {
        let mut context = context.clone();
        // These shape what the call itself does, and would bend what is read and written around it.
        context.retain(|key, _| {
            key != "lang"
                && !["default_", "bin_size", "edit_translations"]
                    .iter()
                    .any(|start| key.starts_with(start))
        });
        context.insert("active_test".to_owned(), false.into());
        Self {
            client,
            context,
            fields: Rc::default(),
            languages: OnceCell::new(),
        }
    }

    /// Texts in the language of the call alone, as a batch gives them and the TypeScript plugin's journal holds them.
    pub fn in_one_language(client: &'a Client<'a>, context: &Object) -> Self {
        let mut images = Self {
            languages: Vec::new().into(),
            ..Self::new(client, context)
        };
        images.context.extend(
            context
                .get_key_value("lang")
                .map(|(key, lang)| (key.clone(), lang.clone())),
        );
        images
    }

    /// These images with what `other` has learnt of the models.
    pub fn knowing(self, other: &Self) -> Self {
        Self {
            fields: Rc::clone(&other.fields),
            ..self
        }
    }

    /// Models change when an app is installed.
    pub fn forget_fields(&self) {
        self.fields.borrow_mut().clear();
    }

    pub fn for_company(&self, company: i64) -> Self {
        let mut context = self.context.clone();
        context.insert("allowed_company_ids".to_owned(), json!([company]));
        Self {
            client: self.client,
            context,
            fields: self.fields.clone(),
            languages: self.languages.clone(),
        }
    }

    pub fn call<T: serde::de::DeserializeOwned>(&self, call: Call) -> Result<T, Fault> {
        self.client.fetch(&call.under(&self.context))
    }

    pub fn fields(&self, model: &str) -> Result<Rc<Fields>, Fault> {
        if let Some(known) = self.fields.borrow().get(model) {
            return Ok(Rc::clone(known));
        }
        let fields = Rc::new(Fields::fetch(self.client, model, &self.context)?);
        self.fields
            .borrow_mut()
            .insert(model.to_owned(), Rc::clone(&fields));
        Ok(fields)
    }

    /// The active languages, or none where there is only the source language.
    fn languages(&self) -> Result<&[String], Fault> {
        if self.languages.get().is_none() {
            let _ = self.languages.set(translations::languages(self.client)?);
        }
        Ok(self.languages.get().map_or(&[], Vec::as_slice))
    }

    pub fn search(
        &self,
        model: &str,
        domain: Value,
        limit: Option<usize>,
    ) -> Result<Vec<i64>, Fault> {
        self.call(
            Call::new(model, "search")
                .arg("domain", domain)
                .kwarg("order", "id")
                .kwarg("limit", limit),
        )
    }

    /// Asked by search, because writing to a missing record or deleting it succeeds on some models.
    pub fn existing(&self, model: &str, ids: &[i64]) -> Result<Vec<i64>, Fault> {
        if ids.is_empty() {
            Ok(Vec::new())
        } else {
            self.search(model, json!([["id", "in", ids]]), None)
        }
    }

    pub fn highest_id(&self, model: &str) -> Result<i64, Fault> {
        let call = Call::new(model, "search")
            .arg("domain", json!([]))
            .kwarg("order", "id desc")
            .kwarg("limit", 1);
        Ok(self.call::<Vec<i64>>(call)?.first().copied().unwrap_or(0))
    }

    /// The named fields of those records that exist. A field that the model no longer has is left out.
    pub fn read<'n>(
        &self,
        model: &str,
        ids: &[i64],
        names: impl IntoIterator<Item = &'n String>,
    ) -> Result<BTreeMap<i64, Object>, Fault> {
        let fields = self.fields(model)?;
        let wanted: BTreeMap<_, _> = names
            .into_iter()
            .filter_map(|name| fields.by_name.get_key_value(name))
            .collect();
        let names: Vec<_> = wanted
            .keys()
            .map(|name| name.as_str())
            .chain(["id"])
            .collect();
        let rows: Vec<Object> = if ids.is_empty() {
            Vec::new()
        } else if model == settings::MODEL && ids == [settings::ID] {
            vec![settings::read(self.client, &self.context, &names)?]
        } else if wanted.values().any(|field| field.is_x2many()) {
            // `search_read` drops `active_test` before it reads, and so hides archived members.
            self.call(
                Call::new(model, "read")
                    .on(&self.existing(model, ids)?)
                    .kwarg("fields", names),
            )?
        } else {
            self.call(Call::search_read(model, json!([["id", "in", ids]]), &names))?
        };
        let mut images = BTreeMap::new();
        for mut row in rows {
            let id = row.get("id").and_then(Value::as_i64).unwrap_or_default();
            let mut image = Object::new();
            for (name, field) in &wanted {
                let mut value = normalize(field, row.remove(*name).unwrap_or_default());
                if field.translate && id != settings::ID && !self.languages()?.is_empty() {
                    let place = translations::Place {
                        client: self.client,
                        context: &self.context,
                        model,
                        id,
                        name,
                        field,
                    };
                    value =
                        json!({ "terms": place.terms(self.languages()?, &value)?, "text": value });
                }
                image.insert((*name).clone(), value);
            }
            images.insert(id, image);
        }
        Ok(images)
    }

    pub fn read_one<'n>(
        &self,
        model: &str,
        id: i64,
        names: impl IntoIterator<Item = &'n String>,
    ) -> Result<Option<Object>, Fault> {
        Ok(self.read(model, &[id], names)?.remove(&id))
    }

    /// What `write` or `create` takes to turn `current` into `wanted`, translations aside.
    pub fn to_values(
        &self,
        model: &str,
        wanted: &Object,
        current: &Object,
    ) -> Result<Object, Fault> {
        let fields = self.fields(model)?;
        let convert = |(name, value): (&String, &Value)| {
            if !fields.by_name.get(name).is_some_and(Field::is_x2many) {
                return (name.clone(), source_text(value).clone());
            }
            // One by one: a command that sets the whole list passes over archived members.
            let (want, have) = (
                ids_in(value),
                current.get(name).map(ids_in).unwrap_or_default(),
            );
            let unlink = have
                .iter()
                .filter(|id| !want.contains(id))
                .map(|id| json!([3, id, 0]));
            (
                name.clone(),
                unlink
                    .chain(
                        want.iter()
                            .filter(|id| !have.contains(id))
                            .map(|id| json!([4, id, 0])),
                    )
                    .collect(),
            )
        };
        Ok(wanted.iter().map(convert).collect())
    }

    pub fn write(
        &self,
        model: &str,
        id: i64,
        wanted: &Object,
        current: &Object,
    ) -> Result<(), Fault> {
        if (model, id) == (settings::MODEL, settings::ID) {
            return settings::save(self.client, &self.context, wanted);
        }
        self.call::<Value>(
            Call::new(model, "write")
                .on(&[id])
                .arg("vals", self.to_values(model, wanted, current)?),
        )?;
        let fields = self.fields(model)?;
        for (name, value) in wanted {
            if let (Some(field), Ok(terms)) = (
                fields.by_name.get(name),
                serde_json::from_value::<Vec<_>>(value["terms"].clone()),
            ) {
                translations::Place {
                    client: self.client,
                    context: &self.context,
                    model,
                    id,
                    name,
                    field,
                }
                .set_terms(self.languages()?, &value["text"], &terms)?;
            }
        }
        Ok(())
    }
}
