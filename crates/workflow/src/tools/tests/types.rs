//! The parameters and the result of `odoo_tests`.

use std::collections::BTreeSet;

use odoo_source::checks::Finding;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::pipeline::final_checks::lines::Statement;
use crate::tools::findings;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Check,
    Plan,
    Scaffold,
    Run,
    Smoke,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    pub(super) operation: Operation,
    pub(super) module_dir: String,
    /// For plan and scaffold; by default the conversation's spec.
    pub(super) spec_id: Option<String>,
    pub(super) spec_dir: Option<String>,
    /// For run: Odoo's test tags, such as ":TestOrder.test_limit" or "-slow".
    pub(super) tags: Option<String>,
    /// For run: ids of criteria that the whole suite checks.
    #[serde(default)]
    pub(super) criteria: Vec<String>,
    /// For run: use a throw-away copy of the database.
    #[serde(default)]
    pub(super) rehearse: bool,
    /// For run and smoke: 900 by default.
    pub(super) timeout_seconds: Option<u64>,
    /// Go on as a job at once, not only after a minute.
    #[serde(default)]
    pub(super) background: bool,
    /// How many findings the text skips.
    #[serde(default)]
    pub(super) offset: usize,
    #[serde(skip)]
    pub(super) origin: Origin,
}

/// Who makes the call. Only the agent's own may become a job, since the others wait for its end.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Origin {
    #[default]
    Agent,
    /// They record no evidence of criteria.
    FinalChecks,
    /// `start` or `finish` of `sdd_phase`.
    ShortPath,
}

impl Params {
    pub(super) fn for_step(origin: Origin, operation: Operation, module_dir: &str) -> Self {
        Self {
            operation,
            module_dir: module_dir.to_owned(),
            spec_id: None,
            spec_dir: None,
            tags: None,
            criteria: Vec::new(),
            rehearse: false,
            timeout_seconds: None,
            background: false,
            offset: 0,
            origin,
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    pub(super) ok: bool,
    pub(super) operation: Operation,
    pub(super) findings: Vec<StepFinding>,
    pub(super) summary: Vec<String>,
    pub(super) detail: String,
    pub(super) module_dir: String,
    pub(super) project_root: String,
    pub(super) passed: Option<usize>,
    pub(super) failed: Option<usize>,
    pub(super) skipped: Option<usize>,
    pub(super) tests: Option<Vec<TestResult>>,
    /// The run goes on as a host job, whose output has the result.
    pub(super) running: Option<bool>,
    pub(super) screenshots: Option<Vec<Screenshot>>,
    /// Faults that are older than the change, or that show no sign of this module.
    pub(super) broken_before: Option<Vec<String>>,
    pub(super) not_tried: Option<Vec<String>>,
}

// A finding of smoke also says who has to do what to see it.
#[derive(Serialize, JsonSchema)]
pub struct StepFinding {
    #[serde(flatten)]
    pub(super) finding: Finding,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) user: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) steps: Option<Vec<String>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Screenshot {
    pub(super) title: String,
    pub(super) file: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Failed,
    Skipped,
}

#[derive(Serialize, JsonSchema)]
pub struct TestResult {
    /// `Class.method`
    pub(super) name: String,
    pub(super) outcome: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) message: Option<String>,
    /// The project's places on the way to the failure, from the test on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) frames: Option<Vec<String>>,
    /// What the failed test printed and logged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) output: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) screenshot: Option<String>,
    // The statements that ran in it, or in the set-up of its class.
    #[serde(skip)]
    pub(super) executed: BTreeSet<Statement>,
    #[serde(skip)]
    // The whole dotted name, from the package on.
    pub(super) id: String,
    #[serde(skip)]
    pub(super) had_browser: bool,
}

impl Output {
    /// A result that is not ok, and holds nothing but its text.
    pub(super) fn new(cx: &Context, params: &Params, detail: String) -> Self {
        Self {
            ok: false,
            operation: params.operation,
            findings: Vec::new(),
            summary: Vec::new(),
            detail,
            module_dir: params.module_dir.clone(),
            project_root: cx.project.root.display().to_string(),
            passed: None,
            failed: None,
            skipped: None,
            tests: None,
            running: None,
            screenshots: None,
            broken_before: None,
            not_tried: None,
        }
    }

    /// As [`Self::new`], with the summary and a page of the findings as its text.
    pub(super) fn with_findings(
        cx: &Context,
        params: &Params,
        summary: Vec<String>,
        findings: Vec<Finding>,
    ) -> Self {
        let detail = findings::page(cx, &summary.join("\n"), &findings, params.offset);
        let without_steps = |finding| StepFinding {
            finding,
            user: None,
            steps: None,
        };
        Self {
            findings: findings.into_iter().map(without_steps).collect(),
            summary,
            ..Self::new(cx, params, detail)
        }
    }
}

impl TestResult {
    /// A test counts as passed until an event says otherwise.
    pub(super) fn started(id: String) -> Self {
        Self {
            name: class_and_method(&id).to_owned(),
            outcome: Status::Passed,
            file: None,
            line: None,
            message: None,
            frames: None,
            output: None,
            screenshot: None,
            executed: BTreeSet::new(),
            id,
            had_browser: false,
        }
    }
}

/// The last two parts of a test's dotted name.
pub(super) fn class_and_method(id: &str) -> &str {
    match id.rmatch_indices('.').nth(1) {
        Some((at, _)) => &id[at + 1..],
        None => id,
    }
}
