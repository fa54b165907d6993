//! The companion's sandbox: a child process of Odoo, on the same database or a copy, in which
//! nothing lasts.

use sdd_base::Cancel;
use serde::Deserialize;
use serde_json::{Value, json};

use super::job::MODEL;
use super::line::Line;
use crate::call::Call;
use crate::client::Client;
use crate::exception::Exception;
use crate::fault::Fault;
use crate::web::{PageAnswer, PageRequest};

/// It is stopped when it is dropped. If that fails, it ends by itself once nobody asks.
pub struct Sandbox<'c> {
    line: Line<'c>,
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

impl<'c> Sandbox<'c> {
    /// It returns at once, and the first message waits until Odoo has loaded.
    pub(super) fn start(
        client: &'c Client<'c>,
        seconds: u64,
        copy: Option<&str>,
    ) -> Result<Self, Fault> {
        let start = Call::new(MODEL, "start_sandbox")
            .arg("seconds", seconds)
            .kwarg("copy", copy);
        // A sandbox must not be left running because the call was cancelled while it started.
        let job = client.with_cancel(&Cancel::default()).fetch(&start)?;
        Ok(Self {
            line: Line { client, job },
        })
    }

    /// Gives the plugin's user the module's groups, and makes the members.
    pub fn users(&self, module: &str, menus: &[i64]) -> Result<Users, Fault> {
        let administrator = self.line.client.login()?.uid;
        self.line.ask(json!({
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
        self.line.ask(arguments)
    }

    pub fn fetch_page(&self, user: i64, request: &PageRequest) -> Result<PageAnswer, Fault> {
        self.line.fetch_page(user, request)
    }

    /// A client that reads the sandbox's database, which may be a copy.
    pub fn client(&self) -> Client<'c> {
        self.line.inner_client()
    }
}

impl Drop for Sandbox<'_> {
    fn drop(&mut self) {
        let cancel = Cancel::default();
        let client = self.line.client.with_cancel(&cancel);
        // The wait lets the next job start at once.
        let _ = client.call(&self.line.poll().kwarg("stop", true).kwarg("wait", 10));
    }
}
