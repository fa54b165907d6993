//! What the guard says of one call.

use std::path::PathBuf;

use sdd_base::text;

pub const MAX_FILES_NAMED: usize = 20;

/// The guard's answer. It is kept until the call ends, because the audit log holds it too.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Allow,
    /// A shell command that is allowed, and that names these files of source as written.
    Writes(Vec<PathBuf>),
    /// A change of source or Odoo that the policy allows, in words for the log.
    Change {
        what: String,
        is_waived: bool,
        /// The files or folders of source that the call names.
        files: Vec<PathBuf>,
    },
    Deny(String),
}

impl Verdict {
    pub fn from_denial(denial: Option<String>) -> Self {
        denial.map_or(Self::Allow, Self::Deny)
    }

    pub fn denial(&self) -> Option<&str> {
        match self {
            Self::Deny(reason) => Some(reason),
            Self::Allow | Self::Writes(_) | Self::Change { .. } => None,
        }
    }

    pub fn written_files(&self) -> &[PathBuf] {
        match self {
            Self::Writes(files) | Self::Change { files, .. } => files,
            Self::Allow | Self::Deny(_) => &[],
        }
    }

    /// The verdict on a call that does several things: its first denial, or else all of its
    /// changes.
    pub(super) fn of_all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut changes = Vec::new();
        let mut is_any_waived = false;
        let mut all_files = Vec::new();
        for part in parts {
            match part {
                Self::Allow | Self::Writes(_) => {}
                Self::Change {
                    what,
                    is_waived,
                    files,
                } => {
                    all_files.extend(files);
                    changes.push(what);
                    is_any_waived |= is_waived;
                }
                Self::Deny(_) => return part,
            }
        }
        if changes.is_empty() {
            return Self::Allow;
        }
        Self::Change {
            what: text::list(changes, MAX_FILES_NAMED),
            is_waived: is_any_waived,
            files: all_files,
        }
    }
}
