//! A planned batch as its card shows it. The model reads the same in the result's text.

use schemars::JsonSchema;
use sdd_base::text;
use serde::Serialize;

use crate::data::account::{self, Account, ModelLabels};
use crate::functional::batch::Batch;
use crate::functional::diff::Diff;
use crate::functional::work::Work;
use crate::phrase::{Phrase, say};
use crate::question::Table;

/// The session's log keeps each result. The batch's question has all of a table.
const MAX_ROWS: usize = 60;
const MAX_CELL_CHARS: usize = 200;

// Its words are in the person's language. Doc comments here would be part of a tool's schema.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Changes {
    tally: String,
    risks: Vec<String>,
    tables: Vec<ShownTable>,
}

#[derive(Clone, Serialize, JsonSchema)]
struct ShownTable {
    title: String,
    columns: Vec<String>,
    rows: Vec<ShownRow>,
    // How many rows are left out.
    omitted: usize,
}

#[derive(Clone, Serialize, JsonSchema)]
struct ShownRow {
    tone: String,
    cells: Vec<String>,
}

impl Changes {
    pub fn of(work: &Work, batch: &Batch, diff: &Diff, account: &Account) -> Self {
        let mask = |text: &str| work.cx.redactor.known(text).into_owned();
        let words = |phrase: &Phrase| phrase.render(work.cx.language(), &mask);
        let labels = ModelLabels::read(&work.client, account.models());
        let tables = account.tables(say!("batch.table", id = &batch.id), &labels);
        Self {
            tally: words(&diff.tally(batch)),
            risks: account::risks(&[account], &labels)
                .iter()
                .map(words)
                .collect(),
            tables: tables.iter().map(|table| shown(table, &words)).collect(),
        }
    }
}

fn shown(table: &Table, words: &dyn Fn(&Phrase) -> String) -> ShownTable {
    let cells = |phrases: &[Phrase]| {
        let clipped = |phrase| text::clip(&words(phrase), MAX_CELL_CHARS);
        phrases.iter().map(clipped).collect()
    };
    let rows = table.rows.iter().take(MAX_ROWS).map(|row| ShownRow {
        tone: text::word(row.tone),
        cells: cells(&row.cells),
    });
    ShownTable {
        title: words(&table.title),
        columns: cells(&table.columns),
        rows: rows.collect(),
        omitted: table.rows.len().saturating_sub(MAX_ROWS),
    }
}
