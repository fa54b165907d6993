//! The diff of a whole batch, as the person sees it.

use sdd_base::text;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::differ::{all_steps, all_steps_in_detail};
use super::input::DiffInput;
use super::{account, words};
use crate::data::account::Account;
use crate::data::image::Images;
use crate::error::Result;
use crate::functional::batch::{Batch, Verb};
use crate::functional::change::{Change, Step};
use crate::functional::work::Work;
use crate::phrase::{Phrase, say};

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

    /// The diff, and the same in the form that the person is shown.
    pub fn with_account(work: &Work, batch: &Batch) -> Result<(Self, Account)> {
        let images = Images::new(&work.client, &batch.context);
        let (steps, details) = all_steps_in_detail(DiffInput {
            work,
            images: &images,
            batch,
            known: &work.load_records(batch)?,
        })?;
        let lines = words::describe_steps(&images, &batch.operations, &steps)?;
        let account = account::of(&images, batch, &steps, details)?;
        Ok((Self { steps, lines }, account))
    }

    pub fn is_already_so(&self) -> bool {
        self.steps.iter().all(Step::is_already_so)
    }

    /// Whether the batch would neither change nor read anything, and so needs no approval.
    pub fn leaves_nothing_to_run(&self, batch: &Batch) -> bool {
        self.is_already_so() && !batch.has_reads()
    }

    /// Such as `2 to create, 1 to change, 3 already so`.
    pub fn tally(&self, batch: &Batch) -> Phrase {
        if batch.is_read_only() {
            return say!("tally.only_reads");
        }
        Tally::of(&self.steps).in_words()
    }

    /// The tally as an English sentence.
    pub fn summary(&self, batch: &Batch) -> String {
        format!("{}.", self.tally(batch))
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

    fn in_words(&self) -> Phrase {
        let counts = [
            (
                self.to_create,
                say!("tally.create", number = self.to_create),
            ),
            (
                self.to_change,
                say!("tally.change", number = self.to_change),
            ),
            (
                self.to_delete,
                say!("tally.delete", number = self.to_delete),
            ),
            (self.to_run, say!("tally.run", number = self.to_run)),
            (self.to_undo, say!("tally.undo", number = self.to_undo)),
            (
                self.already_so,
                say!("tally.already_so", count = self.already_so),
            ),
        ];
        let present = counts.into_iter().filter(|(number, _)| *number > 0);
        Phrase::list(present.map(|(_, words)| words), usize::MAX)
    }
}
