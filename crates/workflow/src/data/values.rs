//! The values of a `create` or `write`, checked against the model's fields and taken apart.

use std::collections::BTreeSet;

use odoo_client::Object;
use odoo_client::fields::Field;
use sdd_base::refuse;
use sdd_base::text::{
    regex, {self},
};
use serde_json::Value;

use super::image::Images;
use crate::error::Result;

pub struct Values {
    pub model: String,
    /// All but the x2many fields.
    pub plain: Object,
    pub lines: Vec<Lines>,
}

/// The commands for one x2many field.
#[derive(Default)]
pub struct Lines {
    pub field: String,
    pub model: String,
    /// A one2many's many2one. Linking and unlinking write to it, and may delete the line.
    pub inverse: Option<String>,
    pub create: Vec<Values>,
    pub update: Vec<(i64, Values)>,
    pub delete: Vec<i64>,
    pub unlink: Vec<i64>,
    pub link: Vec<i64>,
    /// Whether every member that is not in `link` goes.
    pub replaces: bool,
}

impl Values {
    pub fn check(images: &Images, model: &str, values: &Object) -> Result<Self> {
        let fields = images.fields(model)?;
        let mut checked = Self {
            model: model.to_owned(),
            plain: Object::new(),
            lines: Vec::new(),
        };
        for (name, value) in values {
            let field = fields.get(name)?;
            if field.is_x2many() {
                checked
                    .lines
                    .push(Lines::check(images, name, field, value)?);
            } else {
                check_plain(model, name, field, value)?;
                checked.plain.insert(name.clone(), value.clone());
            }
        }
        Ok(checked)
    }

    /// Adds each model whose records these values create, change or delete.
    pub fn collect_models(&self, models: &mut BTreeSet<String>) {
        models.insert(self.model.clone());
        for lines in &self.lines {
            let moves_lines = lines.inverse.is_some()
                && (lines.replaces || !lines.link.is_empty() || !lines.unlink.is_empty());
            models.extend((moves_lines || !lines.delete.is_empty()).then(|| lines.model.clone()));
            lines
                .inner()
                .for_each(|values| values.collect_models(models));
        }
    }

    /// Adds the models whose access these values change from the other side of a many2many.
    pub fn collect_access_links(&self, models: &mut BTreeSet<String>) {
        for lines in &self.lines {
            models.extend(
                matches!(
                    (self.model.as_str(), lines.model.as_str()),
                    (_, "res.groups") | ("res.company", "res.users")
                )
                .then(|| lines.model.clone()),
            );
            lines
                .inner()
                .for_each(|values| values.collect_access_links(models));
        }
    }

    /// The fields whose own value changes. A one2many has none: its lines change.
    pub fn written(&self) -> impl Iterator<Item = &String> {
        self.plain.keys().chain(
            self.lines
                .iter()
                .filter(|lines| lines.inverse.is_none())
                .map(|lines| &lines.field),
        )
    }
}

