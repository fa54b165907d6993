//! An interrupted atomic batch or rehearsal. Its server action tells for certain whether it was
//! committed.

use std::collections::HashMap;

use super::trace::is_unanswered;
use crate::data::image::Images;
use crate::data::{self, JournaledCall};
use crate::error::Result;
use crate::functional::change::Step;
use crate::functional::diff::{DiffInput, read_back};
use crate::functional::halt::Halt;
use crate::functional::run::{self, ActionCall, RealIds, Record, Run, State, TemporaryAction};
use crate::functional::send::{atomic, server_action};
use crate::functional::work::Work;

/// Brings the journal and the run up to date, and removes the action. Returns what it found.
pub fn reconcile(work: &Work, run: &mut Run, action: &TemporaryAction) -> Result<String, Halt> {
    let committed = server_action::disable_and_read(&work.client, &action.name)?;
    let created = committed.as_deref().unwrap_or_default();
    let real_ids = ActionCall::real_ids(&action.calls, created);
    journal_outcomes(work, action, created, &real_ids)?;

    let is_waiting =
        |record: &Record| record.is_unsettled() && record.belongs_to(&action.batch, work.target());
    if committed.is_some() && run.ops.iter().any(is_waiting) {
        mark_applied(work, run, &action.batch, &real_ids)?;
    }
    for record in &mut run.ops {
        if is_waiting(record) {
            record.end(State::Pending);
        }
    }
    run.save(work.project())?;
    server_action::remove(work, run)?;

    let outcome = match committed {
        Some(_) => "its transaction was committed whole",
        None => "nothing of its transaction was kept, and it can no longer run",
    };
    Ok(format!(
        "Batch {}: {outcome}. The temporary server action is removed.",
        action.batch
    ))
}

/// `created` has the new ids of each item of the transaction. It is empty if nothing was committed.
fn journal_outcomes(
    work: &Work,
    action: &TemporaryAction,
    created: &[Vec<i64>],
    real_ids: &RealIds,
) -> Result<()> {
    let project = work.project();
    let entry_ids = action.calls.iter().map(|call| &call.journal_entry);
    let item_numbers: HashMap<_, usize> = entry_ids.zip(0..).collect();
    let unanswered = data::entries_where(project, |entry| {
        is_unanswered(entry) && item_numbers.contains_key(&entry.intent.id)
    })?;
    for entry in unanswered {
        let created_by_call = created.get(item_numbers[&entry.intent.id]);
        let call = atomic::journal_real_ids(work, JournaledCall::resume(entry), real_ids)?;
        match created_by_call {
            Some(ids) => {
                let images = Images::new(&work.client, &call.intent.context);
                call.record_late_success(project, &images, ids.clone())?;
            }
            None => call.record_not_run(project)?,
        }
    }
    Ok(())
}

fn mark_applied(
    work: &Work,
    run: &mut Run,
    batch_id: &str,
    real_ids: &RealIds,
) -> Result<(), Halt> {
    let batch = work.plan.batch(batch_id)?;
    let mut records = run.records(&batch, work.target());
    run::note_created(&mut records, real_ids);

    // This only learns which values Odoo keeps in a form of its own. The records may have changed
    // since the commit, which is for `verify` to say.
    let input = DiffInput {
        work,
        images: &Images::new(&work.client, &batch.context),
        batch: &batch,
        known: &records,
    };
    let unknown_steps = vec![Step::default(); batch.operations.len()];
    let seen = read_back::check(input, batch.indexes(), &unknown_steps).unwrap_or_default();
    for (record, seen) in records.values_mut().zip(seen) {
        record.kept.extend(seen.kept_digests);
    }

    // The operations that were already so have not been marked with the approval yet.
    let approvals = records.values().map(|record| &record.approved_at);
    let approved_at = approvals.max().cloned().unwrap_or_default();
    for record in records.values_mut() {
        record.approved_at.clone_from(&approved_at);
        record.end(State::Applied);
    }
    run.set_records(&batch.id, work.target(), &records);
    Ok(())
}
