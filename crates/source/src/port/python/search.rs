//! Makes an override of `_search` take any keyword, and pass it on.

use odoo_facts::renames::SEARCH_TAKES_OPTIONS;
use ruff_python_ast::{Expr, Stmt, StmtFunctionDef};

use super::syntax::{
    expressions, is_super, method_of, methods, model_classes, name_of, span, uses_of,
};
use crate::port::edits::{Edit, Edits};
use crate::port::job::Job;

pub fn port(job: &Job, suite: &[Stmt], edits: &mut Edits) {
    if !job.trip.enters(SEARCH_TAKES_OPTIONS) {
        return;
    }
    for method in model_classes(suite).into_iter().flat_map(methods) {
        if method.name.as_str() != "_search" || method.parameters.kwarg.is_some() {
            continue;
        }
        if let Some(parts) = with_options(method) {
            edits.rewrite(parts, "_search takes **kwargs, and passes them on");
        } else {
            let advice = "Make it `_search(self, domain, offset=0, limit=None, order=None, \
                **kwargs)`, and pass **kwargs on.";
            edits.leave(span(&method.name).start, advice);
        }
    }
}

/// The parameters after `order` are gone. They must be only passed on, and as the last arguments.
fn with_options(method: &StmtFunctionDef) -> Option<Vec<Edit>> {
    let parameters = &method.parameters;
    let (kept, gone) = parameters.args.split_at_checked(5)?;
    if parameters.len() > parameters.args.len() || !uses_of(&method.body, "kwargs").is_empty() {
        return None;
    }
    let is_gone = |value: &Expr| {
        gone.iter()
            .any(|one| name_of(value) == Some(one.name().as_str()))
    };
    let options = |tail| (tail, ", **kwargs".to_owned());
    let mut parts = vec![options(
        span(&kept[4]).end..span(parameters.args.last()?).end,
    )];
    let mut passed_on = 0;
    for call in expressions(&method.body)
        .into_iter()
        .filter_map(Expr::as_call_expr)
    {
        if !matches!(method_of(call), Some((receiver, "_search")) if is_super(receiver)) {
            continue;
        }
        let mut arguments: Vec<_> = call
            .arguments
            .args
            .iter()
            .map(|one| (span(one), one))
            .collect();
        for keyword in &call.arguments.keywords {
            // A `**` has no name, and may hold the same keywords.
            keyword.arg.as_ref()?;
            arguments.push((span(keyword), &keyword.value));
        }
        let last_kept = arguments.iter().rposition(|(_, value)| !is_gone(value))?;
        passed_on += arguments.len() - last_kept - 1;
        parts.push(options(arguments[last_kept].0.end..arguments.last()?.0.end));
    }
    let uses = expressions(&method.body)
        .into_iter()
        .filter(|expr| is_gone(expr));
    (parts.len() > 1 && uses.count() == passed_on).then_some(parts)
}
