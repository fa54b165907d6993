//! Finding the addon on a server, asking it, and following its jobs.

use std::collections::BTreeMap;
use std::thread;
use std::time::{Duration, Instant};

use sdd_base::Cancel;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::job::{Event, Job, MODEL, Order, Polled};
use super::sandbox::Sandbox;
use crate::call::{Call, Object};
use crate::client::Client;
use crate::fault::Fault;
use crate::modules;
use crate::target::Stage;

pub const MODULE: &str = "sdd_companion";
/// The addon reports the same number if it is of this release.
const PROTOCOL: u32 = 1;
pub(super) const OF_OTHER_RELEASE: &str = "The server's sdd_companion is of another release. Copy \
    it again from the plugin's package, and restart Odoo.";
/// How long the server holds back its answer about a job that is still running.
const POLL_SECONDS: u64 = 5;
/// For a server that does not answer, because it is restarting or its tables are locked.
const PATIENCE: Duration = Duration::from_secs(120);
const PAUSE_AFTER_FAILED_POLL: Duration = Duration::from_millis(500);
const PAUSE_BETWEEN_BRIEF_POLLS: Duration = Duration::from_millis(30);
const PAUSE_DURING_RESTART: Duration = Duration::from_millis(400);
/// The kinds of file that the companion lists.
pub const SUFFIXES: [&str; 7] = [".py", ".xml", ".csv", ".sql", ".js", ".css", ".scss"];

/// The addon on one server. Only [`Companion::find`] makes one, so to hold one proves that the
/// addon is installed and that the server is not production.
pub struct Companion<'c> {
    pub(super) client: &'c Client<'c>,
}

/// What the server has on its disk and in its process.
#[derive(Deserialize)]
pub struct Status {
    protocol: u32,
    /// What it can do beyond that protocol. An addon of an earlier release names nothing.
    #[serde(default)]
    extras: Vec<String>,
    /// A companion that does not say so needs a Python that can.
    can_isolate: Option<bool>,
    /// When the server's process started. It changes with a restart.
    pub(super) started: f64,
    /// `None` for a module that is not on the server's addons path.
    pub modules: BTreeMap<String, Option<Served>>,
}

impl Status {
    pub(super) fn has(&self, extra: &str) -> bool {
        self.extras.iter().any(|name| name == extra)
    }
}

/// One module as the server has it.
#[derive(Deserialize)]
pub struct Served {
    /// The SHA-256 of each, with LF line ends.
    pub files: BTreeMap<String, String>,
    /// The server runs the Python and the manifest that it has on disk.
    pub loaded: bool,
}

/// How a job is followed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pace {
    /// The server holds back its answer until there is an end.
    Waiting,
    /// For a job that closes all connections to the database, of which a waiting poll has one.
    Brief,
}

impl<'c> Companion<'c> {
    /// The inner error says how to get it. A server that gives no answer may well have it.
    pub fn find(client: &'c Client<'c>) -> Result<Result<Self, String>, Fault> {
        if client.target().stage() == Stage::Production {
            let why = "The companion addon is never used on production, or where \
                       ODOO_SDD_ENVIRONMENT is not declared.";
            return Ok(Err(why.to_owned()));
        }
        let found = match modules::read(client, &[MODULE.to_owned()]) {
            Ok(found) => found,
            Err(fault) if fault.is_unanswered() => return Err(fault),
            Err(refusal) => return Ok(Err(refusal.to_string())),
        };
        Ok(match found.first() {
            Some(module) if module.is_installed() => Ok(Self { client }),
            Some(_) => Err(format!(
                "The server has the companion addon: install it with odoo_module \
                 operation=install modules=[\"{MODULE}\"]."
            )),
            None => Err(format!(
                "The server lacks the companion addon. The person copies resources/odoo/{MODULE} \
                 from the plugin's package onto the addons path of this dev or staging server; \
                 then odoo_module operation=install modules=[\"{MODULE}\"]."
            )),
        })
    }

    /// For a caller that has found it before.
    pub(crate) fn known(client: &'c Client<'c>) -> Self {
        Self { client }
    }

    pub fn status(&self, names: &[String]) -> Result<Status, Fault> {
        let call = Call::new(MODEL, "status").arg("modules", names);
        let status: Status = self.client.fetch(&call)?;
        if status.protocol != PROTOCOL {
            return Err(Fault::NotRun(OF_OTHER_RELEASE.to_owned()));
        }
        Ok(status)
    }

    /// The errors that the server has logged in the last `minutes`.
    pub fn errors(&self, minutes: i64, limit: u64) -> Result<Vec<Object>, Fault> {
        let call = Call::new(MODEL, "errors")
            .arg("minutes", minutes)
            .arg("limit", limit);
        self.client.fetch(&call)
    }

