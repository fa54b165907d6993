//! Applying an approved batch. Each operation is on disk before it is sent, and after.

use std::ops::Range;

use odoo_client::{Fault, Object, methods};
use sdd_base::{clock, refuse, text};
use serde_json::{Value, json};

use super::approval::{
    Approval, Diff, {self},
};
use super::batch::{Batch, Verb};
use super::change::Step;
use super::diff::{
    Differ, {self},
};
use super::run::{Imported, Phase, Record, Records, Run, State};
use super::{
    Halt, Status, Work, atomic, calls, compensate, halt, import, inspect, read_back, reconcile,
    words,
};
use crate::checkpoint::Checkpoint;
use crate::checkpoint::journal::Intent;
use crate::data::image::{Images, ids_in};
use crate::data::{Flight, Mutation, unborn};
use crate::error::{Error, Result};

/// How many sentences of an operation the run keeps for the runbook.
const KEPT_LINES: usize = 20;

/// What became of one operation.
pub struct Done {
    pub index: usize,
    pub state: State,
    pub value: Value,
    pub detail: String,
}

pub struct Report {
    pub results: Vec<Done>,
    /// Why the batch did not get to its end.
    pub stopped: Option<String>,
    pub has_changed: bool,
}

/// Why an operation did not get through.
pub(super) enum Stop {
    /// Between calls, so the approval still serves.
    Paused(Error),
    Failed(Error),
    Unknown(String),
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

pub(super) struct Applying<'a> {
    pub work: &'a Work<'a>,
    pub batch: &'a Batch,
    pub approval: &'a Approval,
    pub images: Images<'a>,
    pub run: Run,
    pub records: Records,
    checkpoint: Option<Checkpoint>,
    is_resumed: bool,
    pub report: Report,
}

/// `checkpoint` gives the one whose journal takes the changes.
pub fn apply(
    work: &Work,
    batch: &Batch,
    checkpoint: impl FnOnce() -> Result<Checkpoint>,
) -> Result<Report, Halt> {
    approval::require_backup(work, batch)?;
    let _lock = work.lock()?;
    let run = Run::load(work.project(), &work.plan.spec_id)?;
    reconcile::require_settled(work, &run)?;
    let (records, images) = (
        run.records(batch, work.target()),
        Images::new(&work.client, &batch.context),
    );
    let approval = match Approval::load(work, batch)? {
        Ok(approval) => approval,
        Err(why) => match Diff::of(work, batch) {
            Ok(diff)
                if diff.is_empty() && batch.operations.iter().all(|op| op.verb() != Verb::Read) =>
            {
                Approval::needless(work, batch, diff)?
            }
            _ => halt!(
                "not-approved",
                "{why} Nothing was sent. Ask with operation=approve."
            ),
        },
    };
    // An atomic batch has either run whole or not at all.
    let has_begun =
        |record: &Record| record.approved_at == approval.at && (!batch.atomic || record.stands());
    let is_resumed = records.values().any(has_begun);
    if !is_resumed {
        let live = diff::steps(work, &images, batch, &records).or_status("not-approved")?;
        if let Some(index) = live
            .iter()
            .zip(&approval.diff.steps)
            .position(|(live, approved)| live != approved)
        {
            Approval::use_up(work, batch)?;
            halt!(
                "not-approved",
                "{}: its records or its file have changed since the person saw the diff, so the approval is void. Nothing was sent. Ask again with operation=approve.",
                batch.operations[index].title(index)
            );
        }
    }
    let checkpoint = (!approval.diff.is_empty()).then(checkpoint).transpose()?;
    let report = Report {
        results: Vec::new(),
        stopped: None,
        has_changed: false,
    };
    let mut applying = Applying {
        work,
        batch,
        approval: &approval,
        images,
        run,
        records,
        checkpoint,
        is_resumed,
        report,
    };
    (applying.run.state, applying.run.batch_id) = (Phase::Running, Some(batch.id.clone()));
    let ended = if batch.atomic && !is_resumed && !approval.diff.is_empty() {
        atomic::apply(&mut applying)
    } else {
        applying.one_by_one()
    };
    applying.finish(ended)
}

