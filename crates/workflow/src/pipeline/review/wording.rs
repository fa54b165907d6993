//! The rounds in words: for `security-report.md`, the questions to the person and the handoff.

use sdd_base::text;

use crate::pipeline::spec::rounds::{Risk, Round, Subject};

/// The headline of every round, and all that the last one found.
pub fn lines(rounds: &[Round]) -> Vec<String> {
    let Some(Round { findings, .. }) = rounds.last() else {
        return Vec::new();
    };
    let mut lines: Vec<_> = rounds.iter().map(Round::headline).collect();
    lines.push(format!("The reviewer's summary: {}", findings.summary));
    lines.extend(findings.objection_lines());
    let minor = findings.risks.iter().filter(|risk| !risk.is_objection());
    lines.extend(minor.map(Risk::headline));
    if !findings.unjudged.is_empty() {
        let ids = text::list(&findings.unjudged, 20);
        lines.push(format!("The reviewer did not judge the check of {ids}."));
    }
    for unknown in &findings.unknowns {
        lines.push(format!("Unknown: {unknown}"));
    }
    lines
}

/// Someone else's lines, each short enough for a question.
pub fn quoted(lines: &[String]) -> String {
    text::list(lines.iter().map(|line| text::quote(line, 200)), lines.len())
}

/// What the closing question says of the review. `subject` is the work as it is now.
pub fn for_closing(rounds: &[Round], subject: Subject) -> String {
    let Some(last) = rounds.last() else {
        return " No independent review was made.".to_owned();
    };
    let stale = if last.subject == subject {
        ""
    } else {
        " The work has changed since."
    };
    // The objections have a clause of their own.
    let minor = last
        .findings
        .risks
        .iter()
        .filter(|risk| !risk.is_objection());
    let minor: Vec<_> = minor
        .map(|risk| text::quote(&risk.headline(), 200))
        .collect();
    let remarks = if minor.is_empty() {
        String::new()
    } else {
        format!(" Its lesser findings: {}.", minor.join(", "))
    };
    format!(
        " Independent review, after {}. {}.{stale}{remarks} The reviewer could not tell: {}.",
        text::count(rounds.len(), "round"),
        last.headline(),
        quoted(&last.findings.unknowns)
    )
}
