//! A call between its two journal lines: the intent before it is sent, and the outcome after.

use odoo_client::Fault;

use super::image::Images;
use super::{effects, report};
use crate::checkpoint::Checkpoint;
use crate::checkpoint::journal::{Entry, Intent, Journal, Outcome, Record, State};
use crate::error::Result;
use crate::project::Project;

pub struct Flight {
    journal: Journal,
    pub intent: Intent,
}

impl Flight {
    pub fn begin(project: &Project, checkpoint: &Checkpoint, intent: Intent) -> Result<Self> {
        Self {
            journal: Journal::of(checkpoint),
            intent: Intent::default(),
        }
        .restate(project, intent)
    }

    /// For a call whose answer never came.
    pub fn resume(entry: Entry) -> Self {
        Self {
            journal: entry.journal,
            intent: entry.intent,
        }
    }

    /// The same call, now that the ids of the records that it names are known.
    pub fn restate(self, project: &Project, intent: Intent) -> Result<Self> {
        self.journal
            .append(project, &Record::Intent(Box::new(intent.clone())))?;
        Ok(Self { intent, ..self })
    }

    /// Journals the answer, which holds the ids of the new records. Nothing here may hide what became of the call, so a
    /// problem is a note: what is not journaled now, undo works out by itself.
    pub fn land(
        &self,
        project: &Project,
        images: &Images,
        answer: Result<Vec<i64>, &Fault>,
    ) -> (Outcome, Vec<String>) {
        let mut outcome = match answer {
            Ok(created_ids) => Outcome {
                state: State::Done,
                created_ids,
                ..Outcome::default()
            },
            Err(Fault::Unknown(_)) => Outcome::default(),
            Err(_) => Outcome {
                state: State::Refused,
                ..Outcome::default()
            },
        };
        let mut notes = Vec::new();
        if outcome.state == State::Done {
            outcome = effects::observe(images, &self.intent, &outcome, false).unwrap_or(outcome);
            notes.extend(report::done(&outcome));
        }
        notes.extend(
            self.note(project, &outcome)
                .err()
                .map(|error| format!("The outcome is not in the journal: {error}")),
        );
        (outcome, notes)
    }

    /// Journals that the call did run, as was found out later.
    pub fn land_late(
        &self,
        project: &Project,
        images: &Images,
        created_ids: Vec<i64>,
    ) -> Result<()> {
        let outcome = Outcome {
            state: State::Done,
            created_ids,
            ..Outcome::default()
        };
        self.note(
            project,
            &effects::observe(images, &self.intent, &outcome, true)?,
        )
    }

    /// Journals that the call never ran.
    pub fn call_off(&self, project: &Project) -> Result<()> {
        self.note(
            project,
            &Outcome {
                state: State::Refused,
                ..Outcome::default()
            },
        )
    }

    fn note(&self, project: &Project, outcome: &Outcome) -> Result<()> {
        self.journal.append(
            project,
            &Record::Outcome(self.intent.id.clone(), outcome.clone()),
        )
    }
}

/// What the records now show of a call whose answer never came.
pub fn look_again(images: &Images, intent: &Intent) -> Result<Outcome, Fault> {
    effects::observe(images, intent, &Outcome::default(), true)
}
