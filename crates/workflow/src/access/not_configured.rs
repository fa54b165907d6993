//! Why a conversation has no credentials that it can use.

use std::fmt;
use std::path::PathBuf;

use odoo_client::BadUrl;

use crate::error::Error;

/// The kind of a [`NotConfigured`]. The model is shown its word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    EnvFileMissing,
    EnvFileInsecure,
    NeedsInstance,
    RequiredVarMissing,
    InvalidEnvironment,
    BadUrl(BadUrl),
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::EnvFileMissing => "env_file_missing",
            Self::EnvFileInsecure => "env_file_insecure",
            Self::NeedsInstance => "needs_instance",
            Self::RequiredVarMissing => "required_var_missing",
            Self::InvalidEnvironment => "invalid_environment",
            Self::BadUrl(bad) => bad.reason(),
        })
    }
}

/// What is missing or wrong in the set-up. The message says how to put it right. It goes to the
/// model, so it never quotes a value from a credential file.
#[derive(Debug)]
pub struct NotConfigured {
    pub reason: Reason,
    pub message: String,
    /// The file in which only the secret is missing.
    pub awaits_secret: Option<PathBuf>,
}

impl NotConfigured {
    pub(super) fn new(reason: Reason, message: impl Into<String>) -> Self {
        Self {
            reason,
            message: message.into(),
            awaits_secret: None,
        }
    }
}

impl fmt::Display for NotConfigured {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "NOT CONFIGURED ({}): {}", self.reason, self.message)
    }
}

impl From<NotConfigured> for Error {
    fn from(problem: NotConfigured) -> Self {
        Self::Refused(problem.to_string())
    }
}
