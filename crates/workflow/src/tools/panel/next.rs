//! What happens next with a spec, and what holds it up.

use serde::Serialize;

use super::verdict::{Facts, Review, Verdict};
use crate::history::rejections::Rejection;
use crate::pipeline::gates::blocking;
use crate::pipeline::spec::Kind;
use crate::pipeline::{Mode, Phase, Spec};
use crate::project::Project;

/// Why a spec is BLOCKED.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Block {
    /// An autonomous run asked this, and nobody answered.
    Parked {
        question: String,
    },
    OutOfAttempts,
    /// `None` if the logbook has no reason.
    ByAgent {
        reason: Option<String>,
    },
}

impl Block {
    pub fn of(spec: &Spec) -> Option<Self> {
        if spec.state.phase != Phase::Blocked {
            return None;
        }
        if let Some(question) = spec.state.parked_question.clone() {
            return Some(Self::Parked { question });
        }
        let blocker = spec.logbook.last(1, |kind| kind == Kind::Blocker).pop();
        let reason = blocker.map(|node| node.summary.clone());
        if reason == Some(blocking::ceiling_note(spec)) {
            return Some(Self::OutOfAttempts);
        }
        Some(Self::ByAgent { reason })
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Next {
    // The person has to act.
    Reopen,
    SettleDrift,
    SayWhatToChange,

    // The agent goes on.
    Clarify,
    DraftSpec,
    DraftDesign,
    Reproduce,
    WriteCode,
    Configure,
    Verify,
    VerifyAgain,
    Diagnose,
    Fix,
    MeetObjections,
    Review,
    Close,

    Nothing,
}

impl Next {
    /// `rejections` has the newest first.
    pub fn of(project: &Project, spec: &Spec, facts: &Facts, rejections: &[Rejection]) -> Self {
        let state = &spec.state;
        let mode = state.mode();
        match state.phase {
            Phase::Done => Self::Nothing,
            Phase::Blocked => Self::Reopen,
            _ if !facts.drifted.is_empty() => Self::SettleDrift,
            _ if facts.verdict == Some(Verdict::Stale) => Self::VerifyAgain,
            _ if is_last_move_rejected(spec, rejections) => Self::SayWhatToChange,
            _ if state.needs_diagnosis() => Self::Diagnose,
            Phase::Clarify => Self::Clarify,
            Phase::Architecture if mode.has_design() => Self::DraftDesign,
            Phase::ReadSpec | Phase::Architecture => Self::DraftSpec,
            Phase::WriteCode if mode == Mode::Bug && !spec.has_seen_bug() => Self::Reproduce,
            Phase::WriteCode => Self::WriteCode,
            Phase::ApplyConfig => Self::Configure,
            Phase::Verify | Phase::FixLoop => Self::while_checking(project, spec, facts),
        }
    }

    fn while_checking(project: &Project, spec: &Spec, facts: &Facts) -> Self {
        let state = &spec.state;
        let is_reviewed = facts.review == Review::Current;
        if is_reviewed && !spec.evidence.is_review_accepted() {
            return Self::MeetObjections;
        }
        let needs_review =
            project.config.security_review_required && state.mode() != Mode::Functional;
        match facts.verdict {
            Some(Verdict::Passed) if needs_review && !is_reviewed => Self::Review,
            Some(Verdict::Passed) => Self::Close,
            Some(Verdict::Failed) if state.failed_in_iteration => Self::Fix,
            None if facts.has_failed_criterion => Self::Fix,
            _ if state.phase == Phase::FixLoop => Self::Fix,
            _ => Self::Verify,
        }
    }
}

/// Whether the person said no to a step of the spec, which has not moved since.
fn is_last_move_rejected(spec: &Spec, rejections: &[Rejection]) -> bool {
    rejections.iter().any(|rejection| {
        rejection.topic.spec.as_ref() == Some(&spec.id)
            && rejection.topic.operation.starts_with("sdd_phase/")
            && rejection.approved_at.is_none()
            && rejection.at >= spec.state.updated_at
    })
}
