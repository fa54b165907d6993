//! Turns the values of a call into those that are shown. Secrets are masked.

use std::collections::BTreeMap;

use odoo_client::fields::Field;
use odoo_client::{Command, Object, reads};
use odoo_facts::FieldKind;
use serde_json::Value;

use super::value::{FieldChange, LineChange, NewName, Old, RecordName, Shown};
use crate::data::image::{Images, each, ids_in};
use crate::data::report::masked;
use crate::data::stand_in::is_stand_in;
use crate::error::Result;

/// Use it through [`Self::with_names`].
pub struct Reader<'a> {
    images: Images<'a>,
    /// The names of records, by model and id. An empty name is one that has not been read.
    names: BTreeMap<String, BTreeMap<i64, String>>,
    /// What to call each record that is yet to be made.
    new_names: BTreeMap<i64, NewName>,
}

impl<'a> Reader<'a> {
    /// Runs `describe` twice. The first run only learns which names are needed, so that each model
    /// is read once.
    pub fn with_names<T>(
        images: Images<'a>,
        describe: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut reader = Self {
            images,
            names: BTreeMap::new(),
            new_names: BTreeMap::new(),
        };
        describe(&mut reader)?;
        reader.read_names();
        describe(&mut reader)
    }

    /// A record whose name cannot be read is shown by its id.
    fn read_names(&mut self) {
        let field = "display_name".to_owned();
        for (model, names) in &mut self.names {
            let ids: Vec<_> = names.keys().copied().collect();
            for (id, row) in self.images.read(model, &ids, [&field]).unwrap_or_default() {
                if let Some(name) = row.get(&field).and_then(Value::as_str) {
                    names.insert(id, name.to_owned());
                }
            }
        }
    }

    /// From now on, the record with this stand-in id goes by that name.
    pub fn name_new_record(&mut self, id: i64, name: NewName) {
        self.new_names.insert(id, name);
    }

    pub fn records(&mut self, model: &str, ids: &[i64]) -> Vec<RecordName> {
        ids.iter().map(|id| self.record(model, *id)).collect()
    }

    /// Also notes that the record's name is needed.
    pub fn record(&mut self, model: &str, id: i64) -> RecordName {
        if is_stand_in(id) {
            return match self.new_names.get(&id) {
                Some(name) => RecordName::New {
                    model: model.to_owned(),
                    name: name.clone(),
                },
                None => RecordName::Unnamed,
            };
        }
        let names = self.names.entry(model.to_owned()).or_default();
        let name = names.entry(id).or_default().clone();
        RecordName::Existing { id, name }
    }

    pub fn new_values(&mut self, model: &str, values: &Object) -> Result<Vec<FieldChange>> {
        self.masked_values(model, &Object::new(), &masked(model, values, values))
    }

    pub fn changed_values(
        &mut self,
        model: &str,
        id: i64,
        from: &Object,
        to: &Object,
    ) -> Result<Vec<FieldChange>> {
        // Only a system parameter's key tells whether its value is a secret.
        let known = if model == reads::PARAMETERS && !is_stand_in(id) {
            let row = self.images.read_one(model, id, [&"key".to_owned()])?;
            row.unwrap_or_default()
        } else {
            to.clone()
        };
        let from = masked(model, from, &known);
        let to = masked(model, to, &known);
        self.masked_values(model, &from, &to)
    }

    /// Each field of `to`, with its old value if `from` has one. Both are masked already.
    fn masked_values(
        &mut self,
        model: &str,
        from: &Object,
        to: &Object,
    ) -> Result<Vec<FieldChange>> {
        let fields = self.images.fields(model)?;
        let mut changes = Vec::new();
        for (name, value) in to {
            let field = fields.get(name)?;
            let new = self.value(field, value)?;
            let old = match from.get(name) {
                None => Old::NotKnown,
                Some(_) if model == "res.users" && name == "password" => Old::Password,
                Some(old) if field.is_x2many() && only_adds(value) => Old::Kept(ids_in(old).len()),
                Some(old) => Old::Value(self.value(field, old)?),
            };
            changes.push(FieldChange {
                label: field.label.clone(),
                name: name.clone(),
                kind: field.kind(),
                relation: field.relation.clone(),
                old,
                new,
            });
        }
        Ok(changes)
    }

    fn value(&mut self, field: &Field, value: &Value) -> Result<Shown> {
        let related = field.relation.as_deref().unwrap_or_default();
        match value {
            Value::Array(items) if field.is_x2many() => self.members(related, items),
            Value::Number(_) if field.relation.is_some() => {
                Ok(Shown::Link(self.records_in(related, value)))
            }
            _ => Ok(Shown::without_links(field, value)),
        }
    }

    /// An x2many's value, which is a list of ids or a list of commands.
    fn members(&mut self, model: &str, items: &[Value]) -> Result<Shown> {
        if !items.iter().any(Value::is_array) {
            let ids: Vec<_> = items.iter().filter_map(Value::as_i64).collect();
            return Ok(Shown::Members(self.records(model, &ids)));
        }
        let mut commands = Vec::new();
        // The values have been checked, so each item is a command.
        for command in items.iter().filter_map(Command::parse) {
            commands.push(self.command(model, command)?);
        }
        Ok(Shown::Commands(commands))
    }

    fn command(&mut self, model: &str, command: Command) -> Result<LineChange> {
        Ok(match command {
            Command::Create { values } => LineChange::Create(self.line_values(model, values)?),
            Command::Update { id, values } => {
                LineChange::Update(self.records_in(model, id), self.line_values(model, values)?)
            }
            Command::Delete { id } => LineChange::Delete(self.records_in(model, id)),
            Command::Unlink { id } => LineChange::Remove(self.records_in(model, id)),
            Command::Link { id } => LineChange::Add(self.records_in(model, id)),
            Command::Clear => LineChange::RemoveAll,
            Command::Set { ids } => LineChange::KeepOnly(self.records_in(model, ids)),
        })
    }

    fn line_values(&mut self, model: &str, values: &Value) -> Result<Vec<FieldChange>> {
        self.new_values(model, values.as_object().unwrap_or(&Object::new()))
    }

    fn records_in(&mut self, model: &str, ids: &Value) -> Vec<RecordName> {
        self.records(model, &ids_in(ids))
    }
}

impl Shown {
    /// A masked value that names no record.
    pub fn without_links(field: &Field, value: &Value) -> Self {
        if field.kind() == FieldKind::Boolean {
            let is_on = *value == true || *value == 1;
            return if is_on { Self::On } else { Self::Off };
        }
        if value.is_null() || *value == false || *value == "" {
            return Self::Empty;
        }
        // A step holds only the digest of a long old value.
        if value["sha256"].is_string() {
            return Self::Long;
        }
        if field.kind() == FieldKind::Datetime {
            return Self::Time(value.clone());
        }
        let choice = field.selection.iter().find(|(key, _)| key == value);
        Self::Plain(choice.map_or(value, |(_, label)| label).clone())
    }
}

impl NewName {
    /// The name among a new record's values, if they have one.
    pub fn among(values: &Object) -> Option<Self> {
        let mut keys = ["name", "login", "code"].into_iter();
        let name = keys.find_map(|key| values.get(key)?.as_str())?;
        Some(Self::Own(name.to_owned()))
    }
}

fn only_adds(commands: &Value) -> bool {
    each(commands).iter().all(|command| {
        matches!(
            Command::parse(command),
            Some(Command::Link { .. } | Command::Create { .. })
        )
    })
}