fn check_plain(model: &str, name: &str, field: &Field, value: &Value) -> Result<()> {
    if odoo_client::fields::is_bookkeeping(name) {
        refuse!(
            "{model}.{name} is kept by Odoo itself, which would ignore the value. Leave it out."
        );
    }
    if field.readonly && field.store && !field.is_input() {
        refuse!(
            "{model}.{name} is computed by Odoo, and a written value would stay wrong. Change what it is computed from."
        );
    }
    if value
        .as_str()
        .is_some_and(|text| text.contains(odoo_client::MASK))
    {
        refuse!(
            "The value for {model}.{name} holds a masked secret, and would overwrite the real one. Leave the field out."
        );
    }
    let fits = |pattern: &regex::Regex| value.as_str().is_some_and(|text| pattern.is_match(text));
    let expected = match field.type_name.as_str() {
        _ if value.is_null() || *value == false => return Ok(()),
        "many2one" if !value.is_u64() && !value.as_i64().is_some_and(super::unborn::is) => {
            "a record's id, or false. Odoo takes [id, name] as false"
        }
        "boolean" if !value.is_boolean() && *value != 0 && *value != 1 => "true or false",
        "integer" if !value.is_i64() && !fits(regex!(r"^-?\d+$")) => "a whole number",
        "float" | "monetary" if !value.is_number() && !fits(regex!(r"^-?\d+(\.\d+)?$")) => {
            "a number"
        }
        "date" if !fits(regex!(r"^\d{4}-\d\d-\d\d")) => "a date as YYYY-MM-DD",
        "datetime" if !fits(regex!(r"^\d{4}-\d\d-\d\d( \d\d:\d\d(:\d\d)?)?$")) => {
            "a time in UTC as YYYY-MM-DD HH:MM:SS"
        }
        "char" | "text" | "html" if !value.is_string() && !value.is_number() => {
            "text. For a translation, set lang in the context"
        }
        "selection"
            if !field.selection.is_empty()
                && !field.selection.iter().any(|(key, _)| key == value) =>
        {
            let typed = value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned);
            let keys: Vec<_> = field
                .selection
                .iter()
                .filter_map(|(key, _)| key.as_str())
                .collect();
            let by_label = field.selection.iter().find(|(_, label)| {
                label
                    .as_str()
                    .is_some_and(|label| label.eq_ignore_ascii_case(&typed))
            });
            let hint = by_label.map_or_else(
                || text::did_you_mean(&typed, &keys),
                |(key, _)| format!(" Did you mean {key}?"),
            );
            refuse!(
                "{} is not a value of {model}.{name}.{hint} Its values: {}.",
                text::quote(&typed, 80),
                text::list(&keys, 30)
            );
        }
        _ => return Ok(()),
    };
    refuse!(
        "{model}.{name} is a {} field, and takes {expected}.",
        field.type_name
    )
}

impl Lines {
    fn inner(&self) -> impl Iterator<Item = &Values> {
        self.create
            .iter()
            .chain(self.update.iter().map(|(_, values)| values))
    }

    fn check(images: &Images, name: &str, field: &Field, value: &Value) -> Result<Self> {
        let model = field.relation.clone().unwrap_or_default();
        let inverse = field
            .relation_field
            .clone()
            .filter(|_| field.type_name == "one2many");
        let mut lines = Self {
            field: name.to_owned(),
            model: model.clone(),
            inverse,
            ..Self::default()
        };
        let ids = |value: &Value| {
            value
                .as_array()?
                .iter()
                .map(Value::as_i64)
                .collect::<Option<Vec<_>>>()
        };
        let commands = match value {
            Value::Null | Value::Bool(false) => {
                return Ok(Self {
                    replaces: true,
                    ..lines
                });
            }
            Value::Array(commands) if commands.is_empty() => return Ok(lines),
            Value::Array(commands) => commands.as_slice(),
            other => std::slice::from_ref(other),
        };
        if let Some(link) = ids(value) {
            return Ok(Self {
                replaces: true,
                link,
                ..lines
            });
        }
        for command in commands {
            match (command[0].as_i64(), command[1].as_i64(), &command[2]) {
                (Some(0), _, Value::Object(values)) => {
                    lines.create.push(Values::check(images, &model, values)?)
                }
                (Some(1), Some(id), Value::Object(values)) => lines
                    .update
                    .push((id, Values::check(images, &model, values)?)),
                (Some(2), Some(id), _) => lines.delete.push(id),
                (Some(3), Some(id), _) => lines.unlink.push(id),
                (Some(4), Some(id), _) => lines.link.push(id),
                (Some(5), ..) => lines.replaces = true,
                (Some(6), _, members) if ids(members).is_some() => {
                    lines.replaces = true;
                    lines.link.extend(ids(members).unwrap_or_default());
                }
                _ => refuse!(
                    "{} is not a command for {name}. Give a list of: [0,0,values] create, [1,id,values] update, [2,id] delete, \
                     [3,id] unlink, [4,id] link, [5] clear, [6,0,ids] set.",
                    text::clip(&command.to_string(), 100)
                ),
            }
        }
        Ok(lines)
    }
}
