//! Sending a whole batch in one transaction. It is kept whole, or not at all.

use odoo_client::Fault;
use serde_json::json;

use super::report::{Stop, StopAt};
use super::sender::Sender;
use super::server_action::{self, AtEnd, CreatedIds, Ending};
use super::transaction::{Failure, Transaction};
use crate::data::JournaledCall;
use crate::data::stand_in;
use crate::error::{Error, Result, refusal};
use crate::functional::change::calls;
use crate::functional::run::{ActionCall, RealIds};
use crate::functional::work::Work;

/// A transaction that is in the run and in the journal, and so may be sent.
struct Recorded {
    action_name: String,
    /// One for each item of the transaction.
    calls: Vec<ActionCall>,
    /// Also one for each item. A check is not journaled.
    journaled: Vec<Option<JournaledCall>>,
}

pub(super) fn send(sender: &mut Sender) -> Result<(), StopAt> {
    let approval = sender.approval;
    let steps = &approval.diff.steps;
    // What concerns the whole transaction is reported at its first operation that changes anything.
    let first = steps
        .iter()
        .position(|step| !step.is_already_so())
        .unwrap_or_default();
    let transaction = Transaction::of(sender.batch, steps);
    let recorded = record_intents(sender, &transaction).map_err(|stop| stop.at(first))?;

    let ending = transaction.run(&sender.work.client, &recorded.action_name, AtEnd::Commit);
    let is_not_run = ending.as_ref().is_err_and(Fault::is_not_run);
    let failure = match ending {
        Ok(Ending::Committed(created)) => return after_commit(sender, recorded, created, first),
        Err(Fault::Unknown(why)) => return Err(Stop::Unknown(why).at(first)),
        Ok(Ending::Failed { item, why }) => transaction.failure(item, &why),
        Ok(Ending::Rehearsed) => Failure {
            operation: first,
            why: "The server took it for a rehearsal.".to_owned(),
        },
        Err(fault) => Failure {
            operation: first,
            why: format!("{fault} The whole batch was rolled back."),
        },
    };
    after_rollback(sender, &recorded).map_err(|error| Stop::Failed(error).at(first))?;
    let error = Error::Refused(failure.why);
    let stop = if is_not_run {
        Stop::Paused(error)
    } else {
        Stop::Failed(error)
    };
    Err(stop.at(failure.operation))
}

/// Begins every operation, saves the run, and journals each call.
fn record_intents(sender: &mut Sender, transaction: &Transaction) -> Result<Recorded, Stop> {
    sender.require_may_go_on("Reading the records for the journal")?;
    server_action::require_possible(&sender.work.client)?;
    let mut intents = Vec::new();
    let mut action_calls = Vec::new();
    for call in transaction.calls_by_item() {
        let Some(call) = call else {
            intents.push(None);
            action_calls.push(ActionCall::default());
            continue;
        };
        let intent = calls::read_intent(&sender.images, &call.mutation)?;
        action_calls.push(ActionCall {
            journal_entry: intent.id.clone(),
            stand_ins: call.stand_ins.clone(),
        });
        intents.push(Some(intent));
    }

    sender.require_may_go_on("Running the transaction")?;
    let approval = sender.approval;
    for (index, step) in approval.diff.steps.iter().enumerate() {
        if step.is_already_so() {
            sender.record(index).ids.clone_from(&step.ids);
        } else {
            sender.begin(index, step);
        }
    }
    let action_name = server_action::note_in_run(
        sender.work,
        sender.batch,
        &mut sender.run,
        action_calls.clone(),
    );
    sender.save()?;

    let mut journaled = Vec::new();
    for intent in intents {
        journaled.push(
            intent
                .map(|intent| sender.record_intent(intent))
                .transpose()?,
        );
    }
    Ok(Recorded {
        action_name,
        calls: action_calls,
        journaled,
    })
}

fn after_rollback(sender: &mut Sender, recorded: &Recorded) -> Result<()> {
    for call in recorded.journaled.iter().flatten() {
        call.record_not_run(sender.work.project())?;
    }
    sender.report.has_changed = false;
    // If this fails, `reconcile` removes the action.
    let _ = server_action::remove(sender.work, &mut sender.run);
    Ok(())
}

/// Journals the outcome, and reads the batch back. Until both are on disk, the action stays on the
/// server, as the proof of the commit that `reconcile` would need.
fn after_commit(
    sender: &mut Sender,
    recorded: Recorded,
    created: CreatedIds,
    first_index: usize,
) -> Result<(), StopAt> {
    let as_unknown = |error: Error| Stop::Unknown(error.to_string()).at(first_index);
    let real_ids = ActionCall::real_ids(&recorded.calls, &created);
    for (call, ids) in recorded.journaled.into_iter().zip(created) {
        let Some(call) = call else { continue };
        let call = journal_real_ids(sender.work, call, &real_ids).map_err(as_unknown)?;
        sender.record_outcome(&call, &call.intent.context, Ok(ids));
    }
    sender.note_created(&real_ids);

    let sent = stand_in::with_real_ids(&sender.approval.diff.steps, &|id| {
        real_ids.get(&id).copied()
    });
    let ended = match sender.read_back(0..sent.len(), &sent) {
        Ok(()) => Ok(()),
        Err(StopAt {
            index,
            stop: Stop::Failed(error),
        }) => {
            let error = refusal!("The transaction was committed, but: {error}");
            Err(Stop::Failed(error).at(index))
        }
        Err(unknown) => return Err(unknown),
    };
    sender.save().map_err(as_unknown)?;
    // If this fails, `reconcile` removes the action.
    let _ = server_action::remove(sender.work, &mut sender.run);
    ended
}

/// Journals a call of the transaction again, if it names new records by their stand-ins.
pub fn journal_real_ids(
    work: &Work,
    call: JournaledCall,
    real_ids: &RealIds,
) -> Result<JournaledCall> {
    if stand_in::occurrences(&json!(call.intent)).is_empty() {
        return Ok(call);
    }
    let intent = stand_in::with_real_ids(&call.intent, &|id| real_ids.get(&id).copied());
    call.restate(work.project(), intent)
}
