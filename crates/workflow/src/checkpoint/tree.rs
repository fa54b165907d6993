//! The list of a checkpoint's files, stored under its own digest.

use std::fs;
use std::path::PathBuf;

use odoo_source::addons::MANIFEST;
use sdd_base::digest::Digest;
use sdd_base::{AtPath, refuse};
use serde::{Deserialize, Serialize};

use super::exclusion::{LeftOut, Reason};
use super::layout::{DIR, TREES};
use super::paths::is_under;
use crate::error::Result;
use crate::project::Project;
use crate::store::files;

/// One file of a tree. Its content is in the packs, under `digest`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// Relative to the root, with `/`.
    pub path: String,
    pub digest: Digest,
    pub bytes: u64,
    pub mode: u32,
}

/// A project's files at one moment, without their content.
///
/// Equal files give an equal digest, so both lists must stay sorted by path. It is encoded with
/// postcard, so the order of the fields, here and in [`Entry`], is part of the format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tree {
    pub files: Vec<Entry>,
    pub left_out: Vec<LeftOut>,
}

impl Tree {
    pub fn get(&self, path: &str) -> Option<&Entry> {
        self.files
            .binary_search_by(|entry| entry.path.as_str().cmp(path))
            .ok()
            .map(|index| &self.files[index])
    }

    /// The files inside a folder. The empty `dir` is the root.
    pub fn under(&self, dir: &str) -> &[Entry] {
        let prefix = if dir.is_empty() {
            String::new()
        } else {
            format!("{dir}/")
        };
        let start = self.files.partition_point(|entry| entry.path < prefix);
        let rest = &self.files[start..];
        let count = rest.partition_point(|entry| entry.path.starts_with(&prefix));
        &rest[..count]
    }

    /// Gives a folder the files that it has in the other tree.
    pub fn replace_folder(&mut self, dir: &str, other: &Self) {
        self.files.retain(|entry| !is_under(&entry.path, dir));
        self.files.extend_from_slice(other.under(dir));
        self.files.sort_by(|a, b| a.path.cmp(&b.path));
    }

    /// Whether a file at this path may have existed although the tree does not list it.
    pub fn leaves_out(&self, path: &str) -> bool {
        self.left_out
            .iter()
            .filter(|left_out| left_out.reason != Reason::Missing.words())
            .any(|left_out| is_under(path, &left_out.path))
    }

    /// The folder of all stored trees.
    pub(super) fn dir(project: &Project) -> PathBuf {
        project.sdd(DIR).join(TREES)
    }

    fn encode(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("a tree is plain data")
    }

    pub fn digest(&self) -> Digest {
        Digest::of(self.encode())
    }

    pub(super) fn save(&self, project: &Project) -> Result<Digest> {
        let bytes = self.encode();
        let digest = Digest::of(&bytes);
        let path = project.sdd_for_writing(format!("{DIR}/{TREES}/{digest}"))?;
        let is_stored = fs::read(&path).is_ok_and(|stored| stored == bytes);
        if !is_stored {
            files::write(&path, bytes, files::PRIVATE)?;
        }
        Ok(digest)
    }

    pub fn load(project: &Project, digest: Digest) -> Result<Self> {
        let path = Self::dir(project).join(digest.to_string());
        let bytes = fs::read(&path).at("read", &path)?;
        match postcard::from_bytes(&bytes) {
            Ok(tree) if Digest::of(&bytes) == digest => Ok(tree),
            _ => refuse!(
                "The checkpoint's file list {} is damaged. Use another checkpoint.",
                project.show(&path)
            ),
        }
    }
}

/// The folder of the module, if the path is that of a manifest.
pub fn module_of_manifest(path: &str) -> Option<&str> {
    match path.strip_suffix(MANIFEST)? {
        "" => Some(""),
        dir => dir.strip_suffix('/'),
    }
}
