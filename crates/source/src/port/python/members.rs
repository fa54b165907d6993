//! Renames the attributes and methods that all records have, and lists those that are left.

use odoo_facts::changes::Subject;
use ruff_python_ast::{Expr, ExprAttribute, Stmt};

use super::syntax::{assignment, expressions, is_super, model_classes, name_of, span};
use super::units::{self, Unit};
use crate::addons::python::last_name;
use crate::port::edits::Edits;
use crate::port::job::Job;

/// Other objects than records may well have attributes of these names.
const COMMON_NAMES: [&str; 6] = [
    "_cr",
    "_uid",
    "_context",
    "clear_caches",
    "flush",
    "refresh",
];

pub fn port(job: &Job, suite: &[Stmt], edits: &mut Edits) {
    for unit in units::of_file(job, suite) {
        for attribute in read_attributes(&unit) {
            let name = attribute.attr.as_str();
            // A request has given up `cr`, `uid` and `context` together with the records.
            let new = if last_name(&attribute.value) == "request" && has_odoos_request(edits) {
                job.trip
                    .new_name(Subject::Method, &format!("_{name}"))
                    .filter(|new| new.strip_prefix("env.") == Some(name))
            } else if is_of_records(attribute, &unit) && !is_overridden(job, attribute) {
                job.trip.new_name(Subject::Method, name)
            } else {
                None
            };
            if let Some(new) = new {
                edits.rename(span(&attribute.attr), new);
            }
        }
    }
}

pub fn leave_outdated(job: &Job, suite: &[Stmt], edits: &mut Edits) {
    let advice = |name: &str| {
        job.advice(Subject::Member, name)
            .or_else(|| job.advice(Subject::Method, name))
    };
    for stmt in model_classes(suite)
        .into_iter()
        .flat_map(|class| &class.body)
    {
        let name = match (stmt, assignment(stmt)) {
            (Stmt::FunctionDef(method), _) => span(&method.name),
            (_, Some((target, _))) => span(target),
            _ => continue,
        };
        let text = &edits.source[name.clone()];
        if let Some(advice) = advice(text).filter(|_| !COMMON_NAMES.contains(&text)) {
            edits.leave(name.start, advice);
        }
    }
    for unit in units::of_file(job, suite) {
        for attribute in read_attributes(&unit) {
            let name = attribute.attr.as_str();
            // A member of the module's own is listed where it is defined.
            if is_super(&attribute.value) || job.declares_method(name) {
                continue;
            }
            let is_listed = if is_of_records(attribute, &unit) {
                job.trip.new_name(Subject::Method, name).is_none()
            } else {
                name.starts_with('_') && name_of(&attribute.value) != Some("self")
            };
            if is_listed && let Some(advice) = advice(name) {
                edits.leave(span(&attribute.attr).start, advice);
            }
        }
    }
}

fn read_attributes<'t>(unit: &Unit<'t, '_, '_>) -> impl Iterator<Item = &'t ExprAttribute> {
    let all = expressions(unit.body).into_iter();
    all.filter_map(Expr::as_attribute_expr)
        .filter(|attribute| attribute.ctx.is_load())
}

fn is_of_records(attribute: &ExprAttribute, unit: &Unit) -> bool {
    !COMMON_NAMES.contains(&attribute.attr.as_str()) || unit.values.is_records(&attribute.value)
}

/// A call by the new name would pass the override by.
fn is_overridden(job: &Job, attribute: &ExprAttribute) -> bool {
    is_super(&attribute.value) || job.declares_method(&attribute.attr)
}

fn has_odoos_request(edits: &Edits) -> bool {
    edits.source.contains("odoo.http") || edits.source.contains("http.request")
}
