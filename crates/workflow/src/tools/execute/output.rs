//! What `odoo_execute` returns. The model reads the doc comments on the fields of `Output`.

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Default, Serialize, JsonSchema)]
pub struct Output {
    pub denied: bool,
    pub reason: String,
    /// Compact JSON.
    pub result: String,
    /// How many rows match, on all pages.
    pub total: Option<u64>,
    /// What the model is shown in place of a long result.
    pub shown: Option<String>,
    // It is for the audit log and the card. The model learns the same from the start of `reason`.
    #[schemars(with = "String")]
    pub status: Status,
}

/// How a call ended.
#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    #[default]
    Ok,
    /// The plugin did not send it.
    Denied,
    /// Odoo refused it, or a read got no answer.
    Failed,
    /// No answer came, so the call may or may not have run.
    Indeterminate,
    PostconditionNotMet,
    /// The change went through, but the records could not be counted afterwards.
    PostconditionNotChecked,
}
