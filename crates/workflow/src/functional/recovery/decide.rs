//! Taking the person's word for an operation that `reconcile` could not decide.

use sdd_base::text;

use super::reconcile::{self, Reconciled};
use super::trace::calls_of_last_attempt;
use crate::access;
use crate::error::Result;
use crate::functional::folder::lock_batches;
use crate::functional::halt::{Halt, OrStatus, Status, halt};
use crate::functional::run::{Record, State};
use crate::functional::work::Work;
use crate::phrase::{Phrase, say};
use crate::question::Question;

/// What the agent proposes to take the operation as.
#[derive(Clone, Copy)]
pub enum Decision {
    Applied,
    Failed,
}

impl Decision {
    fn word(self) -> &'static str {
        match self {
            Self::Applied => "applied",
            Self::Failed => "failed",
        }
    }
}

/// Puts the decision to the person, for the first operation whose outcome is unknown. `resolution`
/// is what the agent says that it saw in Odoo.
pub fn decide(work: &Work, decision: Decision, resolution: &str) -> Result<Reconciled, Halt> {
    let run_as_shown = work.load_run()?;
    let Some(shown) = run_as_shown.unsettled_on(work.target()).next() else {
        halt!(Status::Rejected, "No operation is undecidable.")
    };
    let question = question(work, shown, decision, resolution);
    work.cx
        .approve_on(&work.client, &question)
        .or_status(Status::Blocked)?;

    let _lock = lock_batches(work.project())?;
    let mut run = work.load_run()?;
    let mut records = run.ops.iter_mut();
    let first = records.find(|record| record.is_unsettled() && record.is_on(work.target()));
    let Some(record) = first.filter(|record| is_same_attempt(record, shown)) else {
        halt!(
            Status::Blocked,
            "The run changed while the person was deciding. Call reconcile again."
        )
    };
    end_as_decided(work, record, decision)?;
    record.resolution = work.cx.redactor.for_record(&text::clip(resolution, 1000));
    record
        .rest
        .insert("decided".to_owned(), decision.word().into());

    let line = format!(
        "Batch {}, operation {}: {}, on the person's word.",
        shown.batch_id,
        shown.index,
        decision.word()
    );
    Ok(reconcile::finish(work, &mut run, vec![line])?)
}

fn question(work: &Work, record: &Record, decision: Decision, resolution: &str) -> Question {
    let index = record.index;
    let id = &record.batch_id;
    let intent = Phrase::quote(&record.intent, 120);
    let (ask, risk) = match decision {
        Decision::Applied => (
            say!("reconcile.ask_applied", index, id, intent),
            say!("reconcile.may_be_missing"),
        ),
        Decision::Failed => (
            say!("reconcile.ask_failed", index, id, intent),
            say!("reconcile.may_run_twice"),
        ),
    };
    let mut question = access::question::about(work.client.target(), ask);
    question.risk(risk);
    question.note(say!("reconcile.plugin_finds", finding = &record.error));
    question.note(say!(
        "reconcile.agent_says",
        words = Phrase::quote(resolution, 300)
    ));
    question.list(say!("reconcile.was_to_do"), &record.lines);
    question
}

fn is_same_attempt(record: &Record, other: &Record) -> bool {
    record.batch_id == other.batch_id
        && record.index == other.index
        && record.attempted_at == other.attempted_at
}

fn end_as_decided(work: &Work, record: &mut Record, decision: Decision) -> Result<()> {
    match decision {
        // The decision is about one chunk, and the import goes on with the next.
        Decision::Applied if record.import.is_chunk_on_its_way() => {
            let last_call = calls_of_last_attempt(work, record)?.pop();
            let updated = last_call.as_ref().map_or(0, |call| call.intent.ids.len());
            let births = last_call.iter().flat_map(|call| &call.intent.births);
            let own = births.filter(|creation| creation.under.is_none());
            record
                .import
                .count(own.map(|creation| creation.count).sum(), updated);
            record.import.finish_chunk();
            record.end(State::Pending);
        }
        Decision::Applied => record.end(State::Applied),
        // The journal keeps the call as unknown. If it did run after all, an undo finds that out
        // from the records.
        Decision::Failed => record.end(State::Failed),
    }
    Ok(())
}
