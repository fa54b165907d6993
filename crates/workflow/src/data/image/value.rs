//! One field's value in the journal's form: making it, taking it apart, and comparing it.

use odoo_client::fields::Field;
use odoo_client::{Object, binary};
use odoo_facts::FieldKind;
use sdd_base::digest::Digest;
use serde_json::{Value, json};

/// Longer values are compared by digest, so that the journal holds a picture once and not twice.
const LONG_VALUE: usize = 1000;

/// A value as `read` gave it, in the journal's form. `None` for a shape that no known Odoo gives,
/// which could not be written back.
pub fn normalize(field: &Field, value: Value) -> Option<Value> {
    if value.is_null() || value == false {
        return Some(false.into());
    }
    match field.kind() {
        // Writing a many2one's `[id, name]` back would clear the field.
        FieldKind::Many2one => each(&value).first().filter(|id| id.is_i64()).cloned(),
        FieldKind::One2many | FieldKind::Many2many => {
            let mut ids: Vec<i64> = serde_json::from_value(value).ok()?;
            ids.sort_unstable();
            Some(ids.into())
        }
        // A computed binary field can hold any JSON.
        FieldKind::Binary => match binary::content(&value) {
            Some(content) => Some(content.into()),
            None => (!field.store).then_some(value),
        },
        _ => Some(value),
    }
}

/// The items of a list, or the one value.
pub fn each(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        _ => std::slice::from_ref(value),
    }
}

/// The ids in a many2one's or an x2many's value.
pub fn ids_in(value: &Value) -> Vec<i64> {
    each(value).iter().filter_map(Value::as_i64).collect()
}

/// Whether it is a text together with its translations.
pub fn has_translations(value: &Value) -> bool {
    value["terms"].is_array()
}

/// A translated field's source text, and any other value as it is.
pub fn source_text(value: &Value) -> &Value {
    if has_translations(value) {
        &value["text"]
    } else {
        value
    }
}

/// The value, or a digest that stands for it if it is long. A list is always kept.
pub fn compact(value: &Value) -> Value {
    let text = value.to_string();
    if text.len() > LONG_VALUE && !value.is_array() {
        json!({ "sha256": Digest::of(text) })
    } else {
        value.clone()
    }
}

/// Whether it is the digest that [`compact`] gives for a long value.
pub fn is_digest(value: &Value) -> bool {
    value["sha256"].is_string()
}

/// Equality in which 2 and 2.0 are one number.
pub fn same(a: &Value, b: &Value) -> bool {
    a == b || (a.is_number() && a.as_f64() == b.as_f64())
}

/// Whether a record holds the values that were sent for it.
pub fn resembles(sent: &Object, row: &Object) -> bool {
    sent.iter()
        .all(|(name, value)| row.get(name).is_some_and(|found| is_as_sent(value, found)))
}

/// Whether a field holds the compacted value `sent`, in any of its languages.
pub fn is_as_sent(sent: &Value, found: &Value) -> bool {
    let terms = found["terms"].as_array().into_iter().flatten();
    let translations = terms.map(|term| &term[2]);
    let mut texts = translations.chain([source_text(found)]);
    texts.any(|text| same(sent, &compact(text)) || (is_empty(sent) && is_empty(text)))
}

fn is_empty(value: &Value) -> bool {
    value.is_null() || *value == false || *value == "" || *value == 0
}
