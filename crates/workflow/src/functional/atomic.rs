//! A whole batch in one transaction: for good, or as a rehearsal that is rolled back.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use odoo_client::condition::{Condition, Expect};
use odoo_client::{Fault, Object};
use sdd_base::digest::Digest;
use sdd_base::{clock, text};
use serde_json::{Value, json};

use super::action::{
    Ending, Results, {self},
};
use super::apply::{Applying, Stop};
use super::approval::Diff;
use super::batch::{Batch, Verb};
use super::calls::{
    Planned, {self},
};
use super::change::Step;
use super::run::{Run, Temporary};
use super::{Halt, Status, Work, halt, import, reconcile, rules};
use crate::data::image::Images;
use crate::data::{Action, Flight, unborn};
use crate::error::{Result, refusal};

enum Item {
    Call(Box<Planned>),
    /// In the form that the action takes.
    Check(Value),
}

/// What the action does, in order, each with the operations that it serves.
struct Job(Vec<(RangeInclusive<usize>, Item)>);

/// What the person must know of one transaction. Refuses where there can be none.
pub(super) fn terms(work: &Work) -> Result<String> {
    action::require_possible(&work.client)?;
    Ok("It runs in one transaction, through a temporary server action that is removed afterwards. A rollback does not take back \
        sequence numbers that were drawn, or mail and calls to other systems that went out.".to_owned())
}

fn check(model: &str, step: &Step, which: &str, condition: &Condition) -> Item {
    let bounds = match condition.expect {
        Expect::Exists => [1, u64::from(u32::MAX)],
        Expect::Missing => [0, 0],
        Expect::Count => [condition.count.unwrap_or_default(); 2],
    };
    let text = format!("Its {which} fails: expected {condition}, and found ");
    Item::Check(
        json!({ "model": model, "method": "", "ids": [], "context": step.context, "domain": condition.domain, "expect": bounds, "text": text }),
    )
}

impl Job {
    fn of(batch: &Batch, steps: &[Step]) -> Self {
        let (mut items, mut names) = (Vec::new(), Vec::new());
        for (index, (op, step)) in batch
            .operations
            .iter()
            .zip(steps)
            .enumerate()
            .filter(|(_, (_, step))| !step.changes.is_empty())
        {
            items.extend(step.precondition.as_ref().map(|condition| {
                (
                    index..=index,
                    check(&op.model, step, "precondition", condition),
                )
            }));
            for planned in calls::of(&op.model, &op.method, step) {
                match items.last_mut() {
                    Some((served, Item::Call(last))) if joins(last, &planned, *served.start()) => {
                        if let (Action::Create(all), Action::Create(more)) =
                            (&mut last.mutation.action, planned.mutation.action)
                        {
                            all.extend(more);
                        }
                        last.makes.extend(planned.makes);
                        *served = *served.start()..=index;
                    }
                    _ => items.push((index..=index, Item::Call(Box::new(planned)))),
                }
            }
            items.extend(step.postcondition.as_ref().map(|condition| {
                (
                    index..=index,
                    check(&op.model, step, "postcondition", condition),
                )
            }));
            names.extend(calls::names(&op.model, step));
        }
        if !names.is_empty() {
            let mutation = calls::creation(calls::NAMES, names, &Object::new());
            items.push((
                0..=steps.len() - 1,
                Item::Call(Box::new(Planned {
                    mutation,
                    makes: Vec::new(),
                })),
            ));
        }
        Self(items)
    }

    fn calls(&self) -> impl Iterator<Item = &Planned> {
        self.0.iter().filter_map(|(_, item)| {
            if let Item::Call(planned) = item {
                Some(&**planned)
            } else {
                None
            }
        })
    }

    fn to_json(&self) -> Vec<Value> {
        let serials: HashMap<_, _> = self
            .calls()
            .flat_map(|planned| &planned.makes)
            .zip(0..)
            .collect();
        let item = |(_, item): &(_, Item)| {
            let (mut call, makes) = match item {
                Item::Check(check) => (check.clone(), 0),
                Item::Call(planned) => {
                    let Planned { mutation, makes } = &**planned;
                    let call = &mutation.call;
                    let args = match &mutation.action {
                        Action::Create(records) => json!([records]),
                        _ => call.args.iter().map(|(_, value)| value.clone()).collect(),
                    };
                    let ids = call.ids.clone().unwrap_or_default();
                    (
                        json!({ "model": call.model, "method": call.method, "ids": ids, "context": call.context, "args": args, "kwargs": call.kwargs }),
                        makes.len(),
                    )
                }
            };
            call["slots"] = unborn::paths(&call)
                .into_iter()
                .map(|(path, id)| json!([path, serials.get(&id)]))
                .collect();
            call["makes"] = makes.into();
            call
        };
        self.0.iter().map(item).collect()
    }

