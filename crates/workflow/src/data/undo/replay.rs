//! What the steps of an undo share.

use std::collections::{BTreeMap, BTreeSet};

use odoo_client::fields::Fields;
use odoo_client::{Fault, Object};
use serde_json::Value;

use super::contacts::Contacts;
use super::new_ids::NewIds;
use super::untouched::Untouched;
use crate::data::image::{Images, ids_in};
use crate::data::references::References;

/// What could not be restored, in words.
pub type Losses = Vec<String>;

/// The result of trying a step.
pub enum Step<T = Losses> {
    Done(T),
    /// It cannot be done for this reason, but may go better after the call's other steps.
    Later(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Round {
    /// What is missing may yet be made again by another step.
    Early,
    /// Every other step has had its turn, so what is missing now will stay missing.
    Last,
}

/// How the undo of the calls after this one went.
#[derive(Clone, Copy, PartialEq)]
pub enum NewerCalls {
    Undone,
    /// A step of this call may be waiting for one of theirs, so nothing is given up for good.
    Unfinished,
}

/// The records, by model and present id, that an unfinished undo of a newer call still needs.
pub type Awaited = BTreeSet<(String, i64)>;

/// Who last wrote to a record.
#[derive(Clone, Copy, PartialEq)]
pub enum Writer {
    /// The plugin's user, or the record does not say.
    ThisUser,
    /// Odoo's superuser, who loads modules and runs scheduled actions.
    Odoo,
    SomeoneElse,
}

const SUPERUSER: i64 = 1;

/// For those of the records that exist.
pub fn last_writers(
    images: &Images,
    model: &str,
    ids: &[i64],
) -> Result<BTreeMap<i64, Writer>, Fault> {
    let field = "write_uid".to_owned();
    let own = images.client.login()?.uid;
    let rows = images.read(model, ids, [&field])?;
    let writer = |row: Object| match row.get(&field).and_then(Value::as_i64) {
        Some(uid) if uid == own => Writer::ThisUser,
        Some(SUPERUSER) => Writer::Odoo,
        Some(_) => Writer::SomeoneElse,
        None => Writer::ThisUser,
    };
    Ok(rows
        .into_iter()
        .map(|(id, row)| (id, writer(row)))
        .collect())
}

/// Whether an earlier try of a step may have changed Odoo already.
#[derive(Clone, Copy, PartialEq)]
pub enum Attempt {
    First,
    Repeated,
}

/// Odoo as one journaled call is to see it. The call's ids are those of its own time, and this
/// gives the present ones.
pub struct Replay<'a> {
    pub images: &'a Images<'a>,
    pub references: &'a References,
    pub new_ids: &'a NewIds,
    /// When the call was made.
    pub ts: &'a str,
    pub round: Round,
    pub newer_calls: NewerCalls,
    pub untouched: &'a Untouched,
    pub contacts: &'a Contacts,
    pub awaited: &'a Awaited,
}

/// Values that can be written now.
pub struct Writable {
    /// With present ids, and without the fields and the linked records that are gone.
    pub values: Object,
    /// The fields that lost a link.
    pub broken: Vec<String>,
}

impl Replay<'_> {
    pub fn present_id(&self, model: &str, id: i64) -> i64 {
        self.new_ids.follow(model, id, self.ts)
    }

    pub fn with_present_ids(&self, model: &str, values: &Object) -> Result<Object, Fault> {
        let fields = self.images.fields(model)?;
        Ok(self.new_ids.follow_links(&fields, values, self.ts))
    }

    /// Whether an undo since the call made this record, to stand for a deleted one.
    pub fn is_made_by_undo(&self, model: &str, id: i64) -> bool {
        self.new_ids.is_made_by_undo(model, id, self.ts)
    }

    /// Puts a step off, or in the last round ends it with this loss.
    pub fn postpone_or_give_up(&self, why: String) -> Step {
        match self.round {
            Round::Early => Step::Later(why),
            Round::Last => Step::Done(vec![why]),
        }
    }

    pub fn writable(&self, model: &str, values: &Object) -> Result<Writable, Fault> {
        Ok(self.all_writable(model, [values])?.remove(0))
    }

    /// For many records, with one request for each model that they link to.
    pub fn all_writable<'v>(
        &self,
        model: &str,
        all_values: impl IntoIterator<Item = &'v Object>,
    ) -> Result<Vec<Writable>, Fault> {
        let fields = self.images.fields(model)?;
        let mut all = Vec::new();
        for values in all_values {
            let mut values = self.with_present_ids(model, values)?;
            values.retain(|name, _| fields.by_name.contains_key(name));
            all.push(values);
        }
        let gone = self.gone_links(&fields, &all)?;
        let without_gone_links = |mut values: Object| {
            let mut broken = Vec::new();
            for (name, value) in &mut values {
                let relation = fields.by_name[name].relation.as_deref();
                let Some(gone) = relation.and_then(|model| gone.get(model)) else {
                    continue;
                };
                let (lost, existing): (Vec<_>, Vec<_>) =
                    ids_in(value).into_iter().partition(|id| gone.contains(id));
                if !lost.is_empty() {
                    *value = if value.is_array() {
                        existing.into()
                    } else {
                        false.into()
                    };
                    broken.push(name.clone());
                }
            }
            Writable { values, broken }
        };
        Ok(all.into_iter().map(without_gone_links).collect())
    }

    /// The records that the values link to and that no longer exist, by model.
    fn gone_links<'f>(
        &self,
        fields: &'f Fields,
        all_values: &[Object],
    ) -> Result<BTreeMap<&'f str, BTreeSet<i64>>, Fault> {
        let mut linked: BTreeMap<&str, BTreeSet<i64>> = BTreeMap::new();
        for (name, value) in all_values.iter().flatten() {
            if let Some(model) = &fields.by_name[name].relation {
                linked.entry(model).or_default().extend(ids_in(value));
            }
        }
        for (model, ids) in &mut linked {
            match self
                .images
                .existing(model, &Vec::from_iter(ids.iter().copied()))
            {
                // One may link to a record that one may not list.
                Err(Fault::Raised(_)) => ids.clear(),
                existing => {
                    for id in existing? {
                        ids.remove(&id);
                    }
                }
            }
        }
        Ok(linked)
    }
}
