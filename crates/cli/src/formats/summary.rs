//! The lines that end a report for people: the counts, and how much the silence is worth.

use odoo_source::checks::{self, validation::VersionOrigin};
use sdd_base::text;

use crate::report::{Basis, Report, SkipReason};

const SKIP_REASONS: [(SkipReason, &str); 3] = [
    (SkipReason::InNoModule, "they are in no module"),
    (
        SkipReason::InSource,
        "they are in a folder given as a source",
    ),
    (
        SkipReason::NotInstallable,
        "their manifest says that they are not installable",
    ),
];

pub fn lines(report: &Report) -> Vec<String> {
    let tally = checks::tally(&report.findings);
    let modules = text::count(report.modules, "module");
    let mut lines = vec![format!("Found {tally} in {modules}.")];
    lines.extend(report.bases.iter().map(basis));
    if report.modules > 0 && !report.is_complete() {
        lines.push("Not everything could be checked. The findings above say what.".to_owned());
    }
    if !report.suppressed.is_empty() {
        let findings = text::count(report.suppressed.len(), "finding");
        lines.push(format!(
            "Comments suppress {findings}. --format json lists them."
        ));
    }
    for (reason, why) in SKIP_REASONS {
        let skipped = report
            .skipped
            .iter()
            .filter(|skipped| skipped.reason == reason);
        let paths: Vec<_> = skipped
            .map(|skipped| text::one_line(&skipped.path))
            .collect();
        if !paths.is_empty() {
            lines.push(format!(
                "Not checked, because {why}: {}.",
                text::list(paths, 5)
            ));
        }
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