    fn run(
        &self,
        work: &Work,
        batch: &Batch,
        name: &str,
        is_rehearsal: bool,
    ) -> Result<Ending, Fault> {
        let methods: BTreeSet<_> = batch
            .operations
            .iter()
            .filter(|op| op.verb() == Verb::Method)
            .map(|op| op.method.as_str())
            .collect();
        let id = action::create(&work.client, name, &methods)?;
        action::run(&work.client, id, self.to_json(), is_rehearsal)
    }

    /// The operation that a failed call served, and the failure in words.
    fn failure(&self, number: usize, why: &str) -> (usize, String) {
        let served = self
            .0
            .get(number)
            .map_or(0..=0, |(served, _)| served.clone());
        let others = (served.start() != served.end()).then(|| {
            format!(
                " The call served operations {} to {}.",
                served.start(),
                served.end()
            )
        });
        (
            *served.start(),
            format!(
                "{}{} The whole batch was rolled back.",
                text::clip(why, 2000),
                others.unwrap_or_default()
            ),
        )
    }
}

/// Whether a creation can go in one call with the one before, which serves the operations from `first` on.
fn joins(last: &Planned, next: &Planned, first: usize) -> bool {
    let (a, b) = (&last.mutation.call, &next.mutation.call);
    let is_older = |(_, id): &(_, i64)| unborn::place(*id).is_some_and(|(index, _)| index < first);
    !last.makes.is_empty()
        && !next.makes.is_empty()
        && (&a.model, &a.context) == (&b.model, &b.context)
        && unborn::paths(&b.args[0].1).iter().all(is_older)
}

fn temporary(work: &Work, batch: &Batch, calls: Vec<(String, Vec<i64>)>) -> Temporary {
    let unique = Digest::of(format!("{} {}", clock::now(), std::process::id()));
    let name = format!(
        "dsh-odoo-sdd: temporary, for batch {} ({})",
        batch.id,
        unique.short()
    );
    Temporary {
        name,
        target: work.target(),
        batch: batch.id.clone(),
        calls,
    }
}

/// Removes the action. If that fails, `reconcile` does it.
pub(super) fn clear(work: &Work, run: &mut Run) -> Result<()> {
    if let Some(temporary) = &run.action {
        action::remove(&work.client, &temporary.name)?;
    }
    run.action = None;
    run.save(work.project())
}

/// Each stand-in with the id that it became. `results` has a list for each item, and `calls` an entry.
pub(super) fn real_ids(calls: &[(String, Vec<i64>)], results: &Results) -> HashMap<i64, i64> {
    calls
        .iter()
        .zip(results)
        .flat_map(|((_, makes), ids)| makes.iter().copied().zip(ids.iter().copied()))
        .collect()
}

/// Journals a call of the transaction again, with real ids.
pub(super) fn restate(work: &Work, flight: Flight, real: &HashMap<i64, i64>) -> Result<Flight> {
    if unborn::paths(&json!(flight.intent)).is_empty() {
        return Ok(flight);
    }
    let intent = unborn::filled(&flight.intent, &|id| real.get(&id).copied());
    flight.restate(work.project(), intent)
}

pub(super) fn apply(applying: &mut Applying) -> Result<(), (usize, Stop)> {
    let (work, batch, steps) = (applying.work, applying.batch, &applying.approval.diff.steps);
    let first = steps
        .iter()
        .position(|step| !step.changes.is_empty())
        .unwrap_or_default();
    let at_first = |stop: Stop| (first, stop);
    let job = Job::of(batch, steps);
    let (flights, temporary) = prepare(applying, &job).map_err(at_first)?;
    let call_off = |applying: &mut Applying| {
        flights
            .iter()
            .flatten()
            .try_for_each(|flight| flight.call_off(work.project()))?;
        applying.report.has_changed = false;
        // The run's file keeps the action's name if this fails.
        let _ = clear(work, &mut applying.run);
        Ok(())
    };
    let results = match job.run(work, batch, &temporary.name, false) {
        Ok(Ending::Committed(results)) => results,
        Err(Fault::Unknown(why)) => return Err((first, Stop::Unknown(why))),
        ending => {
            call_off(applying).map_err(at_first)?;
            let (index, why) = match ending {
                Ok(Ending::Failed(number, why)) => job.failure(number, &why),
                Err(fault) => (first, format!("{fault} The whole batch was rolled back.")),
                Ok(_) => (first, "The server took it for a rehearsal.".to_owned()),
            };
            return Err((index, refusal!("{why}").into()));
        }
    };
    let real = real_ids(&temporary.calls, &results);
    let unknown = |error: crate::error::Error| (first, Stop::Unknown(error.to_string()));
    for (flight, ids) in flights
        .into_iter()
        .zip(results)
        .filter_map(|(flight, ids)| Some((flight?, ids)))
    {
        let flight = restate(work, flight, &real).map_err(unknown)?;
        flight.land(
            work.project(),
            &applying.images_for(&flight.intent.context),
            Ok(ids),
        );
    }
    super::run::note_created(&mut applying.records, &real);
    let sent = unborn::filled(steps, &|id| real.get(&id).copied());
    let ended = applying.read_back(0..steps.len(), &sent);
    if !matches!(ended, Err((_, Stop::Unknown(_)))) {
        applying.save().map_err(unknown)?;
        let _ = clear(work, &mut applying.run);
    }
    ended.map_err(|(index, stop)| match stop {
        Stop::Failed(error) => (
            index,
            refusal!("The transaction was committed, but: {error}").into(),
        ),
        other => (index, other),
    })
}

