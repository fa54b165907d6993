//! The calls that make a step's changes.

use odoo_client::{Call, Object, modules};
use serde_json::json;

use super::companies::images_under;
use super::step::{Change, Step};
use crate::checkpoint::journal::Intent;
use crate::data::image::Images;
use crate::data::{Action, Mutation};
use crate::error::Result;
use crate::functional::batch::Operation;

const XML_ID_MODEL: &str = "ir.model.data";

pub struct PlannedCall {
    pub mutation: Mutation,
    /// The stand-in ids of the records that it creates.
    pub stand_ins: Vec<i64>,
}

impl PlannedCall {
    pub fn without_stand_ins(mutation: Mutation) -> Self {
        Self {
            mutation,
            stand_ins: Vec::new(),
        }
    }
}

/// Records that get the same values.
struct Update<'a> {
    ids: Vec<i64>,
    values: &'a Object,
}

/// The step's calls: first the creations in one call, then the updates, then the rest.
///
/// XML ids are left out, because they need the ids of the new records. See [`xml_id_rows`].
pub fn for_step(op: &Operation, step: &Step) -> Vec<PlannedCall> {
    let mut stand_ins = Vec::new();
    let mut new_records = Vec::new();
    for change in &step.changes {
        if let Change::Create { id, values } = change {
            stand_ins.push(*id);
            new_records.push(values.clone());
        }
    }

    let mut calls = Vec::new();
    if !new_records.is_empty() {
        calls.push(PlannedCall {
            mutation: creation(&op.model, new_records, &step.context),
            stand_ins,
        });
    }
    for Update { ids, values } in updates(step) {
        let mutation = update(&op.model, &ids, values.clone(), &step.context);
        calls.push(PlannedCall::without_stand_ins(mutation));
    }
    for change in &step.changes {
        if let Some(mutation) = own_call(op, change, &step.context) {
            calls.push(PlannedCall::without_stand_ins(mutation));
        }
    }
    calls
}

/// Equal updates that follow each other go in one call.
fn updates(step: &Step) -> Vec<Update<'_>> {
    let mut updates: Vec<Update> = Vec::new();
    for change in &step.changes {
        let Change::Update { id, to, .. } = change else {
            continue;
        };
        match updates.last_mut() {
            Some(last) if last.values == to => last.ids.push(*id),
            _ => updates.push(Update {
                ids: vec![*id],
                values: to,
            }),
        }
    }
    updates
}

/// The call for a change that is sent in a call of its own.
fn own_call(op: &Operation, change: &Change, context: &Object) -> Option<Mutation> {
    match change {
        Change::Delete { ids, .. } => Some(deletion(&op.model, ids, context)),
        Change::Run { ids, args, kwargs } => {
            let mut call = call_on(&op.model, &op.method, ids, context);
            call.args = args.iter().map(|value| (None, value.clone())).collect();
            call.kwargs = kwargs.clone();
            Some(Mutation {
                call,
                action: Action::Method,
            })
        }
        Change::Install { id, .. } => {
            let call = call_on(&op.model, modules::INSTALL, &[*id], context);
            Some(Mutation {
                call: call.within(modules::APP_TIMEOUT),
                action: Action::Method,
            })
        }
        Change::Create { .. }
        | Change::Update { .. }
        | Change::Name { .. }
        | Change::Import { .. }
        | Change::Undo { .. } => None,
    }
}

fn call_on(model: &str, method: &str, ids: &[i64], context: &Object) -> Call {
    Call::new(model, method)
        .on(ids)
        .under(context)
        .within(Call::LONG)
}

pub fn creation(model: &str, records: Vec<Object>, context: &Object) -> Mutation {
    // Before Odoo 12, `create` takes no list.
    let values = match records.as_slice() {
        [only] => json!(only),
        several => json!(several),
    };
    let call = Call::new(model, "create")
        .arg("vals_list", values)
        .under(context)
        .within(Call::LONG);
    Mutation {
        call,
        action: Action::Create(records),
    }
}

pub fn update(model: &str, ids: &[i64], values: Object, context: &Object) -> Mutation {
    Mutation {
        call: call_on(model, "write", ids, context).arg("vals", values.clone()),
        action: Action::Write(values),
    }
}

pub fn deletion(model: &str, ids: &[i64], context: &Object) -> Mutation {
    Mutation {
        call: call_on(model, "unlink", ids, context),
        action: Action::Unlink,
    }
}

/// The rows that give the step's records their XML ids.
pub fn xml_id_rows(model: &str, step: &Step) -> Vec<Object> {
    let mut rows = Vec::new();
    for change in &step.changes {
        if let Change::Name { id, name } = change {
            rows.push(xml_id_row(model, *id, name));
        }
    }
    rows
}

fn xml_id_row(model: &str, id: i64, xml_id: &str) -> Object {
    let (module, name) = xml_id.split_once('.').unwrap_or_default();
    Object::from_iter([
        ("module".to_owned(), json!(module)),
        ("name".to_owned(), json!(name)),
        ("model".to_owned(), json!(model)),
        ("res_id".to_owned(), json!(id)),
        // No upgrade of a module may touch the record.
        ("noupdate".to_owned(), json!(true)),
    ])
}

pub fn xml_id_creation(rows: Vec<Object>) -> Mutation {
    creation(XML_ID_MODEL, rows, &Object::new())
}

/// Reads what the journal must hold before the call is sent.
pub fn read_intent(images: &Images, mutation: &Mutation) -> Result<Intent> {
    let context = images_under(images, &mutation.call.context).context;
    let in_every_language = Images::new(images.client, &context).knowing(images);
    Ok(mutation.prepare(&in_every_language)?.intent)
}
