//! Whether a record holds the values that an operation asks for.

use std::collections::BTreeMap;

use odoo_client::fields::Field;
use odoo_client::{Command, Object};
use odoo_facts::FieldKind;
use serde_json::Value;

use crate::data::image::{Images, each, ids_in};
use crate::error::Result;

/// What is left to write. Of an x2many's commands, only those that would change something.
pub fn differences(images: &Images, model: &str, wanted: &Object, row: &Object) -> Result<Object> {
    let fields = images.fields(model)?;
    let mut left = Object::new();
    for (name, value) in wanted {
        let field = fields.get(name)?;
        let found = row.get(name).unwrap_or(&Value::Null);
        if field.is_x2many() {
            if let Some(commands) = commands_left(images, field, value, &ids_in(found))? {
                left.insert(name.clone(), commands);
            }
        } else if !is_same(field, value, found) {
            left.insert(name.clone(), value.clone());
        }
    }
    Ok(left)
}

/// Whether writing `wanted` to a field that is no x2many would leave `found` as it is.
pub fn is_same(field: &Field, wanted: &Value, found: &Value) -> bool {
    match field.kind() {
        FieldKind::Boolean => is_true(wanted) == (*found == true),
        FieldKind::Integer | FieldKind::Float | FieldKind::Monetary => {
            let Some((wanted, found)) = as_number(wanted).zip(as_number(found)) else {
                return false;
            };
            (wanted - found).abs() <= 1e-12 * wanted.abs().max(found.abs())
        }
        FieldKind::Date => as_text(wanted).get(..10) == as_text(found).get(..10),
        FieldKind::Datetime if !is_empty(wanted) => as_full_datetime(wanted) == as_text(found),
        FieldKind::Html if as_text(found) == format!("<p>{}</p>", as_text(wanted)) => true,
        _ => wanted == found || as_text(wanted) == as_text(found),
    }
}

/// A value as Odoo would store it in a text field.
pub fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        _ if is_empty(value) => String::new(),
        other => other.to_string(),
    }
}

/// Whether the value switches a boolean field on.
pub fn is_true(value: &Value) -> bool {
    *value == true || *value == 1
}

pub(super) fn is_empty(value: &Value) -> bool {
    value.is_null() || *value == false || *value == ""
}

pub(super) fn as_number(value: &Value) -> Option<f64> {
    if is_empty(value) {
        return Some(0.0);
    }
    value.as_f64().or_else(|| value.as_str()?.parse().ok())
}

/// With zeros for the parts of the time that are left out.
fn as_full_datetime(value: &Value) -> String {
    let given = as_text(value);
    let zeros = "0000-00-00 00:00:00".get(given.len()..).unwrap_or_default();
    given + zeros
}

pub fn parse_commands(value: &Value) -> impl Iterator<Item = Command<'_>> {
    each(value).iter().filter_map(Command::parse)
}

/// The existing members that an x2many's value leaves, if it replaces the whole list.
pub fn replacement_members(value: &Value) -> Option<Vec<i64>> {
    let is_list_of_ids = each(value).first().is_some_and(Value::is_i64);
    if is_empty(value) || is_list_of_ids {
        return Some(ids_in(value));
    }
    let mut members = None;
    for command in parse_commands(value) {
        match command {
            Command::Clear => members = Some(Vec::new()),
            Command::Set { ids } => members = Some(ids_in(ids)),
            Command::Update { id, .. } | Command::Link { id } => {
                if let Some(members) = &mut members {
                    members.extend(ids_in(id));
                }
            }
            Command::Create { .. } | Command::Delete { .. } | Command::Unlink { .. } => {}
        }
    }
    members
}

/// What must still be written to an x2many that has these members, if anything.
fn commands_left(
    images: &Images,
    field: &Field,
    commands: &Value,
    member_ids: &[i64],
) -> Result<Option<Value>> {
    let model = field.relation.as_deref().unwrap_or_default();
    let mut members = Members::read(images, model, commands, member_ids)?;
    let replacement = replacement_members(commands);
    if let Some(staying) = &replacement {
        members.unmatched.retain(|id| !staying.contains(id));
    }

    let mut left = Vec::new();
    for written in each(commands) {
        if let Some(command) = Command::parse(written)
            && !members.satisfy(command)?
        {
            left.push(written.clone());
        }
    }

    let Some(staying) = replacement else {
        return Ok((!left.is_empty()).then(|| left.into()));
    };
    // Commands that replace the list are sent whole, or not at all.
    let is_already_so = left.is_empty()
        && members.unmatched.is_empty()
        && staying.iter().all(|id| member_ids.contains(id));
    Ok((!is_already_so).then(|| commands.clone()))
}