    /// The warnings that the server has logged in that time. An earlier release keeps none.
    pub fn warnings(&self, since: Duration) -> Result<Vec<String>, Fault> {
        let asked = Instant::now();
        if !self.status(&[])?.has("warnings") {
            return Ok(Vec::new());
        }
        let seconds = (since + asked.elapsed()).as_secs_f64();
        self.client
            .fetch(&Call::new(MODEL, "warnings").arg("seconds", seconds))
    }

    /// The inner error says how to get one. It is ended after `seconds`.
    pub fn start_sandbox(
        &self,
        seconds: u64,
        copy: Option<&str>,
    ) -> Result<Result<Sandbox<'c>, String>, Fault> {
        let status = self.status(&[])?;
        if !status.has("sandbox") {
            return Ok(Err(OF_OTHER_RELEASE.to_owned()));
        }
        if status.can_isolate == Some(false) {
            let why =
                "The companion addon can try code without a trace only on Python 3.8 or later.";
            return Ok(Err(why.to_owned()));
        }
        Sandbox::start(self.client, seconds, copy).map(Ok)
    }

    /// Runs a job to its end, and waits for the restart that may follow. A cancelled call stops the
    /// job. `on_news` is given the events as they come.
    pub fn run(&self, order: &Order, on_news: &mut dyn FnMut(&[Event])) -> Result<Job, Fault> {
        let status = self.status(&[])?;
        let start = Call::new(MODEL, "start")
            .arg("modules", order.modules)
            .kwarg("tags", order.tags)
            .kwarg("restart", order.restart)
            .kwarg("seconds", order.seconds)
            .kwarg("copy", order.copy)
            .kwarg("measure", status.has("measure").then_some(true));
        let job_id: String = self.fetch_despite_cancel(&start)?;
        let job = self.follow(&job_id, order.seconds, Pace::Waiting, on_news)?;
        if job.end.restarts {
            self.await_restart(status.started)?;
        }
        Ok(job)
    }

    /// A job must not be left running because the call was cancelled while it started or stopped.
    pub(super) fn fetch_despite_cancel<T: DeserializeOwned>(
        &self,
        call: &Call,
    ) -> Result<T, Fault> {
        self.client.with_cancel(&Cancel::default()).fetch(call)
    }

    /// Polls until the job has ended. Once the call is cancelled, each poll asks the job to stop.
    pub(super) fn follow(
        &self,
        job_id: &str,
        seconds: u64,
        pace: Pace,
        on_news: &mut dyn FnMut(&[Event]),
    ) -> Result<Job, Fault> {
        let mut events = Vec::new();
        let mut last_answer = Instant::now();
        loop {
            let is_stopping = self.client.is_cancelled();
            let poll = Call::new(MODEL, "poll")
                .arg("job", job_id)
                .kwarg("after", events.len())
                .kwarg(
                    "wait",
                    if pace == Pace::Waiting {
                        POLL_SECONDS
                    } else {
                        0
                    },
                )
                .kwarg("stop", is_stopping);
            let answer: Result<Polled, Fault> = if is_stopping {
                self.fetch_despite_cancel(&poll)
            } else {
                self.client.fetch(&poll)
            };
            // A running job can keep the server's tables locked for all its time.
            let job_time = Duration::from_secs(if is_stopping { 0 } else { seconds });
            match answer {
                Ok(mut polled) => {
                    on_news(&polled.events);
                    events.append(&mut polled.events);
                    last_answer = Instant::now();
                    if let Some(end) = polled.end {
                        return Ok(Job { events, end });
                    }
                    if pace == Pace::Brief {
                        thread::sleep(PAUSE_BETWEEN_BRIEF_POLLS);
                    }
                }
                Err(fault) if last_answer.elapsed() > PATIENCE + job_time => {
                    return Err(Fault::Unknown(format!(
                        "The job was started, and the server has stopped answering: {fault}"
                    )));
                }
                // The cancellation ended this poll. The next one stops the job, with no pause.
                Err(_) if self.client.is_cancelled() && !is_stopping => {}
                Err(_) => thread::sleep(PAUSE_AFTER_FAILED_POLL),
            }
        }
    }

    /// Waits until another process answers than the one that began at `server_started`.
    pub(super) fn await_restart(&self, server_started: f64) -> Result<(), Fault> {
        let asked = Instant::now();
        loop {
            thread::sleep(PAUSE_DURING_RESTART);
            let why = match self.status(&[]) {
                Ok(status) if status.started != server_started => return Ok(()),
                Ok(_) => "it still runs the same process".to_owned(),
                Err(fault) => fault.to_string(),
            };
            if asked.elapsed() > PATIENCE || self.client.is_cancelled() {
                return Err(Fault::Unknown(format!(
                    "The server was told to restart, and has not been seen to come back: {why}"
                )));
            }
        }
    }
}
