//! `state.json`, and its transitions as pure functions.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use sdd_base::digest::Digest;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::proxy::Gate;
use super::{Mode, Phase};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Edition {
    Community,
    Enterprise,
}

/// The checkpoint that defines "the change".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Base {
    pub id: String,
    /// Held here, where it is trusted, so that a forged manifest cannot move the starting point.
    pub tree: Digest,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct State {
    pub version: u32,
    /// Written for other programs, never read.
    pub spec_dir: String,
    pub phase: Phase,
    pub mode: Option<Mode>,
    pub licensed: Option<Edition>,
    pub failure_count: u32,
    pub iterations_used: u32,
    pub max_iterations: u32,
    pub max_failures_before_diagnosis: u32,
    pub last_verdict_passed: Option<bool>,
    pub diagnosis_done: bool,
    pub spec_loaded: bool,
    pub updated_at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub translations: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagnosed_at_failure_count: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict_artifacts: Option<BTreeMap<String, String>>,
    /// The digest of the change that the passing verdict is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict_code: Option<Digest>,
    pub failed_in_iteration: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked_from: Option<Phase>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_checkpoint: Option<Base>,
    /// Folders of the project's modules that were installed or upgraded under this spec.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub modules: BTreeSet<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<Gate>,
    /// Other specs, unfinished, that the person let this one go on beside. See [`super::overview::loose_ends`].
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub beside: BTreeMap<String, String>,
    /// The question that nobody answered, while it keeps the spec BLOCKED.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parked_question: Option<String>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

impl Default for State {
    fn default() -> Self {
        Self {
            version: 1,
            spec_dir: String::new(),
            phase: Phase::Clarify,
            mode: None,
            licensed: None,
            failure_count: 0,
            iterations_used: 0,
            max_iterations: 5,
            max_failures_before_diagnosis: 3,
            last_verdict_passed: None,
            diagnosis_done: false,
            spec_loaded: false,
            updated_at: String::new(),
            translations: None,
            diagnosed_at_failure_count: None,
            verdict_artifacts: None,
            verdict_code: None,
            failed_in_iteration: false,
            blocked_from: None,
            base_checkpoint: None,
            modules: BTreeSet::new(),
            gate: None,
            beside: BTreeMap::new(),
            parked_question: None,
            rest: Map::new(),
        }
    }
}

impl State {
    pub fn mode(&self) -> Mode {
        self.mode.unwrap_or(Mode::Create)
    }

    /// The phase that the work has reached, also while it is BLOCKED.
    pub fn reached(&self) -> Phase {
        match self.phase {
            Phase::Blocked => self
                .blocked_from
                .filter(|from| !from.has_ended())
                .unwrap_or(Phase::Clarify),
            phase => phase,
        }
    }

    pub fn verdict_word(&self) -> &'static str {
        self.last_verdict_passed.map_or(
            "none yet",
            |passed| if passed { "PASSED" } else { "FAILED" },
        )
    }

    pub fn owes_diagnosis(&self) -> bool {
        let settled = self.diagnosis_done
            && self
                .diagnosed_at_failure_count
                .is_none_or(|at| self.failure_count <= at);
        self.failure_count >= self.max_failures_before_diagnosis
            && self.failure_count > 0
            && !settled
    }

    /// Moves to `phase`, or to BLOCKED if that would be one iteration too many.
    pub fn enter(&mut self, phase: Phase) {
        if phase != Phase::Verify || self.start_iteration() {
            self.phase = phase;
        }
    }

    /// Says whether an iteration was left.
    fn start_iteration(&mut self) -> bool {
        if self.iterations_used >= self.max_iterations {
            self.block();
            return false;
        }
        self.iterations_used += 1;
        self.failed_in_iteration = false;
        true
    }

    /// A second failure without a new entry into VERIFY is a new attempt all the same, and uses an iteration.
    pub fn fail(&mut self) {
        self.diagnosed_at_failure_count = self
            .diagnosed_at_failure_count
            .or(self.diagnosis_done.then_some(self.failure_count));
        self.failure_count = self.failure_count.saturating_add(1);
        self.withdraw_verdict();
        self.last_verdict_passed = Some(false);
        if self.failed_in_iteration && self.phase.is_writing() {
            self.start_iteration();
        }
        self.failed_in_iteration = self.phase.is_writing();
    }

    pub fn diagnose(&mut self) {
        self.diagnosis_done = true;
        self.diagnosed_at_failure_count = Some(self.failure_count);
    }

    pub fn pass(&mut self, documents: BTreeMap<String, String>, code: Digest) {
        self.clear_ladder();
        (
            self.last_verdict_passed,
            self.verdict_artifacts,
            self.verdict_code,
        ) = (Some(true), Some(documents), Some(code));
    }

    pub fn withdraw_verdict(&mut self) {
        self.last_verdict_passed = self.last_verdict_passed.filter(|passed| !passed);
        (self.verdict_artifacts, self.verdict_code) = (None, None);
    }

    pub fn block(&mut self) {
        (self.blocked_from, self.phase) = (Some(self.reached()), Phase::Blocked);
    }

    /// Returns to where the work stopped, with a fresh allowance. Only a person's approval leads here.
    pub fn reopen(&mut self) {
        (self.phase, self.blocked_from, self.parked_question) = (self.reached(), None, None);
        (self.iterations_used, self.failed_in_iteration) =
            (u32::from(self.phase == Phase::Verify), false);
        self.clear_ladder();
    }

    pub fn next_step(&self) -> String {
        use Phase::*;
        match self.phase {
            Done => "For more work, start a new spec with sdd_phase operation=init.".to_owned(),
            Blocked => format!(
                "Tell the person why. They can reopen it: sdd_phase operation=advance next_phase={} asks them.",
                self.reached()
            ),
            _ if self.owes_diagnosis() => "Find the root cause, then record it with operation=diagnose.".to_owned(),
            Clarify if self.mode.is_none() || self.licensed.is_none() => {
                "Ask the person, then operation=clarify with mode and licensed.".to_owned()
            }
            Clarify => "Advance to READ_SPEC.".to_owned(),
            ReadSpec if self.mode() == Mode::Bug => {
                "Write spec.md and test-plan.md, call mark_spec_loaded, then advance to ARCHITECTURE.".to_owned()
            }
            ReadSpec => "Write spec.md, call mark_spec_loaded, then advance to ARCHITECTURE.".to_owned(),
            Architecture if self.mode() == Mode::Bug => "With test-plan.md complete, advance to WRITE_CODE.".to_owned(),
            Architecture => format!(
                "Write architecture.md and test-plan.md, then advance to {}.",
                self.mode().first_writing_phase()
            ),
            WriteCode if self.mode() == Mode::Bug => {
                "Run a check with criteria and see it fail, fix the bug, then advance to VERIFY.".to_owned()
            }
            WriteCode => "Make the change, then advance to VERIFY.".to_owned(),
            ApplyConfig => {
                "Plan, approve and apply the batches with odoo_functional and odoo_import, then advance to VERIFY."
                    .to_owned()
            }
            Verify | FixLoop if self.last_verdict_passed == Some(true) => match self.mode() {
                Mode::Functional => "Advance to DONE.".to_owned(),
                _ => "Advance to DONE, once operation=review has accepted this code.".to_owned(),
            },
            Verify => "Run each criterion's check with criteria, then operation=succeed or fail.".to_owned(),
            FixLoop => "Fix the cause, then advance to VERIFY.".to_owned(),
        }
    }

    fn clear_ladder(&mut self) {
        (
            self.failure_count,
            self.diagnosis_done,
            self.diagnosed_at_failure_count,
        ) = (0, false, None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verifying() -> State {
        let mut state = State {
            phase: Phase::WriteCode,
            ..State::default()
        };
        state.enter(Phase::Verify);
        state
    }

    #[test]
    fn the_sixth_entry_into_verify_blocks() {
        let mut state = verifying();
        for expected in [
            Phase::Verify,
            Phase::Verify,
            Phase::Verify,
            Phase::Verify,
            Phase::Blocked,
        ] {
            state.fail();
            state.enter(Phase::FixLoop);
            state.enter(Phase::Verify);
            assert_eq!(state.phase, expected);
        }
        assert_eq!(
            (state.iterations_used, state.reached()),
            (5, Phase::FixLoop)
        );
    }

    #[test]
    fn failing_inside_verify_reaches_the_ceiling_too() {
        let mut state = verifying();
        (0..5).for_each(|_| state.fail());
        assert_eq!(state.phase, Phase::Verify);
        state.fail();
        assert_eq!(state.phase, Phase::Blocked);
    }

    #[test]
    fn a_diagnosis_is_owed_at_three_failures_and_at_each_one_after() {
        let mut state = verifying();
        state.diagnose();
        let owed: Vec<_> = (0..3)
            .map(|_| (state.fail(), state.owes_diagnosis()).1)
            .collect();
        assert_eq!(owed, [false, false, true]);
        state.diagnose();
        assert!(!state.owes_diagnosis());
        state.fail();
        assert!(state.owes_diagnosis());
    }
}
