//! The values of a `create` or `write`, checked against the model's fields and taken apart.

use std::collections::BTreeSet;

use odoo_client::fields::{Field, is_bookkeeping};
use odoo_client::{Command, Object};
use odoo_facts::FieldKind;
use sdd_base::refuse;
use sdd_base::text::{self, regex};
use serde_json::Value;

use super::image::Images;
use super::limits::require_few_enough;
use super::stand_in::is_stand_in;
use crate::error::{Error, Result, refusal};

/// The values for one record, with those for its lines.
///
/// Every name in it is a field of its model, and no value is one that Odoo would silently misread.
/// It is only for reasoning about a call: what is sent is the values as they were given.
pub struct Values {
    pub model: String,
    /// All but the x2many fields.
    pub plain: Object,
    pub lines: Vec<Lines>,
}

/// The commands for one x2many field, by kind.
#[derive(Default)]
pub struct Lines {
    pub field: String,
    /// The model of the members.
    pub model: String,
    /// A one2many's many2one. Linking and unlinking write to it, and may delete the line.
    pub inverse: Option<String>,
    pub create: Vec<Values>,
    pub update: Vec<LineUpdate>,
    pub delete: Vec<i64>,
    pub unlink: Vec<i64>,
    pub link: Vec<i64>,
    /// Whether every member that is not in `link` goes.
    pub replaces: bool,
}

pub struct LineUpdate {
    pub id: i64,
    pub values: Values,
}

impl Values {
    pub fn check(images: &Images, model: &str, values: &Object) -> Result<Self> {
        let fields = images.fields(model)?;
        let mut plain = Object::new();
        let mut lines = Vec::new();
        for (name, value) in values {
            let field = fields.get(name)?;
            if field.is_x2many() {
                lines.push(Lines::check(images, name, field, value)?);
            } else {
                check_plain(model, name, field, value)?;
                plain.insert(name.clone(), value.clone());
            }
        }
        let checked = Self {
            model: model.to_owned(),
            plain,
            lines,
        };
        require_few_enough(checked.count_new_lines())?;
        Ok(checked)
    }

    /// With the lines of those lines.
    pub fn count_new_lines(&self) -> usize {
        let own: usize = self.lines.iter().map(|lines| lines.create.len()).sum();
        let nested = self.lines.iter().flat_map(Lines::values);
        own + nested.map(Self::count_new_lines).sum::<usize>()
    }

    /// Adds each model whose records these values create, change or delete.
    pub fn collect_models(&self, models: &mut BTreeSet<String>) {
        models.insert(self.model.clone());
        for lines in &self.lines {
            if lines.moves_or_deletes_lines() {
                models.insert(lines.model.clone());
            }
            for values in lines.values() {
                values.collect_models(models);
            }
        }
    }

    /// Adds the models whose access these values change from the other side of a many2many.
    pub fn collect_access_links(&self, models: &mut BTreeSet<String>) {
        for lines in &self.lines {
            let changes_groups = lines.model == "res.groups";
            let changes_company_users = self.model == "res.company" && lines.model == "res.users";
            if changes_groups || changes_company_users {
                models.insert(lines.model.clone());
            }
            for values in lines.values() {
                values.collect_access_links(models);
            }
        }
    }

    /// The fields whose own value changes. A one2many has none: its lines change.
    pub fn written(&self) -> impl Iterator<Item = &String> {
        let many2many = self.lines.iter().filter(|lines| !lines.is_one2many());
        self.plain.keys().chain(many2many.map(|lines| &lines.field))
    }
}

impl Lines {
    pub fn is_one2many(&self) -> bool {
        self.inverse.is_some()
    }

    /// Whether the commands may take members out of the field, other than by deleting them.
    pub fn drops_members(&self) -> bool {
        self.replaces || !self.unlink.is_empty()
    }

    /// Whether they take this member out.
    pub fn drops(&self, id: i64) -> bool {
        self.unlink.contains(&id) || (self.replaces && !self.link.contains(&id))
    }

    /// Linking and unlinking change the member itself only in a one2many.
    fn moves_or_deletes_lines(&self) -> bool {
        let changes_members = self.drops_members() || !self.link.is_empty();
        (self.is_one2many() && changes_members) || !self.delete.is_empty()
    }

    /// The values of the lines that are created or updated.
    fn values(&self) -> impl Iterator<Item = &Values> {
        let updated = self.update.iter().map(|update| &update.values);
        self.create.iter().chain(updated)
    }

    fn check(images: &Images, name: &str, field: &Field, value: &Value) -> Result<Self> {
        let mut lines = Self {
            field: name.to_owned(),
            model: field.relation.clone().unwrap_or_default(),
            ..Self::default()
        };
        if field.kind() == FieldKind::One2many {
            lines.inverse.clone_from(&field.relation_field);
        }
        match value {
            Value::Null | Value::Bool(false) => lines.replaces = true,
            // Odoo takes an empty list as no commands, and not as no members.
            Value::Array(items) if items.is_empty() => {}
            Value::Array(items) => match id_list(value) {
                Some(ids) => lines.set_members(ids),
                None => {
                    for command in items {
                        lines.add_command(images, command)?;
                    }
                }
            },
            other => return Err(not_a_command(name, other)),
        }
        Ok(lines)
    }

