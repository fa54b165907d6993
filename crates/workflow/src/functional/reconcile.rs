//! Finding out what became of an operation whose answer never came. It sends no operation again.

use std::collections::HashMap;

use sdd_base::{clock, text};

use super::batch::{Batch, Verb};
use super::change::Change;
use super::diff::{
    Differ, {self},
};
use super::run::{
    Phase, Record, Records, Run, State, {self},
};
use super::{Halt, Status, Work, action, atomic, halt, import, read_back};
use crate::checkpoint::journal::{
    Entry, {self},
};
use crate::data::image::Images;
use crate::data::{
    Flight, unborn, {self},
};
use crate::error::Result;

/// Longer than Odoo's workers and the proxies before them let a request live.
const MINUTES_IN_FLIGHT: i64 = 15;

pub(super) enum Finding {
    Applied,
    /// Sending what is left of it can do no harm.
    Open,
    Undecidable(String),
}

/// The person's word on one operation.
pub struct Decision<'a> {
    pub is_applied: bool,
    pub resolution: &'a str,
}

pub(super) fn require_settled(work: &Work, run: &Run) -> Result<(), Halt> {
    if let Some(record) = run.unsettled().find(|record| record.is_on(work.target())) {
        halt!(
            "needs-reconcile",
            "Operation {} of batch {} is under way, or its outcome is unknown. Nothing was sent. Call operation=reconcile.",
            record.index,
            record.batch_id
        );
    }
    if let Some(temporary) = &run.action {
        halt!(
            "needs-reconcile",
            "The server may still have the temporary action of batch {}. Call operation=reconcile.",
            temporary.batch
        );
    }
    Ok(())
}

/// The journal's calls of the record's last attempt.
fn entries(work: &Work, record: &Record) -> Result<Vec<Entry>> {
    let origin = Some(work.origin(&record.batch_id));
    data::entries_where(work.project(), |entry| {
        entry.intent.origin == origin
            && entry.is_for(work.client.target())
            && entry.intent.ts >= record.attempted_at
    })
}

pub(super) fn is_unknown(entry: &Entry) -> bool {
    entry.outcome.state == journal::State::Unknown
}

/// For a call that shows no trace, and must not run twice.
pub(super) fn traceless(entry: &Entry) -> Finding {
    if clock::is_after(&entry.intent.ts, -MINUTES_IN_FLIGHT) {
        Finding::Undecidable(format!(
            "Odoo shows no trace of it, but the call of {} may still be on its way. After {MINUTES_IN_FLIGHT} minutes, reconcile takes it as not run",
            entry.intent.ts
        ))
    } else {
        Finding::Open
    }
}

/// Returns a line for each thing that it looked at, and whether all is settled.
pub fn reconcile(work: &Work) -> Result<(Vec<String>, bool), Halt> {
    let _lock = work.lock()?;
    let mut run = Run::load(work.project(), &work.plan.spec_id)?;
    let mut batches: Vec<_> = run
        .unsettled()
        .filter(|record| record.is_on(work.target()))
        .map(|record| record.batch_id.clone())
        .collect();
    batches.dedup();
    let mut lines = Vec::new();
    if let Some(temporary) = run.action.clone() {
        if temporary.target != work.target() {
            halt!(
                "blocked",
                "Batch {} was interrupted on another target. Choose that instance, and reconcile there.",
                temporary.batch
            );
        }
        lines.push(transaction(work, &mut run, &temporary)?);
        batches.retain(|batch| *batch != temporary.batch);
    }
    for id in &batches {
        let places: Vec<_> = (0..run.ops.len())
            .filter(|place| {
                run.ops[*place].is_unsettled()
                    && run.ops[*place].batch_id == *id
                    && run.ops[*place].is_on(work.target())
            })
            .collect();
        for place in places {
            let mut record = run.ops[place].clone();
            let finding = match work.plan.batch(id) {
                Ok(batch) if record.index < batch.operations.len() => {
                    operation(work, &batch, &run, &mut record)?
                }
                _ => Finding::Undecidable("the plan no longer has it".to_owned()),
            };
            let (state, words) = match finding {
                Finding::Applied => (State::Applied, "applied; Odoo holds its result".to_owned()),
                Finding::Open => (
                    State::Pending,
                    "not finished; apply does what is left of it".to_owned(),
                ),
                Finding::Undecidable(why) => (State::Indeterminate, format!("undecidable: {why}")),
            };
            lines.push(format!(
                "Batch {id}, operation {} ({}): {words}.",
                record.index,
                text::quote(&record.intent, 80)
            ));
            record.end(
                state,
                if state == State::Indeterminate {
                    words
                } else {
                    String::new()
                },
            );
            run.ops[place] = record;
        }
    }
    if lines.is_empty() {
        halt!(
            "nothing-to-reconcile",
            "No operation on this target has an unknown outcome."
        );
    }
    let is_settled = close(work, &mut run)?;
    Ok((lines, is_settled))
}

