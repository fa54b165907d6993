//! The attributes of a model's class, such as `_name` and `_rec_name`, and its constraints.

use odoo_facts::changes::{self, Subject};
use sdd_base::text::regex;

use crate::addons::Definition;
use crate::addons::python::{Class, Constraint, Literal};
use crate::addons::registry::Model;
use crate::checks::install::check::{At, Check, Located};
use crate::checks::install::names::require_field;
use crate::checks::install::queries::{is_abstract, is_table_name, is_transient};
use crate::checks::rules;

rules! {
    /// Odoo checks the attributes of a class while it builds the model and its table. This rule
    /// reports:
    ///
    /// - a `_name` that is not a string of lower-case letters, digits, underscores and dots;
    /// - a table name of over 63 characters;
    /// - an `_active_name` other than `active` or `x_active`;
    /// - `_log_access = False` on a `TransientModel`;
    /// - an `_inherits` that is no dictionary, or whose link is not a required `Many2one` that
    ///   cascades or restricts;
    /// - a `models.Constraint` whose name does not start with one underscore, and an entry of
    ///   `_sql_constraints` that does not have three parts;
    /// - as a warning, an `_order` that is malformed or uses a field that is not stored.
    ///
    /// # Example
    ///
    /// ```python
    /// class Book(models.Model):
    ///     _name = "Library.Book"
    /// ```
    ///
    /// # Fix
    ///
    /// Correct the attribute as the finding says: here, `_name = "library.book"`.
    pub ATTRIBUTE = Error "model-attribute":
        "A wrong `_name`, `_table`, `_inherits`, `_active_name`, `_log_access` or constraint.";
}

/// An attribute that this class itself sets.
pub fn attribute<'c, 'p>(
    class: &'c Class,
    name: &str,
    at: At<'p>,
) -> Option<Located<'p, &'c Literal>> {
    let value = class.attribute(name)?;
    let at = at.line(class.line_of(name));
    Some(Located { value, at })
}

/// An attribute that this class itself sets to a string that is not empty.
pub fn text_attribute<'c, 'p>(
    class: &'c Class,
    name: &str,
    at: At<'p>,
) -> Option<Located<'p, &'c str>> {
    let Located { value, at } = attribute(class, name, at)?;
    let value = value.text().filter(|text| !text.is_empty())?;
    Some(Located { value, at })
}

pub fn check_name(check: &Check, definition: &Definition, model: &Model, at: At) {
    let class = &definition.class;
    let at = at.line(class.line_of("_name"));
    if !definition.is_extension() {
        check_name_of_new_model(check, model, at);
    }
    if let Some(Literal::Tuple(_) | Literal::List(_)) = class.attribute("_name") {
        let hint = "Remove the brackets, or the comma at the end of the line.";
        check.report(ATTRIBUTE, at, "`_name` is not a string.", hint);
    }
}

fn check_name_of_new_model(check: &Check, model: &Model, at: At) {
    let name = &model.name;
    if !is_abstract(model) && !regex!(r"^[a-z0-9_.]+$").is_match(name) {
        let hint = "Use lower-case letters, digits, underscores and dots.";
        check.report(ATTRIBUTE, at, format!("{name} is no valid `_name`."), hint);
        return;
    }
    let table = model.table();
    if !is_table_name(&table) {
        let message = format!(
            "{name} gives the table name `{table}`, which is over 63 characters or has a wrong \
             one."
        );
        let hint = "Use lower-case letters, digits and dots, or set a shorter _table.";
        check.report(ATTRIBUTE, at, message, hint);
    }
}

/// `_rec_name` and `_active_name`.
pub fn check_named_fields<'a>(check: &Check<'a>, class: &Class, model: &Model<'a>, at: At) {
    if let Some(name) = text_attribute(class, "_rec_name", at) {
        require_field(check, model, name.value, name.at, "`_rec_name`");
    }
    if let Some(name) = text_attribute(class, "_active_name", at)
        && require_field(check, model, name.value, name.at, "`_active_name`").is_some()
        && !matches!(name.value, "active" | "x_active")
    {
        let message = format!("`_active_name` is `{}`.", name.value);
        check.report(ATTRIBUTE, name.at, message, "Name the field `active`.");
    }
}

pub fn check_log_access(check: &Check, class: &Class, model: &Model, at: At) {
    if let Some(log_access) = attribute(class, "_log_access", at)
        && log_access.value.truth() == Some(false)
        && is_transient(model)
    {
        let message = "A TransientModel cannot set `_log_access` to False.";
        check.report(ATTRIBUTE, log_access.at, message, "Remove the line.");
    }
}

pub fn check_parent_store<'a>(check: &Check<'a>, class: &Class, model: &Model<'a>, at: At) {
    let Some(parent_store) = attribute(class, "_parent_store", at) else {
        return;
    };
    if parent_store.value.truth() != Some(true) || !model.has_table() {
        return;
    }
    let at = check.refused_in(changes::STRICT_FIELDS, parent_store.at);
    let parent_name = model.attribute("_parent_name").and_then(Literal::text);
    for name in ["parent_path", parent_name.unwrap_or("parent_id")] {
        require_field(check, model, name, at, "`_parent_store`");
    }
}

pub fn check_constraints(check: &Check, class: &Class, at: At) {
    for Constraint { name, line, .. } in &class.constraints {
        if !name.starts_with('_') || name.starts_with("__") {
            let message =
                format!("The name of the constraint `{name}` must start with one underscore.");
            let hint = format!("Write _{}.", name.trim_start_matches('_'));
            check.report(ATTRIBUTE, at.line(*line), message, hint);
        }
    }
    // A version that ignores the list does not mind what it holds.
    if let Some(list) = attribute(class, "_sql_constraints", at)
        && check.advice(Subject::Member, "_sql_constraints").is_none()
        && let Some(entries) = list.value.items()
        && entries.iter().any(is_no_triple)
    {
        let message = "An entry of `_sql_constraints` does not have three parts.";
        let hint = "Write a list of (name, definition, message).";
        check.report(ATTRIBUTE, list.at, message, hint);
    }
}

fn is_no_triple(entry: &Literal) -> bool {
    entry.is_known() && entry.items().is_none_or(|parts| parts.len() != 3)
}
