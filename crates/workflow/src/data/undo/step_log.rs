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

    pub fn attempt(&self, task: Task) -> Attempt {
        if self.is_started(task) {
            Attempt::Repeated
        } else {
            Attempt::First
        }
    }

    /// Journals that the steps are about to change Odoo.
    pub fn record_start(&mut self, tasks: &[Task]) -> Result<()> {
        let new = tasks.iter().filter(|task| !self.is_started(**task));
        self.record(
            new.map(|task| (task.name(), Progress::Started(0)))
                .collect(),
        )
    }

    pub fn record_finish(&mut self, finished: Vec<(Task, Losses)>) -> Result<()> {
        let with_progress = |(task, losses): (Task, _)| (task.name(), Progress::Finished(losses));
        self.record(finished.into_iter().map(with_progress).collect())
    }

    /// Journals the model's highest id, unless that has been done.
    pub fn record_floor(&mut self, images: &Images, model: &str) -> Result<()> {
        let name = floor_name(model);
        if self.steps.contains_key(&name) {
            return Ok(());
        }
        let floor = images.highest_id(model)?;
        self.record(vec![(name, Progress::Started(floor))])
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

    fn record(&mut self, steps: Vec<(String, Progress)>) -> Result<()> {
        let call_id = &self.entry.intent.id;
        let to_record = |(name, progress): &(String, Progress)| {
            Record::Step(call_id.clone(), name.clone(), progress.clone())
        };
        let records: Vec<_> = steps.iter().map(to_record).collect();
        self.entry.journal.append_all(self.project, &records)?;
        self.steps.extend(steps);
        Ok(())
    }
}
