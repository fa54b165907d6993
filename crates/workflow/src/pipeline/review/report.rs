//! The `security-report.md` that the plugin writes from the rounds of review.

use super::{access_report, wording};
use crate::error::Result;
use crate::functional::run::Run;
use crate::pipeline::documents::page::{literal, section};
use crate::pipeline::documents::report::SECURITY_REPORT;
use crate::pipeline::phase::Mode;
use crate::pipeline::spec::Spec;
use crate::project::Project;

const MARKER: &str = "written by the plugin from an independent review";

/// Whether the text says that it is such a report. Anyone can type that, so ask the trust record
/// too.
pub fn is_from_review(report: &str) -> bool {
    report.contains(&format!("<!-- {MARKER} -->"))
}

pub(super) fn write(project: &Project, spec: &Spec) -> Result<()> {
    // A functional spec's report is about its batches, and takes the review in.
    if spec.state.mode() == Mode::Functional && Run::load(project, &spec.id)?.has_batches() {
        return access_report::refresh(project, &spec.id);
    }
    let verdict = if spec.evidence.is_review_accepted() {
        "APPROVED"
    } else {
        "REJECTED"
    };
    let mut page = format!(
        "# Security report: {}\n\n<!-- {MARKER} -->\n\nVerdict: {verdict}\n",
        literal(&spec.id)
    );
    section(
        &mut page,
        "Independent review",
        wording::lines(&spec.evidence.reviews),
    );
    project
        .trust
        .write(&project.lock()?, &spec.dir.join(SECURITY_REPORT), &page)
}
