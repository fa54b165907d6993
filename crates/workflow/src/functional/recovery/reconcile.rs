//! Going through everything on a target whose outcome is unknown.

use std::collections::BTreeSet;

use sdd_base::text;

use super::trace::Conclusion;
use super::{lost_operation, lost_transaction};
use crate::error::Result;
use crate::functional::folder::lock_batches;
use crate::functional::halt::{Halt, Status, halt};
use crate::functional::run::{Phase, Run, State};
use crate::functional::work::Work;

pub struct Reconciled {
    /// One for each thing that was looked at.
    pub lines: Vec<String>,
    /// Whether no outcome on this target is unknown any more.
    pub is_settled: bool,
}

pub fn reconcile(work: &Work) -> Result<Reconciled, Halt> {
    let _lock = lock_batches(work.project())?;
    let mut run = work.load_run()?;
    let unsettled = run.unsettled_on(work.target());
    let mut batch_ids: BTreeSet<_> = unsettled.map(|record| record.batch_id.clone()).collect();

    let mut lines = Vec::new();
    if let Some(action) = run.action.clone() {
        if action.target != work.target() {
            halt!(
                Status::Blocked,
                "Batch {} was interrupted on another target. Choose that instance, and reconcile \
                 there.",
                action.batch
            );
        }
        lines.push(lost_transaction::reconcile(work, &mut run, &action)?);
        batch_ids.retain(|id| *id != action.batch);
    }
    for batch_id in &batch_ids {
        for place in 0..run.ops.len() {
            let record = &run.ops[place];
            if record.is_unsettled() && record.belongs_to(batch_id, work.target()) {
                lines.push(reconcile_record(work, &mut run, place)?);
            }
        }
    }
    if lines.is_empty() {
        halt!(
            Status::NothingToReconcile,
            "No operation on this target has an unknown outcome."
        );
    }
    Ok(finish(work, &mut run, lines)?)
}

/// Ends the record at this place in the run by what Odoo shows, and says how.
fn reconcile_record(work: &Work, run: &mut Run, place: usize) -> Result<String> {
    let mut record = run.ops[place].clone();
    let conclusion = match work.plan.batch(&record.batch_id) {
        Ok(batch) if record.index < batch.operations.len() => {
            lost_operation::examine(work, &batch, run, &mut record)?
        }
        _ => Conclusion::Undecidable("the plan no longer has it".to_owned()),
    };
    let words = match conclusion {
        Conclusion::Applied => {
            record.end(State::Applied);
            "applied; Odoo holds its result".to_owned()
        }
        Conclusion::Unfinished => {
            record.end(State::Pending);
            "not finished; apply does what is left of it".to_owned()
        }
        Conclusion::Undecidable(why) => {
            let words = format!("undecidable: {why}");
            record.end_with_error(State::Indeterminate, words.clone());
            words
        }
    };
    let line = format!(
        "Batch {}, operation {} ({}): {words}.",
        record.batch_id,
        record.index,
        text::quote(&record.intent, 80)
    );
    run.ops[place] = record;
    Ok(line)
}

/// Saves the run, as blocked if an outcome is still unknown.
pub(super) fn finish(work: &Work, run: &mut Run, lines: Vec<String>) -> Result<Reconciled> {
    let is_settled = run.unsettled_on(work.target()).next().is_none();
    run.state = if is_settled {
        Phase::Idle
    } else {
        Phase::Blocked
    };
    run.save(work.project())?;
    Ok(Reconciled { lines, is_settled })
}
