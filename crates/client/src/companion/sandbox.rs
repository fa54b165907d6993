//! The companion's sandbox: a child process of Odoo, on the same database, in which nothing lasts.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use sdd_base::{Cancel, text};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{MODEL, Polled};
use crate::call::Call;
use crate::client::Client;
use crate::exception::Exception;
use crate::fault::Fault;
use crate::web::{PageAnswer, PageRequest};

/// The companion gives up a little sooner.
const ANSWER_TIME: Duration = Duration::from_secs(110);

/// It is stopped when it is dropped. If that fails, it ends by itself once nobody asks.
pub struct Sandbox<'c> {
    client: &'c Client<'c>,
    job: String,
}

/// Someone as whom things are tried.
#[derive(Clone, Deserialize)]
pub struct User {
    pub id: i64,
    /// Such as "a member of Sales / User".
    pub label: String,
    /// Those of the menus in question that they can reach.
    pub menus: Vec<i64>,
}

#[derive(Deserialize)]
pub struct Users {
    /// The administrator comes first.
    pub users: Vec<User>,
    /// The groups that got no member, because they are too many.
    pub left_out: Vec<String>,
    /// What went wrong while the members were made.
    pub making: Trial,
}

/// What one trial has seen.
#[derive(Deserialize)]
pub struct Trial {
    pub tried: usize,
    pub faults: Vec<Raised>,
    pub not_tried: Vec<String>,
}

#[derive(Deserialize)]
pub struct Raised {
    pub steps: Vec<String>,
    /// The name of the button, if the last step was to press one.
    pub clue: String,
    /// Whether the module has added what was used in the last step.
    pub is_own: bool,
    exception: Value,
}

impl Raised {
    pub fn exception(&self) -> Exception {
        let part = |name: &str| self.exception[name].as_str().unwrap_or_default().to_owned();
        Exception {
            name: part("name"),
            message: part("message"),
            traceback: part("traceback"),
        }
    }
}

#[derive(Deserialize)]
struct EncodedAnswer {
    status: u16,
    headers: Vec<(String, String)>,
    body: String,
}

impl<'c> Sandbox<'c> {
    /// It returns at once, and the first message waits until Odoo has loaded.
    pub(super) fn start(client: &'c Client<'c>, seconds: u64) -> Result<Self, Fault> {
        let start = Call::new(MODEL, "start_sandbox").arg("seconds", seconds);
        // A sandbox must not be left running because the call was cancelled while it started.
        let job = client.with_cancel(&Cancel::default()).fetch(&start)?;
        Ok(Self { client, job })
    }

    /// Gives the plugin's user the module's groups, and makes the members.
    pub fn users(&self, module: &str, menus: &[i64]) -> Result<Users, Fault> {
        let administrator = self.client.login()?.uid;
        self.ask(json!({
            "do": "users",
            "administrator": administrator,
            "module": module,
            "menus": menus,
        }))
    }

    /// `task` names a method of the companion's `Trials`, and `arguments` are its own.
    pub fn trial(
        &self,
        task: &str,
        module: &str,
        user: i64,
        mut arguments: Value,
    ) -> Result<Trial, Fault> {
        arguments["do"] = task.into();
        arguments["module"] = module.into();
        arguments["user"] = user.into();
        self.ask(arguments)
    }

    pub fn fetch_page(&self, user: i64, request: &PageRequest) -> Result<PageAnswer, Fault> {
        let answer: EncodedAnswer = self.ask(json!({
            "do": "http",
            "user": user,
            "origin": self.client.target().url,
            "method": request.method,
            "path": request.path,
            "content_type": request.content_type,
            "body": BASE64_STANDARD.encode(request.body),
        }))?;
        let body = BASE64_STANDARD.decode(answer.body);
        Ok(PageAnswer {
            status: answer.status,
            headers: answer.headers,
            body: body.map_err(|error| {
                Fault::Unknown(format!("The sandbox's page is damaged: {error}"))
            })?,
        })
    }

    fn message(&self, message: Value) -> Call {
        Call::new(MODEL, "ask_sandbox")
            .arg("job", self.job.as_str())
            .arg("message", message)
            .within(ANSWER_TIME)
    }

    fn ask<T: DeserializeOwned>(&self, message: Value) -> Result<T, Fault> {
        let mut reply = self.client.call(&self.message(message))?;
        if let Some(traceback) = reply["error"].as_str() {
            let why = format!(
                "The sandbox has failed: {}",
                text::tail(traceback.trim(), 1200)
            );
            return Err(Fault::Unknown(why));
        }
        let Some(answer) = reply.get_mut("answer") else {
            return Err(self.why_gone());
        };
        serde_json::from_value(answer.take())
            .map_err(|error| Fault::Unknown(format!("The sandbox gave an unknown answer: {error}")))
    }

    fn poll(&self) -> Call {
        Call::new(MODEL, "poll").arg("job", self.job.as_str())
    }

    fn why_gone(&self) -> Fault {
        let polled: Polled = match self.client.fetch(&self.poll()) {
            Ok(polled) => polled,
            Err(fault) => return fault,
        };
        match polled.events.iter().find(|event| event.is_crash()) {
            Some(crash) => Fault::Raised(crash.exception()),
            None => {
                let log = polled.end.map(|end| end.log).unwrap_or_default();
                let why = "The sandbox has ended, has run out of time, or is still loading.";
                Fault::Unknown(format!("{why} {}", text::tail(&log, 600)))
            }
        }
    }
}

impl Drop for Sandbox<'_> {
    fn drop(&mut self) {
        let cancel = Cancel::default();
        let client = self.client.with_cancel(&cancel);
        // The wait lets the next job start at once.
        let _ = client.call(&self.poll().kwarg("stop", true).kwarg("wait", 10));
    }
}
