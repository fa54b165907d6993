use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::error::{AtPath, Result, refuse};

const PATIENCE: Duration = Duration::from_secs(120);

/// An exclusive lock of the operating system, so it ends with its process and is never stale.
#[must_use]
pub struct Lock {
    _file: File,
}

impl Lock {
    pub fn take(path: &Path) -> Result<Self> {
        let file = File::options().create(true).truncate(false).write(true).open(path).at("lock", path)?;
        let started = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self { _file: file }),
                Err(TryLockError::Error(error)) => return Err(error).at("lock", path),
                Err(TryLockError::WouldBlock) if started.elapsed() > PATIENCE => {
                    refuse!(
                        "Another process has held {} for two minutes. Let it finish, then try again.",
                        path.display()
                    )
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(2)),
            }
        }
    }
}
