//! Server-side templates. Odoo compiles them only to render them, so none of this stops an install.

use sdd_base::text::quote;

use super::web_client;
use crate::addons::python;
use crate::addons::xml::{Attribute, Element};
use crate::checks::install::access::groups::check_view_groups;
use crate::checks::install::check::{At, Check};
use crate::checks::install::expressions::has_word;
use crate::checks::install::queries::installed_or_demo_id;
use crate::checks::rules;

rules! {
    /// Odoo compiles the template of a report or a web page only when it first renders it. So the
    /// module installs, and the user gets the error. This rule reports a `t-call` of a template
    /// that does not exist or lacks its module, a `t-foreach` without `t-as`, a `t-field` that is
    /// not `record.field` or stands on a tag such as `<td>`, and an expression that is not Python.
    ///
    /// # Example
    ///
    /// ```xml
    /// <template id="book_page">
    ///     <p t-if="!book.active">Archived</p>
    /// </template>
    /// ```
    ///
    /// # Fix
    ///
    /// Templates on the server take Python, not JavaScript: here, `t-if="not book.active"`.
    pub QWEB = Warn "qweb":
        "A template that fails to render: a `t-call` of nothing, a wrong expression, or a \
         directive without its partner.";
}

const WITHOUT_FIELDS: &str = "t table tbody thead tfoot tr td li ul ol dl dt dd";

pub fn check_template(check: &Check, arch: Element, at: At) {
    for node in arch.subtree() {
        for Attribute { name, value, line } in node.attributes() {
            let at = at.line(line);
            web_client::check_attribute(check, name, value, at);
            match name {
                // The loader itself resolves the groups of the `<template>`.
                "groups" | "t-groups" if node.index != arch.index => {
                    check_view_groups(check, value, at);
                }
                _ => check_directive(check, node, name, value, at),
            }
        }
    }
}

fn check_directive(check: &Check, node: Element, name: &str, value: &str, at: At) {
    match name {
        "t-call" => check_call(check, value, at),
        // An element with `position` only selects the loop.
        "t-foreach" if node.get("t-as").is_none() && node.get("position").is_none() => {
            let hint = "Name the loop's variable with t-as.";
            check.report(QWEB, at, "t-foreach has no t-as.", hint);
        }
        "t-field" if !value.contains('.') => {
            let message = format!("t-field={} is not record.field.", quote(value, 60));
            check.report(QWEB, at, message, "Write t-out for a plain value.");
        }
        "t-field" if has_word(WITHOUT_FIELDS, node.tag()) && node.get("position").is_none() => {
            let message = format!("A <{}> cannot have t-field.", node.tag());
            check.report(QWEB, at, message, "Put a <span t-field=\"…\"/> inside it.");
        }
        "t-if" | "t-elif" | "t-esc" | "t-out" | "t-value" | "t-foreach" => {
            check_python(check, name, value, at);
        }
        _ => {}
    }
}

fn check_call(check: &Check, id: &str, at: At) {
    let is_computed = id.contains(['{', '%']);
    if is_computed || (id.contains('.') && !installed_or_demo_id(check, id).is_missing()) {
        return;
    }
    let own = check.module.name.as_str();
    let module = id.split_once('.').map_or(own, |(module, _)| module);
    let message = format!("t-call names the template {id}, which does not exist here.");
    let near = check.suggest_id(id, module);
    let hint = format!("Write module.template_id, of this module or a dependency.{near}");
    check.report(QWEB, at, message, hint);
}

fn check_python(check: &Check, name: &str, code: &str, at: At) {
    if is_dotted_name(code) || code.contains("%(") {
        return;
    }
    // In brackets the code may have several lines, and the line break ends a comment.
    if let Err(broken) = python::expression(&format!("({code}\n)")) {
        let message = format!("{name}={} is not Python: {}.", quote(code, 80), broken.why);
        let hint = "Server-side templates take Python: and, or, not.";
        check.report(QWEB, at, message, hint);
    }
}

/// Most expressions are a dotted name, which needs no parser.
fn is_dotted_name(code: &str) -> bool {
    code.bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.')
}
