//! Independent review: the plugin starts a reviewer, records what it found, and decides what follows.

mod material;
pub(super) mod report;
mod rounds;

use sdd_base::{clock, refuse, text};
use serde::Deserialize;
use serde_json::{Value, json};

pub use self::material::subject;
pub use self::rounds::Round;
use self::rounds::{Findings, Outcome, Risk, Subject, WeakCheck};
use super::change::Change;
use super::{Kind, Phase, Spec, closing};
use crate::context::Context;
use crate::error::{Result, refusal};
use crate::host::{Brief, Role};

const MAX_ITEMS: usize = 40;
const MAX_TEXT: usize = 1000;

#[derive(Deserialize)]
struct Verdict {
    summary: String,
    risks: Vec<Risk>,
    checks: Vec<Judged>,
    unknowns: Vec<String>,
}

#[derive(Deserialize)]
struct Judged {
    criterion: String,
    tests_it: bool,
    why: String,
}

fn schema() -> Value {
    let text = json!({ "type": "string" });
    let list = |properties: Value, required: &[&str]| json!({ "type": "array", "items": Brief::object(properties, required) });
    let severity = json!({ "type": "string", "enum": ["high", "medium", "low"] });
    let risk = json!({ "id": text, "severity": severity, "file": text, "line": { "type": "integer" }, "text": text });
    let check = json!({ "criterion": text, "tests_it": { "type": "boolean" }, "why": text });
    let verdict = json!({
        "summary": text,
        "risks": list(risk, &["severity", "text"]),
        "checks": list(check, &["criterion", "tests_it", "why"]),
        "unknowns": { "type": "array", "items": text },
    });
    Brief::object(verdict, &["summary", "risks", "checks", "unknowns"])
}

impl Verdict {
    fn findings(mut self, cx: &Context, spec: &Spec) -> Findings {
        let clean =
            |text: &str| text::clip(&text::one_line(&cx.redactor.for_record(text)), MAX_TEXT);
        self.risks.sort_by_key(|risk| risk.severity);
        let risks = self.risks.into_iter().take(MAX_ITEMS);
        let mut findings = Findings {
            summary: clean(&self.summary),
            risks: risks
                .map(|risk| Risk {
                    file: clean(&risk.file),
                    text: clean(&risk.text),
                    ..risk
                })
                .collect(),
            unknowns: self
                .unknowns
                .iter()
                .take(MAX_ITEMS)
                .map(|unknown| clean(unknown))
                .collect(),
            ..Findings::default()
        };
        findings.name_risks(&spec.evidence.reviews);
        let ids: Vec<_> = spec
            .planned()
            .0
            .into_iter()
            .map(|planned| planned.criterion.id)
            .collect();
        // A reviewer may write "AC1: the title" for AC1.
        let id_of = |judged: &Judged| {
            let first = judged
                .criterion
                .split_whitespace()
                .next()
                .unwrap_or_default()
                .trim_end_matches([':', '.']);
            ids.iter()
                .find(|id| id.eq_ignore_ascii_case(first))
                .cloned()
                .unwrap_or_else(|| clean(&judged.criterion))
        };
        let weak = self
            .checks
            .iter()
            .filter(|judged| !judged.tests_it)
            .take(MAX_ITEMS);
        findings.weak_checks.extend(weak.map(|judged| WeakCheck {
            criterion: id_of(judged),
            why: clean(&judged.why),
        }));
        let judged: Vec<_> = self.checks.iter().map(id_of).collect();
        findings.unjudged = ids
            .iter()
            .filter(|id| !judged.contains(id))
            .cloned()
            .collect();
        findings
    }
}

fn require_unchanged(cx: &Context, spec: &Spec, reviewed: Subject) -> Result<()> {
    if subject(
        &cx.project,
        spec,
        &Change::of(&cx.project, spec, cx.cancel())?,
    )? != reviewed
    {
        refuse!(
            "The work changed meanwhile, so this review is void. Run the checks again, then review."
        );
    }
    Ok(())
}

fn fresh_round(
    cx: &Context,
    spec: &Spec,
    change: &Change,
    subject: Subject,
    answer: &str,
) -> Result<Round> {
    let mut brief = Brief::new(Role::SecurityReviewer, schema());
    let depth = material::fill(&mut brief, cx, spec, change, answer)?;
    let verdict: Verdict = cx.delegate(brief).map_err(|why| {
        if cx.cancel().has_fired() {
            return refusal!("No review was made, since the call was cancelled.");
        }
        refusal!(
            "No review was made: {why}. Call again. If this host cannot run a reviewer, write {} yourself, with a \"Verdict:\" line; \
             it then counts once the person approves it at DONE.",
            closing::SECURITY_REPORT
        )
    })?;
    require_unchanged(cx, spec, subject)?;
    let (earlier, findings) = (&spec.evidence.reviews, verdict.findings(cx, spec));
    let (outcome, reason) = rounds::decide(
        earlier,
        &findings,
        cx.project.config.max_review_rounds as usize,
    );
    let (round, at) = (earlier.len() + 1, clock::now());
    Ok(Round {
        round,
        at,
        subject,
        depth,
        outcome,
        reason,
        accepted_by_person: false,
        findings,
    })
}

