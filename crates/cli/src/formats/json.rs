//! The format for programs. A finding has the same keys as in the result of the plugin's tools.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::report::{Report, Suppressed};

pub fn render(report: &Report) -> Value {
    let versions: BTreeSet<_> = report.bases.iter().map(|basis| basis.version).collect();
    let suppressed: Vec<_> = report.suppressed.iter().map(with_reason).collect();
    json!({
        "modules": report.modules,
        "odooVersions": versions,
        "complete": report.is_complete(),
        "findings": report.findings,
        "suppressed": suppressed,
        "skipped": report.skipped,
    })
}

fn with_reason(suppressed: &Suppressed) -> Value {
    let mut finding = json!(suppressed.finding);
    finding["reason"] = json!(suppressed.reason);
    finding
}
