//! The lines that end a report for people: the counts, and how much the silence is worth.

use odoo_source::checks::{self, validation::VersionOrigin};
use sdd_base::text;

use crate::report::{Basis, Report};

pub fn lines(report: &Report) -> Vec<String> {
    let tally = checks::tally(&report.findings);
    let modules = text::count(report.modules, "module");
    let mut lines = vec![format!("Found {tally} in {modules}.")];
    lines.extend(report.bases.iter().map(basis));
    if !report.is_complete() {
        lines.push("Not everything could be checked. The findings above say what.".to_owned());
    }
    if !report.suppressed.is_empty() {
        let findings = text::count(report.suppressed.len(), "finding");
        lines.push(format!(
            "Comments suppress {findings}. --format json lists them."
        ));
    }
    if !report.skipped_files.is_empty() {
        let files = text::one_line(&text::list(&report.skipped_files, 5));
        lines.push(format!(
            "These files are in no module, so they were not checked: {files}."
        ));
    }
    lines
}

fn basis(basis: &Basis) -> String {
    let why = match basis.origin {
        VersionOrigin::Request => "as --odoo-version says",
        VersionOrigin::Source => "as the source says",
        VersionOrigin::Manifest => "as the manifest says",
        VersionOrigin::Instance | VersionOrigin::Spec | VersionOrigin::Default => {
            "by default (--odoo-version sets another)"
        }
    };
    let source = if basis.used_source { "with" } else { "without" };
    format!(
        "Checked for Odoo {}, {why}, and {source} Odoo's source.",
        basis.version
    )
}