/// The next round, or `None` if the last one stands. Work that a reviewer has sent back never gets a second reviewer.
fn next_round(
    cx: &Context,
    spec: &Spec,
    change: &Change,
    subject: Subject,
    answer: &str,
) -> Result<Option<Round>> {
    let all = &spec.evidence.reviews;
    if all
        .last()
        .is_some_and(|last| last.subject == subject && last.outcome != Outcome::Again)
    {
        return Ok(None);
    }
    let Some(same) = all
        .iter()
        .rfind(|round| round.speaks_of(subject))
        .filter(|round| !round.is_accepted())
    else {
        return fresh_round(cx, spec, change, subject, answer).map(Some);
    };
    let reason = match (same.round == all.len(), answer.is_empty()) {
        (true, true) => refuse!(
            "Nothing has changed in the work since round {} sent it back. Meet its objections and run the checks again, or dispute them: \
             say why in detail, and the person decides.\n- {}",
            same.round,
            same.findings.objections().join("\n- ")
        ),
        (true, false) => {
            format!(
                "the author disputes the findings: {}",
                text::quote(&cx.redactor.for_record(answer), 400)
            )
        }
        _ => format!(
            "the work oscillates: it is again as round {} found it",
            same.round
        ),
    };
    Ok(Some(Round {
        round: all.len() + 1,
        at: clock::now(),
        subject,
        outcome: Outcome::Person,
        reason,
        ..same.clone()
    }))
}

fn put_to_person(cx: &Context, spec: &Spec, round: &Round) -> Result<Spec> {
    let objections = round.findings.objections();
    let open = match objections.is_empty() {
        true => "The last reviewer has no objection".to_owned(),
        false => format!("Open objections: {}", report::quoted(&objections)),
    };
    cx.show_diff(&report::lines(&spec.evidence.reviews).join("\n"));
    cx.approve(&format!(
        "The independent review of spec {} needs you, since {}. {open}. All is in {}. Accept the change as it is? \
         If you reject, the agent must work on.",
        text::quote(&spec.id, 200),
        round.reason,
        cx.project.show(&spec.dir.join(closing::SECURITY_REPORT))
    ))
    .map_err(|error| refusal!("{}. {error}\n{}", round.headline(), objections.join("\n")))?;
    require_unchanged(cx, spec, round.subject)?;
    let spec = spec.commit(&cx.project, |spec| {
        spec.evidence
            .reviews
            .last_mut()
            .into_iter()
            .for_each(|round| round.accepted_by_person = true);
        spec.note_approval(&format!("Accepted the change. {open}."));
        Ok(())
    })?;
    report::write(&cx.project, &spec).map(|()| spec)
}

/// `answer` is the author's reply to the last round.
pub fn review(cx: &Context, id: &str, answer: &str) -> Result<(Spec, String)> {
    let project = &cx.project;
    project.require_writable()?;
    let mut spec = Spec::load(project, id)?;
    spec.require_open()?;
    if !matches!(spec.state.phase, Phase::Verify | Phase::FixLoop) {
        refuse!(
            "A review is made in VERIFY or FIX_LOOP, and the spec is in {}. {}",
            spec.state.phase,
            spec.next_step()
        );
    }
    spec.require_approved_wording()?;
    let change = Change::of(project, &spec, cx.cancel())?;
    if let Err(open) = closing::proof(project, &spec, &change) {
        refuse!(
            "The reviewer judges the checks too, so run them first.\n- {}",
            open.join("\n- ")
        );
    }
    if let Some(round) = next_round(
        cx,
        &spec,
        &change,
        subject(project, &spec, &change)?,
        answer.trim(),
    )? {
        spec = spec.commit(project, |spec| {
            spec.note(Kind::Verdict, &format!("Review. {}.", round.headline()));
            spec.evidence.reviews.push(round);
            Ok(())
        })?;
    }
    report::write(project, &spec)?;
    if let Some(round) = spec
        .evidence
        .reviews
        .last()
        .filter(|round| round.outcome == Outcome::Person && !round.is_accepted())
    {
        spec = put_to_person(cx, &spec, round)?;
    }
    let rounds = &spec.evidence.reviews;
    let ending = if is_accepted(&spec) {
        "The review holds until the code, a document or a check changes."
    } else {
        "Meet each objection, run the checks again, then review again. To dispute them, review again with your reason in detail."
    };
    let detail = format!(
        "{}\n{ending}",
        report::lines(&rounds[rounds.len() - 1..]).join("\n")
    );
    Ok((spec, detail))
}

/// Whether the last round accepted the work as it was then.
pub fn is_accepted(spec: &Spec) -> bool {
    spec.evidence.reviews.last().is_some_and(Round::is_accepted)
}
