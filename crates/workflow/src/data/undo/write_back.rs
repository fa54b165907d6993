//! Writes journaled values to many records of one model, and reads them back.

use std::collections::{BTreeMap, BTreeSet};

use odoo_client::{Fault, Object};

use super::replay::{Losses, Replay, Round, Step, Writable};
use crate::data::image::{Images, Update, same};

/// More than one, because writing one field can make Odoo change another.
const MAX_WRITES: usize = 2;

/// The journaled values for one record.
pub struct WriteBack {
    /// The record's present id.
    pub id: i64,
    pub values: Object,
    /// What is known already to stay different.
    pub losses: Losses,
}

/// Gives the step of each record, in order. One that links to a record that is gone waits for the
/// last round.
pub fn write_back(
    replay: &Replay,
    model: &str,
    records: Vec<WriteBack>,
) -> Result<Vec<Step>, Fault> {
    let writable = replay.all_writable(model, records.iter().map(|record| &record.values))?;
    let mut wanted = BTreeMap::new();
    let mut steps = Vec::new();
    for (record, Writable { values, broken }) in records.into_iter().zip(writable) {
        let WriteBack { id, mut losses, .. } = record;
        if !broken.is_empty() {
            let names = broken.join(", ");
            let why = format!("{model} {id}: {names} pointed at a record that is gone");
            if replay.round == Round::Early {
                steps.push((id, Step::Later(why)));
                continue;
            }
            losses.push(why);
        }
        wanted.insert(id, values);
        steps.push((id, Step::Done(losses)));
    }

    replay.contacts.expect(model, &wanted);
    let differing = write_and_read_back(replay.images, model, &wanted)?;
    for (id, step) in &mut steps {
        if let (Step::Done(losses), Some(names)) = (step, differing.get(id)) {
            let names = names.join(", ");
            losses.push(format!(
                "{model} {id}: {names} did not read back as the old value"
            ));
        }
    }
    Ok(steps.into_iter().map(|(_, step)| step).collect())
}

/// Writes the fields that differ, and returns those that still do when they are read back, for the
/// records that have any.
pub fn write_and_read_back(
    images: &Images,
    model: &str,
    wanted: &BTreeMap<i64, Object>,
) -> Result<BTreeMap<i64, Vec<String>>, Fault> {
    let mut updates = still_to_write(images, model, wanted)?;
    for _ in 0..MAX_WRITES {
        if updates.is_empty() {
            break;
        }
        images.write(model, &updates)?;
        updates = still_to_write(images, model, wanted)?;
    }
    let names = |update: Update| (update.id, update.wanted.keys().cloned().collect());
    Ok(updates.into_iter().map(names).collect())
}

/// The fields that differ from the wanted values, for the records that have any.
pub fn still_to_write(
    images: &Images,
    model: &str,
    wanted: &BTreeMap<i64, Object>,
) -> Result<Vec<Update>, Fault> {
    let ids: Vec<_> = wanted.keys().copied().collect();
    let names: BTreeSet<_> = wanted.values().flat_map(Object::keys).collect();
    let mut rows = images.read(model, &ids, names)?;
    let mut updates = Vec::new();
    for (id, values) in wanted {
        let current = rows.remove(id).unwrap_or_default();
        let mut differing = values.clone();
        differing.retain(|name, value| !current.get(name).is_some_and(|now| same(now, value)));
        if !differing.is_empty() {
            updates.push(Update {
                id: *id,
                wanted: differing,
                current,
            });
        }
    }
    Ok(updates)
}
