//! How a batch ends.

use serde_json::Value;

use crate::error::Error;
use crate::functional::run::State;

/// What became of one operation.
pub struct OperationResult {
    pub index: usize,
    pub state: State,
    /// Its records' ids, or what it read or counted.
    pub value: Value,
    pub detail: String,
}

#[derive(Default)]
pub struct Report {
    pub results: Vec<OperationResult>,
    /// Why the batch did not get to its end, and what to do next.
    pub stopped: Option<String>,
    /// Whether anything may have changed in Odoo.
    pub has_changed: bool,
}

/// Why an operation did not get through. `?` pauses the batch if Odoo gave no answer to a read,
/// and fails it on any other error.
pub(super) enum Stop {
    /// It stopped between two calls, so the approval still serves.
    Paused(Error),
    /// The approval is used up.
    Failed(Error),
    /// A call was sent, and nobody knows whether it ran. Only `reconcile` may go on from here.
    Unknown(String),
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        let error = error.into();
        if error.is_unanswered() {
            Self::Paused(error)
        } else {
            Self::Failed(error)
        }
    }
}

impl Stop {
    /// For a stop after the operation has changed Odoo. A read that got no answer then leaves its
    /// outcome open, and `reconcile` must look before anything is sent again.
    pub fn after_change(self) -> Self {
        match self {
            Self::Paused(error) => {
                Self::Unknown(format!("It was sent, and could not be checked. {error}"))
            }
            other => other,
        }
    }

    pub fn at(self, index: usize) -> StopAt {
        StopAt { index, stop: self }
    }
}

/// The operation at which a batch stopped, and why.
pub(super) struct StopAt {
    pub index: usize,
    pub stop: Stop,
}
