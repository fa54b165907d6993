//! The questions that the person has said no to.

use sdd_base::clock;
use serde::{Deserialize, Serialize};

use super::file;
use crate::error::Result;
use crate::project::Project;

const FILE: &str = "rejections.json";
const KEPT: usize = 50;

/// What a call was for. Two calls with the same topic ask for the same step, though their questions
/// may differ.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Topic {
    pub spec: Option<String>,
    /// Such as `sdd_phase/advance`.
    pub operation: String,
    /// The phase, batches, modules or model that the call names.
    pub subject: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rejection {
    pub conversation: String,
    #[serde(flatten)]
    pub topic: Topic,
    pub question: String,
    pub at: String,
    /// When the person approved a later call with the same topic.
    pub approved_at: Option<String>,
}

/// The project's latest rejections, oldest first.
pub fn all(project: &Project) -> Vec<Rejection> {
    file::read(project, FILE)
}

pub(super) fn add(project: &Project, topic: &Topic, question: String) -> Result<()> {
    file::update(project, FILE, |list| {
        list.push(Rejection {
            conversation: project.conversation_key(),
            topic: topic.clone(),
            question,
            at: clock::now(),
            approved_at: None,
        });
        list.drain(..list.len().saturating_sub(KEPT));
    })
}

pub(super) fn note_approval(project: &Project, topic: &Topic) -> Result<()> {
    let is_answered = |old: &Rejection| old.topic == *topic && old.approved_at.is_none();
    if !all(project).iter().any(is_answered) {
        return Ok(());
    }
    file::update(project, FILE, |list: &mut Vec<Rejection>| {
        for rejection in list.iter_mut().filter(|old| is_answered(old)) {
            rejection.approved_at = Some(clock::now());
        }
    })
}
