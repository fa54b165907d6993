//! A copy of the project's modules that is no checkpoint. It lies outside the project, so that
//! making it leaves no file there.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use sdd_base::{AtPath, Cancel, clock, disk};
use serde::{Deserialize, Serialize};

use super::packs::{CHUNK, Packs};
use super::paths::clean_dirs;
use super::tree::{self, Tree};
use super::{scan, walk};
use crate::error::Result;
use crate::project::{Project, git};
use crate::store::{Lock, files};

const LISTING: &str = "listing";
const LOCK: &str = "lock";

#[derive(Serialize, Deserialize)]
pub struct Listing {
    pub kept_at: String,
    /// The branch of git that the project was on.
    pub branch: Option<String>,
    pub tree: Tree,
}

/// A whole copy. No other process can change it while this value lives.
pub struct KeptModules {
    pub listing: Listing,
    dir: PathBuf,
    packs: Packs,
    _lock: Lock,
}

impl KeptModules {
    /// Replaces the copy in `dir`. Only content that is new to it is written.
    pub fn keep(project: &Project, dir: &Path) -> Result<()> {
        files::create_private_dir(dir)?;
        let _lock = Lock::take(&dir.join(LOCK))?;
        // After a failure there must be no copy, and not an older one.
        files::remove(&dir.join(LISTING))?;
        let listing = Listing {
            kept_at: clock::now(),
            branch: git::branch(&project.root),
            tree: store(project, &module_folders(project)?, dir)?,
        };
        publish(&listing, dir)
    }

    /// `None` if `dir` has no whole copy.
    pub fn open(dir: &Path) -> Result<Option<Self>> {
        if !dir.is_dir() {
            return Ok(None);
        }
        let lock = Lock::take(&dir.join(LOCK))?;
        let path = dir.join(LISTING);
        let bytes = disk::found(fs::read(&path)).at("read", &path)?;
        let listing = bytes.and_then(|bytes| postcard::from_bytes::<Listing>(&bytes).ok());
        let packs = Packs::in_dir(dir.to_owned())?;
        let is_whole = |listing: &Listing| {
            listing
                .tree
                .files
                .iter()
                .all(|file| packs.has(&file.digest))
        };
        Ok(listing.filter(is_whole).map(|listing| Self {
            listing,
            dir: dir.to_owned(),
            packs,
            _lock: lock,
        }))
    }

    /// Copies these folders as they are now, and leaves the others.
    pub fn renew(mut self, project: &Project, folders: &[String]) -> Result<()> {
        files::remove(&self.dir.join(LISTING))?;
        let now = store(project, folders, &self.dir)?;
        for folder in folders {
            self.listing.tree.replace_folder(folder, &now);
        }
        publish(&self.listing, &self.dir)
    }

    /// Gives these folders of a checkpoint's tree the files that they have in the copy, and stores
    /// their content with the checkpoints. Only the holder of the checkpoints' lock may.
    pub fn put_into(&self, project: &Project, tree: &mut Tree, folders: &[String]) -> Result<()> {
        let packs = Packs::open(project)?;
        let entries = folders
            .iter()
            .flat_map(|folder| self.listing.tree.under(folder));
        let mut missing: BTreeSet<_> = entries.map(|entry| entry.digest).collect();
        missing.retain(|digest| !packs.has(digest));

        let mut writer = packs.writer()?;
        let mut buffer = vec![0; CHUNK];
        for digest in &missing {
            self.packs
                .read(digest)
                .and_then(|content| writer.add_stream(content, &mut buffer))
                .at("copy a file from", &self.dir)?;
        }
        writer.finish()?;
        for folder in folders {
            tree.replace_folder(folder, &self.listing.tree);
        }
        Ok(())
    }
}

fn module_folders(project: &Project) -> Result<Vec<String>> {
    let files = walk::list(project, &[String::new()], &Cancel::default())?.files;
    let folders = files
        .iter()
        .filter_map(|file| tree::module_of_manifest(&file.path));
    Ok(folders.map(str::to_owned).collect())
}

fn store(project: &Project, folders: &[String], dir: &Path) -> Result<Tree> {
    if folders.is_empty() {
        return Ok(Tree::default());
    }
    let packs = Packs::in_dir(dir.to_owned())?;
    packs.remove_drafts()?;
    scan::scan_and_store(project, &clean_dirs(folders)?, &packs, &Cancel::default())
}

/// Frees the content that the listing does not need, and then writes it.
fn publish(listing: &Listing, dir: &Path) -> Result<()> {
    let live: HashSet<_> = listing.tree.files.iter().map(|file| file.digest).collect();
    Packs::in_dir(dir.to_owned())?.sweep(&live)?;
    let bytes = postcard::to_stdvec(listing).expect("a listing is plain data");
    files::write(&dir.join(LISTING), bytes, files::PRIVATE)
}
