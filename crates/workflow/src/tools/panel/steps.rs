//! The stepper: each phase of a spec, and how it went.

use serde::Serialize;

use super::verdict::{self, Facts, Verdict};
use crate::pipeline::{Document, Phase, Spec};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Ahead,
    Current,
    Passed,
    Failed,
    /// It passed, and what it was about has changed since.
    Stale,
    Blocked,
    /// The spec was finished without it.
    Skipped,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    phase: Phase,
    state: State,
    /// Whether the spec stands here.
    is_reached: bool,
}

pub fn of(spec: &Spec, facts: &Facts) -> Vec<Step> {
    let mode = spec.state.mode();
    let has_design = mode.has_design();
    let mut phases = vec![
        Phase::Clarify,
        Phase::ReadSpec,
        Phase::Architecture,
        mode.first_writing_phase(),
        Phase::Verify,
        Phase::FixLoop,
        Phase::Done,
    ];
    phases.retain(|phase| has_design || *phase != Phase::Architecture);
    let reached = match spec.state.reached() {
        Phase::Architecture if !has_design => Phase::ReadSpec,
        reached => reached,
    };
    let approved_in = |document| match document {
        Document::Architecture | Document::TestPlan if has_design => Phase::Architecture,
        _ => Phase::ReadSpec,
    };
    let step = |phase| {
        let state = match phase {
            _ if phase == reached && spec.state.phase == Phase::Blocked => State::Blocked,
            _ if facts.drifted.iter().any(|one| approved_in(*one) == phase) => State::Stale,
            Phase::Verify => verify_state(spec, facts),
            Phase::FixLoop => fix_state(spec, facts),
            _ if phase > reached => State::Ahead,
            _ if phase < reached || phase == Phase::Done => State::Passed,
            _ => State::Current,
        };
        Step {
            phase,
            state,
            is_reached: phase == reached,
        }
    };
    phases.into_iter().map(step).collect()
}

fn verify_state(spec: &Spec, facts: &Facts) -> State {
    let state = &spec.state;
    let reached = state.reached();
    let has_begun = reached >= Phase::Verify || state.iterations_used > 0;
    match facts.verdict {
        _ if !has_begun => State::Ahead,
        Some(Verdict::Passed) => State::Passed,
        Some(Verdict::Stale) => State::Stale,
        // After a fix, the verdict of the attempt before stays until a new one is given.
        _ if reached == Phase::Verify && !state.failed_in_iteration => {
            if facts.has_failed_criterion && facts.verdict.is_none() {
                State::Failed
            } else {
                State::Current
            }
        }
        Some(Verdict::Failed) => State::Failed,
        None if facts.has_failed_criterion => State::Failed,
        None if reached == Phase::Verify => State::Current,
        None => State::Ahead,
    }
}

fn fix_state(spec: &Spec, facts: &Facts) -> State {
    let state = &spec.state;
    let has_passed = matches!(facts.verdict, Some(Verdict::Passed | Verdict::Stale));
    let mut nodes = spec.logbook.nodes().iter();
    let has_gone_round =
        state.iterations_used > 1 || nodes.any(|node| node.phase == Phase::FixLoop);
    let was_fixed = has_gone_round || (has_passed && verdict::failures(spec).next().is_some());
    let has_failed_again = facts.verdict == Some(Verdict::Failed) && state.failed_in_iteration;
    match state.reached() {
        Phase::FixLoop if facts.verdict == Some(Verdict::Passed) => State::Passed,
        Phase::FixLoop => State::Current,
        Phase::Verify if was_fixed && !has_failed_again => State::Passed,
        Phase::Done if was_fixed => State::Passed,
        Phase::Done => State::Skipped,
        _ => State::Ahead,
    }
}
