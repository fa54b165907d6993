//! The value that a record gives to a selection.

use odoo_facts::changes::Subject;
use sdd_base::text::{self, did_you_mean, quote};

use super::assignment::{Assignment, ModelField};
use super::forms::VALUE;
use crate::addons::python::Literal;
use crate::addons::registry::Field;
use crate::checks::install::check::Check;

/// A table may give a value by its label too.
pub fn check_cell(check: &Check, assignment: &Assignment, text: &str) {
    if !text.is_empty()
        && let Some(target) = assignment.target
        && !is_label(target.field, text)
    {
        check_key(check, assignment, text);
    }
}

fn is_label(field: &Field, text: &str) -> bool {
    let arguments = field
        .definitions
        .iter()
        .flat_map(|definition| &definition.arguments);
    let entries = arguments.filter_map(|(_, value)| value.items()).flatten();
    let mut labels = entries.flat_map(Literal::texts);
    labels.any(|label| label.eq_ignore_ascii_case(text))
}

/// Does nothing unless the field is a selection with a fixed list of values.
pub fn check_key(check: &Check, assignment: &Assignment, key: &str) {
    let &Assignment { name, at, .. } = assignment;
    let Some(ModelField { model, field }) = assignment.target else {
        return;
    };
    let Some(keys) = field.selection() else {
        return;
    };
    if key.is_empty() || keys.contains(&key) || field.get("validate").is_some() {
        return;
    }
    // A module that cannot be read may add the value.
    let value = format!("{}.{name}={key}", model.name);
    if model.is_open && !check.unknown::<()>(Subject::Value, &value).is_missing() {
        return;
    }
    let message = format!(
        "{} is no value of the selection `{name}` of {}.",
        quote(key, 60),
        model.name
    );
    let advice = check.advice(Subject::Value, &value);
    let hint = advice.unwrap_or_else(|| hint_for(key, &keys).into());
    check.report(VALUE, at, message, hint);
}

fn hint_for(key: &str, keys: &[&str]) -> String {
    if matches!(key, "False" | "None") {
        return "To leave it empty, write eval=\"False\".".to_owned();
    }
    if keys.contains(&key.trim()) {
        return "Remove the blanks and line breaks around it.".to_owned();
    }
    let near = did_you_mean(key, keys);
    format!("Write one of: {}.{near}", text::list(keys, 12))
}
