//! The reports that DONE needs in a spec's folder.

use sdd_base::text;

use super::obstacles::Obstacle;
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::documents::report::{self, RUNBOOK, SECURITY_REPORT};
use crate::pipeline::evidence::manuals;
use crate::pipeline::phase::Mode;
use crate::pipeline::reports::runbook;
use crate::pipeline::spec::Spec;
use crate::project::Project;
use crate::store::files;

/// A report that DONE rests on. Its text is kept, so that a change during the question shows.
#[derive(PartialEq)]
pub struct Report {
    pub file: &'static str,
    pub text: String,
}

impl Report {
    pub fn is_by_plugin(&self, project: &Project, spec: &Spec) -> bool {
        project
            .trust
            .read(&spec.dir.join(self.file))
            .is_ok_and(|held| held.is_ours())
    }
}

/// Refuses, and names every gap, unless each report that the spec needs is there and approves.
pub fn read(cx: &Context, spec: &Spec) -> Result<Vec<Report>> {
    let project = &cx.project;
    let is_functional = spec.state.mode() == Mode::Functional;
    let mut reports = Vec::new();
    let mut gaps = Vec::new();
    if project.config.security_review_required || is_functional {
        let path = spec.dir.join(SECURITY_REPORT);
        if let Some(text) = files::read_text(&path)? {
            gaps.extend(security_report_gap(&text));
            reports.push(Report {
                file: SECURITY_REPORT,
                text,
            });
        } else {
            gaps.push(format!(
                "{} is missing: operation=review has the change reviewed, and writes it",
                project.show(&path)
            ));
        }
    }
    // The plugin checks the documentation itself. A reviewer's report can only add an objection.
    if manuals::is_checked(cx, spec)
        && let Some(text) = manuals::authored_report(&spec.dir)?
        && let Some(verdict) = report::objection_in(&text)
    {
        gaps.push(objection(manuals::REPORT, &verdict));
    }
    if is_functional {
        let text = files::read_text(&spec.dir.join(RUNBOOK))?.unwrap_or_default();
        gaps.extend(runbook::gaps(project, spec, &text)?);
        reports.push(Report {
            file: RUNBOOK,
            text,
        });
    }
    if !gaps.is_empty() {
        return Err(Obstacle::ReportGaps(gaps).into());
    }
    Ok(reports)
}

fn security_report_gap(text: &str) -> Option<String> {
    match report::verdict_of(text) {
        Some(verdict) if report::is_approval(&verdict) => None,
        Some(verdict) => Some(objection(SECURITY_REPORT, &verdict)),
        None => Some(format!(
            "{SECURITY_REPORT} has no line \"Verdict: APPROVED\" or \"Verdict: REJECTED\""
        )),
    }
}

fn objection(file: &str, verdict: &str) -> String {
    let verdict = text::clip(verdict, 60);
    format!("{file} says Verdict: {verdict}; resolve its findings and review again")
}
