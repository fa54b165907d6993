//! One value of a record, in each of the ways in which a file can give it.

pub mod assignment;
mod commands;
pub mod eval;
pub mod forms;
pub mod references;
pub mod selections;

use odoo_facts::FieldKind;
use sdd_base::text::regex;

use self::assignment::Assignment;
use super::check::Check;
use super::files::missing::require_file;
use super::names::{require_model, require_placeholders};
use crate::addons::data::{Given, Value};
use crate::addons::python::Literal;
use crate::addons::xml::Element;

pub fn check_value<'a>(check: &Check<'a>, assignment: &Assignment<'_, 'a>, value: Value) {
    match (value.given, value.element) {
        (Given::Reference(ids), None) => references::check_cell(check, assignment, ids),
        (Given::Reference(id), Some(_)) => references::check_ref(check, assignment, id),
        (Given::Text(text), None) => check_cell(check, assignment, text),
        (Given::Text(text), Some(element)) => check_text(check, assignment, text, element),
        (Given::Eval(code), Some(element)) => check_evaluated(check, assignment, code, element),
        (Given::Other, Some(element)) => check_search_or_typed(check, assignment, element),
        (Given::Eval(_) | Given::Other, None) => {}
    }
}

/// A cell of a table, in a column without `:id`.
fn check_cell<'a>(check: &Check<'a>, assignment: &Assignment<'_, 'a>, text: &str) {
    match assignment.kind() {
        FieldKind::Boolean => forms::check_flag_cell(check, assignment, text),
        FieldKind::Selection => selections::check_cell(check, assignment, text),
        FieldKind::Many2one
        | FieldKind::Many2oneReference
        | FieldKind::One2many
        | FieldKind::Many2many => {
            references::check_name_cell(check, assignment, text);
        }
        _ => forms::check_form(check, assignment, text),
    }
}

/// The text inside a `<field>`.
fn check_text<'a>(
    check: &Check<'a>,
    assignment: &Assignment<'_, 'a>,
    text: &str,
    element: Element,
) {
    if assignment.kind() == FieldKind::Selection {
        selections::check_key(check, assignment, text);
    } else if element.children().next().is_none() {
        forms::check_form(check, assignment, text);
    }
}

/// A `<field>` with `eval`.
fn check_evaluated<'a>(
    check: &Check<'a>,
    assignment: &Assignment<'_, 'a>,
    code: &str,
    element: Element,
) {
    let kind = assignment.kind();
    match eval::check_eval(check, code, element, assignment.step, assignment.at) {
        Literal::Text(text) if kind == FieldKind::Selection => {
            selections::check_key(check, assignment, &text);
        }
        Literal::Text(text) if kind != FieldKind::Many2one => {
            forms::check_form(check, assignment, &text);
        }
        Literal::List(items) if kind == FieldKind::Many2one && !items.is_empty() => {
            forms::report_wrong_form(check, assignment, code, forms::MANY2ONE_FORM);
        }
        Literal::Unknown if kind.is_x2many() && is_single_ref(code) => {
            let form = format!("[(4, {})]", code.trim());
            forms::report_wrong_form(check, assignment, code, &form);
        }
        _ if kind == FieldKind::Many2many && sets_ref_without_list(code) => {
            let form = "(6, 0, [ref(…)]), with the ids in a list";
            forms::report_wrong_form(check, assignment, code, form);
        }
        Literal::List(items) if kind.is_x2many() => {
            commands::check_commands(check, assignment, &items);
        }
        _ => {}
    }
}

fn is_single_ref(code: &str) -> bool {
    regex!(r"^\s*ref\([^()]*\)\s*$").is_match(code)
}

/// Whether the code has `(6, 0, ref(…))`.
fn sets_ref_without_list(code: &str) -> bool {
    regex!(r"\(\s*6\s*,\s*\w+\s*,\s*ref\([^()]*\)\s*\)").is_match(code)
}

/// A `<field>` with `search`, `file` or `type`.
fn check_search_or_typed<'a>(check: &Check<'a>, assignment: &Assignment<'_, 'a>, element: Element) {
    let &Assignment { step, at, .. } = assignment;
    if let Some(domain) = element.given("search") {
        if let Some(name) = element
            .given("model")
            .or_else(|| assignment.comodel_name(check))
            && let Some(model) = require_model(check, name, at, "`search`")
        {
            eval::check_search(check, domain, &model, step, at);
        }
        return;
    }
    if let Some(path) = element.given("file") {
        require_file(check, path, at);
        return;
    }
    match element.get("type") {
        Some("file") => require_file(check, element.text().trim(), at),
        Some("xml" | "html") => require_placeholders(check, element, step, at),
        Some(number @ ("int" | "float")) => {
            forms::check_typed_number(check, number, element.text(), at);
        }
        _ => {}
    }
}
