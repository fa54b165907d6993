use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use sdd_base::{AtPath, refuse};

use crate::error::Result;

const PATIENCE: Duration = Duration::from_secs(120);

/// An exclusive lock of the operating system, so it ends with its process and is never stale.
#[must_use]
pub struct Lock {
    _file: File,
}

impl Lock {
    pub fn take(path: &Path) -> Result<Self> {
        match Self::take_within(path, PATIENCE)? {
            Some(lock) => Ok(lock),
            None => {
                refuse!(
                    "Another process has held {} for two minutes. Let it finish, then try again.",
                    path.display()
                )
            }
        }
    }

    /// Never waits.
    pub fn is_held(path: &Path) -> bool {
        File::open(path)
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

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
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(2)),
            }
        }
    }
}
