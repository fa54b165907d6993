//! Tries one step at a time, and journals what a second run must know of it.

use std::collections::BTreeSet;

use odoo_client::Fault;
use sdd_base::text;

use super::new_ids::NewIds;
use super::old_plugin::OldValues;
use super::replay::{Losses, Replay, Round, Step};
use super::step_log::StepLog;
use super::task::{Subject, Task, Work};
use super::{recreate, remove, restore};
use crate::checkpoint::journal::{DeletedRecord, Effect, Entry, NewRecord, UpdatedRecord};
use crate::data::image::Images;
use crate::data::references::References;
use crate::error::{Error, Result};

/// How many new records are checked and removed in one go.
const REMOVED_TOGETHER: usize = 250;

/// What the steps that undo one call work with.
///
/// A step that could mistake its own half-done work for someone else's journals its start before
/// it changes Odoo.
pub struct Steps<'a> {
    pub entry: &'a Entry,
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
        for group in by_model.flat_map(|records| records.chunks(REMOVED_TOGETHER)) {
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
        }
    }

    /// Odoo's refusal puts a step off. Any other error interrupts the undo.
    pub fn try_step(&mut self, task: Task, round: Round) -> Result<Step> {
        let tried = match task.work {
            Work::Recreate(record) => self.recreate(task, record, round),
            Work::Complete(record) => self.complete(record, round),
            Work::Restore(record) => self.restore(task, record, round),
            Work::Remove(family) => self.remove(task, family, round),
        };
        match tried {
            Err(Error::Odoo(failure)) if matches!(*failure.fault, Fault::Raised(_)) => {
                let Subject { model, id } = task.subject();
                let verb = task.verb();
                let refusal = text::clip(&text::one_line(&failure.fault.to_string()), 300);
                let why = format!("Odoo refused to {verb} {model} {id}: {refusal}");
                Ok(Step::Later(why))
            }
            other => other,
        }
    }

    fn recreate(&mut self, task: Task, record: &DeletedRecord, round: Round) -> Result<Step> {
        let Subject { model, id } = task.subject();
        let is_made_again = self.replay(round).present_id(model, id) != id;
        if is_made_again {
            return Ok(Step::Done(Losses::new()));
        }
        let attempt = self.log.record_start(task)?;
        let before = self.values_of_deleted(record)?;
        let floor = self.log.floor(model);
        let replay = self.replay(round);
        let new_id = match recreate::recreate(&replay, model, &before.values, floor, attempt)? {
            Step::Done(new_id) => new_id,
            Step::Later(why) => return Ok(Step::Later(why)),
        };
        self.new_ids.record(model, id, new_id)?;
        self.recreated.push(format!("{model} {id} is now {new_id}"));
        // What the record lacks is reported when it is completed.
        Ok(Step::Done(Losses::new()))
    }

    fn complete(&self, record: &DeletedRecord, round: Round) -> Result<Step> {
        let before = self.values_of_deleted(record)?;
        let floor = self.log.floor(&record.model);
        let step = recreate::complete(&self.replay(round), record, &before.values, floor)?;
        Ok(before.add_losses_to(step))
    }

    fn values_of_deleted<'r>(&self, record: &'r DeletedRecord) -> Result<OldValues<'r>, Fault> {
        if self.entry.is_from_old_plugin {
            return OldValues::of_deleted(self.images, record);
        }
        Ok(OldValues::as_journaled(&record.before))
    }

    fn restore(&mut self, task: Task, record: &UpdatedRecord, round: Round) -> Result<Step> {
        let attempt = self.log.record_start(task)?;
        let before = if self.entry.is_from_old_plugin {
            OldValues::of_updated(self.images, record)?
        } else {
            OldValues::as_journaled(&record.before)
        };
        let step = restore::restore(&self.replay(round), record, &before.values, attempt)?;
        Ok(before.add_losses_to(step))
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
        self.log.record_start(task)?;
        Ok(Step::Done(remove::remove(&self.replay(round), family)?))
    }
}