impl Applying<'_> {
    pub fn save(&mut self) -> Result<()> {
        self.run
            .put(&self.batch.id, self.work.target(), &self.records);
        self.run.save(self.work.project())
    }

    /// All that may have changed since the last call: the brake, the grant, the documents.
    pub fn gate(&self, progress: &str) -> Result<(), Stop> {
        let check = || {
            if self.work.cx.cancel().has_fired() {
                refuse!("The call was cancelled.");
            }
            if self.work.cx.client()?.target() != self.work.client.target() {
                refuse!("The conversation's target has changed.");
            }
            self.approval
                .lapse(self.work, self.batch)?
                .map_or(Ok(()), |why| Err(Error::Refused(why)))
        };
        self.work.frame.progress(progress);
        check().map_err(Stop::Paused)
    }

    pub fn record(&mut self, index: usize) -> &mut Record {
        self.records
            .entry(index)
            .or_insert_with(|| Record::new(self.batch, index, self.work.client.target()))
    }

    /// Marks the operation as under way. The caller saves.
    pub fn begin(&mut self, index: usize, step: &Step) {
        let (approval, op) = (self.approval, &self.batch.operations[index]);
        let touches_access =
            op.verb() != Verb::Undo && words::touches_access(&self.images, op, step);
        let lines = &approval.diff.lines[index];
        let limit = if touches_access {
            lines.len()
        } else {
            KEPT_LINES.min(lines.len())
        };
        let more = (lines.len() > limit)
            .then(|| format!("And {} more like these, in plan.json.", lines.len() - limit));
        let lines: Vec<_> = lines[..limit]
            .iter()
            .map(|line| {
                self.work
                    .cx
                    .redactor
                    .known(&text::clip(line, 2000))
                    .into_owned()
            })
            .chain(more)
            .collect();
        (self.run.verified, self.report.has_changed) = (None, true);
        let record = self.record(index);
        if record.stands() {
            record.import = Imported {
                rows: record.import.rows,
                was_whole: true,
                ..Imported::default()
            };
        }
        (record.state, record.attempted_at, record.ids) =
            (State::InProgress, clock::now(), step.ids.clone());
        record.approved_at.clone_from(&approval.at);
        record.touches_access |= touches_access;
        record.companies = step
            .context
            .get("allowed_company_ids")
            .map(ids_in)
            .unwrap_or_default();
        record.companies.retain(|id| !unborn::is(*id));
        for line in lines {
            record
                .lines
                .extend((!record.lines.contains(&line)).then_some(line));
        }
    }

    /// The id that a stand-in has become.
    fn real(&self, id: i64) -> Option<i64> {
        let (index, part) = unborn::place(id)?;
        self.records.get(&index)?.ids.get(part).copied()
    }

    fn one_by_one(&mut self) -> Result<(), (usize, Stop)> {
        let count = self.batch.operations.len();
        if self.approval.diff.is_empty()
            && !self.is_resumed
            && self
                .batch
                .operations
                .iter()
                .all(|op| op.verb() != Verb::Read)
        {
            let approval = self.approval;
            return approval
                .diff
                .steps
                .iter()
                .enumerate()
                .try_for_each(|(index, step)| {
                    self.already_so(index, step).map_err(|stop| (index, stop))
                });
        }
        for index in 0..count {
            if self
                .records
                .get(&index)
                .is_some_and(|record| record.stands() && record.approved_at == self.approval.at)
            {
                self.note(index, "applied before the interruption".to_owned());
                continue;
            }
            self.gate(&format!("Operation {} of {count}", index + 1))
                .and_then(|()| self.operation(index))
                .map_err(|stop| (index, stop))?;
        }
        Ok(())
    }

    fn note(&mut self, index: usize, detail: String) {
        let value = json!(self.record(index).ids);
        self.report.results.push(Done {
            index,
            state: State::Applied,
            value,
            detail,
        });
    }

    pub fn already_so(&mut self, index: usize, step: &Step) -> Result<(), Stop> {
        // A later operation may rightly have moved the record on.
        if !self.record(index).stands() {
            self.require(index, "postcondition", step)?;
            self.record(index).end(State::Applied, String::new());
        }
        let at = self.approval.at.clone();
        let record = self.record(index);
        record.approved_at = at;
        if !step.ids.is_empty() {
            record.ids.clone_from(&step.ids);
        }
        self.note(index, "already so".to_owned());
        Ok(())
    }

    fn require(&self, index: usize, which: &str, step: &Step) -> Result<()> {
        let condition = if which == "precondition" {
            &step.precondition
        } else {
            &step.postcondition
        };
        match read_back::broken(
            self.work,
            &self.batch.operations[index].model,
            condition.as_ref(),
            &step.context,
        )? {
            Some(why) => refuse!("Its {which} fails: {why}."),
            None => Ok(()),
        }
    }

    fn operation(&mut self, index: usize) -> Result<(), Stop> {
        let (work, batch) = (self.work, self.batch);
        let op = &batch.operations[index];
        let mut differ = Differ::new(
            work,
            &self.images,
            batch,
            &self.records,
            index..index + 1,
            false,
        )?;
        let step = differ.step(index)?;
        if op.verb() == Verb::Read {
            self.require(index, "precondition", &step)?;
            let value = inspect::read(work, &mut differ, op, &step.context)?;
            self.require(index, "postcondition", &step)?;
            self.record(index).end(State::Applied, String::new());
            self.report.results.push(Done {
                index,
                state: State::Applied,
                value,
                detail: String::new(),
            });
            return Ok(());
        }
        if step.changes.is_empty() {
            return self.already_so(index, &step);
        }
        if !unborn::filled(&self.approval.diff.steps[index], &|id| self.real(id))
            .covers(&step, self.is_resumed)
        {
            refuse!("It would now do something other than the approved diff, so it was not sent.");
        }
        self.require(index, "precondition", &step)?;
        self.begin(index, &step);
        self.save()?;
        match op.verb() {
            Verb::Import => {
                return import::apply(self, &step).and_then(|done| self.conclude(&step, done));
            }
            Verb::Undo => {
                return compensate::apply(self).and_then(|done| self.conclude(&step, done));
            }
            _ => {}
        }
        for mut planned in calls::of(&op.model, &op.method, &step) {
            if op.verb() == Verb::Method {
                methods::name_arguments(&work.client, &mut planned.mutation.call)?;
            }
            let created = self.send(&planned.mutation)?;
            super::run::note_created(
                &mut self.records,
                &planned
                    .makes
                    .into_iter()
                    .zip(created.iter().copied())
                    .collect(),
            );
            if !created.is_empty() && step.changes.len() > created.len() {
                self.save()?;
            }
        }
        let sent = unborn::filled(&step, &|id| self.real(id));
        let names = calls::names(&op.model, &sent);
        if !names.is_empty() {
            self.send(&calls::creation(calls::NAMES, names, &Object::new()))?;
        }
        if op.installs() {
            self.images.forget_fields();
        }
        self.require(index, "postcondition", &sent)?;
        self.read_back(index..index + 1, &[sent])
            .map_err(|(_, stop)| stop)?;
        Ok(self.save()?)
    }

    /// For the one operation of an import or an undo.
    fn conclude(&mut self, step: &Step, done: Done) -> Result<(), Stop> {
        self.require(0, "postcondition", step)?;
        self.record(0).end(State::Applied, String::new());
        self.report.results.push(done);
        Ok(())
    }

    /// Ends each operation as applied or failed, by what Odoo holds now.
    pub fn read_back(&mut self, range: Range<usize>, sent: &[Step]) -> Result<(), (usize, Stop)> {
        let all = read_back::check(
            self.work,
            &self.images,
            self.batch,
            &self.records,
            range.clone(),
            sent,
        );
        let all = all.map_err(|error| {
            (
                range.start,
                Stop::Unknown(format!("It was sent, and could not be read back. {error}")),
            )
        })?;
        let mut first_wrong = None;
        for ((index, seen), step) in range.zip(all).zip(sent) {
            let at = self.approval.at.clone();
            let record = self.record(index);
            (record.ids, record.approved_at) = (seen.ids, at);
            record.kept.extend(seen.kept);
            match seen.wrong.filter(|_| !step.changes.is_empty()) {
                Some(why) => {
                    record.end(State::Failed, why.clone());
                    first_wrong.get_or_insert((index, Stop::Failed(Error::Refused(why))));
                }
                None if step.changes.is_empty() => {
                    if !record.stands() {
                        record.end(State::Applied, String::new());
                    }
                    self.note(index, "already so".to_owned());
                }
                None => {
                    record.end(State::Applied, String::new());
                    let own_form = (!seen.restated.is_empty())
                        .then(|| format!("; Odoo keeps {}", text::list(&seen.restated, 10)));
                    self.note(
                        index,
                        format!("done, and read back{}", own_form.unwrap_or_default()),
                    );
                }
            }
        }
        first_wrong.map_or(Ok(()), Err)
    }

    pub fn foresee(&self, mutation: &Mutation) -> Result<Intent> {
        calls::foresee(&self.images, mutation)
    }

    /// Journals the call's intent.
    pub fn take_off(&self, intent: Intent) -> Result<Flight> {
        let Some(checkpoint) = &self.checkpoint else {
            refuse!("A batch that was to change nothing now would. Approve it again.")
        };
        Flight::begin(
            self.work.project(),
            checkpoint,
            Intent {
                origin: Some(self.work.origin(&self.batch.id)),
                ..intent
            },
        )
    }

    /// In every language, as the journal keeps records.
    pub fn images_for(&self, context: &Object) -> Images<'_> {
        Images::new(&self.work.client, context).knowing(&self.images)
    }

    /// Returns the ids of the new records.
    fn send(&self, mutation: &Mutation) -> Result<Vec<i64>, Stop> {
        let (client, flight) = (&self.work.client, self.take_off(self.foresee(mutation)?)?);
        let answer = calls::send(client, mutation);
        let created = answer.as_ref().map(|result| mutation.created_ids(result));
        flight.land(
            self.work.project(),
            &self.images_for(&mutation.call.context),
            created.clone(),
        );
        created.map_err(|fault| match fault {
            Fault::Unknown(why) => Stop::Unknown(why.clone()),
            _ => Stop::Failed(methods::explain(client, &mutation.call, fault.clone()).into()),
        })
    }

    fn finish(mut self, ended: Result<(), (usize, Stop)>) -> Result<Report, Halt> {
        self.run.state = if ended.is_ok() {
            Phase::Idle
        } else {
            Phase::Blocked
        };
        let is_used_up = matches!(ended, Ok(()) | Err((_, Stop::Failed(_))));
        if let Err((index, stop)) = ended {
            let (state, why, next) = match stop {
                Stop::Paused(error) => (
                    State::Pending,
                    error.to_string(),
                    "apply goes on from here while the approval holds.",
                ),
                Stop::Failed(error) => (
                    State::Failed,
                    error.to_string(),
                    "Correct the cause, then approve and apply again: what is done is not done twice.",
                ),
                Stop::Unknown(why) => (
                    State::Indeterminate,
                    format!("OUTCOME UNKNOWN: {why}"),
                    "Do not send it again. Call operation=reconcile.",
                ),
            };
            let kept = self.work.cx.redactor.for_record(&text::clip(&why, 1000));
            if state != State::Pending || self.records.get(&index).is_some_and(Record::is_unsettled)
            {
                self.record(index).end(state, kept);
            }
            // The other operations of an atomic batch share its fate.
            let others = if state == State::Indeterminate {
                state
            } else {
                State::Pending
            };
            self.records
                .values_mut()
                .filter(|record| record.state == State::InProgress)
                .for_each(|record| record.state = others);
            self.report.results.push(Done {
                index,
                state,
                value: Value::Null,
                detail: why.clone(),
            });
            self.report.stopped = Some(format!(
                "{}: {why}\n{next}",
                self.batch.operations[index].title(index)
            ));
        }
        self.save()?;
        if is_used_up {
            Approval::use_up(self.work, self.batch)?;
        }
        Ok(self.report)
    }
}
