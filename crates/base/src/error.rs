//! The two errors that every crate can meet.

use std::io;
use std::path::{Path, PathBuf};

/// A request that is not carried out. Its text names the cause and the way forward, because a
/// person or a model reads it as it is.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// Returns a [`Refusal`] from a format string, as the function's own error type.
#[macro_export]
macro_rules! refuse {
    ($($text:tt)*) => { return Err($crate::Refusal(format!($($text)*)).into()) };
}

/// A file operation that failed, with what was tried on which path.
#[derive(Debug, thiserror::Error)]
#[error(
    "Could not {action} {}: {source}. Check the path, its permissions and the free space, \
     then try again.",
    path.display()
)]
pub struct FileError {
    action: &'static str,
    path: PathBuf,
    source: io::Error,
}

pub trait AtPath<T> {
    /// Names the action and the path of a failed file operation.
    fn at(self, action: &'static str, path: &Path) -> Result<T, FileError>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at(self, action: &'static str, path: &Path) -> Result<T, FileError> {
        self.map_err(|source| FileError {
            action,
            path: path.to_owned(),
            source,
        })
    }
}
