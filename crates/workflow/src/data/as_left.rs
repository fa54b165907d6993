//! The records that a call has left behind, as they are now.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use odoo_client::{Fault, Object};

use super::image::{Images, compact};
use crate::checkpoint::journal::Effect;

/// A record that a call changed or created, with the values that it had right after the call.
pub struct Left<'e> {
    pub model: &'e str,
    pub id: i64,
    pub after: &'e Object,
}

pub fn left_by(effects: &[Effect]) -> Vec<Left<'_>> {
    let mut all = Vec::new();
    for effect in effects {
        match effect {
            Effect::Updated(record) => all.extend(record.after.iter().map(|after| Left {
                model: &record.model,
                id: record.id,
                after,
            })),
            Effect::Created { records } => all.extend(records.iter().map(|record| Left {
                model: &record.model,
                id: record.id,
                after: &record.after,
            })),
            Effect::Deleted(_) => {}
        }
    }
    all
}

/// Values by model and id, compacted as the journal has them.
pub type Rows = HashMap<(String, i64), Object>;

/// What the records hold now in those fields. A model that Odoo refuses to read is left out.
pub fn read(images: &Images, records: &[Left]) -> Result<Rows, Fault> {
    let mut wanted: BTreeMap<&str, (Vec<i64>, BTreeSet<&String>)> = BTreeMap::new();
    for record in records {
        let (ids, names) = wanted.entry(record.model).or_default();
        ids.push(record.id);
        names.extend(record.after.keys());
    }
    let mut rows = Rows::new();
    for (model, (ids, names)) in wanted {
        let found = match images.read(model, &ids, names) {
            Err(Fault::Raised(_)) => continue,
            found => found?,
        };
        for (id, mut row) in found {
            for value in row.values_mut() {
                *value = compact(value);
            }
            rows.insert((model.to_owned(), id), row);
        }
    }
    Ok(rows)
}
