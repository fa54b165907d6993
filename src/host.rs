//! What the core knows of the host, and what it asks of it.

use std::path::PathBuf;

use serde::Deserialize;
use tokio::sync::watch;

use crate::error::{Result, refuse};

/// Who is calling a tool.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "camelCase", default)]
pub struct Caller {
    /// The conversation's id. A subagent has the id of the conversation that started it.
    pub conversation: Option<String>,
    /// The subagent's own id.
    pub subagent: Option<String>,
    /// The folder that the conversation was opened in.
    pub cwd: Option<PathBuf>,
    /// Where relative paths start, if the session has moved from `cwd`.
    pub working_dir: Option<PathBuf>,
    pub read_only: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Approved,
    Rejected,
    Cancelled,
    /// The host has no way to reach a person.
    Unavailable,
}

pub trait Host {
    /// Shows one paragraph to the person and blocks until they decide.
    fn approve(&self, reason: &str) -> Decision;

    fn cancel(&self) -> &Cancel;

    /// A line for the output of the job that this call is, or may become.
    fn progress(&self, _line: &str) {}

    /// Asks the host to answer the call with `interim` and to let it go on as a job. A host may just keep waiting.
    fn detach(&self, _label: &str, _interim: &serde_json::Value) {}
}

/// Fires when the host cancels the call.
#[derive(Clone, Default)]
pub struct Cancel(watch::Sender<bool>);

impl Cancel {
    pub fn fire(&self) {
        self.0.send_replace(true);
    }

    pub fn has_fired(&self) -> bool {
        *self.0.borrow()
    }

    pub async fn fired(&self) {
        // The sender lives in `self`, so the wait cannot fail.
        let _ = self.0.subscribe().wait_for(|fired| *fired).await;
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.has_fired() {
            refuse!("The call was cancelled before it changed anything. Call it again to go on.");
        }
        Ok(())
    }
}
