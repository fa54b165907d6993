//! What the guard says of one call.

use sdd_base::text;

pub const MAX_FILES_NAMED: usize = 20;

/// The guard's answer. It is kept until the call ends, because the audit log holds it too.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Allow,
    /// A change of source or Odoo that the policy allows, in words for the log.
    Change {
        what: String,
        is_waived: bool,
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
            Self::Allow | Self::Change { .. } => None,
        }
    }

    /// The verdict on a call that does several things: its first denial, or else all of its
    /// changes.
    pub(super) fn of_all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut changes = Vec::new();
        let mut is_any_waived = false;
        for part in parts {
            match part {
                Self::Allow => {}
                Self::Change { what, is_waived } => {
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
        }
    }
}
