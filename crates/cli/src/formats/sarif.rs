//! SARIF 2.1.0, which GitHub's code scanning and many editors read.

use std::collections::BTreeSet;
use std::path::Path;

use odoo_source::checks::{Finding, Rule, Severity, catalog};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sdd_base::disk::slashed;
use serde_json::{Value, json};

use crate::report::{Report, Status};

/// The name under which relative paths refer to the current folder.
const ROOT: &str = "%SRCROOT%";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'_')
    .remove(b'-');

pub fn render(report: &Report) -> Value {
    let reported: BTreeSet<_> = report.findings.iter().map(|finding| finding.rule).collect();
    let rules: Vec<_> = reported
        .into_iter()
        .filter_map(catalog::find)
        .map(descriptor)
        .collect();
    let results: Vec<_> = report.findings.iter().map(result).collect();
    let root = file_uri(&slashed(&report.current_dir.join("")));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {
                "driver": {
                    "name": "odoo-sdd",
                    "version": env!("CARGO_PKG_VERSION"),
                    "rules": rules,
                },
            },
            "originalUriBaseIds": { ROOT: { "uri": root } },
            "invocations": [{ "executionSuccessful": report.status() != Status::CouldNotRun }],
            "results": results,
        }],
    })
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warn => "warning",
        Severity::Info => "note",
    }
}

fn descriptor(rule: &Rule) -> Value {
    let manual = rule.manual();
    json!({
        "id": rule.id,
        "shortDescription": { "text": rule.about },
        "help": { "text": manual, "markdown": manual },
        "defaultConfiguration": { "level": level(rule.severity) },
    })
}

fn result(finding: &Finding) -> Value {
    let artifact = if Path::new(&finding.file).is_absolute() {
        json!({ "uri": file_uri(&finding.file) })
    } else {
        json!({ "uri": escape(&finding.file), "uriBaseId": ROOT })
    };
    let message = format!("{} {}", finding.message, finding.hint);
    json!({
        "ruleId": finding.rule,
        "level": level(finding.severity),
        "message": { "text": message.trim_end() },
        "locations": [{
            "physicalLocation": {
                "artifactLocation": artifact,
                "region": { "startLine": finding.line.max(1) },
            },
        }],
    })
}

fn escape(path: &str) -> String {
    utf8_percent_encode(path, ESCAPED).to_string()
}

fn file_uri(absolute: &str) -> String {
    // The colon of a Windows drive stays as it is.
    let path = escape(absolute.trim_start_matches('/')).replacen("%3A", ":", 1);
    format!("file:///{path}")
}
