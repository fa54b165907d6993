//! One checkpoint, and the manifest that describes it.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use sdd_base::digest::Digest;
use sdd_base::{AtPath, disk, refuse, text};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::journal::Journal;
use super::packs::{self, CHUNK};
use super::tree::{Entry, Tree};
use crate::error::Result;
use crate::project::{Project, specs};
use crate::store::files;

/// The label of the checkpoint that a restore takes of the files that it replaces.
pub const BEFORE_RESTORE: &str = "before-restore";

/// A checkpoint's `manifest.json`. It is written last, so all that it names is on disk.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Manifest {
    pub id: String,
    pub label: String,
    pub created_at: String,
    pub phase: Option<String>,
    pub spec_id: Option<String>,
    /// The conversation that took it.
    pub session_id: Option<String>,
    /// The folders that it covers. Here the root is written as `.`.
    pub dirs: Vec<String>,
    /// Whether it is its spec's base, which retention spares.
    pub base: bool,
    /// The git branch that the project was on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// Absent in the TypeScript plugin's checkpoints, which list `files` instead.
    pub tree: Option<Digest>,
    pub file_count: usize,
    pub bytes: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<Copied>,
    /// Whether the TypeScript plugin stopped copying at its limit.
    pub truncated: bool,
}

/// A file of which the TypeScript plugin keeps a copy under `files/`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Copied {
    pub path: String,
    /// Not used, but kept when the manifest is written again.
    #[serde(default)]
    bytes: Value,
}

/// A snapshot of the project's files, and the start of a journal of changes to Odoo.
///
/// The catalog gives one only for a folder whose manifest can be read and bears the folder's name.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    pub id: String,
    pub dir: PathBuf,
    pub manifest: Manifest,
}

impl Checkpoint {
    pub fn tree(&self, project: &Project) -> Result<Tree> {
        match self.manifest.tree {
            Some(digest) => Tree::load(project, digest),
            None => self.tree_of_copies(),
        }
    }

    /// Whether the TypeScript plugin took it, so that its content is in copies and not in packs.
    pub(super) fn is_from_old_plugin(&self) -> bool {
        self.manifest.tree.is_none()
    }

    fn tree_of_copies(&self) -> Result<Tree> {
        let mut entries = Vec::new();
        let mut buffer = vec![0; CHUNK];
        for copied in &self.manifest.files {
            entries.push(self.read_copy(&copied.path, &mut buffer)?);
        }
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        entries.dedup_by(|a, b| a.path == b.path);
        Ok(Tree {
            files: entries,
            left_out: Vec::new(),
        })
    }

    fn read_copy(&self, listed_path: &str, buffer: &mut [u8]) -> Result<Entry> {
        let Some(path) = disk::relative(Path::new(listed_path)) else {
            refuse!(
                "Checkpoint {} lists {}, which is outside the project. Use another.",
                self.id,
                text::quote(listed_path, 200)
            );
        };
        let copy = self.copy_of(&path);
        files::refuse_links(&self.dir, &copy)?;
        let file = File::open(&copy).at("read", &copy)?;
        let content = packs::copy_hashing(file, io::sink(), buffer).at("read", &copy)?;
        Ok(Entry {
            path,
            digest: content.digest,
            bytes: content.bytes,
            mode: files::ORDINARY,
        })
    }

    /// Where the TypeScript plugin keeps its copy of a file.
    pub(super) fn copy_of(&self, path: &str) -> PathBuf {
        self.dir.join("files").join(path)
    }

    pub fn file_count(&self) -> usize {
        self.manifest.file_count.max(self.manifest.files.len())
    }

    pub fn journal(&self) -> Journal {
        Journal::in_dir(self.dir.clone())
    }

    /// Whether it holds changes to Odoo that are not undone, or a journal that cannot be read.
    pub fn has_journal(&self) -> bool {
        match self.journal().open_entries() {
            Ok(entries) => !entries.is_empty(),
            Err(_) => true,
        }
    }

    /// Whether it holds what a restore replaced. That may be the only copy of someone's work, so
    /// it stays until the person drops it.
    pub fn is_from_restore(&self) -> bool {
        self.manifest.label == BEFORE_RESTORE
    }

    /// Whether it is the base of a spec that has not ended.
    pub fn is_base(&self, project: &Project) -> bool {
        let Some(spec_id) = &self.manifest.spec_id else {
            return false;
        };
        self.manifest.base && specs::dir(project, spec_id).is_ok_and(|dir| dir.is_dir())
    }
}
