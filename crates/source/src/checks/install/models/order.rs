//! A model's `_order`. Odoo reads it only when it searches, so no fault here stops the install.

use sdd_base::text::regex;

use super::attributes::{ATTRIBUTE, text_attribute};
use crate::addons::python::Class;
use crate::addons::registry::Model;
use crate::checks::install::check::{At, Check};
use crate::checks::install::names::require_field;
use crate::checks::install::queries::before_dot;

pub fn check_order<'a>(check: &Check<'a>, class: &Class, model: &Model<'a>, at: At) {
    let Some(order) = text_attribute(class, "_order", at) else {
        return;
    };
    if !model.has_table() {
        return;
    }
    let at = order.at.tolerated();
    if !order.value.split(',').all(is_term) {
        let message = format!("`_order` is \"{}\", which is no order.", order.value);
        let hint = "Write fields with commas, each with asc or desc.";
        check.report(ATTRIBUTE, at, message, hint);
    }
    for name in order.value.split(',').filter_map(field_of_term) {
        check_sortable(check, model, name, at);
    }
}

fn is_term(term: &str) -> bool {
    regex!(r#"(?i)^\s*"?\w+"?(\.\w+)?(:\w+)?(\s+(asc|desc))?(\s+nulls (first|last))?\s*$"#)
        .is_match(term)
}

fn field_of_term(term: &str) -> Option<&str> {
    let path = term.split_whitespace().next()?;
    Some(before_dot(path.trim_matches('"')))
}

fn check_sortable<'a>(check: &Check<'a>, model: &Model<'a>, name: &str, at: At) {
    let Some(field) = require_field(check, model, name, at, "`_order`") else {
        return;
    };
    let is_only_computed = field.is_stored() == Some(false) && field.flag("related") == Some(false);
    if is_only_computed && name != "display_name" && !writes_own_sql(model) {
        let message = format!("`_order` uses `{name}`, which is not stored.");
        check.report(ATTRIBUTE, at, message, "Give the field store=True.");
    }
}

/// Such a model can sort by a field that has no column.
fn writes_own_sql(model: &Model) -> bool {
    let hooks = ["_order_field_to_sql", "_field_to_sql"];
    hooks
        .iter()
        .any(|hook| model.methods(hook).next().is_some())
}
