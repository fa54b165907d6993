//! What happens when the loader creates or updates each record.

mod core_models;
pub mod ids;
pub mod models;
pub mod required;
pub mod unique;

use std::rc::Rc;

use odoo_facts::changes::Subject;
use rustc_hash::FxHashMap;
use sdd_base::text::regex;

use self::ids::Effect;
use self::unique::UniqueConstraint;
use super::access::groups;
use super::actions::menus;
use super::check::{At, Check};
use super::names::fields::UNKNOWN_FIELD;
use super::names::{require_field, require_model, require_placeholders};
use super::values::assignment::{Assignment, ModelField};
use super::values::forms::VALUE;
use super::values::{check_value, eval};
use crate::addons::data::{Given, Record, Value};
use crate::addons::registry::{Field, Model};
use crate::addons::xml::Element;

/// What is worked out once for all the records of one model. A file may hold thousands of them.
struct KnownModel<'a> {
    model: Rc<Model<'a>>,
    required: Vec<&'a str>,
    /// The fields that records have named so far. `None` for one that was not found.
    fields: FxHashMap<&'a str, Option<Field<'a>>>,
    unique: Vec<UniqueConstraint<'a>>,
}

impl<'a> KnownModel<'a> {
    fn find(check: &Check<'a>, name: &str) -> Option<Self> {
        let model = check.model(name).found()?;
        Some(Self {
            required: required::required_fields(check, &model),
            fields: FxHashMap::default(),
            unique: UniqueConstraint::all_of(&model),
            model,
        })
    }
}

pub fn check_records(check: &Check) {
    let mut known_models = FxHashMap::default();
    for (step, record) in check.module.records() {
        let at = At::of(record);
        match (record.tag(), record.element()) {
            ("function", Some(call)) => models::check_function(check, call, step, at),
            ("delete", Some(delete)) => check_delete(check, delete, step, at),
            ("menuitem", Some(menu)) => menus::check_menu(check, menu, step, at),
            ("template", Some(template)) => {
                ids::check_id(check, record, step, at);
                require_placeholders(check, template, step, at);
                groups::require_groups(check, template, step, at);
            }
            ("record", element) if is_well_formed(record) => {
                let model = record.model();
                // The model of a table is checked with its file.
                if element.is_some() && require_model(check, model, at, "This record").is_none() {
                    ids::check_id(check, record, step, at);
                }
                let known = known_models
                    .entry(model)
                    .or_insert_with(|| KnownModel::find(check, model));
                match known {
                    Some(known) => check_record(check, known, record, step, at),
                    None => check_record_without_model(check, record, step, at),
                }
            }
            _ => {}
        }
    }
}

/// A `<record>` without `model`, and a malformed table, are reported with the file.
fn is_well_formed(record: Record) -> bool {
    !record.model().is_empty()
        && record
            .row()
            .is_none_or(|(table, _)| !table.has_bom && table.header.len() > 1)
}

fn check_delete(check: &Check, delete: Element, step: usize, at: At) {
    let name = delete.get("model").unwrap_or_default();
    if let Some(model) = require_model(check, name, at, "<delete>")
        && let Some(domain) = delete.given("search")
    {
        eval::check_search(check, domain, &model, step, at.tolerated());
    }
}

fn check_record<'a>(
    check: &Check<'a>,
    known: &mut KnownModel<'a>,
    record: Record<'a>,
    step: usize,
    at: At,
) {
    let effect = ids::check_id(check, record, step, at);
    if models::holds_no_records(&known.model) {
        models::report_abstract_model(check, &known.model, at);
        return;
    }
    for value in record.values().filter(|value| !value.field.is_empty()) {
        check_field(check, known, value, step, at.line(value.line));
    }
    if effect == Effect::Creates && !record.step.is_nested {
        for name in &known.required {
            required::check_required(check, &known.model, name, record, step);
        }
        for constraint in &mut known.unique {
            constraint.check_and_add(check, &known.model, record, at);
        }
    }
    core_models::check_core_record(check, record, at);
}

fn check_field<'a>(
    check: &Check<'a>,
    known: &mut KnownModel<'a>,
    value: Value<'a>,
    step: usize,
    at: At,
) {
    let model = &known.model;
    let name = value.field;
    let field = known
        .fields
        .entry(name)
        .or_insert_with(|| check.optional_field(model, name));
    // The header of a table is checked with its file.
    if field.is_none() && value.element.is_some() && !pops_key(model, name) {
        require_field(check, model, name, at, "This record");
    }
    let target = field.as_ref().map(|field| ModelField { model, field });
    let assignment = Assignment {
        name,
        target,
        step,
        at,
    };
    check_value(check, &assignment, value);
}

/// Whether a class with its own `create` takes a key that is no field out of the values.
fn pops_key(model: &Model, key: &str) -> bool {
    let pop = regex!(r#"\.pop\(['"](\w+)"#);
    model.methods("create").any(|(class, _)| {
        let sources = class.methods.values().map(|method| class.source_of(method));
        sources
            .flat_map(|source| pop.captures_iter(source))
            .any(|found| found[1] == *key)
    })
}

/// A record of a model that nothing at hand describes. The table of changes still knows some of its
/// fields.
fn check_record_without_model<'a>(check: &Check<'a>, record: Record<'a>, step: usize, at: At) {
    let version = check.version;
    for value in record.values() {
        let at = at.line(value.line);
        let field = format!("{}.{}", record.model(), value.field);
        if let Some(advice) = check.advice(Subject::Field, &field) {
            let message = format!("Odoo {version} has no field {field}.");
            check.report(UNKNOWN_FIELD, at, message, advice);
        } else if let Given::Text(text) = value.given
            && let Some(advice) = check.advice(Subject::Value, &format!("{field}={text}"))
        {
            let message = format!("{field} cannot be \"{text}\" in Odoo {version}.");
            check.report(VALUE, at, message, advice);
        }
        let assignment = Assignment {
            name: value.field,
            target: None,
            step,
            at,
        };
        check_value(check, &assignment, value);
    }
    core_models::check_core_record(check, record, at);
}
