//! Sending a batch operation by operation. If one fails, those before it stay.

use odoo_client::methods;
use sdd_base::refuse;

use super::report::{OperationResult, Stop, StopAt};
use super::sender::Sender;
use super::{import, read, undo};
use crate::data::stand_in::{self, StandIn};
use crate::error::Result;
use crate::functional::batch::Verb;
use crate::functional::change::ConditionKind::{self, Postcondition, Precondition};
use crate::functional::change::{OldValues, Step, calls};
use crate::functional::diff::{self, Differ, KnownIds, read_back};
use crate::functional::run::State;

pub(super) fn send(sender: &mut Sender) -> Result<(), StopAt> {
    let approval = sender.approval;
    let batch = sender.batch;
    import::claim_rows_of_lost_chunk(sender).map_err(|stop| stop.at(0))?;
    // The diff has just been compared with the records, so there is no need to read them again.
    if approval.diff.leaves_nothing_to_run(batch) && !sender.is_resumed {
        for (index, step) in approval.diff.steps.iter().enumerate() {
            end_as_already_so(sender, index, step).map_err(|stop| stop.at(index))?;
        }
        return Ok(());
    }
    for index in batch.indexes() {
        run_operation(sender, index).map_err(|stop| stop.at(index))?;
    }
    Ok(())
}

fn run_operation(sender: &mut Sender, index: usize) -> Result<(), Stop> {
    if let Some(record) = sender.records.get(&index)
        && record.is_in_effect()
        && record.approved_at == sender.approval.at
    {
        sender.report_applied(index, "applied before the interruption");
        return Ok(());
    }
    let count = sender.batch.operations.len();
    sender.require_may_go_on(&format!("Operation {} of {count}", index + 1))?;

    let verb = sender.batch.operations[index].verb();
    if verb == Verb::Read {
        return run_read(sender, index);
    }
    let step = diff::one_step(sender.diff_input(), index)?;
    if step.is_already_so() {
        return end_as_already_so(sender, index, &step);
    }
    require_approved(sender, index, &step)?;
    require_condition(sender, index, &step, Precondition)?;

    sender.begin(index, &step);
    sender.save()?;
    let result = match verb {
        Verb::Import => import::send(sender, &step)?,
        Verb::Undo => undo::send(sender)?,
        _ => return send_step(sender, index, &step),
    };
    end_with_result(sender, &step, result).map_err(Stop::after_change)
}

fn run_read(sender: &mut Sender, index: usize) -> Result<(), Stop> {
    let op = &sender.batch.operations[index];
    let mut differ = Differ::new(sender.diff_input(), index..index + 1, KnownIds::Doubted)?;
    let step = differ.step(index)?;
    require_condition(sender, index, &step, Precondition)?;
    let value = read::run(&sender.work.client, &mut differ.resolver, op, &step.context)?;
    let result = OperationResult {
        index,
        state: State::Applied,
        value,
        detail: String::new(),
    };
    end_with_result(sender, &step, result)
}

/// Ends an operation that has a result of its own and is not read back: a read, an import or an
/// undo.
fn end_with_result(sender: &mut Sender, step: &Step, result: OperationResult) -> Result<(), Stop> {
    require_condition(sender, result.index, step, Postcondition)?;
    sender.record(result.index).end(State::Applied);
    sender.report.results.push(result);
    Ok(())
}

fn end_as_already_so(sender: &mut Sender, index: usize, step: &Step) -> Result<(), Stop> {
    // Once it is applied, its postcondition may rightly fail, since a later operation may have
    // changed the record again.
    if !sender.record(index).is_in_effect() {
        require_condition(sender, index, step, Postcondition)?;
        sender.record(index).end(State::Applied);
    }
    let approval = sender.approval;
    let record = sender.record(index);
    record.approved_at.clone_from(&approval.at);
    if !step.ids.is_empty() {
        record.ids.clone_from(&step.ids);
    }
    sender.report_applied(index, "already so");
    Ok(())
}

/// Refuses a step that would do more than the person has approved.
fn require_approved(sender: &Sender, index: usize, live: &Step) -> Result<()> {
    let approved = with_real_ids(sender, &sender.approval.diff.steps[index]);
    let old_values = if sender.is_resumed {
        OldValues::MustMatch
    } else {
        OldValues::MayDiffer
    };
    if !approved.covers(live, old_values) {
        refuse!("It would now do something other than the approved diff, so it was not sent.");
    }
    Ok(())
}

fn require_condition(
    sender: &Sender,
    index: usize,
    step: &Step,
    kind: ConditionKind,
) -> Result<()> {
    let op = &sender.batch.operations[index];
    if let Some(why) = read_back::why_condition_fails(sender.work, op, step, kind)? {
        refuse!("Its {kind} fails: {why}.");
    }
    Ok(())
}

/// The step with the id of each record that has been created by now in place of its stand-in.
fn with_real_ids(sender: &Sender, step: &Step) -> Step {
    stand_in::with_real_ids(step, &|id| {
        let StandIn { operation, part } = StandIn::from_id(id)?;
        sender.records.get(&operation)?.ids.get(part).copied()
    })
}

/// Sends the step's calls, gives the new records their XML ids, and reads the result back.
fn send_step(sender: &mut Sender, index: usize, step: &Step) -> Result<(), Stop> {
    let batch = sender.batch;
    let op = &batch.operations[index];
    for mut planned in calls::for_step(op, step) {
        if op.verb() == Verb::Method {
            methods::name_arguments(&sender.work.client, &mut planned.mutation.call)?;
        }
        let created = sender.send_journaled(&planned.mutation)?;
        let has_more_to_send = step.changes.len() > created.len();
        let must_save_ids = !created.is_empty() && has_more_to_send;
        let real_ids = planned.stand_ins.into_iter().zip(created).collect();
        sender.note_created(&real_ids);
        if must_save_ids {
            sender.save()?;
        }
    }

    let sent = with_real_ids(sender, step);
    let xml_ids = calls::xml_id_rows(&op.model, &sent);
    if !xml_ids.is_empty() {
        sender.send_journaled(&calls::xml_id_creation(xml_ids))?;
    }
    if op.installs_app() {
        sender.images.forget_fields();
    }
    require_condition(sender, index, &sent, Postcondition)
        .map_err(|error| Stop::from(error).after_change())?;
    sender
        .read_back(index..index + 1, &[sent])
        .map_err(|stopped| stopped.stop)?;
    Ok(sender.save()?)
}
