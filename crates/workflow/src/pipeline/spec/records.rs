//! `evidence.json`: the checks that the plugin saw run, and the rounds of review.

use std::collections::{BTreeMap, BTreeSet};

use sdd_base::digest::Digest;
use serde::{Deserialize, Serialize};

use super::check::Check;
use super::final_checks::ModuleChecks;
use super::rounds::Round;
use crate::pipeline::documents::test_plan::Planned;

/// The latest run of a criterion's check, with the digests of all that it rests on. It proves the
/// criterion only while they are current, which `evidence::Standing` decides.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub check: Check,
    pub passed: bool,
    pub at: String,
    pub target: Digest,
    pub target_name: String,
    /// The digest of the change that was checked.
    pub code: Digest,
    /// The digest of the criterion and its row.
    pub wording: Digest,
    /// The digest of the documentation or the translations that the check read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prose: Option<Digest>,
    /// Why the target may have been running other code.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// Whether data changes were undone after it ran.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_undone: bool,
    /// Whether a later batch or call has changed Odoo since it ran.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_outdated: bool,
    /// In words: the last check that failed and was dropped for another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaced: Option<String>,
    /// Every check of this criterion that was seen to fail.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub failed: BTreeSet<Digest>,
}

impl Record {
    /// Whether the check passes now, and the same check was seen to fail before.
    pub fn failed_first(&self) -> bool {
        self.passed && self.failed.contains(&self.check.digest())
    }

    /// Whether another check of the criterion failed and was dropped for this one.
    pub fn replaced_a_failure(&self) -> bool {
        !self.failed.is_empty() && !self.failed.contains(&self.check.digest())
    }
}

/// What the plugin itself saw of a spec's work, and what the person accepted at DONE. No argument
/// of a tool is copied into it as an outcome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    version: u32,
    pub criteria: BTreeMap<String, Record>,
    /// The criteria that the person vouched for at DONE, each with why their word was needed.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub vouched: BTreeMap<String, String>,
    /// The new security findings that the person accepted at DONE.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub accepted: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reviews: Vec<Round>,
    /// By the name of the module.
    #[serde(rename = "finalChecks", skip_serializing_if = "BTreeMap::is_empty")]
    pub final_checks: BTreeMap<String, ModuleChecks>,
}

impl Default for Evidence {
    fn default() -> Self {
        Self {
            version: 1,
            criteria: BTreeMap::new(),
            vouched: BTreeMap::new(),
            accepted: Vec::new(),
            reviews: Vec::new(),
            final_checks: BTreeMap::new(),
        }
    }
}

impl Evidence {
    pub fn ids(&self) -> impl Iterator<Item = &String> {
        self.criteria.keys()
    }

    pub fn has_seen_failure(&self) -> bool {
        self.criteria
            .values()
            .any(|record| !record.failed.is_empty())
    }

    /// Whether the last review round accepted the work as it was then.
    pub fn is_review_accepted(&self) -> bool {
        self.reviews.last().is_some_and(Round::is_accepted)
    }

    /// `None` also if the criterion was reworded after its check ran.
    pub fn record_of(&self, planned: &Planned) -> Option<&Record> {
        self.criteria
            .get(&planned.criterion.id)
            .filter(|record| record.wording == planned.wording())
    }
}
