//! The deeds of one batch or call, with what else its question must say.

use super::deed::{Act, Deed};
use super::labels::ModelLabels;
use super::{sentences, table};
use crate::data::preimage::Consequences;
use crate::phrase::{Phrase, say};
use crate::question::{Question, Table};

/// A table cell has one line, so this many texts of several lines are shown apart.
const LONG_TEXTS_SHOWN: usize = 20;

/// All that one batch or one call does.
#[derive(Default)]
pub struct Account {
    /// In the order in which they happen.
    pub deeds: Vec<Deed>,
    /// How many records an import updates besides those in `deeds`.
    pub unlisted_updates: usize,
    /// What goes with its deletions, and what undo will not bring back.
    pub consequences: Consequences,
    /// Risks that the deeds alone do not show.
    pub warnings: Vec<Phrase>,
    pub notes: Vec<Phrase>,
    /// They follow the table of the deeds.
    pub further_tables: Vec<Table>,
}

impl Account {
    pub fn add(&mut self, model: &str, act: Act) {
        let model = model.to_owned();
        self.deeds.push(Deed { model, act });
    }

    /// The models whose labels its words need.
    pub fn models(&self) -> impl Iterator<Item = &str> {
        let own = self.deeds.iter().map(|deed| &deed.model);
        own.chain(self.consequences.cascades.keys())
            .map(String::as_str)
    }

    /// A sentence for each deed, the gravest first.
    pub fn sentences(&self, labels: &ModelLabels) -> Vec<Phrase> {
        let deeds = self.gravest_first().into_iter();
        deeds.map(|deed| sentences::of(deed, labels)).collect()
    }

    /// `title` is that of the deeds' own table, which is left out if it has no rows.
    pub fn tables(&self, title: Phrase, labels: &ModelLabels) -> Vec<Table> {
        let mut tables = vec![table::of(title, &self.gravest_first(), labels)];
        tables.extend_from_slice(&self.further_tables);
        tables.retain(|table| !table.rows.is_empty());
        tables
    }

    /// Adds what only the browser and the question's file show.
    pub fn attach_to(&self, question: &mut Question, title: Phrase, labels: &ModelLabels) {
        for table in self.tables(title, labels) {
            question.table(table);
        }
        let fields = self.deeds.iter().flat_map(|deed| deed.act.fields());
        let long_texts = fields.filter_map(|field| Some((field, field.new.as_lines()?)));
        for (field, text) in long_texts.take(LONG_TEXTS_SHOWN) {
            question.code(say!("change.new_text", field = &field.label), text);
        }
    }

    fn gravest_first(&self) -> Vec<&Deed> {
        let mut deeds: Vec<_> = self.deeds.iter().collect();
        deeds.sort_by_key(|deed| deed.act.rank());
        deeds
    }
}
