//! What a call does beyond what it says.

use std::collections::{BTreeMap, BTreeSet};

use sdd_base::text;

/// What goes with a deletion, and what undo will not bring back.
#[derive(Clone, Default)]
pub struct Consequences {
    /// How many records of each model go with the deleted ones.
    pub cascades: BTreeMap<String, usize>,
    /// How many records lose their link in each `model.field`.
    pub cleared: BTreeMap<String, usize>,
    pub losses: BTreeSet<String>,
}

impl Consequences {
    pub fn add(&mut self, other: &Self) {
        for (model, count) in &other.cascades {
            *self.cascades.entry(model.clone()).or_default() += count;
        }
        for (field, count) in &other.cleared {
            *self.cleared.entry(field.clone()).or_default() += count;
        }
        self.losses.extend(other.losses.iter().cloned());
    }

    /// For the agent.
    pub fn sentences(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if !self.cascades.is_empty() {
            let cascades = counted(&self.cascades);
            sentences.push(format!("Deleting cascades to: {cascades}."));
        }
        if !self.cleared.is_empty() {
            let cleared = counted(&self.cleared);
            sentences.push(format!("Deleting clears links in: {cleared}."));
        }
        for loss in &self.losses {
            sentences.push(format!("No undo: {loss}."));
        }
        sentences
    }
}

fn counted(counts: &BTreeMap<String, usize>) -> String {
    let items = counts.iter().map(|(what, count)| format!("{count} {what}"));
    text::list(items, 15)
}
