//! The existing records that a call may change or delete, with their present values.

use std::collections::{BTreeSet, HashMap};

use sdd_base::{refuse, text};
use serde_json::Value;

use crate::checkpoint::journal::Watched;
use crate::data::image::Images;
use crate::data::limits::MAX_RECORDS;
use crate::data::stand_in::is_stand_in;
use crate::error::Result;

/// It holds each record once, however often the call reaches it, in the order of first mention.
pub struct Watchlist<'a> {
    images: &'a Images<'a>,
    records: Vec<Watched>,
    /// Each record's index in `records`, by model and id.
    places: HashMap<(String, i64), usize>,
}

impl<'a> Watchlist<'a> {
    pub fn new(images: &'a Images<'a>) -> Self {
        Self {
            images,
            records: Vec::new(),
            places: HashMap::new(),
        }
    }

    pub fn into_records(self) -> Vec<Watched> {
        self.records
    }

    /// The record's entry, which is added without any values if there is none yet.
    pub fn entry(&mut self, model: &str, id: i64) -> &mut Watched {
        let place = self.places.entry((model.to_owned(), id));
        let place = *place.or_insert_with(|| {
            self.records.push(Watched {
                model: model.to_owned(),
                id,
                ..Watched::default()
            });
            self.records.len() - 1
        });
        &mut self.records[place]
    }

    /// Whether enough of the record has been read to make it again.
    pub fn has_whole(&self, model: &str, id: i64) -> bool {
        let place = self.places.get(&(model.to_owned(), id));
        place.is_some_and(|place| self.records[*place].whole.is_some())
    }

    pub fn has_field(&self, model: &str, id: i64, name: &str) -> bool {
        let place = self.places.get(&(model.to_owned(), id));
        place.is_some_and(|place| self.records[*place].before.contains_key(name))
    }

    /// How many more records it can take.
    pub fn room(&self) -> usize {
        MAX_RECORDS.saturating_sub(self.records.len())
    }

    /// Reads these fields of the records. It refuses if one is missing, or if there are too many.
    pub fn watch(&mut self, model: &str, ids: &[i64], names: &BTreeSet<String>) -> Result<()> {
        if self.records.len() + ids.len() > MAX_RECORDS {
            refuse!(
                "The call would touch over {MAX_RECORDS} records ({model} among them), too many to \
                 journal. Split it; nothing was sent."
            );
        }
        let rows = self.images.read(model, ids, names)?;
        let missing: Vec<_> = ids
            .iter()
            .filter(|id| !rows.contains_key(id) && !is_stand_in(**id))
            .collect();
        if !missing.is_empty() {
            refuse!(
                "{model} has no record with id {} that this user can see. Nothing was sent.",
                text::list(missing, 20)
            );
        }
        for (id, row) in rows {
            self.entry(model, id).before.extend(row);
        }
        Ok(())
    }

    /// Also reads the records' other simple fields, which Odoo may change along with these.
    pub fn watch_with_simple_fields<'n>(
        &mut self,
        model: &str,
        ids: &[i64],
        names: impl IntoIterator<Item = &'n String>,
    ) -> Result<()> {
        let mut names: BTreeSet<_> = names.into_iter().cloned().collect();
        names.extend(self.images.fields(model)?.simple().cloned());
        self.watch(model, ids, &names)
    }

    /// Notes that the call changes this field of the records, without spelling out the value.
    pub fn expect_change(&mut self, model: &str, ids: &[i64], field: &str) {
        for id in ids {
            let sent = &mut self.entry(model, *id).sent;
            sent.insert(field.to_owned(), Value::Null);
        }
    }
}
