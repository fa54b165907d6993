//! Applying a batch: checking its approval, and choosing how to send it.

use super::approval::{Approval, Binding, Stored, require_backup};
use super::report::Report;
use super::sender::Sender;
use super::{atomic, one_by_one};
use crate::checkpoint::Checkpoint;
use crate::data::image::Images;
use crate::error::{Result, answered};
use crate::functional::batch::Batch;
use crate::functional::diff::{self, Diff, DiffInput};
use crate::functional::folder::lock_batches;
use crate::functional::halt::{Halt, OrStatus, Status, halt};
use crate::functional::rights;
use crate::functional::run::{Phase, Records};
use crate::functional::work::Work;

/// Sends what the person has approved. A batch that stops on its way still gives a report.
///
/// `open_checkpoint` gives the checkpoint whose journal takes the changes. It is called only if
/// the batch is to change something.
pub fn apply(
    work: &Work,
    batch: &Batch,
    open_checkpoint: impl FnOnce() -> Result<Checkpoint>,
) -> Result<Report, Halt> {
    require_backup(work, batch)?;
    let _lock = lock_batches(work.project())?;
    let mut run = work.load_settled_run()?;
    let records = run.records(batch, work.target());
    let images = Images::new(&work.client, &batch.context);
    let approval = require_approval(work, batch)?;

    // A batch that has begun has changed the records itself, so its diff cannot be the same.
    let is_resumed = has_begun(batch, &records, &approval);
    if !is_resumed {
        let input = DiffInput {
            work,
            images: &images,
            batch,
            known: &records,
        };
        require_same_diff(input, &approval)?;
    }
    let has_changes = !approval.diff.is_already_so();
    let checkpoint = if has_changes {
        Some(open_checkpoint()?)
    } else {
        None
    };

    let rights_before = rights::Present::of_run(work, &run)?;
    run.state = Phase::Running;
    run.batch_id = Some(batch.id.clone());
    let mut sender = Sender {
        work,
        batch,
        approval: &approval,
        images,
        run,
        records,
        unsaved: None,
        digest: batch.digest(),
        checkpoint,
        is_resumed,
        report: Report::default(),
    };
    let ended = if batch.atomic && has_changes && !is_resumed {
        atomic::send(&mut sender)
    } else {
        one_by_one::send(&mut sender)
    };
    Ok(sender.finish(ended, &rights_before)?)
}

/// The stored approval. A batch that is already so gets one without a question.
fn require_approval(work: &Work, batch: &Batch) -> Result<Approval, Halt> {
    let why_not = match Approval::load(work, batch)? {
        Stored::Valid(approval) => return Ok(approval),
        Stored::Invalid(why) => why,
    };
    if let Some(diff) = answered(Diff::of(work, batch))?
        && diff.leaves_nothing_to_run(batch)
    {
        return Ok(Approval::new(Binding::now(work, batch.digest())?, diff));
    }
    halt!(
        Status::NotApproved,
        "{why_not} Nothing was sent. Ask with operation=approve."
    )
}

/// Whether some of the batch has run under this approval.
fn has_begun(batch: &Batch, records: &Records, approval: &Approval) -> bool {
    let mut attempted = records
        .values()
        .filter(|record| record.approved_at == approval.at);
    if batch.atomic {
        // It has either run whole or not at all.
        return attempted.any(|record| record.is_in_effect());
    }
    attempted.next().is_some()
}

/// Uses the approval up if the diff is no longer the one that the person saw.
fn require_same_diff(input: DiffInput, approval: &Approval) -> Result<(), Halt> {
    let live = diff::all_steps(input).or_status(Status::NotApproved)?;
    let mut pairs = live.iter().zip(&approval.diff.steps);
    let Some(index) = pairs.position(|(live, approved)| live != approved) else {
        return Ok(());
    };
    Approval::use_up(input.work, input.batch)?;
    halt!(
        Status::NotApproved,
        "{}: its records or its file have changed since the person saw the diff, so the approval \
         is void. Nothing was sent. Ask again with operation=approve.",
        input.batch.operation_title(index)
    )
}
