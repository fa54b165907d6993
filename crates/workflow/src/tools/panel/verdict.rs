//! What the last verdict and the last review say of the work as it is now.

use serde::Serialize;
use serde_json::{Value, json};

use super::criteria::{Shown, Standing};
use crate::error::Result;
use crate::pipeline::evidence::change::Change;
use crate::pipeline::gates::closing;
use crate::pipeline::spec::Kind;
use crate::pipeline::{Document, Spec, review};
use crate::project::Project;

/// How the logbook's entry for a failed verdict starts.
const FAILED: &str = "FAILED";

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Passed,
    Failed,
    /// It passed, but for other code, other documents or other data.
    Stale,
}

/// The last round of review.
#[derive(Clone, Copy, PartialEq)]
pub enum Review {
    Missing,
    Current,
    Outdated,
}

/// What the stepper and the next step both rest on.
pub struct Facts {
    pub verdict: Option<Verdict>,
    /// The approved documents that have been edited since.
    pub drifted: Vec<Document>,
    pub has_failed_criterion: bool,
    pub review: Review,
}

impl Facts {
    pub fn of(
        project: &Project,
        spec: &Spec,
        change: Option<&Change>,
        criteria: &[Shown],
    ) -> Result<Self> {
        let state = &spec.state;
        let drifted = spec.baseline.drifted(&spec.documents);
        let has = |standing| criteria.iter().any(|shown| shown.standing == standing);
        let has_work_changed = change.is_some_and(|change| {
            closing::require_current_verdict(state, change.digest, &spec.document_digests())
                .is_err()
                || [Standing::Stale, Standing::Failed, Standing::Untried]
                    .into_iter()
                    .any(has)
        });
        let verdict = match state.last_verdict_passed {
            None => None,
            Some(false) => Some(Verdict::Failed),
            Some(true) if has_work_changed || !drifted.is_empty() => Some(Verdict::Stale),
            Some(true) => Some(Verdict::Passed),
        };
        let review = match (spec.evidence.reviews.last(), change) {
            (None, _) => Review::Missing,
            (Some(last), Some(change))
                if last.subject != review::subject(project, spec, change)? =>
            {
                Review::Outdated
            }
            (Some(_), _) => Review::Current,
        };
        Ok(Self {
            verdict,
            drifted,
            has_failed_criterion: has(Standing::Failed),
            review,
        })
    }

    /// What was said of the failure, while the verdict is FAILED.
    pub fn last_failure(&self, spec: &Spec) -> Option<Value> {
        if self.verdict != Some(Verdict::Failed) {
            return None;
        }
        failures(spec)
            .last()
            .map(|(detail, at)| json!({ "detail": detail, "at": at }))
    }
}

/// The detail and the time of each failed verdict, oldest first.
pub fn failures(spec: &Spec) -> impl Iterator<Item = (&str, &str)> {
    let nodes = spec.logbook.nodes().iter();
    nodes
        .filter(|node| node.kind == Kind::Verdict)
        .filter_map(|node| {
            let detail = node.summary.strip_prefix(FAILED)?;
            Some((
                detail.trim_start_matches([':', ' ']),
                node.created_at.as_str(),
            ))
        })
}
