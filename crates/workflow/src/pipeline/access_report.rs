//! A functional spec's `security-report.md`: the users, groups, rules and companies that its batches touched.

use super::closing::SECURITY_REPORT;
use super::page::{literal, section};
use super::{Mode, Spec, content};
use crate::error::Result;
use crate::functional::run::{
    Record, Run, State, {self},
};
use crate::project::{Project, specs};
use crate::store::files;

const MARKER: &str = "written by the plugin from the applied batches";

/// Each with the models that it is about. The last takes the rest.
const TOPICS: [(&str, &[&str]); 5] = [
    ("Users", &["res.users"]),
    ("Groups", &["res.groups"]),
    (
        "Access rights and record rules",
        &["ir.rule", "ir.model.access", "ir.access"],
    ),
    ("Companies", &["res.company"]),
    ("Settings, apps and other changes that bear on access", &[]),
];

fn render(project: &Project, spec: &Spec, run: &Run) -> Result<String> {
    let (journaled, rounds) = (run::journaled(project, &spec.id)?, &spec.evidence.reviews);
    let has_landed = |record: &Record| {
        record.state == State::Applied
            || record.is_unsettled()
            || journaled.contains(&record.place())
    };
    let is_open = |record: &Record| record.state != State::Applied && !record.is_replaced;
    let touched: Vec<_> = run
        .ops
        .iter()
        .filter(|record| record.touches_access && !record.is_undone && has_landed(record))
        .collect();
    let verdict = if touched.iter().any(|record| is_open(record)) {
        "REJECTED\n\nAn operation that bears on access did not end well. Finish it or take it back."
    } else if rounds.last().is_some_and(|last| !last.is_accepted()) {
        "REJECTED\n\nThe independent review has not accepted the change."
    } else {
        "APPROVED\n\nThe person approved each change below as a diff, and the plugin read it back. That does not show whether the rights are the least that would do."
    };
    let mut page = format!(
        "# Security report: {}\n\n<!-- {MARKER} -->\n\nVerdict: {verdict}\n",
        literal(&spec.id)
    );
    let topic = |record: &Record| {
        TOPICS
            .iter()
            .position(|(_, models)| models.is_empty() || models.contains(&record.model.as_str()))
    };
    for (place, (title, _)) in TOPICS.iter().enumerate() {
        let lines = touched
            .iter()
            .filter(|record| topic(record) == Some(place))
            .flat_map(|record| {
                let state = if is_open(record) {
                    "NOT FINISHED: "
                } else {
                    ""
                };
                record.lines.iter().map(move |line| {
                    format!(
                        "{state}{line} (batch {}, on {})",
                        record.batch_id, record.target_name
                    )
                })
            });
        section(&mut page, title, lines);
    }
    if !rounds.is_empty() {
        section(
            &mut page,
            "Independent review",
            super::review::report::lines(rounds),
        );
    }
    Ok(page)
}

/// Writes the report, if the spec is functional and has batches. A reviewer's objection is never overwritten.
pub fn refresh(project: &Project, id: &str) -> Result<()> {
    let run = Run::load(project, id)?;
    if !run.has_batches() || !specs::dir(project, id)?.is_dir() {
        return Ok(());
    }
    let spec = Spec::load(project, id)?;
    let (path, page) = (
        spec.dir.join(SECURITY_REPORT),
        render(project, &spec, &run)?,
    );
    let old = files::read_text(&path)?.unwrap_or_default();
    let objects = !old.contains(MARKER)
        && content::verdict_of(&old)
            .is_some_and(|word| !matches!(word.as_str(), "APPROVED" | "PASSED"));
    if spec.state.mode() != Mode::Functional || objects || old == page {
        return Ok(());
    }
    project.trust.write(&project.lock()?, &path, &page)
}
