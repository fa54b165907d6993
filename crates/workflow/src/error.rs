use odoo_client::{Failure, Fault};
use sdd_base::{FileError, Refusal};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call stopped. Its text goes to the model, so it names the cause and the way forward.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Refused(String),
    /// The server failed, or gave no usable answer.
    #[error(transparent)]
    Odoo(#[from] Failure),
    #[error(transparent)]
    Io(#[from] FileError),
}

impl Error {
    /// Whether Odoo could not be reached, or gave no answer. That says nothing about its records,
    /// so it must never be taken for the failure of a check.
    pub fn is_unanswered(&self) -> bool {
        matches!(self, Self::Odoo(failure) if failure.fault.is_unanswered())
    }

    /// The same kind of error, in other words.
    pub fn reworded(self, words: String) -> Self {
        match self {
            Self::Odoo(failure) if failure.fault.is_unanswered() => {
                failure.fault.explained(words).into()
            }
            _ => Self::Refused(words),
        }
    }
}

/// `None` for an error that is an answer of Odoo or of the plugin. No answer stays an error.
pub fn answered<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is_unanswered() => Err(error),
        other => Ok(other.ok()),
    }
}

/// An [`Error::Refused`] from a format string.
macro_rules! refusal {
    ($($text:tt)*) => { $crate::error::Error::Refused(format!($($text)*)) };
}
pub(crate) use refusal;

impl From<Refusal> for Error {
    fn from(Refusal(why): Refusal) -> Self {
        Self::Refused(why)
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Odoo(fault.into())
    }
}

impl From<odoo_client::Error> for Error {
    fn from(error: odoo_client::Error) -> Self {
        match error {
            odoo_client::Error::Refused(refusal) => refusal.into(),
            odoo_client::Error::Odoo(failure) => failure.into(),
        }
    }
}