fn close(work: &Work, run: &mut Run) -> Result<bool> {
    let is_settled = !run.unsettled().any(|record| record.is_on(work.target()));
    run.state = if is_settled {
        Phase::Idle
    } else {
        Phase::Blocked
    };
    run.save(work.project()).map(|()| is_settled)
}

/// An atomic batch or a rehearsal, whose action tells for certain whether it was committed.
fn transaction(work: &Work, run: &mut Run, temporary: &run::Temporary) -> Result<String, Halt> {
    let (project, results) = (
        work.project(),
        action::settle(&work.client, &temporary.name)?,
    );
    let numbers: HashMap<_, _> = temporary
        .calls
        .iter()
        .enumerate()
        .map(|(number, (id, _))| (id, number))
        .collect();
    let real = atomic::real_ids(&temporary.calls, results.as_ref().unwrap_or(&Vec::new()));
    for entry in data::entries_where(project, |entry| {
        is_unknown(entry) && numbers.contains_key(&entry.intent.id)
    })? {
        let created = results
            .as_ref()
            .and_then(|results| results.get(numbers[&entry.intent.id]).cloned());
        let flight = atomic::restate(work, Flight::resume(entry), &real)?;
        match created {
            Some(ids) => flight.land_late(
                project,
                &Images::new(&work.client, &flight.intent.context),
                ids,
            )?,
            None => flight.call_off(project)?,
        }
    }
    let is_own = |record: &Record| {
        record.is_unsettled() && record.batch_id == temporary.batch && record.is_on(work.target())
    };
    if results.is_some() && run.ops.iter().any(is_own) {
        let batch = work.plan.batch(&temporary.batch)?;
        let mut records = run.records(&batch, work.target());
        run::note_created(&mut records, &real);
        let (all, images) = (
            0..batch.operations.len(),
            Images::new(&work.client, &batch.context),
        );
        // The records may have changed since, which is for `verify` to say.
        let seen = read_back::check(
            work,
            &images,
            &batch,
            &records,
            all.clone(),
            &vec![Default::default(); all.len()],
        );
        let approved_at = records
            .values()
            .map(|record| record.approved_at.clone())
            .max()
            .unwrap_or_default();
        for (record, seen) in records.values_mut().zip(seen.unwrap_or_default()) {
            record.kept.extend(seen.kept);
        }
        for record in records.values_mut() {
            record.approved_at.clone_from(&approved_at);
            record.end(State::Applied, String::new());
        }
        run.put(&batch.id, work.target(), &records);
    }
    run.ops
        .iter_mut()
        .filter(|record| is_own(record))
        .for_each(|record| record.end(State::Pending, String::new()));
    run.save(project)?;
    atomic::clear(work, run)?;
    let fate = match results {
        Some(_) => "its transaction was committed whole",
        None => "nothing of its transaction was kept, and it can no longer run",
    };
    Ok(format!(
        "Batch {}: {fate}. The temporary server action is removed.",
        temporary.batch
    ))
}

fn operation(work: &Work, batch: &Batch, run: &Run, record: &mut Record) -> Result<Finding> {
    let (index, images) = (record.index, Images::new(&work.client, &batch.context));
    let (op, mut known) = (&batch.operations[index], run.records(batch, work.target()));
    if record.digest != Some(op.digest()) {
        // The TypeScript plugin journaled nothing before the call, so only the records can tell.
        let step = diff::steps(work, &images, batch, &known)
            .ok()
            .map(|mut steps| steps.swap_remove(index));
        return Ok(match step.filter(|step| step.changes.is_empty()) {
            Some(_) => Finding::Applied,
            None => Finding::Undecidable(
                "Odoo does not hold its result, and nothing tells whether the call ran".to_owned(),
            ),
        });
    }
    let entries = entries(work, record)?;
    match op.verb() {
        Verb::Import => return import::reconcile(work, batch, record, entries),
        Verb::Undo | Verb::Read => return Ok(Finding::Open),
        _ => {}
    }
    let mut finding = None;
    for entry in entries {
        finding = call(work, batch, &images, &mut known, index, entry)?.or(finding);
    }
    (record.ids, record.created_ids) =
        (known[&index].ids.clone(), known[&index].created_ids.clone());
    if let Some(finding) = finding {
        return Ok(finding);
    }
    let Ok(step) = Differ::new(work, &images, batch, &known, index..index + 1, false)
        .and_then(|mut differ| differ.step(index))
    else {
        return Ok(Finding::Open);
    };
    let seen = read_back::check(
        work,
        &images,
        batch,
        &known,
        index..index + 1,
        std::slice::from_ref(&step),
    )?
    .remove(0);
    let is_made = !record.created_ids.is_empty()
        && step
            .changes
            .iter()
            .all(|change| matches!(change, Change::Update { .. }));
    let has_run = op.verb() == Verb::Method && !self::entries(work, record)?.is_empty();
    let is_done = step.changes.is_empty() || has_run || (is_made && seen.wrong.is_none());
    if !is_done
        || read_back::broken(work, &op.model, step.postcondition.as_ref(), &step.context)?.is_some()
    {
        return Ok(Finding::Open);
    }
    record.kept.extend(seen.kept);
    Ok(Finding::Applied)
}

