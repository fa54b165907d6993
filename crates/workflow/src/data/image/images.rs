//! Reads records from Odoo in the journal's form, and writes that form back.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use odoo_client::fields::{Field, Fields};
use odoo_client::{Call, Client, Command, Fault, Object, pieces, settings, translations, writes};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::value::{ids_in, normalize, source_text};

/// Reads and writes images of records under one call's context.
///
/// It sees archived records too, and reads the same values whatever the call's language and
/// defaults are. It remembers each model's fields and the active languages, but never a record.
pub struct Images<'a> {
    pub client: &'a Client<'a>,
    pub context: Object,
    fields: Rc<RefCell<HashMap<String, Rc<Fields>>>>,
    languages: OnceCell<Vec<String>>,
}

/// Whether a key of the context shapes what the call itself does, and would distort what is read
/// and written around it.
fn is_for_the_call_only(key: &str) -> bool {
    let prefixes = ["default_", "bin_size", "edit_translations"];
    key == "lang" || prefixes.iter().any(|prefix| key.starts_with(prefix))
}

impl<'a> Images<'a> {
    pub fn new(client: &'a Client<'a>, context: &Object) -> Self {
        let mut context = context.clone();
        context.retain(|key, _| !is_for_the_call_only(key));
        context.insert("active_test".to_owned(), false.into());
        Self {
            client,
            context,
            fields: Rc::default(),
            languages: OnceCell::new(),
        }
    }

    /// Images whose texts are in the language of the call alone, as a batch gives them and as the
    /// TypeScript plugin's journal holds them.
    pub fn in_one_language(client: &'a Client<'a>, context: &Object) -> Self {
        let mut images = Self::new(client, context);
        images.languages = OnceCell::from(Vec::new());
        if let Some(language) = context.get("lang") {
            images.context.insert("lang".to_owned(), language.clone());
        }
        images
    }

    /// These images, sharing what `other` has learnt of the models.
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

    /// Images with that company's value of each company-dependent field.
    pub fn for_company(&self, company: i64) -> Self {
        let mut context = self.context.clone();
        context.insert("allowed_company_ids".to_owned(), json!([company]));
        Self {
            client: self.client,
            context,
            fields: Rc::clone(&self.fields),
            languages: self.languages.clone(),
        }
    }

    /// Sends any call under this context.
    pub fn call<T: DeserializeOwned>(&self, call: Call) -> Result<T, Fault> {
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
        if let Some(known) = self.languages.get() {
            return Ok(known);
        }
        let languages = translations::languages(self.client)?;
        Ok(self.languages.get_or_init(|| languages))
    }

    /// The matching ids, lowest first.
    pub fn search(
        &self,
        model: &str,
        domain: Value,
        limit: Option<usize>,
    ) -> Result<Vec<i64>, Fault> {
        let search = Call::new(model, "search")
            .arg("domain", domain)
            .kwarg("order", "id")
            .kwarg("limit", limit);
        self.call(search)
    }

