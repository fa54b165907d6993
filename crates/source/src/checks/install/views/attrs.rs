//! The conditions under which an element is invisible, read-only or required, in both of the forms
//! that Odoo has had.

use odoo_facts::changes::{self, Subject};
use ruff_python_ast::Expr;
use sdd_base::text::quote;

use super::expressions::{EXPRESSION, note_used_fields, parse_view_code};
use super::level::Level;
use crate::addons::python;
use crate::addons::xml::Element;
use crate::checks::install::check::{At, Check};
use crate::checks::install::expressions::{is_safe_builtin, items, require_expression, string};
use crate::checks::rules;

rules! {
    /// Up to Odoo 16, a condition on a field's value is a domain in `attrs`, or a list in `states`.
    /// `invisible`, `readonly` and `required` can then use only `context`. From Odoo 17 on, those
    /// three hold Python expressions on the record, and Odoo refuses any view that still has
    /// `attrs` or `states`.
    ///
    /// # Example
    ///
    /// On Odoo 17 or later:
    ///
    /// ```xml
    /// <field name="due_on" attrs="{'invisible': [('state', '!=', 'lent')]}"/>
    /// ```
    ///
    /// # Fix
    ///
    /// ```xml
    /// <field name="due_on" invisible="state != 'lent'"/>
    /// ```
    ATTRS = Error "view-attrs":
        "`attrs` or `states` from Odoo 17 on, and a condition that needs them before.";
}

/// Reports `attrs` or `states`, if this version no longer has them.
pub fn check_still_exists(check: &Check, attribute: &str, at: At) {
    if let Some(advice) = check.advice(Subject::Markup, &format!("@{attribute}")) {
        let message = format!("Odoo {} refuses `{attribute}` in views.", check.version);
        check.report(ATTRS, at, message, advice);
    }
}

/// What is wrong in an arch on this version, whatever the parent view holds.
pub fn check_own_markup(check: &Check, arch: Element, at: At) {
    if arch.tag() == "template" {
        return;
    }
    for node in arch.subtree() {
        let written = node.attributes().map(|attribute| attribute.name);
        for name in written.chain(attribute_set_by(node)) {
            if matches!(name, "attrs" | "states") {
                check_still_exists(check, name, at.line(node.line()));
            }
        }
    }
}

/// The attribute to which an `<attribute>` gives a value. An empty one removes the attribute.
fn attribute_set_by<'e>(node: Element<'e>) -> Option<&'e str> {
    if node.tag() != "attribute" || node.text().trim().is_empty() {
        return None;
    }
    node.get("name")
}

/// The value of `attrs`, in a version that has it.
pub fn check_attrs<'a>(check: &Check, code: &str, level: &mut Level<'_, 'a>, at: At<'a>) {
    let Some(expr) = parse_view_code(check, code, at, "`attrs`") else {
        return;
    };
    let Expr::Dict(attrs) = &expr else {
        let hint = "Write {'invisible': [domain]}.";
        check.report(EXPRESSION, at, "`attrs` is not a dictionary.", hint);
        return;
    };
    let domains = attrs.items.iter().filter_map(|item| items(&item.value));
    for name in domains.flatten().filter_map(field_of_condition) {
        if !matches!(name, "id" | "parent.id") {
            level.note_use(name, "`attrs`", at);
        }
    }
}

fn field_of_condition(term: &Expr) -> Option<&str> {
    string(items(term)?.first()?)
}

/// The value of `invisible`, `readonly`, `required` or `column_invisible`.
pub fn check_modifier<'a>(
    check: &Check<'a>,
    name: &str,
    code: &str,
    level: &mut Level<'_, 'a>,
    at: At<'a>,
) {
    let constants = ["0", "1", "true", "false"];
    if constants
        .iter()
        .any(|constant| code.eq_ignore_ascii_case(constant))
    {
        return;
    }
    if changes::ATTRS.has(check.version) {
        check_modifier_without_record(check, name, code, at);
    } else if let Some(expr) = parse_view_code(check, code, at, name) {
        note_used_fields(check, &expr, level, at, &describe_modifier(name, code));
    }
}

/// The versions with `attrs` evaluate a modifier on the server, where there is no record.
fn check_modifier_without_record(check: &Check, name: &str, code: &str, at: At) {
    let role = format_args!("`{name}`");
    let Some(expr) = require_expression(check, EXPRESSION, code, at, role) else {
        return;
    };
    if name == "column_invisible" {
        return;
    }
    let mut names = python::free_names(&expr).into_iter();
    if let Some(field) = names.find(|used| *used != "context" && !is_safe_builtin(used)) {
        let modifier = describe_modifier(name, code);
        let message =
            format!("{modifier} uses `{field}`, and before Odoo 17 it is given only `context`.");
        let hint = format!("Write attrs=\"{{'{name}': [('{field}', '=', …)]}}\".");
        check.report(ATTRS, at, message, hint);
    }
}

fn describe_modifier(name: &str, code: &str) -> String {
    format!("{name}={}", quote(code, 80))
}
