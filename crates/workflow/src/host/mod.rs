//! What the core knows of the host, and what it asks of it.

mod brief;
mod features;
mod program;

use std::path::{Path, PathBuf};
use std::time::Duration;

use sdd_base::Cancel;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::brief::{Brief, Role};
pub use self::features::{Exchange, Requests, Trials};
pub use self::program::{Asking, McpClient, Program};
use crate::error::Result;

/// Who is calling a tool.
#[derive(Clone, Debug, Default, Deserialize, Serialize, PartialEq, Eq, Hash)]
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
    /// Whether it is a subagent that the plugin started, to judge the work.
    pub is_judge: bool,
}

impl Caller {
    /// One that has no conversation.
    pub fn in_folder(folder: &Path) -> Self {
        Self {
            cwd: Some(folder.to_owned()),
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Approved,
    Rejected,
    Cancelled,
    /// The host has no way to reach a person.
    Unavailable,
    /// Nobody answered in the time that an autonomous run waits.
    Unanswered,
}

/// What one call may ask of the program that hosts the plugin. Only `approve` and `cancel` are
/// required: where a host lacks the rest, the call says so and goes on without it.
pub trait Host {
    /// Shows plain text to the person and blocks until they decide. It reads best with its line
    /// breaks kept.
    fn approve(&self, reason: &str) -> Decision;

    /// [`Self::approve`], given up after `patience`.
    fn approve_within(&self, reason: &str, _patience: Duration) -> Decision {
        self.approve(reason)
    }

    fn program(&self) -> Program {
        Program::Dsh
    }

    /// The language in which the host speaks to the person, as a tag such as `zh-CN`.
    fn language(&self) -> Option<String> {
        None
    }

    /// Starts a subagent, and blocks until it gives its structured answer. The error is a clause
    /// that says why not.
    fn delegate(&self, _brief: &Brief) -> Result<Value, String> {
        Err("the host has no subagent service".to_owned())
    }

    /// What the person typed and answered in this conversation. The error is a clause that says why
    /// it is not known.
    fn requests(&self) -> Result<Requests, String> {
        Err("the host does not show the conversation to plugins".to_owned())
    }

    /// Tries each of the host's features that the plugin uses. The error is a clause that says why
    /// that was not done.
    fn try_features(&self) -> Result<Trials, String> {
        Err("the host offers no way to try them".to_owned())
    }

    fn cancel(&self) -> &Cancel;

    /// A line for the output of the job that this call is, or may become.
    fn progress(&self, _line: &str) {}

    /// Asks the host to answer the call with `interim` and to let it go on as a job. The error is a
    /// clause that says why the call stays in the foreground.
    fn detach(&self, _label: &str, _interim: &Value) -> Result<(), String> {
        Err("the host has no jobs service".to_owned())
    }
}

/// A host that has nobody to ask.
pub struct Unattended(pub Cancel);

impl Host for Unattended {
    fn approve(&self, _: &str) -> Decision {
        Decision::Unavailable
    }

    fn cancel(&self) -> &Cancel {
        &self.0
    }
}
