//! The status words of `odoo_functional` and `odoo_import`, and an error that carries one.

use odoo_client::Fault;
use sdd_base::FileError;
use serde::Serialize;

use crate::error::Error;

/// The word in a result's `status`. The model and the skills rely on these words, so they stay.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    // What the call has done.
    Planned,
    Approved,
    Rehearsed,
    Applied,
    Verified,
    Ready,
    Prepared,
    Previewed,
    Mapped,
    Dropped,
    Promoted,
    /// `compare` has found no difference, or some.
    Same,
    Drifted,

    // Where the run is.
    Idle,
    Running,
    Blocked,
    Done,

    // The call tried, and it went wrong.
    Error,
    Failed,
    Stopped,

    // Something else must happen first.
    IncompleteMapping,
    Locked,
    NeedsBackup,
    NeedsConfirmation,
    NeedsEnvironment,
    NeedsFile,
    NeedsMapping,
    NeedsModel,
    NeedsReconcile,
    NoPlan,
    NotApproved,
    NotConnected,
    NotPrepared,
    NotReady,

    // The call cannot be carried out as it was given.
    EnvironmentMismatch,
    FileChanged,
    InvalidFile,
    NotAuthorised,
    NotUndoable,
    NothingToCompensate,
    NothingToReconcile,
    Rejected,
    ScopeMismatch,
    UnknownBatch,
    UnsupportedVersion,
}

/// An error, with the status that the result is to show for it.
///
/// `?` turns any other error into one with [`Status::Error`]. Use [`OrStatus`] or [`halt!`] where
/// another word tells the model more.
#[derive(Debug)]
pub struct Halt {
    pub status: Status,
    pub error: Error,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::new(Status::Error, error)
    }
}

impl Halt {
    /// A server that gives no answer has rejected nothing, whatever the call was about.
    fn new(status: Status, error: Error) -> Self {
        let status = if error.is_unanswered() {
            Status::NotConnected
        } else {
            status
        };
        Self { status, error }
    }
}

impl From<FileError> for Halt {
    fn from(error: FileError) -> Self {
        Error::from(error).into()
    }
}

impl From<odoo_client::Error> for Halt {
    fn from(error: odoo_client::Error) -> Self {
        Error::from(error).into()
    }
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Error::from(fault).into()
    }
}

/// Returns a [`Halt`] from a [`Status`] and a format string.
macro_rules! halt {
    ($status:expr, $($text:tt)*) => {
        return Err($crate::functional::halt::Halt {
            status: $status,
            error: $crate::error::refusal!($($text)*),
        })
    };
}
pub(crate) use halt;

pub trait OrStatus<T> {
    /// Gives the error, if there is one, this status.
    fn or_status(self, status: Status) -> Result<T, Halt>;
}

impl<T, E: Into<Error>> OrStatus<T> for Result<T, E> {
    fn or_status(self, status: Status) -> Result<T, Halt> {
        self.map_err(|error| Halt::new(status, error.into()))
    }
}
