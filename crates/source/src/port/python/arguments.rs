//! Ports the arguments of fields, of routes and of the ORM's methods.

use odoo_facts::changes::{JSONRPC_ROUTES, Subject};
use odoo_facts::renames::{SAFE_EVAL_CONTEXT, SEARCH_COUNTS};
use ruff_python_ast::{Expr, ExprCall, Stmt, StmtFunctionDef};

use super::syntax::{
    content, expressions, method_of, methods, model_classes, span, text_of, uses_of,
};
use super::units;
use crate::addons::python::{chain, last_name};
use crate::port::edits::Edits;
use crate::port::job::Job;

pub fn port(job: &Job, suite: &[Stmt], edits: &mut Edits) {
    for call in expressions(suite)
        .into_iter()
        .filter_map(Expr::as_call_expr)
    {
        match last_name(&call.func) {
            "route" => port_route(job, call, edits),
            "safe_eval" => port_safe_eval(job, call, edits),
            _ if matches!(chain(&call.func), Some(("fields", _))) => {
                port_keywords(job, call, str::to_owned, edits);
            }
            _ => {}
        }
    }
    for unit in units::of_file(job, suite) {
        for call in expressions(unit.body)
            .into_iter()
            .filter_map(Expr::as_call_expr)
        {
            // Other objects than records have a `search` too.
            if let Some((receiver, method)) = method_of(call)
                && (!method.ends_with("search")
                    || method == "name_search"
                    || unit.values.is_records(receiver))
                && !port_count(job, call, edits)
            {
                port_keywords(job, call, |name| format!("{method}({name})"), edits);
            }
        }
    }
    for method in model_classes(suite).into_iter().flat_map(methods) {
        port_parameters(job, method, edits);
    }
}

/// `row_name` gives the name under which the version table has a keyword.
fn port_keywords(job: &Job, call: &ExprCall, row_name: impl Fn(&str) -> String, edits: &mut Edits) {
    for keyword in call
        .arguments
        .keywords
        .iter()
        .filter_map(|one| one.arg.as_ref())
    {
        let name = row_name(keyword);
        if let Some(new) = job.trip.new_name(Subject::Argument, &name) {
            edits.rename(span(keyword), new);
        } else if let Some(advice) = job.advice(Subject::Argument, &name) {
            edits.leave(span(keyword).start, advice);
        }
    }
}

/// An override must take the keywords with which Odoo calls it.
fn port_parameters(job: &Job, method: &StmtFunctionDef, edits: &mut Edits) {
    for parameter in &method.parameters.args {
        let old = parameter.name();
        let row_name = format!("{}({old})", method.name);
        let Some(advice) = job.advice(Subject::Argument, &row_name) else {
            continue;
        };
        match job.trip.new_name(Subject::Argument, &row_name) {
            // Odoo passes it by position, and the new name would hide the module `fields`.
            Some("fields") => {}
            Some(new) if uses_of(&method.body, new).is_empty() => {
                let mut parts = vec![(span(old), new.to_owned())];
                for used in uses_of(&method.body, old) {
                    parts.push((span(used), new.to_owned()));
                }
                edits.rewrite(parts, format!("{old} → {new}"));
            }
            _ => edits.leave(span(old).start, advice),
        }
    }
}

/// Turns `search(domain, count=True)` into `search_count(domain)`. False for any other call.
fn port_count(job: &Job, call: &ExprCall, edits: &mut Edits) -> bool {
    if let Expr::Attribute(method) = &*call.func
        && method.attr.as_str() == "search"
        && !job.trip.has(SEARCH_COUNTS)
        && let ([_], [count]) = (&*call.arguments.args, &call.arguments.keywords[..])
        && count.arg.as_ref().is_some_and(|name| name == "count")
        && matches!(&count.value, Expr::BooleanLiteral(flag) if flag.value)
    {
        let renamed = (span(&method.attr), "search_count".to_owned());
        let parts = vec![renamed, edits.item_removal(span(count))];
        edits.rewrite(parts, "search(count=True) → search_count");
        return true;
    }
    false
}

fn port_route(job: &Job, call: &ExprCall, edits: &mut Edits) {
    if job.trip.has(JSONRPC_ROUTES)
        && let Some(kind) = call.arguments.find_keyword("type")
        && text_of(&kind.value) == Some("json")
        && let Some(inside) = content(&kind.value, edits.source)
    {
        edits.rename(inside, "jsonrpc");
    }
}

fn port_safe_eval(job: &Job, call: &ExprCall, edits: &mut Edits) {
    if !job.trip.has(SAFE_EVAL_CONTEXT) {
        return;
    }
    let arguments = &call.arguments;
    let named = ["globals_dict", "locals_dict"].map(|name| arguments.find_keyword(name));
    let named: Vec<_> = named.into_iter().flatten().collect();
    if arguments.args.len() + named.len() > 2 || arguments.find_keyword("locals_builtins").is_some()
    {
        let advice = "safe_eval takes one dictionary, `context`, and the keyword `mode`. Merge the \
            globals and the locals.";
        edits.leave(span(call).start, advice);
        return;
    }
    if let Some(name) = named.first().and_then(|keyword| keyword.arg.as_ref()) {
        edits.rename(span(name), "context");
    }
    if let Some(nocopy) = arguments.find_keyword("nocopy") {
        let removal = edits.item_removal(span(nocopy));
        edits.rewrite(
            vec![removal],
            "nocopy removed: the context is always updated",
        );
    }
}
