//! How much a finding weighs.

use schemars::JsonSchema;
use serde::Serialize;

// The worst comes first, so a sorted list of findings starts with its errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Severity {
    Error,
    Warn,
    Info,
}
