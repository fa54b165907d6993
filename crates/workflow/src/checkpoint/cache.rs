//! The stat cache: each file's digest for as long as the file system says that the file is unchanged.
//!
//! It is kept beside the trust record, because a forged entry could hide a change to the code.

use std::fs;
use std::path::PathBuf;

use sdd_base::digest::Digest;
use sdd_base::disk::Stamp;
use serde::{Deserialize, Serialize};

use crate::project::Project;
use crate::store::files::{self};

#[derive(Default, Serialize, Deserialize)]
pub struct Cache(Vec<(String, Stamp, Digest)>);

fn path(project: &Project) -> PathBuf {
    project
        .state_dir
        .join("stat-cache")
        .join(Digest::of(project.root.as_os_str().as_encoded_bytes()).to_string())
}

impl Cache {
    pub fn load(project: &Project) -> Self {
        fs::read(path(project))
            .ok()
            .and_then(|bytes| postcard::from_bytes(&bytes).ok())
            .unwrap_or_default()
    }

    pub fn get(&self, file: &str, stamp: Stamp) -> Option<Digest> {
        let (_, cached, digest) = &self.0[self
            .0
            .binary_search_by(|(path, ..)| path.as_str().cmp(file))
            .ok()?];
        // Elsewhere a stamp has only times that a program can set back.
        (cfg!(unix) && *cached == stamp).then_some(*digest)
    }

    /// Replaces the cache with `entries`, sorted by path. A failure only costs the next scan its speed.
    pub fn save<'a>(project: &Project, entries: impl Iterator<Item = (&'a str, Stamp, Digest)>) {
        let (path, entries) = (path(project), entries.collect::<Vec<_>>());
        if let (Some(dir), Ok(bytes)) = (path.parent(), postcard::to_stdvec(&entries)) {
            let _ = files::create_private_dir(dir)
                .and_then(|()| files::write(&path, bytes, files::PRIVATE));
        }
    }

    pub fn forget(project: &Project) {
        let _ = files::remove(&path(project));
    }
}
