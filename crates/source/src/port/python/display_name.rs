//! Turns the two usual forms of `name_get` into `_compute_display_name`.

use odoo_facts::changes::Subject;
use ruff_python_ast::{Expr, Stmt, StmtFunctionDef};

use super::syntax::{
    assignment, code_of, expressions, is_super, items, method_of, methods, model_classes, name_of,
    span, statements, uses_of,
};
use crate::addons::python::chain;
use crate::port::edits::{Edit, Edits};
use crate::port::job::Job;

const COMPUTE: &str = "_compute_display_name";

pub fn port(job: &Job, suite: &[Stmt], edits: &mut Edits) {
    // If Odoo called it no longer even before, it is not what names the records.
    let row = job.trip.outdated(Subject::Member, "name_get");
    if !row.is_some_and(|row| job.trip.leaves(row.versions)) {
        return;
    }
    for class in model_classes(suite) {
        if methods(class).any(|method| method.name.as_str() == COMPUTE) {
            continue;
        }
        for method in methods(class).filter(|method| method.name.as_str() == "name_get") {
            port_method(method, edits);
        }
    }
}

fn port_method(method: &StmtFunctionDef, edits: &mut Edits) {
    let code = code_of(method);
    if expressions(code).into_iter().any(is_super) {
        return;
    }
    let Some(body) = from_loop(code, edits).or_else(|| from_comprehension(code, edits)) else {
        return;
    };
    let name = span(&method.name);
    let mut parts = vec![(name.clone(), COMPUTE.to_owned())];
    parts.extend(body);
    edits.rewrite(parts, format!("name_get → {COMPUTE}"));
    if method.decorator_list.is_empty() {
        let advice = "Add @api.depends with the fields that the name is made of, and \
            @api.depends_context with the keys that it reads.";
        edits.leave(name.start, advice);
    }
}

/// `names = []`, then `names.append((record.id, name))`, and last `return names`.
fn from_loop(code: &[Stmt], edits: &Edits) -> Option<Vec<Edit>> {
    let (last, before) = code.split_last()?;
    let list = name_of(last.as_return_stmt()?.value.as_ref()?)?;
    let mut parts = vec![edits.removal(span(last))];
    let mut has_appended = false;
    for stmt in statements(before) {
        if stmt.is_return_stmt() {
            return None;
        }
        if let Some((target, value)) = assignment(stmt)
            && name_of(target) == Some(list)
            && value.as_list_expr()?.is_empty()
        {
            parts.push(edits.removal(span(stmt)));
        } else if let Stmt::Expr(only) = stmt
            && let Expr::Call(call) = &*only.value
            && let Some((receiver, "append")) = method_of(call)
            && name_of(receiver) == Some(list)
        {
            let pair = call.arguments.args.first()?;
            parts.push((span(stmt), name_assignment(pair, edits)?));
            has_appended = true;
        }
    }
    (has_appended && parts.len() == uses_of(code, list).len()).then_some(parts)
}

/// `return [(record.id, name) for record in self]`.
fn from_comprehension(code: &[Stmt], edits: &Edits) -> Option<Vec<Edit>> {
    let (last, before) = code.split_last()?;
    let list = last.as_return_stmt()?.value.as_ref()?.as_list_comp_expr()?;
    let [each] = &list.generators[..] else {
        return None;
    };
    let returns_early = statements(before).iter().any(|stmt| stmt.is_return_stmt());
    if returns_early || !each.ifs.is_empty() || name_of(&each.iter) != Some("self") {
        return None;
    }
    let record = name_of(&each.target)?;
    let indent = edits.indent(span(last).start);
    let step = if indent.contains('\t') { "\t" } else { "    " };
    let assigned = name_assignment(&list.elt, edits)?;
    let new = format!("for {record} in self:\n{indent}{step}{assigned}");
    Some(vec![(span(last), new)])
}

/// `record.display_name = name`, for `(record.id, name)`.
fn name_assignment(pair: &Expr, edits: &Edits) -> Option<String> {
    let [id, name] = items(pair) else {
        return None;
    };
    let (record, path) = chain(id)?;
    if path != ["id"] {
        return None;
    }
    let code = &edits.source[span(name)];
    if code.contains('\n') {
        return Some(format!("{record}.display_name = ({code})"));
    }
    Some(format!("{record}.display_name = {code}"))
}
