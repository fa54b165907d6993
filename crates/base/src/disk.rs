//! Looking at the disk. Nothing here writes.

use std::fs::{
    Metadata, {self},
};
use std::io::{
    ErrorKind, {self},
};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{AtPath, FileError};

/// Turns "there is no such file" into `None`.
pub fn found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        other => other.map(Some),
    }
}

/// The names in a folder, sorted. A missing folder has none.
pub fn names_in(dir: &Path) -> Result<Vec<String>, FileError> {
    let Some(entries) = found(fs::read_dir(dir)).at("list", dir)? else {
        return Ok(Vec::new());
    };
    let mut names: Vec<_> = entries
        .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
        .collect();
    names.sort();
    Ok(names)
}

/// The path with links and `..` resolved, as far as it exists.
pub fn resolve(path: &Path) -> PathBuf {
    dunce::canonicalize(path)
        .or_else(|_| soft_canonicalize::soft_canonicalize(path))
        .unwrap_or_else(|_| path.to_owned())
}

/// Whether `name` is found below `dir` only because the disk ignores case, as on macOS and Windows.
pub fn is_miscased(dir: &Path, name: &str) -> bool {
    if cfg!(target_os = "linux") {
        return false;
    }
    let typed = slashed(&resolve(dir).join(name));
    let real = slashed(&resolve(&dir.join(name)));
    typed != real && typed.to_lowercase() == real.to_lowercase()
}

/// A path as results show it.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// The path with `/` and without `.`, or `None` if it could lead out of the folder that it starts
/// in.
pub fn relative(path: &Path) -> Option<String> {
    let mut names = Vec::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::Normal(name) => names.push(name.to_str()?),
            Component::ParentDir | Component::RootDir | Component::Prefix(_) => return None,
        }
    }
    Some(names.join("/"))
}

const NANOS_PER_SECOND: i64 = 1_000_000_000;
/// The longest tick of a disk's clock.
const CLOCK_TICK_NANOS: i64 = 2 * NANOS_PER_SECOND;

/// What the file system says of a file. While it is equal, the file is taken to be unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub bytes: u64,
    /// Nanoseconds. On Unix this is the inode's change time, which no program can set back.
    pub changed: i64,
    modified: i64,
    inode: u64,
}

impl Stamp {
    /// The latest `changed` that may be cached now. A newer file may change again within one tick
    /// of the disk's clock, and keep its stamp.
    pub fn cacheable_before() -> i64 {
        jiff::Timestamp::now().as_nanosecond() as i64 - CLOCK_TICK_NANOS
    }

    pub fn at(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().map(|metadata| Self::of(&metadata))
    }

    #[cfg(unix)]
    pub fn of(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        let nanos =
            |seconds: i64, nanos| seconds.wrapping_mul(NANOS_PER_SECOND).wrapping_add(nanos);
        Self {
            bytes: metadata.len(),
            changed: nanos(metadata.ctime(), metadata.ctime_nsec()),
            modified: nanos(metadata.mtime(), metadata.mtime_nsec()),
            inode: metadata.ino(),
        }
    }

    #[cfg(not(unix))]
    pub fn of(metadata: &Metadata) -> Self {
        let since_epoch = metadata
            .modified()
            .ok()
            .and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
        let modified = since_epoch.map_or(0, |time| time.as_nanos() as i64);
        Self {
            bytes: metadata.len(),
            changed: modified,
            modified,
            inode: 0,
        }
    }
}
