//! The handoff's technical record, for whoever works on the change next.

use odoo_source::checks::security::Flaw;
use odoo_source::checks::{self, Finding, Severity, manual};
use sdd_base::text;

use super::page::Page;
use crate::checkpoint::{self, Checkpoint};
use crate::context::Context;
use crate::data;
use crate::error::Result;
use crate::pipeline::documents::report::{self, SECURITY_REPORT};
use crate::pipeline::documents::test_plan::{Planned, Row};
use crate::pipeline::evidence::change::Change;
use crate::pipeline::evidence::flaws::{self, Flaws};
use crate::pipeline::evidence::{coverage, manuals};
use crate::pipeline::final_checks::Summary;
use crate::pipeline::phase::Phase;
use crate::pipeline::review;
use crate::pipeline::spec::{Kind, Record, Spec};
use crate::project::{Config, Project, setup_state, waivers};
use crate::store::files;

const JOURNAL_LINES: usize = 50;
const DOCUMENTATION_FINDINGS: usize = 30;
const DECISIONS: usize = 20;
const BLOCKERS: usize = 10;

pub fn add(
    page: &mut Page,
    cx: &Context,
    spec: &Spec,
    change: &Change,
    final_checks: &Summary,
) -> Result<()> {
    let project = &cx.project;
    page.section("State", state_lines(project, spec, change)?);
    page.section("Recorded checks", check_lines(spec));
    if !final_checks.items.is_empty() {
        page.section("Final checks", final_checks.lines());
    }
    let reviews = review::wording::lines(&spec.evidence.reviews);
    page.section("Independent review", reviews);
    page.section("Security findings", security_lines(cx, spec, change)?);
    if let Some(findings) = manuals::of_change(cx, spec, change)? {
        page.section("Documentation", documentation_lines(&findings));
    }
    if !change.modules.is_empty() {
        let coverage = coverage_lines(project, spec, change)?;
        page.section("Requirement coverage", coverage);
    }
    page.section("Configuration", configuration_lines(project));

    let mut checkpoints = checkpoint::list(project)?;
    checkpoints.retain(|checkpoint| checkpoint.manifest.spec_id.as_ref() == Some(&spec.id));
    page.section("Checkpoints", checkpoints.iter().map(checkpoint_line));
    page.section("Data changes", journal_lines(project, &checkpoints)?);

    let decisions = logbook_lines(spec, DECISIONS, &[Kind::Decision]);
    page.section("Decisions", decisions);
    let blockers = logbook_lines(spec, BLOCKERS, &[Kind::Blocker, Kind::Diagnosis]);
    page.section("Blockers and diagnoses", blockers);
    page.section("Next steps", [next_step(spec)]);
    Ok(())
}

fn state_lines(project: &Project, spec: &Spec, change: &Change) -> Result<Vec<String>> {
    let state = &spec.state;
    let security_report = match files::read_text(&spec.dir.join(SECURITY_REPORT))? {
        Some(text) => {
            let verdict = report::verdict_of(&text);
            format!("present ({})", verdict.as_deref().unwrap_or("no verdict"))
        }
        None => "absent".to_owned(),
    };
    let mut lines = vec![
        format!("Phase: {}", state.phase),
        format!("Mode: {}", text::word(state.mode())),
        format!("Verdict: {}", state.verdict_word()),
        format!(
            "Iterations: {}/{}; failures since the last pass: {}",
            state.iterations_used, state.max_iterations, state.failure_count
        ),
        format!("Changed modules: {}", change.names()),
        format!("Security report: {security_report}"),
    ];
    lines.extend(change.notes());
    if let Some(waiver) = waivers::current(project) {
        lines.push(format!(
            "Waiver in force since {}: {}",
            waiver.at, waiver.reason
        ));
    }
    Ok(lines)
}

