//! What the steps of an undo share.

use odoo_client::{Fault, Object};

use super::new_ids::NewIds;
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
        let fields = self.images.fields(model)?;
        let mut values = self.with_present_ids(model, values)?;
        values.retain(|name, _| fields.by_name.contains_key(name));
        let mut broken = Vec::new();
        for (name, value) in &mut values {
            let Some(linked_model) = &fields.by_name[name].relation else {
                continue;
            };
            let linked = ids_in(value);
            let existing = match self.images.existing(linked_model, &linked) {
                // One may link to a record that one may not list.
                Err(Fault::Raised(_)) => continue,
                existing => existing?,
            };
            if existing.len() < linked.len() {
                *value = if value.is_array() {
                    existing.into()
                } else {
                    false.into()
                };
                broken.push(name.clone());
            }
        }
        Ok(Writable { values, broken })
    }
}
