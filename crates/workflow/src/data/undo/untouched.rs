//! The fields that nobody had touched when the undo began.
//!
//! Writing an old value back can make Odoo change other records, as when a company's country goes
//! to its contacts. Such a change must not be taken for someone's edit. So before anything is
//! written, the journal is held against the records once.

use std::collections::{HashMap, HashSet};

use odoo_client::{Fault, Object};
use serde_json::Value;

use super::new_ids::NewIds;
use crate::checkpoint::journal::{Effect, Entry};
use crate::data::as_left::{self, Left};
use crate::data::image::{Images, compact, same};

/// A model, a record's id and a field's name.
type Place = (String, i64, String);

/// The fields of one call's records that only the journal's later calls had changed. The ids are
/// the journal's.
#[derive(Default)]
pub struct Untouched(HashSet<Place>);

impl Untouched {
    pub fn has(&self, model: &str, id: i64, name: &str) -> bool {
        self.0.contains(&(model.to_owned(), id, name.to_owned()))
    }

    /// One for each entry. `entries` are newest first.
    pub fn of_each(
        shared: &Images,
        new_ids: &NewIds,
        entries: &[Entry],
    ) -> Result<Vec<Self>, Fault> {
        let mut all_effects = entries.iter().flat_map(effects_of);
        let only_removes = all_effects.all(|effect| matches!(effect, Effect::Created { .. }));
        let mut rewind = Rewind {
            new_ids,
            rewound: HashMap::new(),
        };
        let mut all = Vec::new();
        for entry in entries {
            if only_removes || entry.is_from_old_plugin {
                all.push(Self::default());
                continue;
            }
            let images = Images::new(shared.client, &entry.intent.context).knowing(shared);
            let untouched = rewind.compare(&images, entry)?;
            rewind.take_back(&images, entry, &untouched)?;
            all.push(untouched);
        }
        Ok(all)
    }
}

fn effects_of(entry: &Entry) -> &[Effect] {
    entry.outcome.effects.as_deref().unwrap_or_default()
}

/// The undo on paper, as it would go if Odoo copied nothing.
struct Rewind<'a> {
    new_ids: &'a NewIds,
    /// The values that the calls so far would have written back. The ids are the present ones.
    rewound: HashMap<Place, Value>,
}

impl Rewind<'_> {
    fn compare(&self, images: &Images, entry: &Entry) -> Result<Untouched, Fault> {
        let ts = &entry.intent.ts;
        let journaled = as_left::left_by(effects_of(entry));
        let with_present_id = |left: &Left<'_>| self.new_ids.follow(left.model, left.id, ts);
        let present: Vec<_> = journaled
            .iter()
            .map(|left| Left {
                id: with_present_id(left),
                ..*left
            })
            .collect();
        let rows = as_left::read(images, &present)?;

        let mut untouched = Untouched::default();
        for (left, Left { id, .. }) in journaled.iter().zip(present) {
            let Some(fields) = unless_refused(images.fields(left.model))? else {
                continue;
            };
            let model = left.model.to_owned();
            let row = rows.get(&(model.clone(), id));
            for (name, after) in self.new_ids.follow_links(&fields, left.after, ts) {
                // Such a field has a value for each company, and a place does not tell them apart.
                if fields
                    .by_name
                    .get(&name)
                    .is_none_or(|field| field.company_dependent)
                {
                    continue;
                }
                let rewound = self.rewound.get(&(model.clone(), id, name.clone()));
                let value = rewound.or_else(|| row?.get(&name));
                if value.is_some_and(|value| same(value, &after)) {
                    untouched.0.insert((model.clone(), left.id, name));
                }
            }
        }
        Ok(untouched)
    }

    fn take_back(
        &mut self,
        images: &Images,
        entry: &Entry,
        untouched: &Untouched,
    ) -> Result<(), Fault> {
        for effect in effects_of(entry) {
            match effect {
                Effect::Updated(record) => {
                    let mut before = record.before.clone();
                    before.retain(|name, _| untouched.has(&record.model, record.id, name));
                    self.write(images, entry, &record.model, record.id, &before)?;
                }
                Effect::Deleted(record) => {
                    self.write(images, entry, &record.model, record.id, &record.before)?;
                }
                Effect::Created { .. } => {}
            }
        }
        Ok(())
    }

    fn write(
        &mut self,
        images: &Images,
        entry: &Entry,
        model: &str,
        id: i64,
        values: &Object,
    ) -> Result<(), Fault> {
        let Some(fields) = unless_refused(images.fields(model))? else {
            return Ok(());
        };
        let ts = &entry.intent.ts;
        let id = self.new_ids.follow(model, id, ts);
        for (name, value) in self.new_ids.follow_links(&fields, values, ts) {
            self.rewound
                .insert((model.to_owned(), id, name), compact(&value));
        }
        Ok(())
    }
}

/// A model that Odoo no longer has is for the steps themselves to report.
pub fn unless_refused<T>(read: Result<T, Fault>) -> Result<Option<T>, Fault> {
    match read {
        Err(Fault::Raised(_)) => Ok(None),
        other => other.map(Some),
    }
}