/// Journals each call, and saves the run. A check has no flight.
fn prepare(applying: &mut Applying, job: &Job) -> Result<(Vec<Option<Flight>>, Temporary), Stop> {
    let (work, approval) = (applying.work, applying.approval);
    applying.gate("Reading the records for the journal")?;
    action::require_possible(&work.client)?;
    let foreseen = job
        .calls()
        .map(|planned| applying.foresee(&planned.mutation))
        .collect::<Result<Vec<_>>>()?;
    let (mut intents, mut calls) = (foreseen.iter(), Vec::new());
    for (_, item) in &job.0 {
        calls.push(match (item, &mut intents) {
            (Item::Call(planned), intents) => (
                intents
                    .next()
                    .map(|intent| intent.id.clone())
                    .unwrap_or_default(),
                planned.makes.clone(),
            ),
            (Item::Check(_), _) => Default::default(),
        });
    }
    applying.gate("Running the transaction")?;
    for (index, step) in approval.diff.steps.iter().enumerate() {
        if step.changes.is_empty() {
            applying.record(index).ids.clone_from(&step.ids);
        } else {
            applying.begin(index, step);
        }
    }
    let temporary = temporary(work, applying.batch, calls);
    applying.run.action = Some(temporary.clone());
    applying.save()?;
    let mut intents = foreseen.into_iter();
    let mut flight = |item: &Item| {
        matches!(item, Item::Call(_))
            .then(|| intents.next())
            .flatten()
            .map(|intent| applying.take_off(intent))
            .transpose()
    };
    Ok((
        job.0
            .iter()
            .map(|(_, item)| flight(item))
            .collect::<Result<_>>()?,
        temporary,
    ))
}

/// Runs the batch and rolls it back. Returns what happened, in words.
pub fn rehearse(work: &Work, batch: &Batch) -> Result<String, Halt> {
    work.frame.documents()?;
    let is_import = batch.operations[0].verb() == Verb::Import;
    if let Some(why) = rules::against_one_transaction(batch).filter(|_| !is_import) {
        halt!("rejected", "{why}");
    }
    reconcile::require_settled(work, &Run::load(work.project(), &work.plan.spec_id)?)?;
    let diff = Diff::of(work, batch).or_status("rejected")?;
    if diff.is_empty() {
        return Ok("Everything is already so, and there is nothing to rehearse.".to_owned());
    }
    if is_import {
        return import::dry_run(work, batch, &diff.steps[0].context).or_status("stopped");
    }
    let terms = format!(
        "It is rolled back at its end. {}",
        terms(work).or_status("rejected")?
    );
    work.cx
        .approve_on(
            &work.client,
            &diff.question(work, batch, "Rehearse", &terms)?,
        )
        .or_status("not-approved")?;
    let _lock = work.lock()?;
    work.frame.documents()?;
    let mut run = Run::load(work.project(), &work.plan.spec_id)?;
    reconcile::require_settled(work, &run)?;
    let (job, temporary) = (
        Job::of(batch, &diff.steps),
        temporary(work, batch, Vec::new()),
    );
    // What the journal would refuse, the rehearsal must refuse too.
    let images = Images::new(&work.client, &batch.context);
    job.calls()
        .try_for_each(|planned| calls::foresee(&images, &planned.mutation).map(drop))
        .or_status("stopped")?;
    run.action = Some(temporary.clone());
    run.save(work.project())?;
    let ending = job.run(work, batch, &temporary.name, true);
    let is_cleared = !matches!(ending, Err(Fault::Unknown(_))) && clear(work, &mut run).is_ok();
    let left = if is_cleared {
        ""
    } else {
        " The temporary server action is still there: operation=reconcile removes it."
    };
    match ending {
        Ok(Ending::Failed(number, why)) => {
            let (index, why) = job.failure(number, &why);
            halt!(
                "stopped",
                "The rehearsal failed. {}: {why}{left}",
                batch.operations[index].title(index)
            )
        }
        Ok(_) => Ok(format!(
            "The rehearsal ran to its end and was rolled back: {}{left}",
            diff.sentences(batch)[0]
        )),
        Err(fault) => halt!(
            "stopped",
            "The rehearsal failed, and kept nothing: {fault}{left}"
        ),
    }
}
