//! The fields that code names in strings, and the values that it gives them.

use std::rc::Rc;

use odoo_facts::FieldKind;
use ruff_python_ast::Expr;

use super::site::Site;
use crate::addons::ModelKind;
use crate::addons::python::{items, string};
use crate::addons::registry::{Field, Model, PathEnd, PathStep};
use crate::addons::typing::{Mention, Role};
use crate::checks::install::domains::{self, DomainSite, Usage};
use crate::checks::install::names::require_path;
use crate::checks::install::values::assignment::{Assignment, ModelField};
use crate::checks::install::values::selections;
use crate::checks::rules;

rules! {
    /// The database can sort, group and add up only what it stores. A computed field without
    /// `store=True` fails there, when a user picks the grouping or the code runs.
    ///
    /// # Example
    ///
    /// With `days_late = fields.Integer(compute="_compute_days_late")`:
    ///
    /// ```python
    /// loans = self.search([], order="days_late desc")
    /// ```
    ///
    /// # Fix
    ///
    /// Give the field `store=True`, or sort in Python with `sorted`.
    pub NOT_STORED = Warn "not-stored":
        "An order, a grouping or a measure on a field that is not stored.";
}

/// A model that overrides one of these may give a name a meaning of its own.
const SEARCH_HOOKS: [&str; 11] = [
    "search",
    "_search",
    "_where_calc",
    "_field_to_sql",
    "_order_field_to_sql",
    "_generate_order_by",
    "read_group",
    "_read_group",
    "_read_group_select",
    "_read_group_groupby",
    "formatted_read_group",
];

const SAVE_HOOKS: [&str; 4] = ["create", "write", "copy", "copy_data"];

pub fn check_mention<'a>(site: &Site<'_, 'a>, mention: &Mention<'a, '_>) {
    let Mention { model, path, .. } = mention;
    if model.kind == Some(ModelKind::Abstract) {
        return;
    }
    let at = site.at(mention.expr);
    let steps = match site.follow(model, path) {
        PathEnd::Reached(steps) => steps,
        PathEnd::NoField(owner, name) if !is_foreseen(&owner, name, mention.role) => {
            require_path(site, model, path, at, "This code");
            return;
        }
        // A path may go on into a part of a date, or into a property.
        _ => return,
    };
    match (mention.role, steps.as_slice()) {
        (Role::Search(condition), _) => check_condition(site, mention, condition, &steps),
        (Role::Column, [only]) if lacks_column(model, path, &only.field) => {
            let message = format!("`{path}` of {} is computed and not stored.", model.name);
            let hint = "To sort or group by it in the database, give it store=True.";
            site.report(NOT_STORED, at, message, hint);
        }
        (Role::Value(value), [only]) => check_value(site, model, path, &only.field, value),
        _ => {}
    }
}

/// Whether the model's own code takes a key that is no field.
fn is_foreseen(model: &Model, name: &str, role: Role) -> bool {
    match role {
        Role::Value(_) => is_quoted_beside(model, &SAVE_HOOKS, name) || is_taken_out(model, name),
        Role::Search(_) | Role::Column => is_quoted_beside(model, &SEARCH_HOOKS, name),
        Role::Read => false,
    }
}

/// Whether the name stands in quotes in one of these overrides.
fn is_quoted_beside(model: &Model, hooks: &[&str], name: &str) -> bool {
    let mut overrides = hooks.iter().flat_map(|hook| model.methods(hook));
    overrides.any(|(class, method)| is_quoted(class.source_of(method), name))
}

/// Whether an override of `create` or `write` hands its values to code that may take a key out.
fn is_taken_out(model: &Model, name: &str) -> bool {
    let pops = [format!("pop('{name}'"), format!("pop(\"{name}\"")];
    let mut overrides = SAVE_HOOKS.iter().flat_map(|hook| model.methods(hook));
    overrides.any(|(class, method)| {
        class.source_of(method).contains("getattr(")
            || pops.iter().any(|pop| class.text.content.contains(pop))
    })
}

/// True only where it is certain that the database cannot use the field.
pub fn lacks_column(model: &Model, name: &str, field: &Field) -> bool {
    field.is_stored() == Some(false)
        && field.flag("related") == Some(false)
        && field.flag("company_dependent") == Some(false)
        && field.flag("compute_sql") == Some(false)
        && !model.is_open
        && !model.is_remote
        && !has_own_sql(model, name)
}

/// Whether a class that overrides the queries names the field anywhere in its file.
fn has_own_sql(model: &Model, name: &str) -> bool {
    let mut overrides = SEARCH_HOOKS.iter().flat_map(|hook| model.methods(hook));
    overrides.any(|(class, _)| is_quoted(&class.text.content, name))
}

fn is_quoted(source: &str, name: &str) -> bool {
    source.contains(&format!("'{name}")) || source.contains(&format!("\"{name}"))
}

fn check_condition<'a>(
    site: &Site<'_, 'a>,
    mention: &Mention<'a, '_>,
    condition: &Expr,
    steps: &[PathStep<'a>],
) {
    let domain = DomainSite {
        model: &mention.model,
        role: &"This domain",
        usage: Usage::Run,
        at: site.at(condition),
    };
    if let Some(operator) = items(condition).and_then(|parts| string(&parts[1])) {
        domains::check_operator(site, &operator.to_lowercase(), domain);
    }
    for (step, name) in steps.iter().zip(mention.path.split('.')) {
        if site.is_unsearchable(&step.model, &step.field)
            && !is_quoted_beside(&step.model, &SEARCH_HOOKS, name)
        {
            return domains::report_unsearchable(site, &step.model, name, domain);
        }
    }
}

pub fn check_value<'a>(
    site: &Site<'_, 'a>,
    model: &Rc<Model<'a>>,
    name: &str,
    field: &Field<'a>,
    value: &Expr,
) {
    if field.kind() == Some(FieldKind::Selection)
        && let Some(key) = string(value)
        && !is_translated_on_save(model, key)
    {
        let assignment = Assignment {
            name,
            target: Some(ModelField { model, field }),
            step: 0,
            at: site.at(value),
        };
        selections::check_key(site, &assignment, key);
    }
}

/// Whether a class that overrides `write` tests for the value, and so may turn it into another.
fn is_translated_on_save(model: &Model, key: &str) -> bool {
    let tests = [format!("== '{key}'"), format!("== \"{key}\"")];
    let mut overrides = model.methods("write");
    overrides.any(|(class, _)| tests.iter().any(|test| class.text.content.contains(test)))
}
