//! `state.json`, and its transitions as pure functions.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use sdd_base::digest::Digest;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::pipeline::phase::{Mode, Phase};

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

/// What has been said in an autonomous run at the gate that the spec stands before.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Gate {
    /// The digest of the documents, each time that the proxy rejected them.
    pub rejected: Vec<Digest>,
    /// The proxy's last words.
    pub reason: String,
    /// Whether the proxy has left the gate to the person.
    pub escalated: bool,
    /// Whether the person has said no.
    pub declined: bool,
}

/// How far a spec has come: its phase, its count of failures and iterations, and its verdict.
///
/// A passing verdict is about one version of the code and the documents, so it is stored with their
/// digests, and they are withdrawn together. Iterations that were used stay used until the person
/// reopens the spec. The TypeScript plugin has the same file, so keys that are not known are kept.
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
    /// The digest of each document that the passing verdict is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict_artifacts: Option<BTreeMap<String, String>>,
    /// The digest of the change that the passing verdict is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict_code: Option<Digest>,
    /// Once the spec is DONE: the digest of each criterion's wording, by id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict_criteria: Option<BTreeMap<String, Digest>>,
    pub failed_in_iteration: bool,
    /// The digest of the change at which `finish` last stopped for a failure that the person may
    /// accept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed_code: Option<Digest>,
    /// The digest of the spec and the test plan as `start` wrote them. It replaces no other text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drafted: Option<Digest>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocked_from: Option<Phase>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_checkpoint: Option<Base>,
    /// The modules that had changed before the approval, by folder, with the digest of their code at
    /// the approval. The base checkpoint has them as they were before those edits.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub edited_early: BTreeMap<String, Option<Digest>>,
    /// Folders of the project's modules that were installed or upgraded under this spec.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub modules: BTreeSet<String>,
    /// Once the spec is DONE: the digest of each module of its change, by folder. One that it
    /// deleted has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ended_with: Option<BTreeMap<String, Option<Digest>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<Gate>,
    /// Other specs, unfinished, that the person let this one go on beside, each with the time of
    /// its last move. See `overview::unfinished_others`.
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
            verdict_criteria: None,
            failed_in_iteration: false,
            failed_code: None,
            drafted: None,
            blocked_from: None,
            base_checkpoint: None,
            edited_early: BTreeMap::new(),
            modules: BTreeSet::new(),
            ended_with: None,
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

    /// Whether `clarify` has given the mode and the licence.
    pub fn is_clarified(&self) -> bool {
        self.mode.is_some() && self.licensed.is_some()
    }

    /// The phase that the work has reached, also while it is BLOCKED.
    pub fn reached(&self) -> Phase {
        if self.phase != Phase::Blocked {
            return self.phase;
        }
        match self.blocked_from {
            Some(from) if !from.has_ended() => from,
            _ => Phase::Clarify,
        }
    }

    pub fn has_passed(&self) -> bool {
        self.last_verdict_passed == Some(true)
    }

    pub fn verdict_word(&self) -> &'static str {
        match self.last_verdict_passed {
            Some(true) => "PASSED",
            Some(false) => "FAILED",
            None => "none yet",
        }
    }

    /// Whether there were too many failures, and the last one has no diagnosis yet.
    pub fn needs_diagnosis(&self) -> bool {
        let is_diagnosed = self.diagnosis_done
            && self
                .diagnosed_at_failure_count
                .is_none_or(|at| self.failure_count <= at);
        self.failure_count >= self.max_failures_before_diagnosis
            && self.failure_count > 0
            && !is_diagnosed
    }

    /// Moves to `phase`, or to BLOCKED if that would be one iteration too many.
    pub fn enter(&mut self, phase: Phase) {
        if phase == Phase::Verify && !self.start_iteration() {
            return;
        }
        self.phase = phase;
    }

    /// Says whether an iteration was left. If none was, the spec is BLOCKED.
    fn start_iteration(&mut self) -> bool {
        if self.iterations_used >= self.max_iterations {
            self.block();
            return false;
        }
        self.iterations_used += 1;
        self.failed_in_iteration = false;
        true
    }

    /// A second failure without a new entry into VERIFY is a new attempt all the same, and uses an
    /// iteration.
    pub fn fail(&mut self) {
        // A diagnosis without a count would otherwise cover this failure too.
        if self.diagnosis_done && self.diagnosed_at_failure_count.is_none() {
            self.diagnosed_at_failure_count = Some(self.failure_count);
        }
        self.failure_count = self.failure_count.saturating_add(1);
        self.set_verdict_failed();
        if self.failed_in_iteration && self.phase.is_writing() {
            self.start_iteration();
        }
        self.failed_in_iteration = self.phase.is_writing();
    }

    pub fn diagnose(&mut self) {
        self.diagnosis_done = true;
        self.diagnosed_at_failure_count = Some(self.failure_count);
    }

    /// Gives a passing verdict for the documents and the code that have these digests.
    pub fn pass(&mut self, documents: BTreeMap<String, String>, code: Digest) {
        self.clear_failures();
        self.last_verdict_passed = Some(true);
        self.verdict_artifacts = Some(documents);
        self.verdict_code = Some(code);
    }

    fn set_verdict_failed(&mut self) {
        self.withdraw_verdict();
        self.last_verdict_passed = Some(false);
    }

    /// Takes back a passing verdict. A failed one stays.
    pub fn withdraw_verdict(&mut self) {
        if self.has_passed() {
            self.last_verdict_passed = None;
        }
        self.verdict_artifacts = None;
        self.verdict_code = None;
    }

    pub fn block(&mut self) {
        self.blocked_from = Some(self.reached());
        self.phase = Phase::Blocked;
    }

    /// Returns to where the work stopped, with fresh iterations. Only a person's approval leads
    /// here.
    pub fn reopen(&mut self) {
        self.phase = self.reached();
        self.blocked_from = None;
        self.parked_question = None;
        // To be in VERIFY is to be in an iteration.
        self.iterations_used = if self.phase == Phase::Verify { 1 } else { 0 };
        self.failed_in_iteration = false;
        self.clear_failures();
    }

    fn clear_failures(&mut self) {
        self.failure_count = 0;
        self.diagnosis_done = false;
        self.diagnosed_at_failure_count = None;
    }

    /// What the agent should do now, as far as the state alone can tell.
    pub fn next_step(&self) -> String {
        let mode = self.mode();
        let step = match self.phase {
            Phase::Done => "For more work, start a new spec with sdd_phase operation=start.",
            Phase::Blocked => &format!(
                "Tell the person why. They can reopen it: sdd_phase operation=advance \
                 next_phase={} asks them.",
                self.reached()
            ),
            _ if self.needs_diagnosis() => {
                "Find the root cause, then record it with operation=diagnose."
            }
            Phase::Clarify if !self.is_clarified() => {
                "Ask the person, then operation=clarify with mode and licensed."
            }
            Phase::Clarify => "Advance to READ_SPEC.",
            Phase::ReadSpec if self.drafted.is_some() => {
                "Call operation=start again, with the corrections if there are any."
            }
            Phase::ReadSpec if self.spec_loaded => {
                "Advance to ARCHITECTURE, which asks the person."
            }
            Phase::ReadSpec if !mode.has_design() => {
                "Write spec.md and test-plan.md, call mark_spec_loaded, then advance to \
                 ARCHITECTURE."
            }
            Phase::ReadSpec => {
                "Write spec.md, call mark_spec_loaded, then advance to ARCHITECTURE."
            }
            Phase::Architecture if !mode.has_design() => {
                "With test-plan.md complete, advance to WRITE_CODE."
            }
            Phase::Architecture if self.drafted.is_some() => &format!(
                "Write architecture.md, then advance to {}.",
                mode.first_writing_phase()
            ),
            Phase::Architecture => &format!(
                "Write architecture.md and test-plan.md, then advance to {}.",
                mode.first_writing_phase()
            ),
            Phase::WriteCode if mode == Mode::Port => {
                "Port each module with odoo_validate operation=port, do what it leaves for you, \
                 then call operation=finish."
            }
            Phase::WriteCode => "Make the change, then call operation=finish.",
            Phase::ApplyConfig => {
                "Plan, approve and apply the batches with odoo_functional and odoo_import, then \
                 call operation=finish."
            }
            Phase::Verify | Phase::FixLoop if self.has_passed() => "Call operation=finish.",
            Phase::Verify => "Give each criterion its test or check, then call operation=finish.",
            Phase::FixLoop => "Fix the cause, then call operation=finish.",
        };
        step.to_owned()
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
        assert_eq!(state.iterations_used, 5);
        assert_eq!(state.reached(), Phase::FixLoop);
    }

    #[test]
    fn failing_inside_verify_reaches_the_ceiling_too() {
        let mut state = verifying();
        for _ in 0..5 {
            state.fail();
        }
        assert_eq!(state.phase, Phase::Verify);
        state.fail();
        assert_eq!(state.phase, Phase::Blocked);
    }

    #[test]
    fn a_diagnosis_is_needed_at_three_failures_and_at_each_one_after() {
        let mut state = verifying();
        state.diagnose();
        for is_needed in [false, false, true] {
            state.fail();
            assert_eq!(state.needs_diagnosis(), is_needed);
        }
        state.diagnose();
        assert!(!state.needs_diagnosis());
        state.fail();
        assert!(state.needs_diagnosis());
    }
}
