//! The step that removes new records, and the check that nobody has made them their own since.
//!
//! A family is one new record, followed by the records that were made with it.

use std::collections::BTreeMap;

use odoo_client::{Call, Command, Exception, Fault, Object};
use sdd_base::text;
use serde_json::{Value, json};

use super::replay::{Losses, NewerCalls, Replay, Writer, last_writers};
use crate::checkpoint::journal::NewRecord;
use crate::data::image::{compact, same};
use crate::data::references::{OnDelete, Reference, Referring, attachments};

/// How many records that point at a new one are looked at, for each field.
const REFERRERS_SEEN: usize = 1000;

const CREATE_DATE: &str = "create_date";
const WRITE_DATE: &str = "write_date";

/// Why these new records must stay, if they must: someone has changed one, or uses one.
pub fn reason_to_keep(replay: &Replay, family: &[NewRecord]) -> Result<Option<String>, Fault> {
    let mut by_model: BTreeMap<&str, Vec<&NewRecord>> = BTreeMap::new();
    for record in family {
        by_model.entry(&record.model).or_default().push(record);
    }
    for (model, records) in by_model {
        let ids: Vec<_> = records.iter().map(|new| present_id(replay, new)).collect();
        let is_awaited = |id: &i64| replay.awaited.contains(&(model.to_owned(), *id));
        if ids.iter().any(is_awaited) {
            return Ok(Some("the undo of a later call still needs it".to_owned()));
        }
        if let Some(edit) = find_edit(replay, model, &ids, &records)? {
            return Ok(Some(edit));
        }
        if let Some(usage) = find_use(replay, model, &ids, family)? {
            return Ok(Some(usage));
        }
    }
    Ok(None)
}

fn present_id(replay: &Replay, record: &NewRecord) -> i64 {
    replay.present_id(&record.model, record.id)
}

/// The first of the records that has been edited, in words. `ids` are their present ids.
fn find_edit(
    replay: &Replay,
    model: &str,
    ids: &[i64],
    records: &[&NewRecord],
) -> Result<Option<String>, Fault> {
    let current = replay.images.read(model, ids, records[0].after.keys())?;
    for (id, record) in ids.iter().zip(records) {
        let Some(now) = current.get(id) else {
            continue;
        };
        let after = replay.with_present_ids(model, &record.after)?;
        let suspect = differing(after, now);
        // A link that went with the record that it pointed at is nobody's edit.
        let mut edited = differing(replay.writable(model, &suspect)?.values, now);
        if !edited.is_empty()
            && replay.newer_calls == NewerCalls::Undone
            && last_writers(replay.images, model, &[*id])?.get(id) == Some(&Writer::ThisUser)
        {
            // What was untouched when the undo began has been changed by the undo itself.
            edited.retain(|name, _| !replay.untouched.has(model, record.id, name));
        }
        if !edited.is_empty() {
            return Ok(Some(format!(
                "{} of {model} {id} was changed since, by someone or by a business method",
                text::list(edited.keys(), 8)
            )));
        }
    }
    Ok(None)
}

/// Those of the values after the call that the record no longer has.
fn differing(mut after: Object, now: &Object) -> Object {
    after.retain(|name, left| now.get(name).is_some_and(|now| !same(left, &compact(now))));
    after
}

/// The first record outside the family that uses one of the records `ids`, in words.
fn find_use(
    replay: &Replay,
    model: &str,
    ids: &[i64],
    family: &[NewRecord],
) -> Result<Option<String>, Fault> {
    let Replay {
        images, references, ..
    } = replay;
    let dates = [CREATE_DATE, WRITE_DATE].map(str::to_owned);
    let own_dates = images.read(model, ids, &dates)?;
    let create_dates = own_dates.values().map(|row| date(row, CREATE_DATE));
    let created_at = create_dates.max().unwrap_or_default();

    let referrers = references.referrers(images, model, ids, REFERRERS_SEEN)?;
    let mut all_referring = referrers.found;
    all_referring.push(attachments(images, model, ids)?);
    for Referring { reference, mut ids } in all_referring {
        let Reference { model, field, .. } = &reference;
        ids.retain(|id| !is_in_family(replay, family, model, *id));
        for (id, row) in images.read(model, &ids, &dates)? {
            if !is_by_product(replay, &reference, id, &row, created_at) {
                return Ok(Some(format!("{model} {id} uses it, in {field}")));
            }
        }
    }
    Ok(None)
}

fn is_in_family(replay: &Replay, family: &[NewRecord], model: &str, id: i64) -> bool {
    family
        .iter()
        .any(|record| record.model == model && present_id(replay, record) == id)
}

