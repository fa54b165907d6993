//! What is wrong with a module, told from its source.

pub mod catalog;
pub mod install;
pub mod manual;
mod rule;
pub mod security;
pub mod surroundings;
pub mod tests;
pub mod translations;
pub mod validation;

use std::panic::{AssertUnwindSafe, catch_unwind};

use schemars::JsonSchema;
use sdd_base::text;
use serde::Serialize;

pub use self::rule::Rule;
use crate::addons::file::Broken;
pub use crate::rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Severity {
    Error,
    Warn,
    Info,
}

rules! {
    pub NOT_READ = Warn "not-read": "A file that is too big, too deeply nested or unreadable. Nothing in it was checked.";
    pub CHECK_FAILED = Warn "check-failed": "The checker itself failed on this module or file.";
}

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
    pub fn new(
        rule: &Rule,
        file: &str,
        line: u32,
        message: impl AsRef<str>,
        hint: impl AsRef<str>,
    ) -> Self {
        // Both quote the user's files.
        let tidy = |words: &str| text::clip(&text::one_line(words), 600);
        let (message, hint) = (tidy(message.as_ref()), tidy(hint.as_ref()));
        Self {
            severity: rule.severity,
            file: file.to_owned(),
            line,
            rule: rule.id,
            message,
            hint,
        }
    }

    pub fn not_read(file: &str, broken: &Broken) -> Self {
        let message = format!("This file was not checked: {}.", broken.why);
        Self::new(
            NOT_READ,
            file,
            broken.line,
            message,
            "Repair or split the file, or review it by reading.",
        )
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// It says that a file went unchecked.
    pub fn is_gap(&self) -> bool {
        self.rule == NOT_READ.id || self.rule == CHECK_FAILED.id
    }

    /// With its path from a folder above the module.
    pub fn under(self, folder: &str) -> Self {
        Self {
            file: crate::addons::path_in(folder, &self.file),
            ..self
        }
    }

    fn at_most(self, severity: Severity) -> Self {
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

/// `2 ERROR, 0 WARN, 1 INFO`
pub fn tally(findings: &[Finding]) -> String {
    let count = |severity| {
        findings
            .iter()
            .filter(|finding| finding.severity == severity)
            .count()
    };
    [Severity::Error, Severity::Warn, Severity::Info]
        .map(|severity| format!("{} {}", count(severity), text::word(severity)))
        .join(", ")
}

/// A panic costs the findings of one `file`, not those of the call.
fn guarded<T>(file: &str, check: impl FnOnce() -> T) -> Result<T, Finding> {
    catch_unwind(AssertUnwindSafe(check)).map_err(|panic| {
        let cause = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        let message = format!(
            "The checker failed here, so this was not checked: {}",
            cause.unwrap_or("no cause given")
        );
        Finding::new(
            CHECK_FAILED,
            file,
            1,
            message,
            "This is a fault of the plugin. Please report it.",
        )
    })
}
