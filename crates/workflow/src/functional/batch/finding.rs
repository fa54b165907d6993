//! What the rules say of a batch.

use std::fmt;

use schemars::JsonSchema;
use sdd_base::text;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
enum Severity {
    Error,
    Warn,
}

// One fault of a batch. An error keeps the batch out of the plan, and a warning is only shown.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Finding {
    #[schemars(with = "String")]
    severity: Severity,
    #[serde(rename = "where")]
    place: String,
    message: String,
}

impl Finding {
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = text::word(self.severity);
        write!(f, "[{severity}] {}: {}", self.place, self.message)
    }
}

/// Collects findings, each at the place that is being checked: the batch, or one operation.
pub(super) struct Findings {
    place: String,
    found: Vec<Finding>,
}

impl Findings {
    pub fn new() -> Self {
        Self {
            place: "batch".to_owned(),
            found: Vec::new(),
        }
    }

    pub fn move_to_operation(&mut self, index: usize) {
        self.place = format!("operation {index}");
    }

    pub fn error(&mut self, message: impl ToString) {
        self.add(Severity::Error, message.to_string());
    }

    pub fn warn(&mut self, message: &str) {
        self.add(Severity::Warn, message.to_owned());
    }

    pub fn into_vec(self) -> Vec<Finding> {
        self.found
    }

    fn add(&mut self, severity: Severity, message: String) {
        self.found.push(Finding {
            severity,
            place: self.place.clone(),
            message,
        });
    }
}
