//! The calls that make a step's changes.

use odoo_client::{Call, Object, modules, settings};
use serde_json::{Value, json};

use super::change::{Change, Step};
use crate::checkpoint::journal::Intent;
use crate::data::image::Images;
use crate::data::{Action, Mutation};

pub const NAMES: &str = "ir.model.data";

pub struct Planned {
    pub mutation: Mutation,
    /// The stand-in ids of the records that it creates.
    pub makes: Vec<i64>,
}

pub fn creation(model: &str, records: Vec<Object>, context: &Object) -> Mutation {
    // Before Odoo 12, `create` takes no list.
    let values = if let [only] = records.as_slice() {
        json!(only)
    } else {
        json!(records)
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

pub fn deletion(model: &str, ids: &[i64], context: &Object) -> Mutation {
    Mutation {
        call: Call::new(model, "unlink")
            .on(ids)
            .under(context)
            .within(Call::LONG),
        action: Action::Unlink,
    }
}

/// The row that gives a record an XML id. No upgrade of a module touches it.
pub fn name_row(model: &str, id: i64, xml_id: &str) -> Object {
    let (module, name) = xml_id.split_once('.').unwrap_or_default();
    let row = [
        ("module", json!(module)),
        ("name", json!(name)),
        ("model", json!(model)),
        ("res_id", json!(id)),
        ("noupdate", json!(true)),
    ];
    row.into_iter()
        .map(|(key, value)| (key.to_owned(), value))
        .collect()
}

/// All but the XML ids, which need the ids of the new records. Equal updates go in one call.
pub fn of(model: &str, method: &str, step: &Step) -> Vec<Planned> {
    let (mut makes, mut records, mut updates, mut others) = (
        Vec::new(),
        Vec::new(),
        Vec::<(Vec<i64>, &Object)>::new(),
        Vec::new(),
    );
    let call = |method: &str, ids: &[i64]| {
        Call::new(model, method)
            .on(ids)
            .under(&step.context)
            .within(Call::LONG)
    };
    for change in &step.changes {
        match change {
            Change::Create { id, values } => {
                makes.push(*id);
                records.push(values.clone());
            }
            Change::Update { id, to, .. } => {
                match updates.last_mut().filter(|(_, last)| *last == to) {
                    Some((ids, _)) => ids.push(*id),
                    None => updates.push((vec![*id], to)),
                }
            }
            Change::Delete { ids, .. } => others.push(deletion(model, ids, &step.context)),
            Change::Run { ids, args, kwargs } => {
                let args = args.iter().map(|value| (None, value.clone())).collect();
                others.push(Mutation {
                    call: Call {
                        args,
                        kwargs: kwargs.clone(),
                        ..call(method, ids)
                    },
                    action: Action::Method,
                });
            }
            Change::Install { id, .. } => others.push(Mutation {
                call: call(modules::INSTALL, &[*id]).within(modules::APP_TIMEOUT),
                action: Action::Method,
            }),
            Change::Name { .. } | Change::Import { .. } | Change::Undo { .. } => {}
        }
    }
    let write = |(ids, to): (Vec<i64>, &Object)| Mutation {
        call: call("write", &ids).arg("vals", to.clone()),
        action: Action::Write(to.clone()),
    };
    let created = (!records.is_empty()).then(|| Planned {
        mutation: creation(model, records, &step.context),
        makes,
    });
    let rest = updates
        .into_iter()
        .map(write)
        .chain(others)
        .map(|mutation| Planned {
            mutation,
            makes: Vec::new(),
        });
    created.into_iter().chain(rest).collect()
}

pub fn names(model: &str, step: &Step) -> Vec<Object> {
    let row = |change: &Change| {
        if let Change::Name { id, name } = change {
            Some(name_row(model, *id, name))
        } else {
            None
        }
    };
    step.changes.iter().filter_map(row).collect()
}

/// Sends the call once.
pub fn send(
    client: &odoo_client::Client,
    Mutation { call, action }: &Mutation,
) -> Result<Value, odoo_client::Fault> {
    match action {
        Action::Write(values) if call.model == settings::MODEL => {
            settings::save(client, &call.context, values).map(|()| true.into())
        }
        _ => client.call(call),
    }
}

/// What the journal must hold before the call.
pub fn foresee(images: &Images, mutation: &Mutation) -> crate::error::Result<Intent> {
    let existing = super::diff::images_under(images, &mutation.call.context).context;
    Ok(mutation
        .foresee(&Images::new(images.client, &existing).knowing(images))?
        .0)
}
