//! What is wrong with a module, told from its source.

pub mod install;
pub mod manual;
pub mod security;
pub mod sources;
pub mod tests;
pub mod translations;

use std::panic::{AssertUnwindSafe, catch_unwind};

use schemars::JsonSchema;
use serde::Serialize;

use crate::source::file::Broken;
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Severity {
    Error,
    Warn,
    Info,
}

pub struct Rule {
    pub id: &'static str,
    /// The highest that it gives.
    pub severity: Severity,
    /// What it reports, for the rule page.
    #[cfg_attr(not(test), expect(dead_code))]
    pub about: &'static str,
}

/// Declares a file's rules, and `RULES`, which lists them for the rule page.
macro_rules! rules {
    ($($visibility:vis $name:ident = $severity:ident $id:literal: $about:literal;)+) => {
        $($visibility const $name: &$crate::checks::Rule =
            &$crate::checks::Rule { id: $id, severity: $crate::checks::Severity::$severity, about: $about };)+
        #[cfg(test)]
        pub const RULES: &[&$crate::checks::Rule] = &[$($name),+];
    };
}
pub(crate) use rules;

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
            file: crate::source::path_in(folder, &self.file),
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
