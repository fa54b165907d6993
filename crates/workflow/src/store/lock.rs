//! Locks between processes.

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
        let file = open(path)?;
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

/// A sign that this process is at work. Any number of processes can give it at one path.
#[must_use]
pub struct Presence {
    _file: File,
}

impl Presence {
    pub fn show(path: &Path) -> Result<Self> {
        let file = open(path)?;
        file.lock_shared().at("lock", path)?;
        Ok(Self { _file: file })
    }

    pub fn is_shown(path: &Path) -> bool {
        File::open(path).is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
    }
}

fn open(path: &Path) -> Result<File> {
    let mut options = File::options();
    options.create(true).truncate(false).read(true).write(true);
    Ok(options.open(path).at("lock", path)?)
}