    /// Those of the records that exist. It takes a search to know, because on some models writing
    /// to a missing record or deleting it succeeds.
    pub fn existing(&self, model: &str, ids: &[i64]) -> Result<Vec<i64>, Fault> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        self.search(model, json!([["id", "in", ids]]), None)
    }

    /// Zero if the model has no record.
    pub fn highest_id(&self, model: &str) -> Result<i64, Fault> {
        let search = Call::new(model, "search")
            .arg("domain", json!([]))
            .kwarg("order", "id desc")
            .kwarg("limit", 1);
        let ids: Vec<i64> = self.call(search)?;
        Ok(ids.first().copied().unwrap_or(0))
    }

    /// The named fields of those records that exist. A field that the model no longer has is left
    /// out.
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
        let mut images = BTreeMap::new();
        for mut row in self.read_rows(model, ids, &wanted)? {
            let id = row.get("id").and_then(Value::as_i64);
            let id = id.ok_or_else(|| Fault::unknown_shape(&format!("a record of {model}")))?;
            let mut image = Object::new();
            for (&name, &field) in &wanted {
                // The Settings page leaves out what has no value.
                let given = row
                    .remove(name)
                    .or((id == settings::ID).then_some(Value::Null));
                let value = given.and_then(|value| normalize(field, value));
                let mut value =
                    value.ok_or_else(|| Fault::unknown_shape(&format!("{model}.{name}")))?;
                if field.translate && id != settings::ID {
                    value = self.with_translations(model, id, name, field, value)?;
                }
                image.insert(name.clone(), value);
            }
            images.insert(id, image);
        }
        Ok(images)
    }

    /// The named fields of the records whose `field` has one of the values.
    pub fn read_matching(
        &self,
        model: &str,
        field: &str,
        values: &[Value],
        names: &[&str],
    ) -> Result<BTreeMap<i64, Object>, Fault> {
        let search = |values: &[Value]| self.search(model, json!([[field, "in", values]]), None);
        self.read_many(model, &pieces::ask(values, search)?, names)
    }

    /// [`Self::read`] for more records than one request should name.
    pub fn read_many(
        &self,
        model: &str,
        ids: &[i64],
        names: &[&str],
    ) -> Result<BTreeMap<i64, Object>, Fault> {
        let names: Vec<_> = names.iter().map(|name| (*name).to_owned()).collect();
        let read = |ids: &[i64]| Ok(Vec::from_iter(self.read(model, ids, &names)?));
        Ok(pieces::ask(ids, read)?.into_iter().collect())
    }

    /// The names that Odoo's screens show for those of the records that exist.
    pub fn display_names(&self, model: &str, ids: &[i64]) -> Result<BTreeMap<i64, String>, Fault> {
        let rows = self.read_many(model, ids, &["display_name"])?;
        let name_of = |row: Object| row["display_name"].as_str().unwrap_or_default().to_owned();
        Ok(rows
            .into_iter()
            .map(|(id, row)| (id, name_of(row)))
            .collect())
    }

    /// These images, with the texts of one language.
    pub fn in_language(&self, language: &str) -> Self {
        let mut context = self.context.clone();
        context.insert("lang".to_owned(), language.into());
        Self::in_one_language(self.client, &context)
    }

    /// These images in the source language, and in each other that is active.
    pub fn in_each_language(&self) -> Result<Vec<Self>, Fault> {
        let others = translations::languages(self.client)?;
        let all = ["en_US"]
            .into_iter()
            .chain(others.iter().map(String::as_str));
        Ok(all.map(|language| self.in_language(language)).collect())
    }

    /// `None` if the record does not exist.
    pub fn read_one<'n>(
        &self,
        model: &str,
        id: i64,
        names: impl IntoIterator<Item = &'n String>,
    ) -> Result<Option<Object>, Fault> {
        Ok(self.read(model, &[id], names)?.remove(&id))
    }

    /// The rows as Odoo gives them, each with its id.
    fn read_rows(
        &self,
        model: &str,
        ids: &[i64],
        wanted: &BTreeMap<&String, &Field>,
    ) -> Result<Vec<Object>, Fault> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let mut names: Vec<_> = wanted.keys().map(|name| name.as_str()).collect();
        names.push("id");
        if model == settings::MODEL && ids == [settings::ID] {
            return Ok(vec![settings::read(self.client, &self.context, &names)?]);
        }
        // `search_read` drops `active_test` before it reads, and so hides archived members.
        if wanted.values().any(|field| field.is_x2many()) {
            let existing = self.existing(model, ids)?;
            let read = Call::new(model, "read").on(&existing);
            return self.call(read.kwarg("fields", names));
        }
        self.call(Call::search_read(model, json!([["id", "in", ids]]), &names))
    }

    /// The text alone where there is no other language.
    fn with_translations(
        &self,
        model: &str,
        id: i64,
        name: &str,
        field: &Field,
        text: Value,
    ) -> Result<Value, Fault> {
        let languages = self.languages()?;
        if languages.is_empty() {
            return Ok(text);
        }
        let place = self.translations_of(model, id, name, field);
        let terms = place.terms(languages, &text)?;
        Ok(json!({ "terms": terms, "text": text }))
    }

    fn translations_of<'p>(
        &'p self,
        model: &'p str,
        id: i64,
        name: &'p str,
        field: &'p Field,
    ) -> translations::Place<'p> {
        translations::Place {
            client: self.client,
            context: &self.context,
            model,
            id,
            name,
            field,
        }
    }

    /// What `write` or `create` takes to turn `current` into `wanted`, translations aside.
    pub fn to_values(
        &self,
        model: &str,
        wanted: &Object,
        current: &Object,
    ) -> Result<Object, Fault> {
        let fields = self.fields(model)?;
        let mut values = Object::new();
        for (name, value) in wanted {
            let value = if fields.by_name.get(name).is_some_and(Field::is_x2many) {
                let members = current.get(name).map(ids_in).unwrap_or_default();
                commands_between(&members, &ids_in(value))
            } else {
                source_text(value).clone()
            };
            values.insert(name.clone(), value);
        }
        Ok(values)
    }

    /// Writes to the records in as few requests as Odoo allows, and then sets their translations.
    pub fn write(&self, model: &str, updates: &[Update]) -> Result<(), Fault> {
        if let [Update { id, wanted, .. }] = updates
            && model == settings::MODEL
            && *id == settings::ID
        {
            return settings::save(self.client, &self.context, wanted);
        }
        let mut values = Vec::new();
        for update in updates {
            values.push((
                update.id,
                self.to_values(model, &update.wanted, &update.current)?,
            ));
        }
        writes::write_each(self.client, model, &self.context, values)?;

        let fields = self.fields(model)?;
        for Update { id, wanted, .. } in updates {
            for (name, value) in wanted {
                if let Some(field) = fields.by_name.get(name)
                    && let Ok(terms) = serde_json::from_value::<Vec<_>>(value["terms"].clone())
                {
                    let place = self.translations_of(model, *id, name, field);
                    place.set_terms(self.languages()?, &value["text"], &terms)?;
                }
            }
        }
        Ok(())
    }
}

/// Turns one record's `current` values into the `wanted` ones.
pub struct Update {
    pub id: i64,
    pub wanted: Object,
    pub current: Object,
}

/// The commands that change an x2many's members. They name each member, because a command that
/// sets the whole list passes over the archived ones.
fn commands_between(current: &[i64], wanted: &[i64]) -> Value {
    let mut commands = Vec::new();
    for id in current {
        if !wanted.contains(id) {
            commands.push(Command::Unlink { id: &json!(id) }.to_json());
        }
    }
    for id in wanted {
        if !current.contains(id) {
            commands.push(Command::Link { id: &json!(id) }.to_json());
        }
    }
    commands.into()
}
