//! Whether a record holds the values that an operation asks for.

use odoo_client::fields::Field;
use odoo_client::{Object, is_secret_name};
use sdd_base::digest::Digest;
use serde_json::{Value, json};

use super::batch::digest_of;
use crate::data::image::{Images, each, ids_in};
use crate::error::Result;

/// What is left to write. Of an x2many's commands, only those that would change something.
pub fn differences(images: &Images, model: &str, wanted: &Object, row: &Object) -> Result<Object> {
    let (fields, mut left) = (images.fields(model)?, Object::new());
    for (name, value) in wanted {
        let (field, found) = (fields.get(name)?, row.get(name).unwrap_or(&Value::Null));
        if field.is_x2many() {
            left.extend(
                commands_left(images, field, value, &ids_in(found))?
                    .map(|commands| (name.clone(), commands)),
            );
        } else if !is_same(field, value, found) {
            left.insert(name.clone(), value.clone());
        }
    }
    Ok(left)
}

fn is_empty(value: &Value) -> bool {
    value.is_null() || *value == false || *value == ""
}

fn number(value: &Value) -> Option<f64> {
    if is_empty(value) {
        Some(0.0)
    } else {
        value.as_f64().or_else(|| value.as_str()?.parse().ok())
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

pub fn is_same(field: &Field, wanted: &Value, found: &Value) -> bool {
    match field.type_name.as_str() {
        "boolean" => (*wanted == true || *wanted == 1) == (*found == true),
        "integer" | "float" | "monetary" => number(wanted)
            .zip(number(found))
            .is_some_and(|(a, b)| (a - b).abs() <= 1e-12 * a.abs().max(b.abs())),
        "date" => as_text(wanted).get(..10) == as_text(found).get(..10),
        "datetime" if !is_empty(wanted) => {
            let wanted = as_text(wanted);
            format!(
                "{wanted}{}",
                "0000-00-00 00:00:00"
                    .get(wanted.len()..)
                    .unwrap_or_default()
            ) == as_text(found)
        }
        "html" if as_text(found) == format!("<p>{}</p>", as_text(wanted)) => true,
        _ => wanted == found || as_text(wanted) == as_text(found),
    }
}

/// Whether `found` may be Odoo's own form of what was just written over `before`: rounded, cleaned or completed.
pub fn is_restated(
    name: &str,
    field: &Field,
    wanted: &Value,
    before: Option<&Value>,
    found: &Value,
) -> bool {
    let gist = |value| {
        as_text(value)
            .to_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), "")
    };
    let new_lines = each(wanted)
        .iter()
        .filter(|command| command[0] == 0)
        .count();
    match field.type_name.as_str() {
        _ if is_secret_name(name) => true,
        "float" | "monetary" => number(wanted)
            .zip(number(found))
            .is_some_and(|(a, b)| (a - b).abs() <= 0.5),
        "html" | "binary" => is_empty(wanted) == is_empty(found),
        "char" | "text" => {
            !is_empty(found) && (before != Some(found) || gist(wanted) == gist(found))
        }
        // The lines are there, and making them again would double them.
        "one2many" | "many2many" if new_lines > 0 => {
            let older = set_members(wanted)
                .map_or(before.map_or(0, |before| ids_in(before).len()), |members| {
                    members.len()
                });
            ids_in(found).len() >= older + new_lines
        }
        // Odoo adds members of its own, such as implied groups.
        "many2many" => set_members(wanted)
            .is_some_and(|members| members.iter().all(|id| ids_in(found).contains(id))),
        _ => false,
    }
}

/// Remembers that Odoo keeps `wanted` as `found`.
pub fn kept(id: i64, name: &str, wanted: &Value, found: Option<&Value>) -> Digest {
    digest_of(&json!([id, name, wanted, found]))
}

/// The existing members that the commands leave, if they replace the whole list.
fn set_members(commands: &Value) -> Option<Vec<i64>> {
    if is_empty(commands) || each(commands).first().is_some_and(Value::is_i64) {
        return Some(ids_in(commands));
    }
    let start = each(commands)
        .iter()
        .rposition(|command| command[0] == 5 || command[0] == 6)?;
    let members = |command: &Value| match command[0].as_i64() {
        Some(6) => ids_in(&command[2]),
        Some(1 | 4) => ids_in(&command[1]),
        _ => Vec::new(),
    };
    Some(each(commands)[start..].iter().flat_map(members).collect())
}

fn commands_left(
    images: &Images,
    field: &Field,
    commands: &Value,
    members: &[i64],
) -> Result<Option<Value>> {
    let model = field.relation.as_deref().unwrap_or_default();
    let names: Vec<_> = each(commands)
        .iter()
        .filter_map(|command| command[2].as_object())
        .flat_map(Object::keys)
        .collect();
    let lines = if names.is_empty() {
        Default::default()
    } else {
        images.read(model, members, names)?
    };
    let holds = |id: &i64, values: &Value| match (lines.get(id), values.as_object()) {
        (Some(line), Some(values)) => {
            differences(images, model, values, line).map(|left| left.is_empty())
        }
        _ => Ok(false),
    };
    let set = set_members(commands);
    // The members that no command has claimed yet.
    let mut free: Vec<_> = members
        .iter()
        .filter(|id| set.as_ref().is_none_or(|set| !set.contains(id)))
        .collect();
    let mut left = Vec::new();
    for command in each(commands).iter().filter(|command| command.is_array()) {
        let id = command[1].as_i64().unwrap_or_default();
        let is_done = match command[0].as_i64() {
            Some(0) => {
                let alike = free
                    .iter()
                    .map(|id| holds(id, &command[2]))
                    .collect::<Result<Vec<_>>>()?;
                alike
                    .iter()
                    .position(|is_alike| *is_alike)
                    .map(|place| free.remove(place))
                    .is_some()
            }
            Some(1) => holds(&id, &command[2])?,
            Some(2 | 3) => !members.contains(&id),
            Some(4) => members.contains(&id),
            _ => true,
        };
        left.extend((!is_done).then(|| command.clone()));
    }
    Ok(match set {
        Some(set)
            if left.is_empty() && free.is_empty() && set.iter().all(|id| members.contains(id)) =>
        {
            None
        }
        Some(_) => Some(commands.clone()),
        None => (!left.is_empty()).then(|| left.into()),
    })
}

#[cfg(test)]
mod tests {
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
