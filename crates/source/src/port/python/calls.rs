//! Rewrites the calls of the ORM for which a new name is not enough.

use odoo_facts::changes::Subject;
use ruff_python_ast::{Expr, ExprCall, Stmt, UnaryOp};

use super::syntax::{expressions, is_super, method_of, span, statements};
use super::units::{self, Unit};
use super::values::Value;
use crate::port::edits::{Edit, Edits, Span, insertion};
use crate::port::job::Job;

pub fn port(job: &Job, suite: &[Stmt], edits: &mut Edits) {
    for unit in units::of_file(job, suite) {
        let all = expressions(unit.body);
        for expr in &all {
            port_first_name(job, expr, edits);
            let Expr::Call(call) = expr else {
                continue;
            };
            if let Some((receiver, method)) = method_of(call)
                && job.trip.outdated(Subject::Method, method).is_some()
                && !is_super(receiver)
                && !job.declares_method(method)
                && let Some((parts, new)) = rewritten(call, &unit, &all, edits)
            {
                edits.rewrite(parts, format!("{method} → {new}"));
            }
        }
    }
}

/// The edits for a call, and the name of the new method.
fn rewritten(
    call: &ExprCall,
    unit: &Unit,
    all: &[&Expr],
    edits: &Edits,
) -> Option<(Vec<Edit>, &'static str)> {
    let attribute = call.func.as_attribute_expr()?;
    let name = span(&attribute.attr);
    let arguments = &call.arguments;
    let new = match attribute.attr.as_str() {
        "_check_recursion" | "_check_m2m_recursion" if arguments.keywords.is_empty() => {
            return Some((with_has_cycle(call, name, all), "_has_cycle"));
        }
        "check_access_rights" => return with_check_access(call, name, unit, edits),
        "invalidate_cache" if arguments.is_empty() => "env.invalidate_all",
        "invalidate_cache" if has_only_fields(call) => "invalidate_model",
        // Files and many other objects have methods of the names below.
        _ if !unit.values.is_records(&attribute.value) => return None,
        "refresh" if arguments.is_empty() => "env.invalidate_all",
        "flush" if arguments.is_empty() => "env.flush_all",
        "flush" if has_only_fields(call) => "flush_model",
        _ => return None,
    };
    Some((vec![(name, new.to_owned())], new))
}

fn has_only_fields(call: &ExprCall) -> bool {
    call.arguments.len() == 1 && call.arguments.find_argument("fnames", 0).is_some()
}

/// The result is the opposite, so a `not` goes or comes.
fn with_has_cycle(call: &ExprCall, name: Span, all: &[&Expr]) -> Vec<Edit> {
    let whole = span(call);
    let mut parts = vec![(name, "_has_cycle".to_owned())];
    let mut operations = all.iter().filter_map(|expr| expr.as_unary_op_expr());
    let negation = operations.find(|operation| {
        let is_around = span(&*operation.operand) == whole && span(*operation).end == whole.end;
        operation.op == UnaryOp::Not && is_around
    });
    match negation {
        Some(negation) => parts.push((span(negation).start..whole.start, String::new())),
        None => parts.extend([insertion(whole.start, "(not "), insertion(whole.end, ")")]),
    }
    parts
}

/// The old method asks about the model alone, which the new ones do for no records.
fn with_check_access(
    call: &ExprCall,
    name: Span,
    unit: &Unit,
    edits: &Edits,
) -> Option<(Vec<Edit>, &'static str)> {
    let flag = call.arguments.find_argument("raise_exception", 1);
    let raises = match &flag {
        Some(flag) => flag.value().as_boolean_literal_expr()?.value,
        None => true,
    };
    // The old method also gave True where it did not raise, and the new one gives nothing.
    let mut own_lines = statements(unit.body)
        .into_iter()
        .filter_map(Stmt::as_expr_stmt);
    if raises && !own_lines.any(|stmt| span(&*stmt.value) == span(call)) {
        return None;
    }
    let new = if raises { "check_access" } else { "has_access" };
    let subscript = method_of(call)?.0.as_subscript_expr();
    let is_whole_model =
        subscript.is_some_and(|it| unit.values.of(&it.value) == Value::Environment);
    let emptied = if is_whole_model { "" } else { "browse()." };
    let mut parts = vec![(name, format!("{emptied}{new}"))];
    parts.extend(flag.map(|flag| edits.item_removal(span(&flag))));
    Some((parts, new))
}

/// `record.name_get()[0][1]` is the record's display name.
fn port_first_name(job: &Job, expr: &Expr, edits: &mut Edits) {
    if let Expr::Subscript(outer) = expr
        && let Expr::Subscript(inner) = &*outer.value
        && let Expr::Call(call) = &*inner.value
        && let Expr::Attribute(method) = &*call.func
        && !is_super(&method.value)
        && let Some(row) = job.trip.outdated(Subject::Member, "name_get")
        && (job.trip.leaves(row.versions) || !job.declares_method("name_get"))
    {
        let tail = span(&method.attr).start..span(expr).end;
        if &edits.source[tail.clone()] == "name_get()[0][1]" {
            edits.rename(tail, "display_name");
        }
    }
}