    fn add_command(&mut self, images: &Images, command: &Value) -> Result<()> {
        let malformed = || not_a_command(&self.field, command);
        match Command::parse(command).ok_or_else(malformed)? {
            Command::Create { values } => {
                let values = values.as_object().ok_or_else(malformed)?;
                let values = Values::check(images, &self.model, values)?;
                self.create.push(values);
            }
            Command::Update { id, values } => {
                let id = id.as_i64().ok_or_else(malformed)?;
                let values = values.as_object().ok_or_else(malformed)?;
                let values = Values::check(images, &self.model, values)?;
                self.update.push(LineUpdate { id, values });
            }
            Command::Delete { id } => self.delete.push(id.as_i64().ok_or_else(malformed)?),
            Command::Unlink { id } => self.unlink.push(id.as_i64().ok_or_else(malformed)?),
            Command::Link { id } => self.link.push(id.as_i64().ok_or_else(malformed)?),
            Command::Clear => self.set_members(Vec::new()),
            Command::Set { ids } => {
                let ids = id_list(ids).ok_or_else(malformed)?;
                self.set_members(ids);
            }
        }
        Ok(())
    }

    fn set_members(&mut self, ids: Vec<i64>) {
        self.replaces = true;
        // What an earlier command has linked goes again, and a line that goes may be deleted.
        let mut dropped = std::mem::replace(&mut self.link, ids);
        if self.is_one2many() {
            dropped.retain(|id| !self.link.contains(id));
            self.delete.extend(dropped);
        }
    }
}

/// `None` unless it is a list of nothing but ids.
fn id_list(value: &Value) -> Option<Vec<i64>> {
    value.as_array()?.iter().map(Value::as_i64).collect()
}

fn not_a_command(field: &str, command: &Value) -> Error {
    refusal!(
        "{} is not a command for {field}. Give a list of: [0,0,values] create, [1,id,values] \
         update, [2,id] delete, [3,id] unlink, [4,id] link, [5] clear, [6,0,ids] set.",
        text::clip(&command.to_string(), 100)
    )
}

/// Checks the value of a field that is no x2many.
fn check_plain(model: &str, name: &str, field: &Field, value: &Value) -> Result<()> {
    if is_bookkeeping(name) {
        refuse!(
            "{model}.{name} is kept by Odoo itself, which would ignore the value. Leave it out."
        );
    }
    if field.readonly && field.store && !field.is_input() {
        refuse!(
            "{model}.{name} is computed by Odoo, and a written value would stay wrong. Change what \
             it is computed from."
        );
    }
    if let Some(text) = value.as_str()
        && text.contains(odoo_client::MASK)
    {
        refuse!(
            "The value for {model}.{name} holds a masked secret, and would overwrite the real one. \
             Leave the field out."
        );
    }
    // Any field can be emptied.
    if value.is_null() || *value == false {
        return Ok(());
    }
    let kind = field.kind();
    if kind == FieldKind::Selection {
        return check_selection(model, name, field, value);
    }
    if let Some(expected) = expected_instead(kind, value) {
        refuse!(
            "{model}.{name} is a {} field, and takes {expected}.",
            field.type_name
        );
    }
    Ok(())
}

/// What a field of this kind takes, if the value is something else.
fn expected_instead(kind: FieldKind, value: &Value) -> Option<&'static str> {
    let is_text_like =
        |pattern: &regex::Regex| value.as_str().is_some_and(|text| pattern.is_match(text));
    let (fits, expected) = match kind {
        FieldKind::Many2one => (
            value.is_u64() || value.as_i64().is_some_and(is_stand_in),
            "a record's id, or false. Odoo takes [id, name] as false",
        ),
        FieldKind::Boolean => (
            value.is_boolean() || *value == 0 || *value == 1,
            "true or false",
        ),
        FieldKind::Integer => (
            value.is_i64() || is_text_like(regex!(r"^-?\d+$")),
            "a whole number",
        ),
        FieldKind::Float | FieldKind::Monetary => (
            value.is_number() || is_text_like(regex!(r"^-?\d+(\.\d+)?$")),
            "a number",
        ),
        FieldKind::Date => (
            is_text_like(regex!(r"^\d{4}-\d\d-\d\d")),
            "a date as YYYY-MM-DD",
        ),
        FieldKind::Datetime => (
            is_text_like(regex!(r"^\d{4}-\d\d-\d\d( \d\d:\d\d(:\d\d)?)?$")),
            "a time in UTC as YYYY-MM-DD HH:MM:SS",
        ),
        FieldKind::Char | FieldKind::Text | FieldKind::Html => (
            value.is_string() || value.is_number(),
            "text. For a translation, set lang in the context",
        ),
        _ => return None,
    };
    if fits { None } else { Some(expected) }
}

fn check_selection(model: &str, name: &str, field: &Field, value: &Value) -> Result<()> {
    let options = &field.selection;
    if options.is_empty() || options.iter().any(|(key, _)| key == value) {
        return Ok(());
    }
    let typed = match value {
        Value::String(typed) => typed.clone(),
        other => other.to_string(),
    };
    let keys: Vec<_> = options.iter().filter_map(|(key, _)| key.as_str()).collect();
    let with_that_label = options.iter().find(|(_, label)| {
        label
            .as_str()
            .is_some_and(|label| label.eq_ignore_ascii_case(&typed))
    });
    let hint = match with_that_label {
        Some((key, _)) => format!(" Did you mean {key}?"),
        None => text::did_you_mean(&typed, &keys),
    };
    refuse!(
        "{} is not a value of {model}.{name}.{hint} Its values: {}.",
        text::quote(&typed, 80),
        text::list(&keys, 30)
    )
}
