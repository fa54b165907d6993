//! What a run found, in the form from which each format is written.

use std::path::PathBuf;

use odoo_source::checks::validation::VersionOrigin;
use odoo_source::checks::{Finding, install};
use serde::Serialize;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Passed,
    FoundErrors,
    CouldNotRun,
}

impl Status {
    /// The process's exit code.
    pub fn code(self) -> u8 {
        match self {
            Self::Passed => 0,
            Self::FoundErrors => 1,
            Self::CouldNotRun => 2,
        }
    }
}

/// The findings of a run, and what they rest on. A path in it starts at `current_dir` if the file
/// is below that folder, and is absolute otherwise.
#[derive(Default)]
pub struct Report {
    pub current_dir: PathBuf,
    pub modules: usize,
    /// Sorted by file and line.
    pub findings: Vec<Finding>,
    pub suppressed: Vec<Suppressed>,
    /// One for each version of Odoo that the install checks went by.
    pub bases: Vec<Basis>,
    pub skipped: Vec<Skipped>,
}

/// A module or a file that a path led to, and that was left out on purpose.
#[derive(Serialize)]
pub struct Skipped {
    pub path: String,
    pub reason: SkipReason,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SkipReason {
    InNoModule,
    InSource,
    NotInstallable,
}

/// A finding that a comment in the source excuses.
pub struct Suppressed {
    pub finding: Finding,
    pub reason: String,
}

#[derive(PartialEq, Eq)]
pub struct Basis {
    pub version: u32,
    pub origin: VersionOrigin,
    pub used_source: bool,
}

impl Report {
    pub fn status(&self) -> Status {
        if self.findings.iter().any(Finding::is_error) {
            Status::FoundErrors
        } else if self.findings.iter().any(Finding::is_gap) {
            // A file that was not read may hold anything.
            Status::CouldNotRun
        } else {
            Status::Passed
        }
    }

    /// False if a file or a name could not be checked, or if there was nothing to check.
    pub fn is_complete(&self) -> bool {
        let is_open =
            |finding: &Finding| finding.is_gap() || finding.rule == install::NOT_CHECKED.id;
        self.modules > 0 && !self.findings.iter().any(is_open)
    }
}
