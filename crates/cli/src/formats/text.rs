//! The format for people: each finding with its place, its line of source and the fix.

use std::path::Path;

use clap::builder::styling::{AnsiColor, Style};
use odoo_source::addons::file::{Language, Text};
use odoo_source::checks::{Finding, Severity, security};
use sdd_base::text;

use super::summary;
use crate::report::Report;

const MAX_LINE_SHOWN: usize = 200;
const BOLD: Style = Style::new().bold();
const MARGIN: Style = AnsiColor::Blue.on_default().bold();

pub fn render(report: &Report) -> String {
    let mut output = String::new();
    for of_one_file in report.findings.chunk_by(|a, b| a.file == b.file) {
        let file = &of_one_file[0].file;
        // The finding itself says why a file cannot be read. It then stands without its line.
        let source = read(&report.current_dir.join(file));
        for finding in of_one_file {
            let code = source
                .as_ref()
                .and_then(|source| line_to_show(source, finding));
            output += &describe(finding, code);
        }
    }
    for line in summary::lines(report) {
        output += &line;
        output.push('\n');
    }
    output
}

fn read(path: &Path) -> Option<Text> {
    let language = match path.extension().and_then(|extension| extension.to_str()) {
        Some("py") => Language::Python,
        Some("xml") => Language::Xml,
        _ => Language::Other,
    };
    Text::read(path, language).ok()
}

/// A line with a secret is not shown, because the log of a CI run is often public.
fn line_to_show<'a>(source: &'a Text, finding: &Finding) -> Option<&'a str> {
    if finding.line == 0 || finding.rule == security::SECRET.id {
        return None;
    }
    let line = source.on_line(finding.line);
    (!security::may_hold_secret(line)).then_some(line)
}

fn describe(finding: &Finding, code: Option<&str>) -> String {
    let colour = match finding.severity {
        Severity::Error => AnsiColor::Red,
        Severity::Warn => AnsiColor::Yellow,
        Severity::Info => AnsiColor::Cyan,
    };
    let label = colour.on_default().bold();
    let severity = text::word(finding.severity);
    let Finding {
        rule,
        message,
        hint,
        ..
    } = finding;
    let file = printable(&finding.file);
    let number = finding.line.max(1).to_string();
    let blank = " ".repeat(number.len());

    let mut lines = vec![
        format!("{label}{severity} {rule}{label:#} {BOLD}{message}{BOLD:#}"),
        format!("{blank}{MARGIN}-->{MARGIN:#} {file}:{number}"),
    ];
    if let Some(code) = code.map(str::trim).filter(|code| !code.is_empty()) {
        let code = printable(&text::clip(code, MAX_LINE_SHOWN));
        lines.push(format!("{MARGIN}{blank} |{MARGIN:#}"));
        lines.push(format!("{MARGIN}{number} |{MARGIN:#} {code}"));
        lines.push(format!("{MARGIN}{blank} |{MARGIN:#}"));
    }
    if !hint.is_empty() {
        lines.push(format!("{BOLD}help:{BOLD:#} {hint}"));
    }
    lines.join("\n") + "\n\n"
}

/// Someone else's text, with nothing in it that a terminal would take as a command.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
