//! Journals how far the undo of one call has got.

use std::collections::BTreeMap;

use super::replay::{Attempt, Losses};
use super::task::Task;
use crate::checkpoint::journal::{Entry, Progress, Record};
use crate::data::image::Images;
use crate::error::Result;
use crate::project::Project;

/// The progress of one call's steps, in this run and in earlier ones. What it says is on disk.
pub struct StepLog<'a> {
    project: &'a Project,
    entry: &'a Entry,
    steps: BTreeMap<String, Progress>,
}

fn floor_name(model: &str) -> String {
    format!("floor {model}")
}

impl<'a> StepLog<'a> {
    /// `steps` is the progress of earlier runs.
    pub fn new(project: &'a Project, entry: &'a Entry, steps: BTreeMap<String, Progress>) -> Self {
        Self {
            project,
            entry,
            steps,
        }
    }

    pub fn is_started(&self, task: Task) -> bool {
        self.steps.contains_key(&task.name())
    }

    pub fn is_finished(&self, task: Task) -> bool {
        matches!(self.steps.get(&task.name()), Some(Progress::Finished(_)))
    }

    /// Journals that the step is about to change Odoo, and says whether an earlier try got as far.
    pub fn record_start(&mut self, task: Task) -> Result<Attempt> {
        if self.is_started(task) {
            return Ok(Attempt::Repeated);
        }
        self.record(task.name(), Progress::Started(0))?;
        Ok(Attempt::First)
    }

    pub fn record_finish(&mut self, task: Task, losses: Losses) -> Result<()> {
        self.record(task.name(), Progress::Finished(losses))
    }

    /// Journals the model's highest id, unless that has been done.
    pub fn record_floor(&mut self, images: &Images, model: &str) -> Result<()> {
        let name = floor_name(model);
        if self.steps.contains_key(&name) {
            return Ok(());
        }
        let floor = images.highest_id(model)?;
        self.record(name, Progress::Started(floor))
    }

    /// The model's highest id before the undo made any record. Where that is not journaled, it is
    /// the highest that Odoo can give, so that no record counts as new.
    pub fn floor(&self, model: &str) -> i64 {
        match self.steps.get(&floor_name(model)) {
            Some(Progress::Started(floor)) => *floor,
            _ => i64::from(i32::MAX),
        }
    }

    /// What the finished steps could not restore.
    pub fn into_losses(self) -> Losses {
        let mut all = Losses::new();
        for progress in self.steps.into_values() {
            if let Progress::Finished(losses) = progress {
                all.extend(losses);
            }
        }
        all
    }

    fn record(&mut self, name: String, progress: Progress) -> Result<()> {
        let call_id = self.entry.intent.id.clone();
        let record = Record::Step(call_id, name.clone(), progress.clone());
        self.entry.journal.append(self.project, &record)?;
        self.steps.insert(name, progress);
        Ok(())
    }
}