/// What Odoo made or linked in the same transaction goes with the new record. Anything later is
/// someone's use of it.
fn is_by_product(
    replay: &Replay,
    reference: &Reference,
    id: i64,
    dates: &Object,
    created_at: &str,
) -> bool {
    if reference.on_delete != OnDelete::Cascade {
        return date(dates, WRITE_DATE) <= created_at;
    }
    let create_date = date(dates, CREATE_DATE);
    create_date == created_at
        || create_date.is_empty()
        || replay.is_made_by_undo(&reference.model, id)
}

/// Empty where the model keeps no such date.
fn date<'r>(row: &'r Object, name: &str) -> &'r str {
    row.get(name).and_then(Value::as_str).unwrap_or_default()
}

/// The record's present id, if it still exists.
pub fn existing(replay: &Replay, record: &NewRecord) -> Result<Vec<i64>, Fault> {
    let id = present_id(replay, record);
    replay.images.existing(&record.model, &[id])
}

/// Removes a family, and returns what is still there afterwards.
pub fn remove(replay: &Replay, family: &[NewRecord]) -> Result<Losses, Fault> {
    unlink_family(replay, family)?;
    let mut losses = Losses::new();
    for record in family {
        for id in existing(replay, record)? {
            losses.push(format!(
                "{} {id} still exists: Odoo archives it in place of deleting it",
                record.model
            ));
        }
    }
    Ok(losses)
}

/// The record goes first, so that it keeps its lines if Odoo will not let it go. Only a foreign key
/// asks for the other order.
fn unlink_family(replay: &Replay, family: &[NewRecord]) -> Result<(), Fault> {
    let lines = &family[1..];
    let Err(first_refusal) = unlink(replay, &family[0]) else {
        return unlink_last_to_first(replay, lines);
    };
    let exception = first_refusal.exception();
    if lines.is_empty() || !exception.is_some_and(Exception::is_foreign_key_violation) {
        return Err(first_refusal);
    }
    match unlink_last_to_first(replay, family) {
        // The first refusal is the one that names what is in the way.
        Err(Fault::Raised(_)) => Err(first_refusal),
        other => other,
    }
}

fn unlink_last_to_first(replay: &Replay, records: &[NewRecord]) -> Result<(), Fault> {
    for record in records.iter().rev() {
        unlink(replay, record)?;
    }
    Ok(())
}

fn unlink(replay: &Replay, record: &NewRecord) -> Result<(), Fault> {
    let ids = existing(replay, record)?;
    if !ids.is_empty() {
        let unlink = Call::new(&record.model, "unlink").on(&ids);
        replay.images.call::<Value>(unlink)?;
        forget_companies(replay, &record.model, &ids)?;
    }
    Ok(())
}

/// Odoo 17 keeps a deleted company in its cached record rules, and then fails on every search of
/// contacts. Taking it from a user changes nothing by now, but empties that cache.
fn forget_companies(replay: &Replay, model: &str, ids: &[i64]) -> Result<(), Fault> {
    if model != "res.company" {
        return Ok(());
    }
    let commands: Vec<_> = ids
        .iter()
        .map(|id| Command::Unlink { id: &json!(id) }.to_json())
        .collect();
    let user = replay.images.client.login()?.uid;
    let write = Call::new("res.users", "write").on(&[user]);
    replay
        .images
        .call::<Value>(write.arg("vals", json!({ "company_ids": commands })))?;
    Ok(())
}

/// Removes records of one model at once, and returns the journaled ids of those that went. Whatever
/// stands in the way of one is narrowed down by halves, and that one is left to [`remove`].
pub fn remove_together(replay: &Replay, records: &[NewRecord]) -> Result<Vec<i64>, Fault> {
    if records.len() < 2 {
        return Ok(Vec::new());
    }
    match try_to_remove_all(replay, records) {
        Ok(true) => Ok(records.iter().map(|record| record.id).collect()),
        Ok(false) | Err(Fault::Raised(_)) => {
            let (first_half, second_half) = records.split_at(records.len() / 2);
            let mut removed = remove_together(replay, first_half)?;
            removed.extend(remove_together(replay, second_half)?);
            Ok(removed)
        }
        Err(fault) => Err(fault),
    }
}

/// Says whether all of them are gone.
fn try_to_remove_all(replay: &Replay, records: &[NewRecord]) -> Result<bool, Fault> {
    if reason_to_keep(replay, records)?.is_some() {
        return Ok(false);
    }
    let images = replay.images;
    let model = &records[0].model;
    let ids: Vec<_> = records.iter().map(|new| present_id(replay, new)).collect();
    let unlink = Call::new(model, "unlink").on(&images.existing(model, &ids)?);
    images.call::<Value>(unlink.within(Call::LONG))?;
    forget_companies(replay, model, &ids)?;
    Ok(images.existing(model, &ids)?.is_empty())
}
