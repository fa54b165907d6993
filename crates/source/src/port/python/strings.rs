//! Ports the strings that name a model, an XML id or a type of view.

use odoo_facts::changes::Subject;
use odoo_facts::renames::UNIT_PRECISION;
use ruff_python_ast::{Expr, ExprCall, ExprDict, Stmt};

use super::syntax::{content, entry, expressions, items, method_of, span, statements, text_of};
use crate::addons::python::{each_in, last_name};
use crate::port::edits::Edits;
use crate::port::job::Job;
use crate::port::{field_paths, names};

/// The keys, arguments and variables that hold types of view.
const VIEW_TYPE_HOLDERS: [&str; 3] = ["view_mode", "view_type", "binding_view_types"];

pub fn port(job: &Job, suite: &[Stmt], edits: &mut Edits) {
    for expr in expressions(suite) {
        match expr {
            Expr::StringLiteral(_) => port_string(job, expr, edits),
            Expr::Dict(dict) => port_dict(job, dict, edits),
            Expr::Call(call) => port_call(job, call, edits),
            Expr::Compare(test) if holds_view_type(&test.left) => {
                for other in &test.comparators {
                    port_view_types(job, other, edits);
                }
            }
            _ => {}
        }
    }
    for assign in statements(suite)
        .into_iter()
        .filter_map(Stmt::as_assign_stmt)
    {
        for target in &assign.targets {
            port_held(job, holder(target), &assign.value, edits);
        }
    }
}

fn port_string(job: &Job, string: &Expr, edits: &mut Edits) {
    let Some(inside) = content(string, edits.source) else {
        return;
    };
    names::port_model(job, inside.clone(), edits);
    names::port_xml_id(job, inside.clone(), edits);
    let text = &edits.source[inside.clone()];
    let (old_precision, versions, new_precision) = UNIT_PRECISION;
    if text == old_precision && job.trip.leaves(versions) && is_precision(inside.start, edits) {
        edits.rename(inside.clone(), new_precision);
    }
    let Some(list) = names::list_tag(job) else {
        return;
    };
    if text == "tree_view_ref" {
        edits.rename(inside, &format!("{list}_view_ref"));
    } else if text.contains("<tree") && (text.contains("</tree>") || text.contains("/>")) {
        let tags = text
            .match_indices("<tree")
            .chain(text.match_indices("</tree"));
        for (at, start) in tags {
            let end = at + start.len();
            if text[end..].starts_with([' ', '>', '/', '\r', '\n']) {
                edits.rename(inside.start + end - "tree".len()..inside.start + end, list);
            }
        }
    } else if text.contains("//tree") && !text.contains("://") || text.starts_with("/tree/") {
        let advice = job.advice(Subject::Markup, "<tree>").unwrap_or_default();
        edits.leave(inside.start, advice);
    }
}

/// The same words are also the label of many fields.
fn is_precision(at: usize, edits: &Edits) -> bool {
    let before = edits.source[..at].trim_end_matches(['"', '\'']).trim_end();
    let before = before.trim_end_matches(['=', '(']).trim_end();
    before.ends_with("digits") || before.ends_with("precision_get")
}

fn port_dict(job: &Job, dict: &ExprDict, edits: &mut Edits) {
    for item in &dict.items {
        if let Some(key) = item.key.as_ref().and_then(text_of) {
            port_held(job, key, &item.value, edits);
        }
    }
    if entry(dict, "res_model").is_some()
        && let Some((_, target)) = entry(dict, "target")
        && let Some(inside) = content(target, edits.source)
    {
        field_paths::port_value(job, "ir.actions.act_window.target", inside, edits);
    }
}

fn port_call(job: &Job, call: &ExprCall, edits: &mut Edits) {
    for keyword in &call.arguments.keywords {
        let Some(name) = &keyword.arg else {
            continue;
        };
        port_held(job, name, &keyword.value, edits);
        if let Some(list) = names::list_tag(job)
            && name == "tree_view_ref"
        {
            edits.rename(span(name), &format!("{list}_view_ref"));
        }
    }
    match (method_of(call), &*call.arguments.args) {
        (Some((_, "get_view" | "_get_view")), [_, kind, ..]) => port_view_types(job, kind, edits),
        (Some((_, "get_views")), [views, ..]) => port_held(job, "views", views, edits),
        (Some((list, "append" | "insert")), [.., view]) if holder(list) == "views" => {
            port_held(job, "views", view, edits);
        }
        _ => {}
    }
}

/// The name under which a value is kept: that of a variable, an attribute or a key.
fn holder(expr: &Expr) -> &str {
    match expr {
        Expr::Subscript(subscript) => text_of(&subscript.slice).unwrap_or_default(),
        Expr::Call(call) if last_name(&call.func) == "get" => {
            let key = call.arguments.args.first();
            key.and_then(text_of).unwrap_or_default()
        }
        _ => last_name(expr),
    }
}

fn holds_view_type(expr: &Expr) -> bool {
    VIEW_TYPE_HOLDERS.contains(&holder(expr))
}

fn port_held(job: &Job, holder: &str, value: &Expr, edits: &mut Edits) {
    if VIEW_TYPE_HOLDERS.contains(&holder) {
        port_view_types(job, value, edits);
    } else if holder == "views" {
        each_in(value, |inner| {
            if let [_, kind] = items(inner) {
                port_view_types(job, kind, edits);
            }
        });
    }
}

fn port_view_types(job: &Job, value: &Expr, edits: &mut Edits) {
    each_in(value, |inner| {
        if let Some(inside) = content(inner, edits.source) {
            names::port_view_types(job, inside, edits);
        }
    });
}
