//! A diff in the words of Odoo's own screens: field labels, and records by name.
//!
//! These are the English lines that the agent reads, and that an approval and the runbook keep.
//! `account` has the person's.

use std::slice;

use odoo_client::{Object, reads, settings};
use sdd_base::text;
use serde_json::{Value, json};

use crate::data::account::{NewName, Reader, fields_in_english};
use crate::data::image::Images;
use crate::error::Result;
use crate::functional::batch::Operation;
use crate::functional::change::companies::{COMPANY_MODEL, images_under};
use crate::functional::change::{Change, Step};
use crate::phrase::{Phrase, say};

/// The sentences of each step.
pub(super) fn describe_steps(
    images: &Images,
    operations: &[Operation],
    steps: &[Step],
) -> Result<Vec<Vec<String>>> {
    Reader::with_names(seeing_all(images, steps), |reader| {
        let pairs = operations.iter().zip(steps);
        pairs.map(|(op, step)| lines_of(reader, op, step)).collect()
    })
}

/// The sentences of one step, as one text.
pub fn describe_step(images: &Images, op: &Operation, step: &Step) -> Result<String> {
    let lines = describe_steps(images, slice::from_ref(op), slice::from_ref(step))?;
    Ok(lines.concat().join(" "))
}

/// The last step has the most companies, and so can see every record.
pub(super) fn seeing_all<'a>(images: &'a Images, steps: &[Step]) -> Images<'a> {
    let context = steps.last().map(|step| step.context.clone());
    images_under(images, &context.unwrap_or_default())
}

fn lines_of(reader: &mut Reader, op: &Operation, step: &Step) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for change in &step.changes {
        lines.extend(describe_change(reader, op, change)?);
    }
    lines.extend(localization_warning(op, step).map(|phrase| phrase.to_string()));
    lines.extend(translations_loaded(op, step).map(|phrase| phrase.to_string()));
    Ok(lines)
}

pub(super) fn localization_warning(op: &Operation, step: &Step) -> Option<Phrase> {
    let sets_country =
        op.model == COMPANY_MODEL && op.field_names().any(|name| name == "country_id");
    (sets_country && !step.is_already_so()).then(|| say!("risk.localization"))
}

pub(super) fn translations_loaded(op: &Operation, step: &Step) -> Option<Phrase> {
    (op.loads_language() && !step.is_already_so()).then(|| say!("change.load_translations"))
}

fn describe_change(reader: &mut Reader, op: &Operation, change: &Change) -> Result<Vec<String>> {
    let model = op.model.as_str();
    let sentence = match change {
        Change::Create { id, values } => {
            reader.name_new_record(*id, name_of_new_record(op, values));
            let fields = fields_in_english(&reader.new_values(model, values)?);
            format!("Create {model}: {fields}.")
        }
        Change::Name { id, name } => {
            format!("Give {} the XML id {name}.", reader.record(model, *id))
        }
        Change::Update { id, from, to } => {
            let fields = fields_in_english(&reader.changed_values(model, *id, from, to)?);
            if model != settings::MODEL {
                format!("Change {model} {}: {fields}.", reader.record(model, *id))
            } else if op.installs_app() {
                format!("Change the settings: {fields}. {}", say!("risk.app_stays"))
            } else {
                format!("Change the settings: {fields}.")
            }
        }
        Change::Delete {
            ids, consequences, ..
        } => {
            let records = text::list(reader.records(model, ids), usize::MAX);
            let sentence = format!("Delete {model} {records}. {}", consequences.join(" "));
            sentence.trim_end().to_owned()
        }
        Change::Run { ids, args, kwargs } => {
            let arguments = masked_arguments(model, args, kwargs);
            format!(
                "Run {} on {model} {}{}. The plugin cannot undo that.",
                op.method,
                text::list(reader.records(model, ids), usize::MAX),
                arguments.map_or(String::new(), |arguments| format!(" with {arguments}"))
            )
        }
        Change::Install { name, brings, .. } => format!(
            "Install the app {name}, with the modules that it needs ({}) and those that Odoo \
             adds by itself. The plugin cannot undo that.",
            text::list(brings, usize::MAX)
        ),
        Change::Import { lines, .. } | Change::Undo { lines, .. } => return Ok(lines.clone()),
    };
    Ok(vec![sentence])
}

pub(super) fn name_of_new_record(op: &Operation, values: &Object) -> NewName {
    NewName::among(values).unwrap_or_else(|| NewName::Intent(op.intent.clone()))
}

/// `None` if the business method takes no arguments.
pub(super) fn masked_arguments(model: &str, args: &[Value], kwargs: &Object) -> Option<Value> {
    if args.is_empty() && kwargs.is_empty() {
        return None;
    }
    let mut arguments = json!([args, kwargs]);
    reads::mask_unnamed(model, &mut arguments);
    Some(arguments)
}
