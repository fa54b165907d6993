//! A batch's steps as the deeds that the person is shown.

use odoo_client::settings;
use serde_json::json;

use super::differ::Details;
use super::words;
use crate::data::account::{Account, Act, Reader};
use crate::data::image::Images;
use crate::data::relatives::{self, PARENT};
use crate::data::stand_in::is_stand_in;
use crate::error::Result;
use crate::functional::batch::{Batch, Operation, Verb};
use crate::functional::change::{Change, Step};
use crate::phrase::say;

pub(super) fn of(
    images: &Images,
    batch: &Batch,
    steps: &[Step],
    details: Details,
) -> Result<Account> {
    if let Some(account) = details.import {
        return Ok(account);
    }
    let mut account = Reader::with_names(words::seeing_all(images, steps), |reader| {
        let mut account = Account::default();
        for (op, step) in batch.operations.iter().zip(steps) {
            for act in acts_of(reader, op, step)? {
                account.add(&op.model, act);
            }
            add_warnings(&mut account, op, step);
        }
        Ok(account)
    })?;
    account.consequences = details.consequences;
    if sets_shared_address(&words::seeing_all(images, steps), batch, steps)? {
        account.warnings.push(say!("risk.shared_address"));
    }
    Ok(account)
}

fn acts_of(reader: &mut Reader, op: &Operation, step: &Step) -> Result<Vec<Act>> {
    if op.verb() == Verb::Read {
        let method = op.method.clone();
        let arguments = json!([op.args, op.kwargs]);
        return Ok(vec![Act::Read { method, arguments }]);
    }
    if step.is_already_so() {
        let intent = op.intent.clone();
        return Ok(vec![Act::AlreadySo { intent }]);
    }
    let model = op.model.as_str();
    let mut acts = Vec::new();
    for change in &step.changes {
        match change {
            Change::Create { id, values } => {
                reader.name_new_record(*id, words::name_of_new_record(op, values));
                acts.push(Act::Create {
                    record: reader.record(model, *id),
                    fields: reader.new_values(model, values)?,
                });
            }
            Change::Name { id, name } => acts.push(Act::Name {
                record: reader.record(model, *id),
                xml_id: name.clone(),
            }),
            Change::Update { id, from, to } if model == settings::MODEL => {
                acts.push(Act::Settings(reader.changed_values(model, *id, from, to)?));
            }
            Change::Update { id, from, to } => acts.push(Act::Update {
                record: reader.record(model, *id),
                fields: reader.changed_values(model, *id, from, to)?,
                row: None,
            }),
            Change::Delete { ids, .. } => acts.push(Act::Delete {
                records: reader.records(model, ids),
            }),
            Change::Run { ids, args, kwargs } => acts.push(Act::Run {
                method: op.method.clone(),
                records: reader.records(model, ids),
                arguments: words::masked_arguments(model, args, kwargs),
            }),
            Change::Install { name, brings, .. } => acts.push(Act::Install {
                app: name.clone(),
                brings: brings.clone(),
            }),
            // The first line holds the terms of an undo, which are among the warnings.
            Change::Undo { lines, .. } => acts.extend(lines.iter().skip(1).cloned().map(Act::Undo)),
            Change::Import { .. } => unreachable!("an import has an account of its own"),
        }
    }
    acts.extend(words::translations_loaded(op, step).map(Act::Other));
    Ok(acts)
}

fn add_warnings(account: &mut Account, op: &Operation, step: &Step) {
    if step.is_already_so() {
        return;
    }
    let warnings = &mut account.warnings;
    warnings.extend(words::localization_warning(op, step));
    match op.verb() {
        Verb::Settings if op.installs_app() => warnings.push(say!("risk.app_stays")),
        Verb::Undo => warnings.push(say!("undo.terms")),
        _ => {}
    }
}

/// Whether the batch gives an address to a contact that shares its company's.
fn sets_shared_address(images: &Images, batch: &Batch, steps: &[Step]) -> Result<bool> {
    let pairs = batch.operations.iter().zip(steps);
    let on_contacts = pairs.filter(|(op, _)| op.model == relatives::MODEL);
    let mut updates = Vec::new();
    for change in on_contacts.flat_map(|(_, step)| &step.changes) {
        match change {
            Change::Create { values, .. } if relatives::sets_shared_address(None, values) => {
                return Ok(true);
            }
            Change::Update { id, to, .. } if !is_stand_in(*id) => updates.push((*id, to)),
            _ => {}
        }
    }
    let ids: Vec<_> = updates.iter().map(|(id, _)| *id).collect();
    let contacts = images.read_many(relatives::MODEL, &ids, &[PARENT, "type"])?;
    let mut updates = updates.iter();
    Ok(updates.any(|(id, to)| relatives::sets_shared_address(contacts.get(id), to)))
}
