//! What the manifest says to a reader: the version and the summary.

use sdd_base::text::quote;

use super::rules::{SUMMARY, VERSION};
use crate::addons::MANIFEST;
use crate::addons::manifest::Manifest;
use crate::checks::Finding;

pub fn check(manifest: &Manifest, findings: &mut Vec<Finding>) {
    let version = manifest.text("version");
    if !version.is_some_and(is_five_numbers) {
        let shown = version.map_or("missing".to_owned(), |version| quote(version, 40));
        let message = format!("The version is {shown}.");
        let hint = "Write Odoo's series and three numbers, as 19.0.1.0.0.";
        findings.push(Finding::new(
            VERSION,
            MANIFEST,
            manifest.line_of("version"),
            message,
            hint,
        ));
    }
    let summary = manifest.text("summary").unwrap_or_default();
    if summary.trim().is_empty() {
        let hint = "Add one line that says what the module does.";
        findings.push(Finding::new(
            SUMMARY,
            MANIFEST,
            1,
            "There is no summary.",
            hint,
        ));
    }
}

fn is_five_numbers(version: &str) -> bool {
    version.split('.').count() == 5 && version.split('.').all(|part| part.parse::<u64>().is_ok())
}
