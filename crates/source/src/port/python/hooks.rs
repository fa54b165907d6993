//! Makes the manifest's hooks take `env`.

use odoo_facts::changes::HOOKS_TAKE_ENV;
use ruff_python_ast::{Expr, Stmt, StmtFunctionDef};

use super::syntax::{assignment, expressions, is_assigned, name_of, span, uses_of};
use crate::addons::python::last_name;
use crate::port::edits::{Edit, Edits};
use crate::port::job::Job;

const KEYS: [&str; 3] = ["pre_init_hook", "post_init_hook", "uninstall_hook"];

pub fn port(job: &Job, suite: &[Stmt], edits: &mut Edits) {
    if !job.trip.enters(HOOKS_TAKE_ENV) {
        return;
    }
    let hooks: Vec<_> = KEYS.iter().filter_map(|key| job.hook(key)).collect();
    for function in suite.iter().filter_map(Stmt::as_function_def_stmt) {
        let first = function.parameters.args.first();
        if !hooks.contains(&function.name.as_str()) || first.is_none_or(|one| one.name() == "env") {
            continue;
        }
        match with_env(function, edits) {
            Some(parts) => edits.rewrite(parts, "the hook takes env"),
            None => edits.leave(span(&function.name).start, "Make the hook take only `env`."),
        }
    }
    for call in expressions(suite)
        .into_iter()
        .filter_map(Expr::as_call_expr)
    {
        let first = call.arguments.args.first();
        if hooks.contains(&last_name(&call.func)) && first.is_some_and(|it| last_name(it) != "env")
        {
            edits.leave(
                span(call).start,
                "The hook now takes only `env`. Pass that.",
            );
        }
    }
}

fn with_env(function: &StmtFunctionDef, edits: &Edits) -> Option<Vec<Edit>> {
    let parameters = &function.parameters.args[..];
    if parameters.len() > 2 {
        return None;
    }
    let signature = span(parameters.first()?).start..span(parameters.last()?).end;
    let mut parts = vec![(signature, "env".to_owned())];
    let body = &function.body[..];
    let own_env = body.iter().find(|stmt| makes_plain_env(stmt));
    let own_env = own_env.filter(|_| body.len() > 1).map(span);
    if let Some(own_env) = &own_env {
        parts.push(edits.removal(own_env.clone()));
    }
    for (parameter, attribute) in parameters.iter().zip(["env.cr", "env.registry"]) {
        let name = parameter.name().as_str();
        if is_assigned(body, name) {
            return None;
        }
        for used in uses_of(body, name).into_iter().map(span) {
            if !own_env
                .as_ref()
                .is_some_and(|own| own.contains(&used.start))
            {
                parts.push((used, attribute.to_owned()));
            }
        }
    }
    Some(parts)
}

/// `env = api.Environment(cr, SUPERUSER_ID, {})`, which is what Odoo now passes.
fn makes_plain_env(stmt: &Stmt) -> bool {
    let Some((target, Expr::Call(call))) = assignment(stmt) else {
        return false;
    };
    let [_, user, Expr::Dict(context)] = &*call.arguments.args else {
        return false;
    };
    name_of(target) == Some("env")
        && last_name(&call.func) == "Environment"
        && last_name(user) == "SUPERUSER_ID"
        && context.is_empty()
}
