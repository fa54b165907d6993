//! What became of the records that existed before a call.

use std::collections::BTreeMap;

use odoo_client::{Fault, Object, reads};
use serde_json::Value;

use crate::checkpoint::journal::{DeletedRecord, Effect, UpdatedRecord, Watched};
use crate::data::image::{Images, compact, is_as_sent, same};

/// How long after the call the records are read.
#[derive(Clone, Copy, PartialEq)]
pub enum Timing {
    /// Every difference is put down to the call.
    AtOnce,
    /// Others may have worked since. A difference is put down to the call only if it is one that
    /// the call asked for.
    Late,
}

#[derive(Default)]
pub struct Changes {
    pub effects: Vec<Effect>,
    /// What has changed, and cannot be undone.
    pub losses: Vec<String>,
}

/// Compares each watched record with what Odoo has now.
pub fn read(images: &Images, watched: &[Watched], timing: Timing) -> Result<Changes, Fault> {
    let present = read_again(images, watched)?;
    let mut changes = Changes::default();
    for record in watched {
        match present.get(&(record.model.as_str(), record.id)) {
            Some(now) => changes.add_differences(record, now, timing),
            None => changes.add_deletion(record),
        }
    }
    Ok(changes)
}

/// The records that still exist, by model and id. Those that were read alike are read together.
fn read_again<'w>(
    images: &Images,
    watched: &'w [Watched],
) -> Result<BTreeMap<(&'w str, i64), Object>, Fault> {
    let mut groups: BTreeMap<_, Vec<i64>> = BTreeMap::new();
    for record in watched {
        let names: Vec<_> = record.before.keys().collect();
        let group = groups.entry((record.model.as_str(), names));
        group.or_default().push(record.id);
    }
    let mut present = BTreeMap::new();
    for ((model, names), ids) in groups {
        for (id, row) in images.read(model, &ids, names)? {
            present.insert((model, id), row);
        }
    }
    Ok(present)
}

impl Changes {
    fn add_deletion(&mut self, watched: &Watched) {
        let Watched { model, id, .. } = watched;
        let Some(belongings) = &watched.whole else {
            self.losses.push(format!(
                "{model} {id} was deleted or hidden by Odoo along with the call, and was not saved \
                 whole"
            ));
            return;
        };
        self.effects.push(Effect::Deleted(DeletedRecord {
            model: model.clone(),
            id: *id,
            before: watched.before.clone(),
            belongings: belongings.clone(),
        }));
    }

    fn add_differences(&mut self, watched: &Watched, now: &Object, timing: Timing) {
        let Watched { model, id, .. } = watched;
        let mut before = Object::new();
        let mut after = Object::new();
        for (name, value) in now {
            let Some(old) = watched.before.get(name) else {
                continue;
            };
            if same(old, value) {
                continue;
            }
            if timing == Timing::AtOnce || was_asked_for(watched, name, value) {
                before.insert(name.clone(), old.clone());
                after.insert(name.clone(), compact(value));
            } else if watched.sent.contains_key(name) || watched.whole.is_some() {
                self.losses.push(format!(
                    "{model} {id}: {name} is neither the old value nor the one sent, so it was left"
                ));
            }
        }
        if before.is_empty() {
            return;
        }
        // Without its key, nobody could tell which parameter it is, or whether it is a secret.
        if model == reads::PARAMETERS
            && !before.contains_key("key")
            && let Some(key) = now.get("key")
        {
            before.insert("key".to_owned(), key.clone());
            after.insert("key".to_owned(), key.clone());
        }
        self.effects.push(Effect::Updated(UpdatedRecord {
            model: model.clone(),
            id: *id,
            before,
            after: Some(after),
        }));
    }
}

fn was_asked_for(watched: &Watched, name: &str, found: &Value) -> bool {
    match watched.sent.get(name) {
        None => false,
        // The call changes the field to something that it does not spell out.
        Some(Value::Null) => true,
        Some(sent) => is_as_sent(sent, found),
    }
}