/// Journals what became of one call, and notes the records that it made. A finding ends the matter for the operation.
fn call(
    work: &Work,
    batch: &Batch,
    images: &Images,
    known: &mut Records,
    index: usize,
    entry: Entry,
) -> Result<Option<Finding>> {
    let (op, project) = (&batch.operations[index], work.project());
    let own = Images::new(&work.client, &entry.intent.context).knowing(images);
    let birth = entry
        .intent
        .births
        .iter()
        .find(|birth| birth.under.is_none() && birth.model == op.model)
        .cloned();
    let waiting: Vec<_> = known[&index]
        .ids
        .iter()
        .copied()
        .filter(|id| unborn::is(*id))
        .collect();
    let mut created = entry.outcome.created_ids.clone();
    if is_unknown(&entry) {
        let outcome = data::look_again(&own, &entry.intent)?;
        let live = Differ::new(work, images, batch, known, index..index + 1, false)
            .and_then(|mut differ| differ.step(index))
            .ok();
        created = outcome.created_ids;
        if let (Some(birth), Some(live), true) = (&birth, &live, created.is_empty()) {
            // Odoo may have stored the values in another form, and the identity still finds them.
            let ours = data::made_by_us(&own, &op.model, birth.floor)?;
            created = live
                .ids
                .iter()
                .copied()
                .filter(|id| ours.contains(id))
                .collect();
            created.truncate(if created.len() == birth.count {
                birth.count
            } else {
                0
            });
        }
        let has_run = match &birth {
            Some(_) => !created.is_empty(),
            None => {
                outcome.effects.is_some_and(|effects| !effects.is_empty())
                    || live.is_some_and(|live| live.changes.is_empty())
            }
        };
        let is_repeatable = op.verb() != Verb::Method
            && (entry.intent.births.is_empty() || entry.intent.model != op.model);
        if !has_run {
            return Ok(Some(match outcome.losses.first() {
                _ if is_repeatable => Finding::Open,
                Some(loss) => Finding::Undecidable(loss.clone()),
                None => match traceless(&entry) {
                    Finding::Open => Flight::resume(entry)
                        .call_off(project)
                        .map(|()| Finding::Open)?,
                    other => other,
                },
            }));
        }
        Flight::resume(entry).land_late(project, &own, created.clone())?;
    }
    if birth.is_some() {
        run::note_created(known, &waiting.into_iter().zip(created).collect());
    }
    Ok(None)
}

/// Settles the first operation that [`reconcile`] could not, on the person's word.
pub fn decide(work: &Work, decision: &Decision) -> Result<(String, bool), Halt> {
    let project = work.project();
    let find = |run: &Run| {
        let is_meant = |record: &Record| record.is_unsettled() && record.is_on(work.target());
        run.ops.iter().position(is_meant)
    };
    let run = Run::load(project, &work.plan.spec_id)?;
    let Some(shown) = find(&run).map(|place| &run.ops[place]) else {
        halt!("rejected", "No operation is undecidable.")
    };
    let (word, then) = if decision.is_applied {
        ("applied", "it is never sent again")
    } else {
        ("failed", "apply sends it again")
    };
    let question = format!(
        "Take operation {} of batch {} ({}) on {} as {word}, so that {then}? It was to do this: {} The plugin finds it {}. The agent says: {}. Look at Odoo before you answer.",
        shown.index,
        shown.batch_id,
        text::quote(&shown.intent, 120),
        work.client.target(),
        text::clip(&shown.lines.join(" "), 600),
        shown.error,
        text::quote(decision.resolution, 300)
    );
    work.cx
        .approve_on(&work.client, &question)
        .or_status("blocked")?;
    let _lock = work.lock()?;
    let mut run = Run::load(project, &work.plan.spec_id)?;
    let is_same = |record: &&mut Record| {
        (&record.batch_id, record.index, &record.attempted_at)
            == (&shown.batch_id, shown.index, &shown.attempted_at)
    };
    let Some(record) = find(&run).map(|place| &mut run.ops[place]).filter(is_same) else {
        halt!(
            "blocked",
            "The run changed while the person was deciding. Call reconcile again."
        )
    };
    if !decision.is_applied {
        entries(work, record)?
            .into_iter()
            .filter(is_unknown)
            .try_for_each(|entry| Flight::resume(entry).call_off(project))?;
    }
    // An import goes on with its next chunk.
    let has_more = decision.is_applied && record.import.sending > record.import.done;
    if has_more {
        record.import.done = record.import.sending;
    }
    record.end(
        if has_more {
            State::Pending
        } else if decision.is_applied {
            State::Applied
        } else {
            State::Failed
        },
        String::new(),
    );
    record.resolution = work
        .cx
        .redactor
        .for_record(&text::clip(decision.resolution, 1000));
    record.rest.insert("decided".to_owned(), word.into());
    let line = format!(
        "Batch {}, operation {}: {word}, on the person's word.",
        shown.batch_id, shown.index
    );
    Ok((line, close(work, &mut run)?))
}
