//! The rounds in words: for `security-report.md`, the closing question and the handoff.

use sdd_base::text;

use super::rounds::{Round, Severity, Subject};
use crate::error::Result;
use crate::functional::run::Run;
use crate::pipeline::closing::SECURITY_REPORT;
use crate::pipeline::page::{literal, section};
use crate::pipeline::{Mode, Spec, access_report};
use crate::project::Project;

pub const MARKER: &str = "written by the plugin from an independent review";

/// Every round, and all that the last one found.
pub fn lines(rounds: &[Round]) -> Vec<String> {
    let mut lines: Vec<_> = rounds.iter().map(Round::headline).collect();
    if let Some(Round { findings, .. }) = rounds.last() {
        let minor = findings
            .risks
            .iter()
            .filter(|risk| risk.severity == Severity::Low);
        lines.push(format!("The reviewer's summary: {}", findings.summary));
        lines.extend(findings.objections());
        lines.extend(minor.map(|risk| risk.headline()));
        lines.extend((!findings.unjudged.is_empty()).then(|| {
            format!(
                "The reviewer did not judge the check of {}.",
                text::list(&findings.unjudged, 20)
            )
        }));
        lines.extend(
            findings
                .unknowns
                .iter()
                .map(|unknown| format!("Unknown: {unknown}")),
        );
    }
    lines
}

/// Someone else's lines, short enough for a question.
pub fn quoted(lines: &[String]) -> String {
    text::list(lines.iter().map(|line| text::quote(line, 200)), 6)
}

/// What the person takes on themselves by finishing after these rounds. No report and no setting gets it past them.
pub fn doubts(rounds: &[Round]) -> Option<String> {
    let last = rounds.last()?;
    if !last.is_accepted() {
        let objections = quoted(&last.findings.objections());
        return Some(format!(
            "you accept the change over the review's objections ({objections})"
        ));
    }
    let unjudged = Some(&last.findings.unjudged).filter(|ids| !ids.is_empty())?;
    Some(format!(
        "the check of {} is a fair one (the reviewer did not judge it)",
        text::list(unjudged, 12)
    ))
}

pub fn for_closing(rounds: &[Round], subject: Subject) -> String {
    let Some(last) = rounds.last() else {
        return " No independent review was made.".to_owned();
    };
    let stale = if last.subject == subject {
        ""
    } else {
        " The work has changed since."
    };
    format!(
        " Independent review, after {}. {}.{stale} The reviewer could not tell: {}.",
        text::count(rounds.len(), "round"),
        last.headline(),
        quoted(&last.findings.unknowns)
    )
}

/// A functional spec's report is about its batches, and takes the review in.
pub fn write(project: &Project, spec: &Spec) -> Result<()> {
    let rounds = &spec.evidence.reviews;
    if spec.state.mode() == Mode::Functional && Run::load(project, &spec.id)?.has_batches() {
        return access_report::refresh(project, &spec.id);
    }
    let verdict = if rounds.last().is_some_and(Round::is_accepted) {
        "APPROVED"
    } else {
        "REJECTED"
    };
    let mut page = format!(
        "# Security report: {}\n\n<!-- {MARKER} -->\n\nVerdict: {verdict}\n",
        literal(&spec.id)
    );
    section(&mut page, "Independent review", lines(rounds));
    project
        .trust
        .write(&project.lock()?, &spec.dir.join(SECURITY_REPORT), &page)
}
