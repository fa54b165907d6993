//! The names that the code of an action may use.

use ruff_python_ast::{ExceptHandler, Expr, Stmt};

use crate::addons::python::{self, blocks};
use crate::checks::install::check::Check;
use crate::checks::install::expressions::{has_word, is_safe_builtin};

/// What Odoo and its own apps give to an action, in any version.
pub const GIVEN: &str = "env model record records user uid time datetime dateutil timezone \
    float_compare b64encode b64decode Command log _logger UserError Warning request json payload";

/// Each use of a name that neither Odoo nor the code itself binds.
pub fn undefined_names<'e>(check: &Check, body: &'e [Stmt]) -> Vec<&'e Expr> {
    let mut bound = Vec::new();
    let mut used = Vec::new();
    bound_by_statements(body, &mut bound);
    python::each_in_body(body, |expr| match expr {
        Expr::Name(name) if name.ctx.is_load() => used.push(expr),
        Expr::Name(name) => bound.push(&name.id),
        Expr::Lambda(lambda) => {
            let parameters = lambda.parameters.as_deref().into_iter().flatten();
            bound.extend(parameters.map(|parameter| parameter.name().as_str()));
        }
        _ => {}
    });
    used.retain(|expr| {
        let name = python::last_name(expr);
        !bound.contains(&name)
            && !has_word(GIVEN, name)
            && !is_safe_builtin(name)
            && !is_added(check, name)
    });
    used
}

fn bound_by_statements<'e>(body: &'e [Stmt], bound: &mut Vec<&'e str>) {
    for stmt in body {
        match stmt {
            Stmt::FunctionDef(function) => {
                bound.push(&function.name);
                bound.extend(function.parameters.iter().map(|one| one.name().as_str()));
                bound_by_statements(&function.body, bound);
            }
            Stmt::Try(attempt) => {
                for ExceptHandler::ExceptHandler(handler) in &attempt.handlers {
                    bound.extend(handler.name.as_deref());
                }
            }
            // The sandbox refuses these, which is reported by itself.
            Stmt::Import(import) => bound.extend(import.names.iter().map(|one| one.name.as_str())),
            Stmt::ImportFrom(from) => bound.extend(from.names.iter().map(|one| one.name.as_str())),
            _ => {}
        }
        for inner in blocks(stmt) {
            bound_by_statements(inner, bound);
        }
    }
}

/// Whether a module adds the name to what actions are given.
fn is_added(check: &Check, name: &str) -> bool {
    let Some(actions) = check.model("ir.actions.server").found() else {
        return false;
    };
    let quoted = [
        format!("'{name}'"),
        format!("\"{name}\""),
        format!("{name}="),
    ];
    let mut overrides = actions.methods("_get_eval_context");
    overrides.any(|(class, method)| {
        quoted
            .iter()
            .any(|one| class.source_of(method).contains(one))
    })
}
