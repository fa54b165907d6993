//! One deed as a line of the prompt. The table has what a line leaves out.

use super::deed::{Act, Deed};
use super::labels::ModelLabels;
use super::value::FieldChange;
use super::value_phrases::{Detail, fields_phrase, records_phrase};
use crate::phrase::{Phrase, say};

pub(super) fn of(deed: &Deed, labels: &ModelLabels) -> Phrase {
    let model = labels.short(&deed.model);
    let brief = |fields: &[FieldChange]| fields_phrase(fields, Detail::Brief);
    match &deed.act {
        Act::Delete { records } => {
            let records = records_phrase(records, Detail::Brief);
            say!("change.delete", model, records)
        }
        Act::Run {
            method,
            records,
            arguments,
        } => {
            let run = if records.is_empty() {
                say!("change.run_on_model", method, model)
            } else {
                let records = records_phrase(records, Detail::Brief);
                say!("change.run", method, model, records)
            };
            let arguments = arguments.iter().map(|arguments| {
                let arguments = arguments.to_string();
                say!("change.arguments", arguments)
            });
            Phrase::sentences([run].into_iter().chain(arguments))
        }
        Act::Install { app, brings } => {
            say!("change.install", app, modules = Phrase::list(brings, 12))
        }
        Act::Undo(line) => line.into(),
        Act::Settings(fields) => say!("change.settings", fields = brief(fields)),
        Act::Update {
            record,
            fields,
            row,
        } => {
            let record = record.phrase(Detail::Brief);
            let fields = brief(fields);
            match row {
                Some(row) => say!("change.update_by_row", row = *row, record, fields),
                None => say!("change.update", model, record, fields),
            }
        }
        Act::Create { fields, .. } => say!("change.create", model, fields = brief(fields)),
        Act::NewRow { row, fields } => {
            say!("change.new_row", row = *row, model, fields = brief(fields))
        }
        Act::Name { record, xml_id } => {
            say!("change.name", record = record.phrase(Detail::Brief), xml_id)
        }
        Act::Read { method, arguments } => {
            let arguments = arguments.to_string();
            say!("change.read", model, method, arguments)
        }
        Act::Other(sentence) => sentence.clone(),
        Act::AlreadySo { intent } => say!("change.already_so", intent = Phrase::quote(intent, 80)),
    }
}
