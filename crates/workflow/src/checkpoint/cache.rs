//! The stat cache: each file's digest, for as long as the file system says that it is unchanged.
//!
//! It is kept beside the trust record, because a forged entry could hide a change to the code.

use std::fs;
use std::path::PathBuf;

use sdd_base::digest::Digest;
use sdd_base::disk::Stamp;
use serde::{Deserialize, Serialize};

use crate::project::Project;
use crate::store::files;

/// What one file held when it had this stamp. `Text` is `String` for reading, and `&str` for
/// writing. It is encoded with postcard, so the order of the fields is part of the format.
#[derive(Serialize, Deserialize)]
pub struct CachedFile<Text> {
    pub path: Text,
    pub stamp: Stamp,
    pub digest: Digest,
}

/// One project's cache. It only saves time, so one that cannot be read counts as empty.
pub struct Cache {
    /// Sorted by path.
    files: Vec<CachedFile<String>>,
}

fn cache_path(project: &Project) -> PathBuf {
    let name = Digest::of(project.root.as_os_str().as_encoded_bytes());
    project.state_dir.join("stat-cache").join(name.to_string())
}

impl Cache {
    pub fn load(project: &Project) -> Self {
        let bytes = fs::read(cache_path(project)).unwrap_or_default();
        let files = postcard::from_bytes(&bytes).unwrap_or_default();
        Self { files }
    }

    /// The file's digest, if the file has not changed since it was read.
    pub fn get(&self, path: &str, stamp: Stamp) -> Option<Digest> {
        // Elsewhere a stamp has only times that a program can set back.
        if !cfg!(unix) {
            return None;
        }
        let index = self
            .files
            .binary_search_by(|file| file.path.as_str().cmp(path))
            .ok()?;
        let cached = &self.files[index];
        (cached.stamp == stamp).then_some(cached.digest)
    }

    /// Replaces the cache with `entries`, which are sorted by path. A failure only costs the next
    /// scan its speed.
    pub fn save(project: &Project, entries: &[CachedFile<&str>]) {
        let path = cache_path(project);
        if let Some(dir) = path.parent()
            && let Ok(bytes) = postcard::to_stdvec(entries)
            && files::create_private_dir(dir).is_ok()
        {
            let _ = files::write(&path, bytes, files::PRIVATE);
        }
    }

    pub fn forget(project: &Project) {
        let _ = files::remove(&cache_path(project));
    }
}
