//! The diff of a whole batch, as the person sees it.

use sdd_base::text;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::differ::all_steps;
use super::input::DiffInput;
use super::words;
use crate::data::image::Images;
use crate::error::Result;
use crate::functional::batch::{Batch, Verb};
use crate::functional::change::{Change, Step};
use crate::functional::work::Work;

/// A batch against the live records. Both lists have one item for each operation.
///
/// An approval stores it, so that what is sent can be held against what the person saw.
#[derive(Serialize, Deserialize)]
pub struct Diff {
    pub steps: Vec<Step>,
    /// Each step in words.
    pub lines: Vec<Vec<String>>,
}

impl Diff {
    pub fn of(work: &Work, batch: &Batch) -> Result<Self> {
        let images = Images::new(&work.client, &batch.context);
        let steps = all_steps(DiffInput {
            work,
            images: &images,
            batch,
            known: &work.load_records(batch)?,
        })?;
        let lines = words::describe_steps(&images, &batch.operations, &steps)?;
        Ok(Self { steps, lines })
    }

    pub fn is_already_so(&self) -> bool {
        self.steps.iter().all(Step::is_already_so)
    }

    /// Whether the batch would neither change nor read anything, and so needs no approval.
    pub fn leaves_nothing_to_run(&self, batch: &Batch) -> bool {
        self.is_already_so() && !batch.has_reads()
    }

    /// Such as `2 to create, 1 to change, 3 already so.`
    pub fn summary(&self, batch: &Batch) -> String {
        let summary = if batch.is_read_only() {
            "It only reads".to_owned()
        } else {
            Tally::of(&self.steps).in_words()
        };
        format!("{summary}.")
    }

    /// The summary, then each operation.
    pub fn sentences(&self, batch: &Batch) -> Vec<String> {
        let mut sentences = vec![self.summary(batch)];
        for (index, (op, lines)) in batch.operations.iter().zip(&self.lines).enumerate() {
            if op.verb() == Verb::Read {
                let arguments = json!([op.args, op.kwargs]);
                let read = format!("Read {}.{} with {arguments}.", op.model, op.method);
                sentences.push(format!("[{index}] {read}"));
            } else if lines.is_empty() {
                let intent = text::quote(&op.intent, 80);
                sentences.push(format!("[{index}] Already so: {intent}."));
            } else {
                sentences.extend(lines.iter().map(|line| format!("[{index}] {line}")));
            }
        }
        sentences
    }
}

#[derive(Default)]
struct Tally {
    to_create: usize,
    to_change: usize,
    to_delete: usize,
    to_run: usize,
    to_undo: usize,
    already_so: usize,
}

impl Tally {
    fn of(steps: &[Step]) -> Self {
        let mut tally = Self {
            already_so: steps.iter().filter(|step| step.is_already_so()).count(),
            ..Self::default()
        };
        for change in steps.iter().flat_map(|step| &step.changes) {
            match change {
                Change::Create { .. } => tally.to_create += 1,
                Change::Update { .. } => tally.to_change += 1,
                Change::Delete { ids, .. } => tally.to_delete += ids.len(),
                Change::Import { new, updated, .. } => {
                    tally.to_create += new;
                    tally.to_change += updated.len();
                }
                Change::Run { .. } | Change::Install { .. } => tally.to_run += 1,
                Change::Undo { calls, .. } => tally.to_undo += calls.len(),
                Change::Name { .. } => {}
            }
        }
        tally
    }

    fn in_words(&self) -> String {
        let counts = [
            (self.to_create, "to create"),
            (self.to_change, "to change"),
            (self.to_delete, "to delete"),
            (self.to_run, "to run"),
            (self.to_undo, "to undo"),
            (self.already_so, "already so"),
        ];
        let parts = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, words)| format!("{count} {words}"));
        text::list(parts, counts.len())
    }
}
