//! What the host tells of itself and of the conversation.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// The outcome of trying the host's features. Each is known by the name of the host's service that
/// provides it.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Trials {
    /// The optional services that the host does not offer to this conversation.
    pub lacks: Vec<String>,
    /// The services that are there, but that failed when they were tried or last used. Each has the
    /// host's reason.
    pub failures: BTreeMap<String, String>,
    /// The services that have no room for a trial now. Each has the host's reason.
    pub busy: BTreeMap<String, String>,
    /// Where the plugin is installed, so that a remedy can name one of its files.
    pub package_dir: Option<PathBuf>,
}

/// The person's own words in a conversation, oldest first.
#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Requests {
    pub typed: Vec<String>,
    pub interview: Vec<Exchange>,
}

/// Questions of the agent, and what the person answered.
#[derive(Debug, Deserialize, Serialize)]
pub struct Exchange {
    pub asked: String,
    pub answered: Vec<String>,
}