/// The members that none of the commands describes or names.
pub fn unmatched_members(
    images: &Images,
    model: &str,
    commands: &Value,
    member_ids: &[i64],
) -> Result<Vec<i64>> {
    let mut members = Members::read(images, model, commands, member_ids)?;
    for command in parse_commands(commands) {
        match command {
            Command::Create { values } => {
                members.match_one(values)?;
            }
            Command::Update { id, .. }
            | Command::Delete { id }
            | Command::Unlink { id }
            | Command::Link { id } => {
                members.unmatched.retain(|member| id != member);
            }
            Command::Clear | Command::Set { .. } => {}
        }
    }
    Ok(members.unmatched)
}

/// The records that an x2many holds now.
struct Members<'a> {
    images: &'a Images<'a>,
    model: &'a str,
    ids: &'a [i64],
    /// With the fields that the commands set.
    rows: BTreeMap<i64, Object>,
    /// The members that no command accounts for yet.
    unmatched: Vec<i64>,
}

impl<'a> Members<'a> {
    fn read(
        images: &'a Images<'a>,
        model: &'a str,
        commands: &Value,
        ids: &'a [i64],
    ) -> Result<Self> {
        let names: Vec<_> = parse_commands(commands)
            .filter_map(|command| match command {
                Command::Create { values } | Command::Update { values, .. } => values.as_object(),
                _ => None,
            })
            .flat_map(Object::keys)
            .collect();
        let rows = if names.is_empty() {
            BTreeMap::new()
        } else {
            images.read(model, ids, names)?
        };
        Ok(Self {
            images,
            model,
            ids,
            rows,
            unmatched: ids.to_vec(),
        })
    }

    /// Whether the members are already as the command would leave them.
    fn satisfy(&mut self, command: Command) -> Result<bool> {
        let number = |id: &Value| id.as_i64().unwrap_or_default();
        match command {
            Command::Create { values } => self.match_one(values),
            Command::Update { id, values } => self.has_values(number(id), values),
            Command::Delete { id } | Command::Unlink { id } => Ok(!self.ids.contains(&number(id))),
            Command::Link { id } => Ok(self.ids.contains(&number(id))),
            // These are judged by the whole list, after the last command.
            Command::Clear | Command::Set { .. } => Ok(true),
        }
    }

    /// Takes the first unmatched member that has the values as the line that they would create.
    fn match_one(&mut self, values: &Value) -> Result<bool> {
        let mut first_alike = None;
        for (place, id) in self.unmatched.iter().enumerate() {
            if self.has_values(*id, values)? {
                first_alike.get_or_insert(place);
            }
        }
        let Some(place) = first_alike else {
            return Ok(false);
        };
        self.unmatched.remove(place);
        Ok(true)
    }

    fn has_values(&self, id: i64, values: &Value) -> Result<bool> {
        let Some((row, values)) = self.rows.get(&id).zip(values.as_object()) else {
            return Ok(false);
        };
        Ok(differences(self.images, self.model, values, row)?.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn values_are_compared_as_odoo_stores_them() {
        for (kind, wanted, found, expected) in [
            ("float", json!("21"), json!(21.0), true),
            ("float", json!(21.01), json!(21.0), false),
            ("integer", json!(false), json!(0), true),
            ("char", json!(""), json!(false), true),
            ("char", json!(7), json!("7"), true),
            ("char", json!("a"), json!("A"), false),
            ("boolean", json!(1), json!(false), false),
            (
                "datetime",
                json!("2026-01-02"),
                json!("2026-01-02 00:00:00"),
                true,
            ),
            (
                "datetime",
                json!("2026-01-02 10:30"),
                json!("2026-01-02 10:30:01"),
                false,
            ),
            ("many2one", json!(null), json!(3), false),
        ] {
            let field: Field = serde_json::from_value(json!({ "type": kind })).unwrap();
            assert_eq!(
                is_same(&field, &wanted, &found),
                expected,
                "{kind} {wanted} {found}"
            );
        }
    }
}
