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

/// Why an operation did not get through. `?` turns any error into [`Stop::Failed`].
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
        Self::Failed(error.into())
    }
}

impl Stop {
    pub fn at(self, index: usize) -> StopAt {
        StopAt { index, stop: self }
    }
}

/// The operation at which a batch stopped, and why.
pub(super) struct StopAt {
    pub index: usize,
    pub stop: Stop,
}
