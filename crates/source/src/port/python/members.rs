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
        port_methods_of_models(job, &unit, edits);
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

/// A method that only one model has is renamed with its overrides.
fn port_methods_of_models(job: &Job, unit: &Unit, edits: &mut Edits) {
    let mut names = Vec::new();
    if let Some(function) = unit.function {
        names.push((unit.model.map(str::to_owned), &function.name));
    }
    for attribute in read_attributes(unit) {
        names.push((unit.values.model_of(&attribute.value), &attribute.attr));
    }
    for (model, name) in names {
        if let Some(model) = model
            && let Some(new) = job
                .trip
                .new_name(Subject::Method, &format!("{model}.{name}"))
        {
            edits.rename(span(name), new);
        } else if let Some((model, new)) = job.trip.renamed_method(name)
            && edits.source.contains(model)
            && name.contains('_')
        {
            let advice = format!("If this is the method of {model}, write {new}.");
            edits.leave(span(name).start, advice);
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
            // An override is listed where it is defined. That of `name_get` may be gone by now.
            if is_super(&attribute.value) || (job.declares_method(name) && name != "name_get") {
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
