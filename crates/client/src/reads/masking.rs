//! Hiding the secrets in records, arguments and results.

use sdd_base::regex;
use serde_json::Value;

use crate::call::Object;
use crate::secret::{MASK, is_secret_name};

/// The model of system parameters. Whether a `value` is a secret depends on its `key`.
pub const PARAMETERS: &str = "ir.config_parameter";

/// Whether a system parameter of this key holds a secret.
fn names_a_secret(key: &str) -> bool {
    regex!(r"(?i)pass(word|wd)|secret|token|credential|private|[._]key\b|api_?key").is_match(key)
}

/// The same for a key that may not be known. Then the value is taken to be a secret.
pub(super) fn may_name_a_secret(key: Option<&Value>) -> bool {
    key.and_then(Value::as_str).is_none_or(names_a_secret)
}

/// Masks the values of one record that are secrets.
pub fn mask(model: &str, row: &mut Object) {
    let is_secret_parameter = model == PARAMETERS && may_name_a_secret(row.get("key"));
    for (name, value) in row {
        let is_secret = is_secret_name(name) || (is_secret_parameter && name == "value");
        if is_secret && value.as_str().is_some_and(|text| !text.is_empty()) {
            *value = MASK.into();
        }
    }
}

/// Masks the secrets in a value of any shape.
pub fn mask_within(model: &str, value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                mask_within(model, item);
            }
        }
        Value::Object(fields) => {
            mask(model, fields);
            for field in fields.values_mut() {
                mask_within(model, field);
            }
        }
        _ => {}
    }
}

/// Masks the secrets among a method's positional arguments, or in its result. A system parameter's
/// value has no name there.
pub fn mask_unnamed(model: &str, value: &mut Value) {
    mask_within(model, value);
    if model != PARAMETERS {
        return;
    }
    match value {
        Value::String(text) => *text = MASK.to_owned(),
        Value::Array(items) => {
            for item in possible_secrets(items) {
                mask_unnamed(model, item);
            }
        }
        Value::Object(fields) => {
            for list in fields.values_mut().filter(|field| field.is_array()) {
                mask_unnamed(model, list);
            }
        }
        _ => {}
    }
}

/// A list that starts with a text is read as a parameter's key and its value, as in `set_param`.
fn possible_secrets(items: &mut [Value]) -> &mut [Value] {
    match items.first().and_then(Value::as_str) {
        Some(key) if names_a_secret(key) => &mut items[1..],
        Some(_) => &mut [],
        None => items,
    }
}
