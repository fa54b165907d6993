//! Running a batch and rolling it back. It needs a question of its own, and uses no approval.

use odoo_client::Fault;

use super::ask::ask;
use super::question::{Purpose, Subject};
use super::server_action::{self, AtEnd, Ending};
use super::transaction::Transaction;
use crate::data::image::Images;
use crate::functional::batch::{Batch, rules};
use crate::functional::change::calls;
use crate::functional::diff::Diff;
use crate::functional::folder::lock_batches;
use crate::functional::halt::{Halt, OrStatus, Status, halt};
use crate::functional::import::dry_run;
use crate::functional::work::Work;
use crate::phrase::{Phrase, say};

/// Returns what happened, in words. An import's rehearsal is its dry run.
pub fn rehearse(work: &Work, batch: &Batch) -> Result<String, Halt> {
    work.supervisor.require_not_stopped()?;
    if !batch.is_import()
        && let Some(why) = rules::why_not_one_transaction(batch)
    {
        halt!(Status::Rejected, "{why}");
    }
    work.load_settled_run()?;
    let (diff, account) = Diff::with_account(work, batch).or_status(Status::Rejected)?;
    if diff.is_already_so() {
        return Ok("Everything is already so, and there is nothing to rehearse.".to_owned());
    }
    if batch.is_import() {
        let outlook = dry_run::before_approval(work, batch, &diff.steps[0].context);
        return Ok(outlook.or_status(Status::Stopped)?.terms.to_string());
    }

    server_action::require_possible(&work.client).or_status(Status::Rejected)?;
    let terms = Phrase::sentences([say!("batch.rolled_back"), say!("batch.one_transaction")]);
    let subject = Subject {
        batch,
        diff: &diff,
        account: &account,
        terms: &terms,
    };
    ask(work, &[subject], Purpose::Rehearse)?;
    run_and_roll_back(work, batch, &diff)
}

fn run_and_roll_back(work: &Work, batch: &Batch, diff: &Diff) -> Result<String, Halt> {
    let _lock = lock_batches(work.project())?;
    // Both may have changed while the person was deciding.
    work.supervisor.require_not_stopped()?;
    let mut run = work.load_settled_run()?;

    // What the journal would refuse, the rehearsal must refuse too.
    let transaction = Transaction::of(batch, &diff.steps);
    let images = Images::new(&work.client, &batch.context);
    for call in transaction.calls() {
        calls::read_intent(&images, &call.mutation).or_status(Status::Stopped)?;
    }

    let action_name = server_action::note_in_run(work, batch, &mut run, Vec::new());
    run.save(work.project())?;
    let ending = transaction.run(&work.client, &action_name, AtEnd::RollBack);

    let may_still_run = matches!(ending, Err(Fault::Unknown(_)));
    let is_removed = !may_still_run && server_action::remove(work, &mut run).is_ok();
    let leftover = if is_removed {
        ""
    } else {
        " The temporary server action is still there: operation=reconcile removes it."
    };
    match ending {
        Ok(Ending::Rehearsed | Ending::Committed(_)) => Ok(format!(
            "The rehearsal ran to its end and was rolled back: {}{leftover}",
            diff.summary(batch)
        )),
        Ok(Ending::Failed { item, why }) => {
            let failure = transaction.failure(item, &why);
            let title = batch.operation_title(failure.operation);
            halt!(
                Status::Stopped,
                "The rehearsal failed. {title}: {}{leftover}",
                failure.why
            )
        }
        Err(fault) => {
            halt!(
                Status::Stopped,
                "The rehearsal failed, and kept nothing: {fault}{leftover}"
            )
        }
    }
}
