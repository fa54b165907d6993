//! Tries steps, those of one kind together, and journals what a second run must know of them.

use std::collections::BTreeSet;

use odoo_client::Fault;
use sdd_base::text;

use super::contacts::Contacts;
use super::new_ids::NewIds;
use super::old_plugin::OldValues;
use super::recreate::{self, Completing};
use super::remove;
use super::replay::{Awaited, Losses, NewerCalls, Replay, Round, Step};
use super::restore::{self, Restoring};
use super::step_log::StepLog;
use super::task::{Subject, Task, Work};
use super::untouched::Untouched;
use crate::checkpoint::journal::{DeletedRecord, Effect, Entry, NewRecord, UpdatedRecord};
use crate::data::image::Images;
use crate::data::references::References;
use crate::error::{Error, Result};
use crate::project::Project;

/// How many records go in one request. Odoo ends a request that takes over two minutes.
pub const TOGETHER: usize = 250;

/// What the steps that undo one call work with.
///
/// A step that could mistake its own half-done work for someone else's journals its start before
/// it changes Odoo.
pub struct Steps<'a> {
    pub project: &'a Project,
    pub entry: &'a Entry,
    pub newer_calls: NewerCalls,
    pub untouched: &'a Untouched,
    pub contacts: &'a Contacts,
    pub awaited: &'a Awaited,
    pub effects: &'a [Effect],
    pub images: &'a Images<'a>,
    pub references: &'a References,
    pub new_ids: &'a mut NewIds,
    /// It gets a line for each record that is made again.
    pub recreated: &'a mut Vec<String>,
    pub log: StepLog<'a>,
}

