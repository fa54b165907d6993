//! A job of the companion: one run of Odoo in a child process, and what it reports.

use std::collections::BTreeMap;

use sdd_base::text;
use serde::Deserialize;

use crate::exception::Exception;

pub const MODEL: &str = "sdd.companion";

/// What a job is to do.
pub struct Order<'a> {
    pub modules: &'a [String],
    /// Empty to run no tests.
    pub tags: &'a str,
    /// Whether the server is to restart afterwards, so that it runs the new code.
    pub restart: bool,
    /// The time after which the job is stopped.
    pub seconds: u64,
    /// The copy of the database that is loaded, if it is not to be the target's own.
    pub copy: Option<&'a str>,
}

/// The kind of an [`Event`]. The first four are about one test.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Happening {
    Start,
    Stop,
    Skip,
    Fail,
    /// The test opens a browser.
    Browser,
    /// Odoo could not load.
    Crash,
    /// Odoo has logged a warning outside any test.
    Warning,
    /// The statements that the tests could have run.
    Statements,
    /// What a copy of the database holds.
    Census,
}

/// One thing that the child process has reported.
#[derive(Deserialize)]
pub struct Event {
    pub event: Happening,
    #[serde(default)]
    pub test: String,
    #[serde(default)]
    name: String,
    #[serde(default)]
    pub message: String,
    #[serde(default)]
    traceback: String,
    /// What a failed test has printed and logged.
    #[serde(default)]
    pub output: String,
    /// The page on which a tour has failed, as PNG in base64.
    #[serde(default)]
    pub picture: String,
    /// The first lines of the statements that have run since the last event, by file. A file is
    /// named from its module's folder on.
    #[serde(default)]
    pub lines: BTreeMap<String, Vec<u32>>,
    /// The first and the last line of each statement in a function, by file.
    #[serde(default)]
    pub statements: BTreeMap<String, Vec<(u32, u32)>>,
    pub(super) census: Option<Census>,
}

impl Event {
    pub fn is_crash(&self) -> bool {
        self.event == Happening::Crash
    }

    /// What was raised, for a failure or a crash.
    pub fn exception(&self) -> Exception {
        Exception {
            name: self.name.clone(),
            message: self.message.clone(),
            traceback: self.traceback.clone(),
        }
    }
}

/// How the child process ended.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Exited,
    Timeout,
    Stopped,
    /// Its supervisor was killed.
    Lost,
}

#[derive(Deserialize)]
pub struct End {
    pub outcome: Outcome,
    pub code: Option<i32>,
    pub restarts: bool,
    /// The end of the child's log, if it failed.
    #[serde(default)]
    pub log: String,
}

/// What has happened in a job since the last poll.
#[derive(Deserialize)]
pub(super) struct Polled {
    pub events: Vec<Event>,
    pub end: Option<End>,
}

/// By model, and by field with its model. What is empty is left out.
pub type Census = BTreeMap<String, Tally>;

#[derive(Clone, Deserialize)]
pub struct Tally {
    /// `model`, `sequence`, or the type of a field.
    pub kind: String,
    /// The model that has the field.
    pub model: String,
    /// A model's records, a field's values, or the next number of a sequence.
    pub count: u64,
    /// It is the same for the same values on the same records.
    pub checksum: i64,
}

/// A job that has ended, with all its events in order.
pub struct Job {
    pub events: Vec<Event>,
    pub end: End,
}

impl Job {
    /// What kept Odoo from loading, if anything did.
    pub fn crash(&self) -> Option<Exception> {
        let crash = self.events.iter().find(|event| event.is_crash())?;
        Some(crash.exception())
    }

    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        let is_warning = |event: &&Event| event.event == Happening::Warning;
        self.events
            .iter()
            .filter(is_warning)
            .map(|event| &event.message)
    }

    /// Why it did not run to its end, where Odoo raised nothing.
    pub fn interruption(&self, seconds: u64) -> String {
        match self.end.outcome {
            Outcome::Timeout => {
                format!("It was stopped at its limit of {seconds} s, with all that it had started.")
            }
            Outcome::Stopped => "It was cancelled, with all that it had started.".to_owned(),
            Outcome::Exited | Outcome::Lost => format!(
                "Odoo's process ended early. The end of its log:\n{}",
                text::tail(&self.end.log, 2000)
            ),
        }
    }
}
