//! A person's permission for one conversation to make changes without a spec.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Project;
use crate::error::Result;
use crate::phrase::{Phrase, say};
use crate::store::{Held, Lock};

pub const FILE: &str = "waiver.json";

/// It counts only for the conversation that it names, and only while the file is as the plugin
/// wrote it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Waiver {
    pub session_id: String,
    #[serde(default)]
    pub reason: String,
    #[serde(default)]
    pub at: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spec_id: Option<String>,
    /// How many records may be created, changed or deleted under it without a further question.
    #[serde(default = "default_records")]
    pub max_records: usize,
    /// The existing records that were changed or deleted under it, each as `model,id`.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub changed: BTreeSet<String>,
    #[serde(default)]
    pub created: usize,
}

pub fn default_records() -> usize {
    20
}

impl Waiver {
    pub fn records_used(&self) -> usize {
        self.changed.len() + self.created
    }

    /// What it lets the agent do, as the end of a sentence for the person.
    pub fn coverage(&self) -> Phrase {
        say!("waiver.coverage", count = self.max_records)
    }
}

/// The newest waiver stands at the top level, where the TypeScript plugin kept its only one.
#[derive(Serialize, Deserialize)]
struct Waivers {
    #[serde(flatten)]
    newest: Waiver,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    others: Vec<Waiver>,
}

fn oldest_first(file: Option<Waivers>) -> Vec<Waiver> {
    let Some(file) = file else {
        return Vec::new();
    };
    let mut all = file.others;
    all.push(file.newest);
    all
}

pub fn is_own(project: &Project, waiver: &Waiver) -> bool {
    project.caller.conversation.as_ref() == Some(&waiver.session_id)
}

/// The waivers in the file, whoever wrote it.
pub fn claimed(held: &Held) -> Vec<Waiver> {
    oldest_first(held.unchecked())
}

/// This conversation's waiver, if one is in force.
pub fn current(project: &Project) -> Option<Waiver> {
    let held = project.held(FILE).ok()?;
    let all = oldest_first(held.trusted());
    all.into_iter().find(|waiver| is_own(project, waiver))
}

/// Ends this conversation's waiver, and says whether it had one. That also holds for a waiver whose
/// file is gone or changed, or putting the file back would revive it.
pub fn revoke(project: &Project) -> Result<bool> {
    let last = oldest_first(project.held(FILE)?.last());
    let had_one = last.iter().any(|waiver| is_own(project, waiver));
    if had_one {
        set(project, &project.lock()?, None)?;
    }
    Ok(had_one)
}

/// Gives this conversation a waiver, or takes it away. Other conversations keep theirs.
pub fn set(project: &Project, lock: &Lock, waiver: Option<Waiver>) -> Result<()> {
    let path = project.sdd_for_writing(FILE)?;
    let held = project.held(FILE)?;
    let mut others = oldest_first(held.trusted());
    others.retain(|other| !is_own(project, other));
    let Some(newest) = waiver.or_else(|| others.pop()) else {
        project.trust.remove(lock, &path)?;
        return Ok(());
    };
    let content = Waivers { newest, others };
    project.trust.write_json(lock, &path, &content)
}
