//! The arguments of a field that do not depend on its being a relation or a selection.

use odoo_facts::FieldKind;
use odoo_facts::changes::{self, Subject};
use sdd_base::text;

use super::declared::DeclaredField;
use crate::addons::python::Literal;
use crate::checks::install::access::groups;
use crate::checks::install::check::Check;
use crate::checks::install::models::ignored::IGNORED;
use crate::checks::install::names::require_path;
use crate::checks::install::queries::is_abstract;
use crate::checks::install::runtime::deprecations;
use crate::checks::install::values::forms::expected_form;
use crate::checks::rules;

rules! {
    /// Odoo checks some arguments when it sets up a field, and uses others when it makes the
    /// column. This rule reports:
    ///
    /// - an argument that is given both by position and by name;
    /// - a `size` that is not a whole number, or an `index` of an unknown type;
    /// - a `default` that the field cannot take, which stops the install if the table has rows;
    /// - from Odoo 19 on, `delegate=True` on a model without `_inherits`;
    /// - an `@api.depends` that is given a list, or that names `id`.
    ///
    /// # Example
    ///
    /// ```python
    /// isbn = fields.Char(size="13")
    /// state = fields.Selection([("draft", "Draft")], default="new")
    /// ```
    ///
    /// # Fix
    ///
    /// ```python
    /// isbn = fields.Char(size=13)
    /// state = fields.Selection([("draft", "Draft")], default="draft")
    /// ```
    pub ARGUMENT = Error "field-argument":
        "A wrong `size`, `default`, `delegate` or `@api.depends`.";
}

pub fn check_arguments<'a>(check: &Check<'a>, declared: &DeclaredField<'_, 'a>) {
    check_given_once(check, declared);
    for (argument, value) in &declared.own.arguments {
        if value.truth() != Some(false) {
            check_argument(check, declared, argument, value);
        }
    }
}

fn check_given_once(check: &Check, declared: &DeclaredField) {
    let &DeclaredField { name, own, at, .. } = declared;
    for (index, (argument, _)) in own.arguments.iter().enumerate() {
        let earlier = &own.arguments[..index];
        if earlier.iter().any(|(other, _)| other == argument) {
            let message = format!("`{name}` is given `{argument}` twice: by position and by name.");
            check.report(ARGUMENT, at, message, "Give it once.");
            return;
        }
    }
}

fn check_argument<'a>(
    check: &Check<'a>,
    declared: &DeclaredField<'_, 'a>,
    argument: &str,
    value: &Literal,
) {
    let &DeclaredField { name, at, .. } = declared;
    if let Some(advice) = check.advice(Subject::Argument, argument) {
        let version = check.version;
        let message = format!("Odoo {version} ignores `{argument}` on the field `{name}`.");
        check.report(IGNORED, at, message, advice);
        return;
    }
    deprecations::check_argument(check, argument, at);
    match (argument, value) {
        ("size", Literal::Text(_) | Literal::Float) if declared.kind == FieldKind::Char => {
            let message = format!("The `size` of `{name}` is not a whole number.");
            check.report(ARGUMENT, at, message, "Write a number without quotes.");
        }
        ("index", Literal::Text(index)) => check_index(check, declared, index),
        ("delegate", _) => check_delegate(check, declared),
        ("default", Literal::Text(default)) => check_default(check, declared, default),
        ("depends", paths) if !is_abstract(declared.model) => {
            for path in paths.texts() {
                require_path(check, declared.model, path, at, "`depends`");
            }
        }
        ("groups", Literal::Text(ids)) => groups::check_field_groups(check, ids, at),
        _ => {}
    }
}

fn check_index(check: &Check, declared: &DeclaredField, index: &str) {
    let is_known = matches!(index, "btree" | "btree_not_null" | "trigram");
    if is_known || !changes::INDEX_TYPES.has(check.version) {
        return;
    }
    let mut at = check.by_version(changes::INDEX_TYPES, declared.at);
    if !declared.is_in_database() {
        at = at.tolerated();
    }
    let message = format!("`{}` has index=\"{index}\".", declared.name);
    let hint = "Write True, \"btree_not_null\" or \"trigram\".";
    check.report(ARGUMENT, at, message, hint);
}

fn check_delegate(check: &Check, declared: &DeclaredField) {
    let &DeclaredField { name, model, .. } = declared;
    let may_have_inherits =
        model.is_open || model.is_remote || model.attribute("_inherits").is_some();
    if changes::STRICT_FIELDS.has(check.version) && !may_have_inherits {
        let message = format!("`{name}` has delegate=True, and the model has no `_inherits`.");
        let hint = "Name the field in `_inherits`.";
        let at = check.by_version(changes::STRICT_FIELDS, declared.at);
        check.report(ARGUMENT, at, message, hint);
    }
}

fn check_default(check: &Check, declared: &DeclaredField, default: &str) {
    let report = |fault: &str, hint: String| {
        let mut at = declared.at;
        if !declared.is_filled_by_install(check) {
            at = at.tolerated();
        }
        let default = text::quote(default, 60);
        let message = format!("The default {default} of `{}` is {fault}.", declared.name);
        check.report(ARGUMENT, at, message, hint);
    };
    if let Some(values) = declared.field.selection()
        && !values.contains(&default)
        && !declared.model.is_open
        && declared.model.has_table()
    {
        let hint = format!("Write one of: {}.", text::list(values, 12));
        report("none of its values", hint);
    } else if !declared.kind.is_x2many()
        && let Some(form) = expected_form(declared.kind, default)
    {
        report("of another type", format!("Write {form}."));
    }
}
