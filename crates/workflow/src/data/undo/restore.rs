//! The step that gives a record its old values back.

use odoo_client::{Fault, Object};
use sdd_base::text;
use serde_json::Value;

use super::replay::{Attempt, Losses, Replay, Round, Step, Writable};
use crate::checkpoint::journal::UpdatedRecord;
use crate::data::image::{Images, compact, has_translations, same, source_text};

/// More than one, because writing one field can make Odoo change another.
const MAX_WRITES: usize = 2;

/// Puts back the values `before`, except where someone has changed the field since.
pub fn restore(
    replay: &Replay,
    record: &UpdatedRecord,
    before: &Object,
    attempt: Attempt,
) -> Result<Step, Fault> {
    let model = &record.model;
    let id = replay.present_id(model, record.id);
    let Some(current) = replay.images.read_one(model, id, before.keys())? else {
        return Ok(replay.postpone_or_give_up(format!(
            "{model} {id} is gone, so {} could not be restored",
            text::list(before.keys(), 8)
        )));
    };
    let restored = replay.with_present_ids(model, before)?;
    let after = match &record.after {
        Some(after) => Some(replay.with_present_ids(model, after)?),
        None => None,
    };
    let mut wanted = Object::new();
    let mut losses = Losses::new();
    for (name, old) in before {
        let Some(now) = current.get(name) else {
            losses.push(format!("{model} has no field {name} any more"));
            continue;
        };
        let may_write = is_as_the_call_left_it(after.as_ref(), name, now)
            || (attempt == Attempt::Repeated && is_half_restored(old, now))
            || same(now, &restored[name]);
        if may_write {
            wanted.insert(name.clone(), old.clone());
        } else {
            losses.push(format!(
                "{model} {id}: {name} was changed since by someone else, and was left"
            ));
        }
    }
    write_old_values(replay, model, id, &wanted, losses)
}

/// Where the values after the call were not kept, every field counts as untouched.
fn is_as_the_call_left_it(after: Option<&Object>, name: &str, now: &Value) -> bool {
    let Some(after) = after else {
        return true;
    };
    after
        .get(name)
        .is_some_and(|left| same(left, &compact(now)))
}

/// A text and its translations take two calls, and an interrupted step may have made the first.
fn is_half_restored(old: &Value, now: &Value) -> bool {
    has_translations(old) && source_text(now) == source_text(old)
}

/// Writes journaled values to the record that has `id` now, and adds to `losses` what stays
/// different. While a linked record is gone, it waits for the last round.
pub fn write_old_values(
    replay: &Replay,
    model: &str,
    id: i64,
    old_values: &Object,
    mut losses: Losses,
) -> Result<Step, Fault> {
    let Writable { values, broken } = replay.writable(model, old_values)?;
    if !broken.is_empty() {
        let names = broken.join(", ");
        let why = format!("{model} {id}: {names} pointed at a record that is gone");
        if replay.round == Round::Early {
            return Ok(Step::Later(why));
        }
        losses.push(why);
    }
    let differing = write_and_read_back(replay.images, model, id, &values)?;
    if !differing.is_empty() {
        let names = differing.join(", ");
        losses.push(format!(
            "{model} {id}: {names} did not read back as the old value"
        ));
    }
    Ok(Step::Done(losses))
}

/// Writes the fields that differ, and returns those that still do when they are read back.
pub fn write_and_read_back(
    images: &Images,
    model: &str,
    id: i64,
    wanted: &Object,
) -> Result<Vec<String>, Fault> {
    let mut writes = 0;
    loop {
        let current = images.read_one(model, id, wanted.keys())?;
        let current = current.unwrap_or_default();
        let mut differing = wanted.clone();
        differing.retain(|name, value| !current.get(name).is_some_and(|now| same(now, value)));
        if differing.is_empty() || writes == MAX_WRITES {
            return Ok(differing.keys().cloned().collect());
        }
        images.write(model, id, &differing, &current)?;
        writes += 1;
    }
}