impl<'a> Steps<'a> {
    /// Removes the new records that have no lines, which an import has by the thousand. It needs no
    /// journal, because a second run finds them gone.
    pub fn remove_in_bulk(&self, round: Round) -> Result<BTreeSet<Subject<'a>>> {
        let mut without_lines = Vec::new();
        for effect in self.effects {
            if let Effect::Created { records } = effect
                && let [record] = records.as_slice()
            {
                without_lines.push(record);
            }
        }
        let by_model = without_lines.chunk_by(|a, b| a.model == b.model);
        let mut removed = BTreeSet::new();
        for group in by_model.flat_map(|records| records.chunks(TOGETHER)) {
            let model = group[0].model.as_str();
            let records: Vec<NewRecord> = group.iter().copied().cloned().collect();
            for id in remove::remove_together(&self.replay(round), &records)? {
                removed.insert(Subject { model, id });
            }
        }
        Ok(removed)
    }

    fn replay(&self, round: Round) -> Replay<'_> {
        Replay {
            images: self.images,
            references: self.references,
            new_ids: self.new_ids,
            ts: &self.entry.intent.ts,
            round,
            newer_calls: self.newer_calls,
            untouched: self.untouched,
            contacts: self.contacts,
            awaited: self.awaited,
        }
    }

    /// Tries tasks that [go with](Task::goes_with) each other, and gives the step of each.
    ///
    /// Odoo's refusal is narrowed down by halves, and puts off the one step that it is about. Any
    /// other error interrupts the undo.
    pub fn try_together(&mut self, tasks: &[Task], round: Round) -> Result<Vec<Step>> {
        let tried = match tasks[0].work {
            Work::Recreate(_) => self.recreate_all(tasks, round),
            Work::Complete(_) => self.complete(tasks, round),
            Work::Restore(_) => self.restore(tasks, round),
            Work::Remove(family) => self.remove(tasks[0], family, round).map(|step| vec![step]),
        };
        let refusal = match tried {
            Err(Error::Odoo(failure)) if matches!(*failure.fault, Fault::Raised(_)) => {
                failure.fault
            }
            other => return other,
        };
        if let [task] = tasks {
            let Subject { model, id } = task.subject();
            let verb = task.verb();
            let refusal = text::clip(&text::one_line(&refusal.to_string()), 300);
            let why = format!("Odoo refused to {verb} {model} {id}: {refusal}");
            return Ok(vec![Step::Later(why)]);
        }
        let (first_half, second_half) = tasks.split_at(tasks.len() / 2);
        let mut steps = self.try_together(first_half, round)?;
        steps.extend(self.try_together(second_half, round)?);
        Ok(steps)
    }

    fn recreate_all(&mut self, tasks: &[Task], round: Round) -> Result<Vec<Step>> {
        if let [task] = tasks
            && let Work::Recreate(record) = task.work
        {
            return Ok(vec![self.recreate(*task, record, round)?]);
        }
        if !self.entry.is_from_old_plugin {
            self.recreate_in_one_call(tasks, round)?;
        }
        let mut steps = Vec::new();
        for task in tasks {
            steps.extend(self.try_together(&[*task], round)?);
        }
        Ok(steps)
    }

    /// Makes those of the records that need no care of their own.
    fn recreate_in_one_call(&mut self, tasks: &[Task], round: Round) -> Result<()> {
        let model = tasks[0].subject().model;
        let mut untried = tasks.to_vec();
        untried.retain(|task| !self.log.is_started(*task));
        let before: Vec<_> = deleted_records(&untried)
            .map(|record| &record.before)
            .collect();
        let values = recreate::for_one_call(&self.replay(round), model, &before)?;
        let plain = untried.into_iter().zip(values);
        let (tasks, values): (Vec<_>, Vec<_>) = plain
            .filter_map(|(task, values)| Some((task, values?)))
            .unzip();
        if tasks.len() < 2 {
            return Ok(());
        }
        self.log.record_start(&tasks)?;
        let new_ids = recreate::create_all(self.images, model, values)?;
        let old_ids = tasks.iter().map(|task| task.subject().id);
        self.note_made_again(model, &old_ids.zip(new_ids).collect::<Vec<_>>())
    }

    fn note_made_again(&mut self, model: &str, old_and_new_ids: &[(i64, i64)]) -> Result<()> {
        self.new_ids.record(self.project, model, old_and_new_ids)?;
        for (old, new) in old_and_new_ids {
            self.recreated.push(format!("{model} {old} is now {new}"));
        }
        Ok(())
    }

    fn recreate(&mut self, task: Task, record: &DeletedRecord, round: Round) -> Result<Step> {
        let Subject { model, id } = task.subject();
        let is_made_again = self.replay(round).present_id(model, id) != id;
        if is_made_again {
            return Ok(Step::Done(Losses::new()));
        }
        let attempt = self.log.attempt(task);
        self.log.record_start(&[task])?;
        let before = self.values_of_deleted(record)?;
        let floor = self.log.floor(model);
        let replay = self.replay(round);
        let new_id = match recreate::recreate(&replay, model, &before.values, floor, attempt)? {
            Step::Done(new_id) => new_id,
            Step::Later(why) => return Ok(Step::Later(why)),
        };
        self.note_made_again(model, &[(id, new_id)])?;
        // What the record lacks is reported when it is completed.
        Ok(Step::Done(Losses::new()))
    }

    fn complete(&self, tasks: &[Task], round: Round) -> Result<Vec<Step>> {
        let model = tasks[0].subject().model;
        let mut old_values = Vec::new();
        for record in deleted_records(tasks) {
            old_values.push(self.values_of_deleted(record)?);
        }
        let mut all = Vec::new();
        for (record, old) in deleted_records(tasks).zip(&old_values) {
            let before = &old.values;
            all.push(Completing { record, before });
        }
        let steps = recreate::complete(&self.replay(round), model, &all, self.log.floor(model))?;
        Ok(with_losses(old_values, steps))
    }

    fn values_of_deleted<'r>(&self, record: &'r DeletedRecord) -> Result<OldValues<'r>, Fault> {
        if self.entry.is_from_old_plugin {
            return OldValues::of_deleted(self.images, record);
        }
        Ok(OldValues::as_journaled(&record.before))
    }

    fn restore(&mut self, tasks: &[Task], round: Round) -> Result<Vec<Step>> {
        let mut old_values = Vec::new();
        for record in updated_records(tasks) {
            old_values.push(if self.entry.is_from_old_plugin {
                OldValues::of_updated(self.images, record)?
            } else {
                OldValues::as_journaled(&record.before)
            });
        }
        let mut all = Vec::new();
        for ((task, record), old) in tasks.iter().zip(updated_records(tasks)).zip(&old_values) {
            all.push(Restoring {
                record,
                before: &old.values,
                attempt: self.log.attempt(*task),
            });
        }
        self.log.record_start(tasks)?;
        let steps = restore::restore(&self.replay(round), tasks[0].subject().model, &all)?;
        Ok(with_losses(old_values, steps))
    }

    fn remove(&mut self, task: Task, family: &[NewRecord], round: Round) -> Result<Step> {
        let replay = self.replay(round);
        // Once the record itself is gone, its lines look changed. So they are not checked again.
        let is_half_removed =
            self.log.is_started(task) && remove::existing(&replay, &family[0])?.is_empty();
        if !is_half_removed && let Some(reason) = remove::reason_to_keep(&replay, family)? {
            let Subject { model, id } = task.subject();
            let id = replay.present_id(model, id);
            let why = format!("{model} {id} was not removed, because {reason}");
            return Ok(replay.postpone_or_give_up(why));
        }
        self.log.record_start(&[task])?;
        Ok(Step::Done(remove::remove(&self.replay(round), family)?))
    }
}

fn deleted_records<'t>(tasks: &[Task<'t>]) -> impl Iterator<Item = &'t DeletedRecord> {
    tasks.iter().filter_map(|task| match task.work {
        Work::Recreate(record) | Work::Complete(record) => Some(record),
        Work::Restore(_) | Work::Remove(_) => None,
    })
}

fn updated_records<'t>(tasks: &[Task<'t>]) -> impl Iterator<Item = &'t UpdatedRecord> {
    tasks.iter().filter_map(|task| match task.work {
        Work::Restore(record) => Some(record),
        Work::Recreate(_) | Work::Complete(_) | Work::Remove(_) => None,
    })
}

fn with_losses(old_values: Vec<OldValues>, steps: Vec<Step>) -> Vec<Step> {
    let pairs = old_values.into_iter().zip(steps);
    pairs.map(|(old, step)| old.add_losses_to(step)).collect()
}
