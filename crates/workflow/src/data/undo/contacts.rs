//! Takes back what Odoo copies between contacts while an undo writes to them.
//!
//! A contact that returns to its company gets the company's address, even if it had its own. So the
//! contacts are read before the undo, and at its end each must hold either what it held then, or
//! what the undo gave it.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use odoo_client::{Fault, Object};
use serde_json::json;

use super::new_ids::NewIds;
use super::replay::{Losses, Writer, last_writers};
use super::write_back::{still_to_write, write_and_read_back};
use crate::checkpoint::journal::Entry;
use crate::data::image::{Images, ids_in};
use crate::data::limits::MAX_RECORDS;
use crate::data::preimage::relatives::{self, MODEL, PARENT};

type ValuesById = BTreeMap<i64, Object>;

/// What the contacts are to hold when the undo has ended.
#[derive(Default)]
pub struct Contacts {
    /// The fields that are looked after. It is empty if no contact has a company.
    names: BTreeSet<String>,
    wanted: RefCell<ValuesById>,
}

impl Contacts {
    /// Reads the contacts that the calls reached, and their relatives.
    pub fn read(images: &Images, new_ids: &NewIds, entries: &[Entry]) -> Result<Self, Fault> {
        let mut reached = BTreeSet::new();
        let mut had_parent = false;
        for Entry { intent, .. } in entries {
            for record in intent.watched.iter().filter(|one| one.model == MODEL) {
                let parents = record.before.get(PARENT).map(ids_in).unwrap_or_default();
                had_parent |= !parents.is_empty();
                for id in parents.into_iter().chain([record.id]) {
                    reached.insert(new_ids.follow(MODEL, id, &intent.ts));
                }
            }
        }
        let mut ids = Vec::from_iter(reached);
        if ids.is_empty() || !(had_parent || has_parent_or_child(images, &ids)?) {
            return Ok(Self::default());
        }
        ids.extend(relatives::of(images, &ids, MAX_RECORDS)?);
        let names: BTreeSet<_> = images.fields(MODEL)?.simple().cloned().collect();
        let wanted = RefCell::new(images.read(MODEL, &ids, &names)?);
        Ok(Self { names, wanted })
    }

    /// Notes the values that a step of the undo writes.
    pub fn expect(&self, model: &str, written: &ValuesById) {
        if model != MODEL || self.names.is_empty() {
            return;
        }
        let mut wanted = self.wanted.borrow_mut();
        for (id, values) in written {
            let mut values = values.clone();
            values.retain(|name, _| self.names.contains(name));
            wanted.entry(*id).or_default().extend(values);
        }
    }

    /// Writes back what Odoo has overwritten, and names what Odoo does not let stay.
    pub fn put_right(&self, images: &Images) -> Result<Losses, Fault> {
        let mut wanted = self.wanted.take();
        if wanted.is_empty() {
            return Ok(Losses::new());
        }
        let differing = still_to_write(images, MODEL, &wanted)?;
        let ids: Vec<_> = differing.iter().map(|update| update.id).collect();
        let writers = last_writers(images, MODEL, &ids)?;
        let is_own_doing = |id: &i64| writers.get(id) == Some(&Writer::ThisUser);
        if !ids.iter().any(is_own_doing) {
            return Ok(Losses::new());
        }
        // These are gone, or someone else has written to them last.
        for id in ids.iter().filter(|id| !is_own_doing(id)) {
            wanted.remove(id);
        }

        let has_parent = |values: &Object| values.get(PARENT).is_some_and(|id| id.is_i64());
        let (children, parents): (ValuesById, ValuesById) = wanted
            .clone()
            .into_iter()
            .partition(|(_, values)| has_parent(values));
        // Odoo 19 also copies upwards. Where the two cannot both be right, the company wins.
        for group in [&parents, &children, &parents] {
            match write_and_read_back(images, MODEL, group) {
                // What stays different is named below.
                Ok(_) | Err(Fault::Raised(_)) => {}
                Err(fault) => return Err(fault),
            }
        }

        let mut losses = Losses::new();
        for update in still_to_write(images, MODEL, &wanted)? {
            let names = Vec::from_iter(update.wanted.keys().cloned()).join(", ");
            losses.push(format!(
                "{MODEL} {}: {names} is not the old value, because Odoo keeps it the same in a \
                 company and its contacts",
                update.id
            ));
        }
        Ok(losses)
    }
}

fn has_parent_or_child(images: &Images, ids: &[i64]) -> Result<bool, Fault> {
    let domain = json!([
        [PARENT, "!=", false],
        "|",
        ["id", "in", ids],
        [PARENT, "in", ids]
    ]);
    Ok(!images.search(MODEL, domain, Some(1))?.is_empty())
}
