//! The project's checkpoints: finding, keeping and dropping them.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use sdd_base::digest::Digest;
use sdd_base::text::{
    regex, {self},
};
use sdd_base::{AtPath, disk, refuse};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::cache::Cache;
use super::journal::Journal;
use super::packs::{
    CHUNK, Packs, {self},
};
use super::{Entry, Tree};
use crate::error::Result;
use crate::project::pointers::{
    Pointer, {self},
};
use crate::project::{Project, specs};
use crate::store::{Lock, files};

pub const DIR: &str = "checkpoints";
const MANIFEST: &str = "manifest.json";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Manifest {
    pub id: String,
    pub label: String,
    pub created_at: String,
    pub phase: Option<String>,
    pub spec_id: Option<String>,
    pub session_id: Option<String>,
    pub dirs: Vec<String>,
    pub base: bool,
    /// Absent in the TypeScript plugin's checkpoints, which list `files` and keep a copy of each under `files/`.
    pub tree: Option<Digest>,
    pub file_count: usize,
    pub bytes: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<Copied>,
    pub truncated: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Copied {
    pub path: String,
    #[serde(default)]
    bytes: Value,
}

#[derive(Clone, Debug)]
pub struct Checkpoint {
    pub id: String,
    pub dir: PathBuf,
    pub manifest: Manifest,
}

pub(super) fn lock(project: &Project) -> Result<Lock> {
    project.lock_named(DIR)
}

fn find(project: &Project, id: &str) -> Option<Checkpoint> {
    let is_name = id.starts_with(|c: char| c.is_ascii_alphanumeric()) && !id.contains(['/', '\\']);
    let dir = Some(project.sdd(DIR).join(id)).filter(|_| is_name)?;
    let manifest: Manifest = files::read_hint(&dir.join(MANIFEST))?;
    (manifest.id == id).then(|| Checkpoint {
        id: id.to_owned(),
        dir,
        manifest,
    })
}

pub fn open(project: &Project, id: &str) -> Result<Checkpoint> {
    match find(project, id) {
        Some(checkpoint) => {
            files::refuse_links(&project.root, &checkpoint.dir).map(|()| checkpoint)
        }
        None => refuse!(
            "There is no checkpoint {}. sdd_checkpoint operation=list shows them.",
            text::quote(id, 100)
        ),
    }
}

/// Oldest first.
pub fn list(project: &Project) -> Result<Vec<Checkpoint>> {
    Ok(disk::names_in(&project.sdd(DIR))?
        .iter()
        .filter_map(|id| find(project, id))
        .collect())
}

/// The checkpoint that satisfies the checkpoint rule: the conversation's own if it exists and is of its spec, else `base`.
pub fn satisfying(project: &Project, pointer: &Pointer, base: Option<&str>) -> Option<Checkpoint> {
    let candidates = pointer.checkpoint_id.as_deref().into_iter().chain(base);
    candidates
        .filter_map(|id| find(project, id))
        .find(|checkpoint| checkpoint.manifest.spec_id == pointer.spec_id)
}

impl Checkpoint {
    pub fn tree(&self, project: &Project) -> Result<Tree> {
        if let Some(digest) = self.manifest.tree {
            return Tree::load(project, digest);
        }
        let (mut entries, mut buffer) = (Vec::new(), vec![0; CHUNK]);
        for Copied { path, .. } in &self.manifest.files {
            let Some(path) = disk::relative(Path::new(path)) else {
                refuse!(
                    "Checkpoint {} lists {}, which is outside the project. Use another.",
                    self.id,
                    text::quote(path, 200)
                );
            };
            let copy = self.copy_of(&path);
            files::refuse_links(&self.dir, &copy)?;
            let (digest, bytes) = File::open(&copy)
                .and_then(|file| packs::copy_hashing(file, std::io::sink(), &mut buffer))
                .at("read", &copy)?;
            entries.push(Entry {
                path,
                digest,
                bytes,
                mode: files::ORDINARY,
            });
        }
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        entries.dedup_by(|a, b| a.path == b.path);
        Ok(Tree {
            files: entries,
            left_out: Vec::new(),
        })
    }

    pub(super) fn copy_of(&self, path: &str) -> PathBuf {
        self.dir.join("files").join(path)
    }

    pub fn file_count(&self) -> usize {
        self.manifest.file_count.max(self.manifest.files.len())
    }

    /// Whether it holds changes to Odoo that are not undone, or a journal that cannot be read.
    pub fn has_journal(&self) -> bool {
        !Journal::of(self)
            .open_entries()
            .is_ok_and(|entries| entries.is_empty())
    }

    /// Whether it is the base of a spec that has not ended.
    pub fn is_base(&self, project: &Project) -> bool {
        self.manifest.base
            && self
                .manifest
                .spec_id
                .as_ref()
                .is_some_and(|id| specs::dir(project, id).is_ok_and(|dir| dir.is_dir()))
    }
}

pub(super) fn publish(project: &Project, _: &Lock, mut manifest: Manifest) -> Result<Checkpoint> {
    let slug: String = regex!("[^a-z0-9._-]+")
        .replace_all(&manifest.label.to_lowercase(), "-")
        .trim_matches('-')
        .chars()
        .take(40)
        .collect();
    let slug = Some(slug.trim_end_matches('.'))
        .filter(|slug| !slug.is_empty())
        .unwrap_or("checkpoint");
    manifest.id = format!("{}-{slug}", manifest.created_at.replace([':', '.'], "-"));
    while project.sdd(DIR).join(&manifest.id).exists() {
        manifest.id.push('_');
    }
    files::write_json(
        &project.sdd_for_writing(format!("{DIR}/{}/{MANIFEST}", manifest.id))?,
        &manifest,
    )?;
    open(project, &manifest.id)
}

/// Says whether a checkpoint is a spec's base, which retention spares.
pub fn mark_base(project: &Project, id: &str, base: bool) -> Result<()> {
    match open(project, id) {
        Ok(Checkpoint { dir, manifest, .. }) => {
            files::write_json(&dir.join(MANIFEST), &Manifest { base, ..manifest })
        }
        Err(_) => Ok(()),
    }
}

/// Keeps the newest `maxCheckpoints`, `also`, and every checkpoint that is active, a base, or holds a journal.
pub(super) fn retain(project: &Project, lock: &Lock, also: &[&str]) -> Result<()> {
    let active: Vec<_> = pointers::all(project)?
        .into_iter()
        .filter_map(|(_, pointer)| pointer.checkpoint_id)
        .collect();
    let older = list(project)?
        .into_iter()
        .rev()
        .skip(project.config.max_checkpoints as usize);
    let is_in_use = |old: &Checkpoint| {
        also.contains(&old.id.as_str())
            || active.contains(&old.id)
            || old.is_base(project)
            || old.has_journal()
    };
    remove(
        project,
        lock,
        &older.filter(|old| !is_in_use(old)).collect::<Vec<_>>(),
    )
}

pub fn drop_one(project: &Project, checkpoint: Checkpoint) -> Result<()> {
    let id = checkpoint.id.clone();
    remove(project, &lock(project)?, &[checkpoint])?;
    pointers::forget_checkpoint(project, &id)
}

fn remove(project: &Project, _: &Lock, checkpoints: &[Checkpoint]) -> Result<()> {
    if checkpoints.is_empty() {
        return Ok(());
    }
    for checkpoint in checkpoints {
        files::refuse_links(&project.root, &checkpoint.dir)?;
        // The manifest first: without it the rest is no checkpoint, however far the removal gets.
        files::remove(&checkpoint.dir.join(MANIFEST))?;
        files::remove(&checkpoint.dir)?;
    }
    collect_garbage(project)
}

fn collect_garbage(project: &Project) -> Result<()> {
    let (kept, dir) = (list(project)?, Tree::dir(project));
    let names = disk::names_in(&project.sdd(DIR))?;
    if names
        .iter()
        .filter(|name| project.sdd(DIR).join(name).join(MANIFEST).exists())
        .count()
        > kept.len()
    {
        // A manifest that cannot be read may be mended, and must then still find its content.
        return Ok(());
    }
    files::refuse_links(&project.root, &dir)?;
    let trees: HashSet<_> = kept
        .iter()
        .filter_map(|checkpoint| checkpoint.manifest.tree)
        .collect();
    let dead: Vec<_> = disk::names_in(&dir)?
        .into_iter()
        .filter(|name| !trees.iter().any(|tree| tree.to_string() == *name))
        .collect();
    if dead.is_empty() {
        return Ok(());
    }
    if Packs::is_worth_sweeping(
        project,
        kept.iter()
            .map(|checkpoint| checkpoint.manifest.bytes)
            .max()
            .unwrap_or(0),
    )? {
        let mut live = HashSet::new();
        for digest in &trees {
            let Ok(tree) = Tree::load(project, *digest) else {
                return Ok(());
            };
            live.extend(tree.files.iter().map(|entry| entry.digest));
        }
        Packs::open(project)?.sweep(&live)?;
    }
    if trees.is_empty() {
        Cache::forget(project);
    }
    dead.iter()
        .try_for_each(|name| files::remove(&dir.join(name)).map(drop))
}
