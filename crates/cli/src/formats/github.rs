//! Workflow commands, which GitHub Actions shows as notes on the lines of a pull request.

use odoo_source::checks::{Finding, Severity};

use super::summary;
use crate::report::Report;

pub fn render(report: &Report) -> String {
    // GitHub shows only the first few notes of a step, so the worst come first.
    let mut findings: Vec<_> = report.findings.iter().collect();
    findings.sort();
    let mut lines: Vec<_> = findings.into_iter().map(command).collect();
    lines.extend(summary::lines(report));
    lines.join("\n") + "\n"
}

fn command(finding: &Finding) -> String {
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warn => "warning",
        Severity::Info => "notice",
    };
    let Finding {
        rule,
        file,
        message,
        hint,
        ..
    } = finding;
    let line = finding.line.max(1);
    // The log shows the message alone, so the place is in it too.
    let message = escape_message(format!("{file}:{line}: {message}\n{hint}").trim_end());
    let file = escape_property(file);
    format!("::{level} title=odoo-sdd ({rule}),file={file},line={line}::{message}")
}

fn escape_message(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}
