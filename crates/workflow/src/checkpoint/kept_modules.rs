//! A copy of the project's modules that is no checkpoint. It lies outside the project, so that
//! making it leaves no file there.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use sdd_base::{AtPath, Cancel, clock};
use serde::{Deserialize, Serialize};

use super::packs::{CHUNK, Packs};
use super::paths::clean_dirs;
use super::tree::{self, Tree};
use super::{scan, walk};
use crate::error::Result;
use crate::project::Project;
use crate::store::{Lock, files};

const LISTING: &str = "listing";
const LOCK: &str = "lock";

#[derive(Serialize, Deserialize)]
pub struct KeptModules {
    pub kept_at: String,
    pub tree: Tree,
    /// The folder of the copy.
    #[serde(skip)]
    dir: PathBuf,
}

impl KeptModules {
    /// Replaces the copy in `dir`. Only content that is new to it is written.
    pub fn keep(project: &Project, dir: &Path) -> Result<()> {
        files::create_private_dir(dir)?;
        let _lock = Lock::take(&dir.join(LOCK))?;
        // After a failure there must be no copy, and not an older one.
        files::remove(&dir.join(LISTING))?;
        let kept_at = clock::now();
        let tree = store_modules(project, &Packs::in_dir(dir.to_owned())?)?;
        let live: HashSet<_> = tree.files.iter().map(|entry| entry.digest).collect();
        Packs::in_dir(dir.to_owned())?.sweep(&live)?;

        let dir = dir.to_owned();
        let kept = Self { kept_at, tree, dir };
        let bytes = postcard::to_stdvec(&kept).expect("a listing is plain data");
        files::write(&kept.dir.join(LISTING), bytes, files::PRIVATE)
    }

    /// `None` if `dir` has no whole copy.
    pub fn open(dir: &Path) -> Option<Self> {
        let bytes = fs::read(dir.join(LISTING)).ok()?;
        let kept: Self = postcard::from_bytes(&bytes).ok()?;
        let dir = dir.to_owned();
        Some(Self { dir, ..kept })
    }

    /// Gives these folders of a checkpoint's tree the files that they have in the copy, and stores
    /// their content with the checkpoints. Only the holder of the checkpoints' lock may.
    pub fn put_into(&self, project: &Project, tree: &mut Tree, folders: &[String]) -> Result<()> {
        let own_packs = Packs::in_dir(self.dir.clone())?;
        let packs = Packs::open(project)?;
        let entries = folders.iter().flat_map(|folder| self.tree.under(folder));
        let mut missing: BTreeSet<_> = entries.map(|entry| entry.digest).collect();
        missing.retain(|digest| !packs.has(digest));

        let mut writer = packs.writer()?;
        let mut buffer = vec![0; CHUNK];
        for digest in &missing {
            own_packs
                .read(digest)
                .and_then(|content| writer.add_stream(content, &mut buffer))
                .at("copy a file from", &self.dir)?;
        }
        writer.finish()?;
        for folder in folders {
            tree.replace_folder(folder, &self.tree);
        }
        Ok(())
    }
}

fn store_modules(project: &Project, packs: &Packs) -> Result<Tree> {
    let cancel = Cancel::default();
    let files = walk::list(project, &[String::new()], &cancel)?.files;
    let folders = files
        .iter()
        .filter_map(|file| tree::module_of_manifest(&file.path));
    let folders: Vec<_> = folders.map(str::to_owned).collect();
    if folders.is_empty() {
        return Ok(Tree::default());
    }
    packs.remove_drafts()?;
    scan::scan_and_store(project, &clean_dirs(&folders)?, packs, &cancel)
}
