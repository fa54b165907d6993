//! Secrets, and how to know one by its name.

use sdd_base::regex;
use serde::Serialize;

/// What is shown in the place of a secret.
pub const MASK: &str = "***REDACTED***";

/// A password, key or cookie. It has no `Display`, `Debug` or `Serialize`, so it cannot be printed
/// by accident.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Secret(String);

impl Secret {
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    /// Only for a request to the target, a private file, or the redactor.
    pub fn expose(&self) -> &str {
        &self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SecretKind {
    Password,
    ApiKey,
}

/// Whether a field, key or parameter of this name holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    let ending = regex!(
        r"(?i)(^|[._\s-])(pass(word|wd)?|pwd|secret|(api|private|secret|access)[_\s-]?key|token|cookie)$"
    );
    ending.is_match(name)
}
