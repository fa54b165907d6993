//! The error of the functions that check their input before they ask Odoo.

use sdd_base::Refusal;

use crate::fault::{Failure, Fault};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a step that checks its input and then asks Odoo gave no result.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The input is wrong, whatever the server would say.
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Odoo(#[from] Failure),
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Odoo(fault.into())
    }
}
