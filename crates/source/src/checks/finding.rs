//! What a check reports.

use schemars::JsonSchema;
use sdd_base::text;
use serde::Serialize;

use super::gaps::{CHECK_FAILED, NOT_READ};
use super::rule::Rule;
use super::severity::Severity;
use crate::addons::file::Broken;
use crate::addons::path_in;

const MAX_MESSAGE_CHARS: usize = 600;

// One fault at one place, with what to do about it. Findings are data: a check returns them, and
// never fails because of them. The order of the fields is the order in which they are sorted. Line
// 0 stands for the file as a whole.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Finding {
    pub severity: Severity,
    pub file: String,
    pub line: u32,
    pub rule: &'static str,
    pub message: String,
    pub hint: String,
}

impl Finding {
    /// A finding of the highest severity that the rule gives.
    pub fn new(
        rule: &Rule,
        file: &str,
        line: u32,
        message: impl AsRef<str>,
        hint: impl AsRef<str>,
    ) -> Self {
        Self {
            severity: rule.severity,
            file: file.to_owned(),
            line,
            rule: rule.id,
            message: short_line(message.as_ref()),
            hint: short_line(hint.as_ref()),
        }
    }

    pub fn not_read(file: &str, broken: &Broken) -> Self {
        let message = format!("This file was not checked: {}.", broken.why);
        let hint = "Repair or split the file, or review it by reading.";
        Self::new(NOT_READ, file, broken.line, message, hint)
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether it says that a file went unchecked.
    pub fn is_gap(&self) -> bool {
        self.rule == NOT_READ.id || self.rule == CHECK_FAILED.id
    }

    /// The same finding, with its path from a folder above the module.
    pub fn under(self, folder: &str) -> Self {
        Self {
            file: path_in(folder, &self.file),
            ..self
        }
    }

    /// The same finding, but no worse than `severity`.
    pub(super) fn at_most(self, severity: Severity) -> Self {
        Self {
            severity: self.severity.max(severity),
            ..self
        }
    }

    pub fn headline(&self) -> String {
        format!(
            "{} {} {}:{} — {}",
            text::word(self.severity),
            self.rule,
            self.file,
            self.line,
            self.message
        )
    }
}

/// Messages and hints quote the user's files, which may hold any text of any length.
fn short_line(words: &str) -> String {
    text::clip(&text::one_line(words), MAX_MESSAGE_CHARS)
}

/// `2 ERROR, 0 WARN, 1 INFO`
pub fn tally(findings: &[Finding]) -> String {
    let counts = [Severity::Error, Severity::Warn, Severity::Info].map(|severity| {
        let matching = findings
            .iter()
            .filter(|finding| finding.severity == severity);
        format!("{} {}", matching.count(), text::word(severity))
    });
    counts.join(", ")
}
