//! The optional addon `resources/odoo/sdd_companion`, which sees the server's files and runs Odoo in a child process.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use sdd_base::Cancel;
use serde::Deserialize;

use crate::{Call, Client, Exception, Fault, Object, Stage, modules};

pub const MODEL: &str = "sdd.companion";
const MODULE: &str = "sdd_companion";
const PROTOCOL: u32 = 1;
/// How long the server holds back its answer about a job that is still running.
const POLL_SECONDS: u64 = 5;
/// For a server that does not answer, because it is restarting or its tables are locked.
const PATIENCE: Duration = Duration::from_secs(120);
/// The kinds of file that the companion lists.
pub const SUFFIXES: [&str; 7] = [".py", ".xml", ".csv", ".sql", ".js", ".css", ".scss"];

pub struct Companion<'c>(&'c Client<'c>);

#[derive(Deserialize)]
pub struct Status {
    protocol: u32,
    started: f64,
    /// `None` for a module that is not on the server's addons path.
    pub modules: BTreeMap<String, Option<Served>>,
}

#[derive(Deserialize)]
pub struct Served {
    /// The SHA-256 of each, with LF line ends.
    pub files: BTreeMap<String, String>,
    /// The server runs the Python and the manifest that it has on disk.
    pub loaded: bool,
}

pub struct Order<'a> {
    pub modules: &'a [String],
    /// Empty to run no tests.
    pub tags: &'a str,
    pub restart: bool,
    pub seconds: u64,
}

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
}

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
}

impl Event {
    pub fn exception(&self) -> Exception {
        Exception {
            name: self.name.clone(),
            message: self.message.clone(),
            traceback: self.traceback.clone(),
        }
    }
}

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

#[derive(Deserialize)]
struct Polled {
    events: Vec<Event>,
    end: Option<End>,
}

pub struct Job {
    pub events: Vec<Event>,
    pub end: End,
}

impl Job {
    pub fn crash(&self) -> Option<Exception> {
        self.events
            .iter()
            .find(|event| event.event == Happening::Crash)
            .map(Event::exception)
    }

    /// Why it did not run to its end, where Odoo raised nothing.
    pub fn interruption(&self, seconds: u64) -> String {
        match self.end.outcome {
            Outcome::Timeout => {
                format!("It was stopped at its limit of {seconds} s, with all that it had started.")
            }
            Outcome::Stopped => "It was cancelled, with all that it had started.".to_owned(),
            _ => format!(
                "Odoo's process ended early. The end of its log:\n{}",
                sdd_base::text::tail(&self.end.log, 2000)
            ),
        }
    }
}

impl<'c> Companion<'c> {
    /// The error says how to get it.
    pub fn find(client: &'c Client<'c>) -> Result<Self, String> {
        if client.target().stage() == Stage::Production {
            return Err(
                "The companion addon is never used on production, or where ODOO_SDD_ENVIRONMENT is not declared."
                    .to_owned(),
            );
        }
        match modules::read(client, &[MODULE.to_owned()])
            .map_err(|fault| fault.to_string())?
            .first()
        {
            Some(module) if module.is_installed() => Ok(Self(client)),
            Some(_) => Err(format!(
                "The server has the companion addon: install it with odoo_module operation=install modules=[\"{MODULE}\"]."
            )),
            None => Err(format!(
                "The server lacks the companion addon. The person copies resources/odoo/{MODULE} from the plugin's package onto the \
                 addons path of this dev or staging server; then odoo_module operation=install modules=[\"{MODULE}\"]."
            )),
        }
    }

    pub fn status(&self, names: &[String]) -> Result<Status, Fault> {
        let status: Status = self
            .0
            .fetch(&Call::new(MODEL, "status").arg("modules", names))?;
        if status.protocol != PROTOCOL {
            return Err(Fault::NotRun(format!(
                "The server's {MODULE} is of another release. Copy it again from the plugin's package, and restart Odoo."
            )));
        }
        Ok(status)
    }

    pub fn errors(&self, minutes: i64, limit: u64) -> Result<Vec<Object>, Fault> {
        self.0.fetch(
            &Call::new(MODEL, "errors")
                .arg("minutes", minutes)
                .arg("limit", limit),
        )
    }

    /// Runs a job to its end, and waits for the restart that may follow. A cancelled call stops the job.
    pub fn run(&self, order: &Order, on_news: &mut dyn FnMut(&[Event])) -> Result<Job, Fault> {
        let (started, never) = (self.status(&[])?.started, Cancel::default());
        // A job must not be left running because the call was cancelled while it started or stopped.
        let steady = self.0.with_cancel(&never);
        let start = Call::new(MODEL, "start")
            .arg("modules", order.modules)
            .kwarg("tags", order.tags);
        let job: String = steady.fetch(
            &start
                .kwarg("restart", order.restart)
                .kwarg("seconds", order.seconds),
        )?;
        let (mut events, mut last_answer) = (Vec::new(), Instant::now());
        let end = loop {
            let stop = self.0.is_cancelled();
            let poll = Call::new(MODEL, "poll")
                .arg("job", job.as_str())
                .kwarg("after", events.len())
                .kwarg("wait", POLL_SECONDS)
                .kwarg("stop", stop);
            match if stop { &steady } else { self.0 }.fetch::<Polled>(&poll) {
                Ok(mut polled) => {
                    on_news(&polled.events);
                    events.append(&mut polled.events);
                    last_answer = Instant::now();
                    if let Some(end) = polled.end {
                        break end;
                    }
                }
                Err(fault)
                    if last_answer.elapsed()
                        > PATIENCE + Duration::from_secs(if stop { 0 } else { order.seconds }) =>
                {
                    return Err(Fault::Unknown(format!(
                        "The job was started, and the server has stopped answering: {fault}"
                    )));
                }
                Err(_) if self.0.is_cancelled() && !stop => {}
                Err(_) => std::thread::sleep(Duration::from_millis(500)),
            }
        };
        if end.restarts {
            self.await_restart(started)?;
        }
        Ok(Job { events, end })
    }

    fn await_restart(&self, started: f64) -> Result<(), Fault> {
        let asked = Instant::now();
        loop {
            std::thread::sleep(Duration::from_millis(400));
            let why = match self.status(&[]) {
                Ok(status) if status.started != started => return Ok(()),
                Ok(_) => "it still runs the same process".to_owned(),
                Err(fault) => fault.to_string(),
            };
            if asked.elapsed() > PATIENCE || self.0.is_cancelled() {
                return Err(Fault::Unknown(format!(
                    "The server was told to restart, and has not been seen to come back: {why}"
                )));
            }
        }
    }
}
