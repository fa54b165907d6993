use std::io;
use std::path::{Path, PathBuf};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call stopped. Its text goes to the model, so it names the cause and the way forward.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Refused(String),
    /// The server failed, or gave no usable answer.
    #[error("{0}")]
    Odoo(String),
    #[error("Could not {action} {}: {source}. Check the path, its permissions and the free space, then try again.", path.display())]
    Io {
        action: &'static str,
        path: PathBuf,
        source: io::Error,
    },
}

/// An [`Error::Refused`] from a format string.
macro_rules! refusal {
    ($($text:tt)*) => { $crate::error::Error::Refused(format!($($text)*)) };
}

/// Returns an [`Error::Refused`].
macro_rules! refuse {
    ($($text:tt)*) => { return Err($crate::error::refusal!($($text)*).into()) };
}
pub(crate) use {refusal, refuse};

pub trait AtPath<T> {
    /// Names the action and the path of a failed file operation.
    fn at(self, action: &'static str, path: &Path) -> Result<T>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at(self, action: &'static str, path: &Path) -> Result<T> {
        self.map_err(|source| Error::Io {
            action,
            path: path.to_owned(),
            source,
        })
    }
}
