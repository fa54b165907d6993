//! Starting a reviewer, and reading its answer. Nothing that it says is trusted as it comes.

use sdd_base::{refuse, text};
use serde::Deserialize;
use serde_json::{Value, json};

use super::material::{self, Assignment};
use crate::context::Context;
use crate::error::Result;
use crate::host::{Brief, Role};
use crate::pipeline::documents::report::SECURITY_REPORT;
use crate::pipeline::evidence::change::Change;
use crate::pipeline::spec::Spec;
use crate::pipeline::spec::rounds::{Depth, Findings, Risk, WeakCheck};

const MAX_ITEMS: usize = 40;
const MAX_TEXT: usize = 1000;

/// A reviewer's answer, as [`schema`] asks for it.
#[derive(Deserialize)]
struct Answer {
    summary: String,
    risks: Vec<Risk>,
    checks: Vec<JudgedCheck>,
    unknowns: Vec<String>,
}

#[derive(Deserialize)]
struct JudgedCheck {
    criterion: String,
    tests_it: bool,
    why: String,
}

fn schema() -> Value {
    let text = json!({ "type": "string" });
    let risk = json!({
        "id": text,
        "severity": { "type": "string", "enum": ["high", "medium", "low"] },
        "file": text,
        "line": { "type": "integer" },
        "text": text,
    });
    let check = json!({ "criterion": text, "tests_it": { "type": "boolean" }, "why": text });
    let answer = json!({
        "summary": text,
        "risks": list_of(risk, &["severity", "text"]),
        "checks": list_of(check, &["criterion", "tests_it", "why"]),
        "unknowns": { "type": "array", "items": text },
    });
    Brief::object(answer, &["summary", "risks", "checks", "unknowns"])
}

fn list_of(properties: Value, required: &[&str]) -> Value {
    json!({ "type": "array", "items": Brief::object(properties, required) })
}

pub struct Review {
    pub depth: Depth,
    pub findings: Findings,
}

/// Has a new reviewer look at the change. `reply` is what the author says to the last round.
pub fn consult(cx: &Context, spec: &Spec, change: &Change, reply: &str) -> Result<Review> {
    let mut brief = Brief::new(Role::SecurityReviewer, schema());
    let Assignment { depth, unseen } = material::fill(&mut brief, cx, spec, change, reply)?;
    match cx.delegate::<Answer>(brief) {
        Ok(mut answer) => {
            answer.unknowns.splice(..0, unseen);
            let findings = answer.into_findings(cx, spec);
            Ok(Review { depth, findings })
        }
        Err(_) if cx.cancel().has_fired() => {
            refuse!("No review was made, since the call was cancelled.")
        }
        Err(why) => refuse!(
            "No review was made: {why}. Call again. If this host cannot run a reviewer, write \
             {SECURITY_REPORT} yourself, with a \"Verdict:\" line; it then counts once the person \
             approves it at DONE."
        ),
    }
}

impl Answer {
    fn into_findings(mut self, cx: &Context, spec: &Spec) -> Findings {
        let mut findings = Findings {
            summary: cleaned(cx, &self.summary),
            ..Findings::default()
        };
        // If there are too many risks, the mildest are dropped.
        self.risks.sort_by_key(|risk| risk.severity);
        for mut risk in self.risks.into_iter().take(MAX_ITEMS) {
            risk.file = cleaned(cx, &risk.file);
            risk.text = cleaned(cx, &risk.text);
            findings.risks.push(risk);
        }
        findings.name_risks(&spec.evidence.reviews);
        for unknown in self.unknowns.iter().take(MAX_ITEMS) {
            findings.unknowns.push(cleaned(cx, unknown));
        }

        let planned = spec.planned_criteria().into_iter();
        let ids: Vec<_> = planned.map(|planned| planned.criterion.id).collect();
        let mut judged = Vec::new();
        for check in &self.checks {
            let criterion = check.criterion_among(cx, &ids);
            if !check.tests_it && findings.weak_checks.len() < MAX_ITEMS {
                findings.weak_checks.push(WeakCheck {
                    criterion: criterion.clone(),
                    why: cleaned(cx, &check.why),
                });
            }
            judged.push(criterion);
        }
        findings.unjudged = ids.into_iter().filter(|id| !judged.contains(id)).collect();
        findings
    }
}

impl JudgedCheck {
    /// The id that the reviewer meant, or else its own words. It may write "AC1: the title".
    fn criterion_among(&self, cx: &Context, ids: &[String]) -> String {
        let first_word = self.criterion.split_whitespace().next().unwrap_or_default();
        let typed_id = first_word.trim_end_matches([':', '.']);
        match ids.iter().find(|id| id.eq_ignore_ascii_case(typed_id)) {
            Some(id) => id.clone(),
            None => cleaned(cx, &self.criterion),
        }
    }
}

/// The reviewer's words as they may be stored: on one short line, and without secrets.
fn cleaned(cx: &Context, words: &str) -> String {
    text::clip(&text::one_line(&cx.redactor.for_record(words)), MAX_TEXT)
}
