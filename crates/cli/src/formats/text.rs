//! The format for people: each finding with its place, its line of source and the fix.

use std::collections::HashSet;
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
        let secret_lines = secret_lines(report, file);
        for finding in of_one_file {
            let line = source
                .as_ref()
                .filter(|_| finding.line > 0 && !secret_lines.contains(&finding.line));
            output += &describe(finding, line.map(|source| source.on_line(finding.line)));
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

/// These lines are not shown, because the log of a CI run is often public.
fn secret_lines(report: &Report, file: &str) -> HashSet<u32> {
    let suppressed = report
        .suppressed
        .iter()
        .map(|suppressed| &suppressed.finding);
    let all = report.findings.iter().chain(suppressed);
    all.filter(|finding| finding.rule == security::SECRET.id && finding.file == file)
        .map(|finding| finding.line)
        .collect()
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
