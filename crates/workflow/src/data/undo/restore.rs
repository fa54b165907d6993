//! The step that gives records their old values back.

use std::collections::BTreeSet;

use odoo_client::{Fault, Object};
use sdd_base::text;
use serde_json::Value;

use super::replay::{Attempt, Losses, NewerCalls, Replay, Step, Writer, last_writers};
use super::write_back::{WriteBack, write_back};
use crate::checkpoint::journal::UpdatedRecord;
use crate::data::image::{compact, has_translations, same, source_text};

/// One record whose values `before` are to be put back.
pub struct Restoring<'a> {
    pub record: &'a UpdatedRecord,
    pub before: &'a Object,
    pub attempt: Attempt,
}

/// Puts back the old values, except where someone has changed the field since. The records are of
/// one model. It gives the step of each, in order.
pub fn restore(replay: &Replay, model: &str, all: &[Restoring]) -> Result<Vec<Step>, Fault> {
    let ids: Vec<_> = all
        .iter()
        .map(|one| replay.present_id(model, one.record.id))
        .collect();
    let names: BTreeSet<_> = all.iter().flat_map(|one| one.before.keys()).collect();
    let rows = replay.images.read(model, &ids, names)?;

    let mut changed_fields = Vec::new();
    let mut changed_ids = Vec::new();
    for (one, id) in all.iter().zip(&ids) {
        let changed = match rows.get(id) {
            Some(current) => changed_since(replay, one, current)?,
            None => Vec::new(),
        };
        if !changed.is_empty() {
            changed_ids.push(*id);
        }
        changed_fields.push(changed);
    }
    let writers = last_writers(replay.images, model, &changed_ids)?;

    // `None` stands for a record in `to_write`.
    let mut steps = Vec::new();
    let mut to_write = Vec::new();
    for ((one, id), changed) in all.iter().zip(ids).zip(changed_fields) {
        let Some(current) = rows.get(&id) else {
            let names = text::list(one.before.keys(), 8);
            let why = format!("{model} {id} is gone, so {names} could not be restored");
            steps.push(Some(replay.postpone_or_give_up(why)));
            continue;
        };
        if !changed.is_empty() && replay.newer_calls == NewerCalls::Unfinished {
            let why = format!("{model} {id} waits for the undo of a later call");
            steps.push(Some(Step::Later(why)));
            continue;
        }
        let writer = writers.get(&id).copied().unwrap_or(Writer::SomeoneElse);
        to_write.push(what_to_write(replay, one, current, &changed, writer));
        steps.push(None);
    }
    let mut written = write_back(replay, model, to_write)?.into_iter();
    Ok(steps
        .into_iter()
        .filter_map(|step| step.or_else(|| written.next()))
        .collect())
}

/// The fields that are neither as the call left them, nor on their way back.
fn changed_since<'a>(
    replay: &Replay,
    one: &Restoring<'a>,
    current: &Object,
) -> Result<Vec<&'a String>, Fault> {
    let model = &one.record.model;
    // Where the values after the call were not kept, every field counts as untouched.
    let Some(after) = &one.record.after else {
        return Ok(Vec::new());
    };
    let after = replay.with_present_ids(model, after)?;
    let restored = replay.with_present_ids(model, one.before)?;
    let mut changed = Vec::new();
    for (name, old) in one.before {
        let Some(now) = current.get(name) else {
            continue;
        };
        let is_expected = after
            .get(name)
            .is_some_and(|left| same(left, &compact(now)))
            || (one.attempt == Attempt::Repeated && is_half_restored(old, now))
            || same(now, &restored[name]);
        if !is_expected {
            changed.push(name);
        }
    }
    Ok(changed)
}

/// A text and its translations take two calls, and an interrupted step may have made the first.
fn is_half_restored(old: &Value, now: &Value) -> bool {
    has_translations(old) && source_text(now) == source_text(old)
}

fn what_to_write(
    replay: &Replay,
    one: &Restoring,
    current: &Object,
    changed: &[&String],
    writer: Writer,
) -> WriteBack {
    let model = &one.record.model;
    let id = replay.present_id(model, one.record.id);
    let mut values = Object::new();
    let mut losses = Losses::new();
    for (name, old) in one.before {
        let is_own_side_effect =
            || writer == Writer::ThisUser && replay.untouched.has(model, one.record.id, name);
        if !current.contains_key(name) {
            losses.push(format!("{model} has no field {name} any more"));
        } else if !changed.contains(&name) || is_own_side_effect() {
            values.insert(name.clone(), old.clone());
        } else {
            let who = match writer {
                Writer::Odoo => "Odoo itself, as in an upgrade or a scheduled action",
                Writer::ThisUser | Writer::SomeoneElse => "someone else",
            };
            losses.push(format!(
                "{model} {id}: {name} was changed since by {who}, and was left"
            ));
        }
    }
    WriteBack { id, values, losses }
}
