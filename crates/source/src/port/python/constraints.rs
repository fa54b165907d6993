//! Turns `_sql_constraints` into one `models.Constraint` each.

use odoo_facts::changes::CONSTRAINT_OBJECTS;
use ruff_python_ast::{Expr, Stmt, StmtClassDef};

use super::syntax::{
    assignment, class_attribute, items, methods, model_classes, model_of, name_of, span, text_of,
};
use crate::addons::python::chain;
use crate::port::edits::Edits;
use crate::port::job::Job;

/// With `_` before it, a constraint of such a name would hide something that a model needs.
const RESERVED: &str = "name description order table inherit inherits auto register rec_name \
    parent_name parent_store date_name fold_name active_name check_company fields ids origin \
    module search read write create cache abstract transient depends custom translate";

pub fn port(job: &Job, suite: &[Stmt], edits: &mut Edits) {
    if !job.trip.has(CONSTRAINT_OBJECTS) {
        return;
    }
    for class in model_classes(suite) {
        for stmt in &class.body {
            if let Some((target, list)) = assignment(stmt)
                && name_of(target) == Some("_sql_constraints")
                && let Some(lines) = declarations(job, class, list, edits)
            {
                let indent = edits.indent(span(stmt).start);
                let edit = if lines.is_empty() {
                    edits.removal(span(stmt))
                } else {
                    (span(stmt), lines.join(&format!("\n{indent}")))
                };
                edits.rewrite(vec![edit], "_sql_constraints → models.Constraint");
            }
        }
    }
}

/// The statements and comments that take the place of the list. `None` unless all of it is plain.
fn declarations(
    job: &Job,
    class: &StmtClassDef,
    list: &Expr,
    edits: &Edits,
) -> Option<Vec<String>> {
    let mut bases = class.bases().iter().filter_map(chain);
    if !bases.any(|(package, _)| package == "models") || !list.is_list_expr() {
        return None;
    }
    let source = edits.source;
    let indent = edits.indent(span(list).start);
    let mut lines = Vec::new();
    let mut copied = span(list).start;
    for constraint in items(list) {
        let ([name, _] | [name, _, _]) = items(constraint) else {
            return None;
        };
        let attribute = format!("_{}", text_of(name)?);
        let is_inherited = model_of(class).is_some_and(|model| job.has_method(model, &attribute));
        if is_inherited || !is_free(class, &attribute) {
            return None;
        }
        let whole = span(constraint);
        lines.extend(comments(&source[copied..span(name).start]));
        let after_name = source[span(name).end..whole.end - 1].trim_start();
        let mut arguments = after_name
            .strip_prefix(',')?
            .trim_start_matches(' ')
            .to_owned();
        if edits.starts_line(span(name).start) && !arguments.starts_with(['\r', '\n']) {
            arguments = format!("\n{}{arguments}", edits.indent(span(name).start));
        }
        // The lines of a long string must stay as they are.
        if !arguments.contains("\"\"\"") && !arguments.contains("'''") && !arguments.contains('\\')
        {
            let old_indent = edits.indent(whole.start);
            arguments = arguments.replace(&format!("\n{old_indent}"), &format!("\n{indent}"));
        }
        lines.push(format!("{attribute} = models.Constraint({arguments})"));
        copied = whole.end;
    }
    lines.extend(comments(&source[copied..span(list).end]));
    Some(lines)
}

/// The comments in code that holds no string.
fn comments(code: &str) -> impl Iterator<Item = String> {
    let lines = code.lines();
    lines.filter_map(|line| Some(line[line.find('#')?..].to_owned()))
}

fn is_free(class: &StmtClassDef, attribute: &str) -> bool {
    let name = &attribute[1..];
    let is_identifier = name
        .chars()
        .all(|one| one.is_ascii_alphanumeric() || one == '_');
    is_identifier
        && !name.is_empty()
        && !name.starts_with('_')
        && RESERVED.split_whitespace().all(|reserved| reserved != name)
        && class_attribute(class, attribute).is_none()
        && methods(class).all(|method| method.name.as_str() != attribute)
}
