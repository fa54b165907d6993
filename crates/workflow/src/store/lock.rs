//! A lock between processes.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use sdd_base::{AtPath, refuse};

use crate::error::Result;

const PATIENCE: Duration = Duration::from_secs(120);
const PAUSE_BETWEEN_TRIES: Duration = Duration::from_millis(2);

/// An exclusive lock on a file, held until the value is dropped.
///
/// It is a lock of the operating system, so it ends with its process and is never stale. A
/// function that may run only under a lock takes a `&Lock` as proof, even if it does not use it.
#[must_use]
pub struct Lock {
    _file: File,
}

impl Lock {
    /// Waits for the lock, and refuses if another process keeps it for too long.
    pub fn take(path: &Path) -> Result<Self> {
        let Some(lock) = Self::take_within(path, PATIENCE)? else {
            refuse!(
                "Another process has held {} for two minutes. Let it finish, then try again.",
                path.display()
            );
        };
        Ok(lock)
    }

    /// Whether anyone holds the lock now. It never waits.
    pub fn is_held(path: &Path) -> bool {
        File::open(path)
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// `None` if the lock is still held when `patience` has run out.
    pub fn take_within(path: &Path, patience: Duration) -> Result<Option<Self>> {
        let file = File::options()
            .create(true)
            .truncate(false)
            .write(true)
            .open(path)
            .at("lock", path)?;
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Some(Self { _file: file })),
                Err(TryLockError::Error(error)) => return Ok(Err(error).at("lock", path)?),
                Err(TryLockError::WouldBlock) if started.elapsed() > patience => return Ok(None),
                Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE_BETWEEN_TRIES),
            }
        }
    }
}
