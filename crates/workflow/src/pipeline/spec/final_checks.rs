//! What the final checks have seen of one module, as `evidence.json` keeps it.

use std::collections::{BTreeMap, BTreeSet};

use sdd_base::digest::Digest;
use serde::{Deserialize, Serialize};

use crate::project::config::FinalCheck;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ModuleChecks {
    /// The last run of each.
    pub runs: BTreeMap<FinalCheck, CheckSeen>,
    /// The signatures of the faults that smoke found before the spec had changed anything.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub faults_before: BTreeSet<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pictures: Vec<StoredPicture>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckSeen {
    /// The digest of the change that was checked.
    pub code: Digest,
    /// `None` if there was no target, or none was needed.
    pub target: Option<Digest>,
    pub at: String,
    #[serde(flatten)]
    pub result: CheckResult,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckResult {
    pub state: CheckState,
    /// What failed, why it did not run, or what it saw. The most telling line is the first.
    pub lines: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum CheckState {
    Passed,
    /// It has no verdict, and something to tell.
    Noted,
    Failed,
    /// It found no fault in the part that could run.
    Partial,
    NotRun,
}

impl CheckResult {
    pub fn new(state: CheckState, line: impl Into<String>) -> Self {
        let lines = vec![line.into()];
        Self { state, lines }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredPicture {
    pub title: String,
    pub shows_fault: bool,
    /// From the spec's folder.
    pub file: String,
}
