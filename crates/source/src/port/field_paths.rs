//! Renames a field, or the fields of a path, on a model that is certain.

use odoo_facts::changes::Subject;
use odoo_facts::renames;

use super::edits::{self, Edit, Edits, Span};
use super::job::Job;

/// What is done with a field. A few old fields have one successor for each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Its value is read or searched.
    Read,
    /// It is written, declared or shown.
    Write,
}

/// Ports a path such as `order_line.product_uom`, and gives the model to which it leads.
pub fn port(
    job: &Job,
    model: Option<&str>,
    span: Span,
    access: Access,
    edits: &mut Edits,
) -> Option<String> {
    let mut model = model.map(str::to_owned);
    for (part, name) in edits::split(&edits.source[span.clone()], '.', span.start) {
        match &model {
            Some(model) => port_field(job, model, part, access, edits),
            None => leave_if_renamed(job, part, edits),
        }
        model = model.and_then(|model| job.comodel(&model, name));
    }
    model
}

fn port_field(job: &Job, model: &str, span: Span, access: Access, edits: &mut Edits) {
    let name = &edits.source[span.clone()];
    let dotted = format!("{model}.{name}");
    let Some(advice) = job.advice(Subject::Field, &dotted) else {
        return;
    };
    match job.trip.new_name(Subject::Field, &dotted) {
        Some(new) if job.declares_field(model, new) => {
            let clash = format!("{advice} But the module has a field {new} of its own there.");
            edits.leave(span.start, clash);
        }
        Some(new) => {
            let for_reading = renames::name_for_reading(&dotted).filter(|_| access == Access::Read);
            edits.rename(span, for_reading.unwrap_or(new));
        }
        None if job.brings_back_field(model, name) => {}
        None => edits.leave(span.start, advice),
    }
}

/// For a name whose model cannot be told. It is listed if some model's field of that name is
/// renamed.
pub fn leave_if_renamed(job: &Job, span: Span, edits: &mut Edits) {
    let name = &edits.source[span.clone()];
    // Every model has a `name`, and a plain word such as `users` may be anything.
    let is_telling = |model: &str| {
        let noun = model
            .rsplit('.')
            .next()
            .unwrap_or(model)
            .trim_end_matches('s');
        let before = &edits.source[edits.line_start(span.start)..span.start];
        name.contains('_') || edits.source.contains(model) || before.contains(noun)
    };
    let mut renamed = job.trip.renamed_fields();
    let found = renamed.find(|(model, old)| {
        *old == name && name != "name" && is_telling(model) && job.may_have_model(model)
    });
    let Some((model, _)) = found else {
        return;
    };
    let dotted = format!("{model}.{name}");
    let mut new = job
        .trip
        .new_name(Subject::Field, &dotted)
        .unwrap_or_default()
        .to_owned();
    if let Some(for_reading) = renames::name_for_reading(&dotted) {
        new += &format!(", or {for_reading} to read implied memberships too");
    }
    let advice = format!("The model of {name} is not certain here. On {model}, write {new}.");
    edits.leave(span.start, advice);
}

/// Ports the value of a selection. `field` is as `model.field`, by its new name.
pub fn port_value(job: &Job, field: &str, span: Span, edits: &mut Edits) {
    let choice = format!("{field}={}", &edits.source[span.clone()]);
    if let Some(new) = job.trip.new_name(Subject::Value, &choice) {
        edits.rename(span, new);
    } else if let Some(advice) = job.advice(Subject::Value, &choice) {
        edits.leave(span.start, advice);
    }
}

/// A field as `model.field`, by its new name.
pub fn dotted(job: &Job, model: &str, name: &str) -> String {
    let old = format!("{model}.{name}");
    match job.trip.new_name(Subject::Field, &old) {
        Some(new) => format!("{model}.{new}"),
        None => old,
    }
}

/// Whether this value makes a product one that is kept in stock, which is now a field of its own.
pub fn is_storable_type(job: &Job, field: &str, value: &str) -> bool {
    let choice = format!("{field}={value}");
    value == "product" && job.trip.outdated(Subject::Value, &choice).is_some()
}

/// Whether a cron has lost this field, with nothing in its place.
pub fn is_dropped_from_cron(job: &Job, model: &str, name: &str) -> bool {
    let row = job
        .trip
        .outdated(Subject::Field, &format!("{model}.{name}"));
    model == "ir.cron" && row.is_some_and(|row| row.new_name.is_none())
}

/// `value` is the code that gave the field its value.
pub fn drop_from_cron(name: &str, value: &str, removal: Edit, edits: &mut Edits) {
    if name == "numbercall" && value.trim() != "-1" {
        let advice = "This cron ran a limited number of times. It now repeats until archived.";
        edits.leave(removal.0.start, advice);
    }
    edits.rewrite(vec![removal], format!("{name} removed"));
}
