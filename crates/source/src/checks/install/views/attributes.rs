//! The attributes that any element of a view can have.

use odoo_facts::changes;
use sdd_base::text::{quote, regex};

use super::level::Level;
use super::whole_view::WholeView;
use super::{attrs, expressions, web_client};
use crate::addons::views::tree::Id;
use crate::checks::install::access::groups::check_view_groups;
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// Odoo refuses a `col` or a `colspan` that is not a whole number. From Odoo 16 on, a view is
    /// compiled to a template of the web client, whose inner workings it may not use:
    /// `data-tooltip` and its like from 17 on, `__comp__`, and `t-` directives. A view that has
    /// templates, such as a kanban, may use the common directives like `t-if` and `t-esc`. In Odoo
    /// 16 a forbidden directive is a warning.
    ///
    /// # Example
    ///
    /// ```xml
    /// <form>
    ///     <div t-if="state == 'lent'">This book is lent.</div>
    /// </form>
    /// ```
    ///
    /// # Fix
    ///
    /// Write `invisible` for a condition, `<field>` for a value, and `title` or `help` for a
    /// tooltip:
    ///
    /// ```xml
    /// <div invisible="state != 'lent'">This book is lent.</div>
    /// ```
    ATTRIBUTE = Error "view-attribute":
        "A `col` or `colspan` that is no number, a tooltip attribute, or a `t-` directive that \
         views cannot use.";
}

/// How the directives start that a view with templates can use.
const KANBAN_DIRECTIVES: &str =
    "t-name t-esc t-out t-set t-value t-if t-else t-elif t-foreach t-as t-key t-att t-call t-debug";
const VIEWS_WITHOUT_TEMPLATES: [&str; 7] = [
    "form", "list", "tree", "search", "graph", "pivot", "calendar",
];

/// Calls the rules on each attribute of the node, which stands at `at_node`.
pub fn check_attributes<'a>(
    view: &WholeView<'_, 'a>,
    node: Id,
    level: &mut Level<'_, 'a>,
    at_node: At<'a>,
) {
    for attribute in view.tree.attributes(node) {
        let at = view.own_place(attribute.origin).unwrap_or(at_node);
        web_client::check_attribute(view.check, attribute.name, attribute.value, at);
        check_attribute(view.check, attribute.name, attribute.value, level, at);
    }
}

fn check_attribute<'a>(
    check: &Check<'a>,
    name: &str,
    value: &str,
    level: &mut Level<'_, 'a>,
    at: At<'a>,
) {
    match name {
        "attrs" | "states" if !changes::ATTRS.has(check.version) => {
            attrs::check_still_exists(check, name, at);
        }
        "col" | "colspan" => check_whole_number(check, name, value, at),
        // For all that follow, an empty attribute is the same as none.
        _ if value.is_empty() => {}
        "attrs" => attrs::check_attrs(check, value, level, at),
        "states" => level.note_use("state", "`states`", at),
        "invisible" | "readonly" | "required" | "column_invisible" => {
            attrs::check_modifier(check, name, value, level, at);
        }
        "context" => expressions::check_context(check, value, level, at),
        "groups" => check_view_groups(check, value, at),
        "options" => expressions::check_options(check, value, at),
        _ if name.starts_with("decoration-") => {
            expressions::check_decoration(check, name, value, level, at);
        }
        _ if changes::OWL_VIEWS.has(check.version) => {
            check_client_attribute(check, name, value, level.kind, at);
        }
        _ => {}
    }
}

fn check_whole_number(check: &Check, name: &str, value: &str, at: At) {
    if value.is_empty() || !value.bytes().all(|byte| byte.is_ascii_digit()) {
        let message = format!("{name}={} is not a whole number.", quote(value, 30));
        check.report(ATTRIBUTE, at, message, "Write digits only.");
    }
}

/// An attribute that would reach into the template to which the web client compiles the view.
fn check_client_attribute(check: &Check, name: &str, value: &str, view_kind: &str, at: At) {
    if is_tooltip(name) && changes::NO_OWL_IN_VIEWS.has(check.version) {
        let at = check.by_version(changes::NO_OWL_IN_VIEWS, at);
        let message = format!("A view cannot use `{name}`.");
        check.report(ATTRIBUTE, at, message, "Write `title` or `help`.");
    } else if name.starts_with("t-") && name != "t-translation" {
        let at = check.refused_in(changes::NO_OWL_IN_VIEWS, at);
        check_directive(check, name, value, view_kind, at);
    }
}

fn is_tooltip(name: &str) -> bool {
    // The first test only saves time.
    name.contains("data-tooltip")
        && regex!(r"^(t-attf?-)?data-tooltip(-template|-info)?$").is_match(name)
}

fn check_directive(check: &Check, name: &str, value: &str, view_kind: &str, at: At) {
    let report_forbidden = |hint: &str| {
        let message = format!("A {view_kind} view cannot use `{name}`.");
        check.report(ATTRIBUTE, at, message, hint);
    };
    if VIEWS_WITHOUT_TEMPLATES.contains(&view_kind) {
        report_forbidden("Write invisible=\"…\" for a condition, and <field> for a value.");
    } else if !KANBAN_DIRECTIVES
        .split(' ')
        .any(|known| name.starts_with(known))
    {
        report_forbidden(&format!("It can use: {KANBAN_DIRECTIVES}."));
    } else if value.contains("__comp__") {
        let message = "A view cannot use `__comp__`.";
        check.report(ATTRIBUTE, at, message, "Write a widget.");
    }
}