/// Each check as it can be run again.
fn check_lines(spec: &Spec) -> Vec<String> {
    let line = |planned: &Planned| {
        let Record {
            check,
            target_name,
            at,
            ..
        } = spec.evidence.record_of(planned)?;
        let Row { id, layer_text, .. } = &planned.row;
        Some(format!(
            "{id} ({layer_text}): {check}, on {target_name} at {at}"
        ))
    };
    spec.planned_criteria().iter().filter_map(line).collect()
}

/// Every ERROR and every suppression, and the number of the rest.
fn security_lines(cx: &Context, spec: &Spec, change: &Change) -> Result<Vec<String>> {
    let Flaws { new, older } = Flaws::of(cx, spec, change)?;
    let accepted = &spec.evidence.accepted;
    let mut lines: Vec<_> = accepted
        .iter()
        .map(|flaw| format!("Accepted by the person: {flaw}"))
        .collect();
    for (age, found) in [("New", new), ("Older than this change", older)] {
        let (listed, rest): (Vec<_>, Vec<_>) = found
            .into_iter()
            .partition(|flaw| flaws::is_serious(flaw) || flaw.excuse.is_some());
        for headline in listed.iter().map(Flaw::headline) {
            if !accepted.contains(&headline) {
                lines.push(format!("{age}: {headline}"));
            }
        }
        if !rest.is_empty() {
            let count = text::count(rest.len(), "finding");
            lines.push(format!(
                "{age}: {count} below ERROR, which odoo_security_scan lists"
            ));
        }
    }
    Ok(lines)
}

fn documentation_lines(findings: &[Finding]) -> Vec<String> {
    let mut lines = vec![format!(
        "{}: {}",
        manuals::verdict(findings),
        checks::tally(findings)
    )];
    let open = findings
        .iter()
        .filter(|finding| manual::is_blocking(finding) || finding.severity == Severity::Info);
    lines.extend(open.take(DOCUMENTATION_FINDINGS).map(Finding::headline));
    lines
}

fn coverage_lines(project: &Project, spec: &Spec, change: &Change) -> Result<Vec<String>> {
    let dirs: Vec<_> = change
        .modules
        .iter()
        .map(|module| project.root.join(&module.dir))
        .collect();
    let coverage = coverage::measure(&spec.dir, &dirs)?;
    let mut lines = vec![coverage.summary];
    lines.extend(coverage.findings.into_iter().map(|finding| finding.message));
    Ok(lines)
}

fn configuration_lines(project: &Project) -> Vec<String> {
    let mut lines = vec![format!(
        "Delegation: {}",
        text::word(setup_state::autonomy(project))
    )];
    for setting in Config::default().changes_to(&project.config) {
        lines.push(format!("Changed from the default: {setting}"));
    }
    lines
}

fn checkpoint_line(checkpoint: &Checkpoint) -> String {
    format!(
        "{} ({})",
        checkpoint.id,
        text::count(checkpoint.file_count(), "file")
    )
}

/// The handoff is passed on, so it names the calls and holds none of their values.
fn journal_lines(project: &Project, checkpoints: &[Checkpoint]) -> Result<Vec<String>> {
    let Some(oldest) = checkpoints.first() else {
        return Ok(Vec::new());
    };
    let entries = data::entries_since(project, oldest)?;
    let mut lines: Vec<_> = entries
        .iter()
        .take(JOURNAL_LINES)
        .map(data::report::call_line)
        .collect();
    if entries.len() > JOURNAL_LINES {
        let total = entries.len();
        lines.push(format!(
            "{total} in all; sdd_checkpoint operation=journal has the rest"
        ));
    }
    Ok(lines)
}

fn logbook_lines(spec: &Spec, limit: usize, kinds: &[Kind]) -> Vec<String> {
    let nodes = spec.logbook.last(limit, |kind| kinds.contains(&kind));
    nodes.iter().map(|node| node.line(1000)).collect()
}

fn next_step(spec: &Spec) -> String {
    if spec.state.phase == Phase::Done {
        return "Review and commit the change, then deploy it.".to_owned();
    }
    spec.next_step()
}
