//! A call between its two journal lines: the intent before it is sent, and the outcome after.

use odoo_client::Fault;

use super::image::Images;
use super::observe::{Timing, observe};
use super::report;
use crate::checkpoint::Checkpoint;
use crate::checkpoint::journal::{Entry, Intent, Journal, Outcome, Record, State};
use crate::error::Result;
use crate::project::Project;

/// A call whose intent is on disk. A change is sent to Odoo only while there is one of these.
///
/// Until an outcome is recorded, the journal says that the call may have run. That is also what it
/// says after a crash, so dropping the value is safe: undo then looks at the records itself.
pub struct JournaledCall {
    journal: Journal,
    pub intent: Intent,
}

/// The outcome of a call that has been answered, with notes for the call's result.
pub struct Recorded {
    pub outcome: Outcome,
    pub notes: Vec<String>,
}

impl JournaledCall {
    /// If this fails, the call must not be sent.
    pub fn record_intent(
        project: &Project,
        checkpoint: &Checkpoint,
        intent: Intent,
    ) -> Result<Self> {
        Self::append_intent(project, checkpoint.journal(), intent)
    }

    /// For a call of an earlier run whose answer never came.
    pub fn resume(entry: Entry) -> Self {
        Self {
            journal: entry.journal,
            intent: entry.intent,
        }
    }

    /// Journals the same call again, now that the ids of the records that it names are known.
    pub fn restate(self, project: &Project, intent: Intent) -> Result<Self> {
        Self::append_intent(project, self.journal, intent)
    }

    fn append_intent(project: &Project, journal: Journal, intent: Intent) -> Result<Self> {
        journal.append(project, &Record::Intent(Box::new(intent.clone())))?;
        Ok(Self { journal, intent })
    }

    /// Journals Odoo's answer, which holds the ids of the new records, and what the call did.
    ///
    /// Nothing here may hide what became of the call, so a problem is only a note. What is not
    /// journaled now, undo works out by itself.
    pub fn record_outcome(
        &self,
        project: &Project,
        images: &Images,
        answer: Result<Vec<i64>, &Fault>,
    ) -> Recorded {
        let mut outcome = match answer {
            Ok(created_ids) => Outcome::done(created_ids),
            Err(Fault::Unknown(_)) => Outcome::unknown(),
            Err(_) => Outcome::refused(),
        };
        let mut notes = Vec::new();
        if outcome.state == State::Done {
            if let Ok(observed) = observe(images, &self.intent, &outcome, Timing::AtOnce) {
                outcome = observed;
            }
            notes = report::outcome_notes(&outcome);
        }
        if let Err(error) = self.append_outcome(project, outcome.clone()) {
            notes.push(format!("The outcome is not in the journal: {error}"));
        }
        Recorded { outcome, notes }
    }

    /// Journals that the call did run, as was found out later.
    pub fn record_late_success(
        &self,
        project: &Project,
        images: &Images,
        created_ids: Vec<i64>,
    ) -> Result<()> {
        let done = Outcome::done(created_ids);
        let observed = observe(images, &self.intent, &done, Timing::Late)?;
        self.append_outcome(project, observed)
    }

    /// Journals that the call never ran.
    pub fn record_not_run(&self, project: &Project) -> Result<()> {
        self.append_outcome(project, Outcome::refused())
    }

    fn append_outcome(&self, project: &Project, outcome: Outcome) -> Result<()> {
        let record = Record::Outcome(self.intent.id.clone(), outcome);
        self.journal.append(project, &record)
    }
}
