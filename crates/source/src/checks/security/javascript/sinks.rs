//! The places in JavaScript where a value does harm.

use sdd_base::text::regex;
use tree_sitter::Node;

use super::script::Script;
use super::syntax::{Assignment, Call, children, is_built_text};
use super::trust::{self, Trust};
use crate::checks::security::general_rules::DEBUG;
use crate::checks::security::secrets;
use crate::checks::security::sink_rules::{CODE, HTML, REDIRECT};
use crate::checks::{Finding, Severity};

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// What the browser does with a value. The text names the place for the message.
enum Sink {
    Html(String),
    /// Code that is run by something other than `eval`.
    Code(String),
    Eval,
    Location,
}

pub fn check<'a>(script: &Script<'a>, node: Node<'a>) -> Option<Finding> {
    if let Some(assignment) = Assignment::of(node) {
        return check_assignment(script, node, assignment);
    }
    match node.kind() {
        "debugger_statement" => {
            let message = "A debugger statement is left in.";
            Some(
                script
                    .file
                    .finding(DEBUG, script.line(node), message, "Remove it."),
            )
        }
        "string" => secrets::by_form(script.file, script.line(node), literal_text(script, node)?),
        "call_expression" | "new_expression" => check_call(script, node),
        _ => None,
    }
}

fn check_assignment<'a>(
    script: &Script<'a>,
    node: Node<'a>,
    Assignment { target, value }: Assignment<'a>,
) -> Option<Finding> {
    let name = script.last_name(target);
    if let Some(text) = literal_text(script, value) {
        return secrets::by_name(script.file, script.line(node), name, text);
    }
    let sink = match name {
        "innerHTML" | "outerHTML" | "srcdoc" if node.kind() != "variable_declarator" => {
            Sink::Html(name.to_owned())
        }
        "location" | "href"
            if node.kind() == "assignment_expression"
                && script.code(target).contains("location")
                && !starts_with_literal(script, value) =>
        {
            Sink::Location
        }
        _ => return None,
    };
    check_flow(script, node, value, &sink)
}

fn check_call<'a>(script: &Script<'a>, node: Node<'a>) -> Option<Finding> {
    let call = Call::of(node)?;
    if call.arguments.kind() != "arguments" {
        return None;
    }
    let arguments = children(call.arguments);
    let first = *arguments.first()?;
    let last = *arguments.last()?;
    let callee = script.code(call.callee);
    let name = script.function_name(call.callee);
    let is_global = callee == name || callee.starts_with("window.");
    let shown = || format!("{name}()");

    let (sink, value) = match name {
        "markup" | "Markup" | "html" | "createContextualFragment" => (Sink::Html(shown()), first),
        "insertAdjacentHTML" => (Sink::Html(shown()), last),
        "write" | "writeln" if callee.contains("document.") => {
            (Sink::Html("document.write()".to_owned()), first)
        }
        "$" | "append" | "prepend" | "after" | "before" | "replaceWith"
            if has_tags(script, first) =>
        {
            (Sink::Html(shown()), first)
        }
        "eval" if is_global => (Sink::Eval, last),
        "Function" if is_global => (Sink::Code(shown()), last),
        "setTimeout" | "setInterval" if is_built_text(first) => (Sink::Code(shown()), first),
        "assign" | "replace"
            if callee.contains("location.") && !starts_with_literal(script, first) =>
        {
            (Sink::Location, first)
        }
        _ => return None,
    };
    check_flow(script, node, value, &sink)
}

/// Checks the `value` that reaches a sink at `node`.
fn check_flow<'a>(
    script: &Script<'a>,
    node: Node,
    value: Node<'a>,
    sink: &Sink,
) -> Option<Finding> {
    let (source, severity) = match (trust::of(script, value), sink) {
        (Trust::Hostile, _) => ("Text from the page's address", Severity::Error),
        (Trust::Fixed, _) | (Trust::Unknown, Sink::Location) => return None,
        (Trust::Unknown, Sink::Eval) => ("A value", Severity::Error),
        (Trust::Unknown, _) => ("A value", Severity::Warn),
    };
    let (rule, place) = match sink {
        Sink::Html(place) => (HTML, place.as_str()),
        Sink::Code(place) => (CODE, place.as_str()),
        Sink::Eval => (CODE, "eval()"),
        Sink::Location => (REDIRECT, "the browser's location"),
    };
    let hint = match sink {
        Sink::Html(_) => {
            "Set textContent, render a template with t-out, or write markup`<b>${value}</b>`."
        }
        Sink::Code(_) | Sink::Eval => "Use JSON.parse, or Odoo's evaluateExpr.",
        Sink::Location => "Go only to a path of this site.",
    };
    let message = format!("{source} reaches {place} unchecked.");
    let finding = script.file.finding(rule, script.line(node), message, hint);
    Some(finding.at_most(severity))
}

/// The text of a string, or of a template that has a single part.
fn literal_text<'a>(script: &Script<'a>, node: Node) -> Option<&'a str> {
    let is_literal = match node.kind() {
        "string" => true,
        "template_string" => node.named_child_count() < 2,
        _ => false,
    };
    is_literal.then(|| script.code(node).trim_matches(QUOTES))
}

/// An address that starts with fixed text is taken to stay on the site that this text names.
fn starts_with_literal(script: &Script, node: Node) -> bool {
    script.code(node).starts_with(QUOTES)
}

/// Whether it is text with tags in it, which jQuery takes for HTML.
fn has_tags(script: &Script, node: Node) -> bool {
    let is_html =
        |node: Node| is_built_text(node) && regex!(r"<[a-z/]").is_match(script.code(node));
    if is_html(node) {
        return true;
    }
    let values = script.values_of(script.code(node), node);
    values.is_some_and(|values| values.into_iter().any(is_html))
}
