//! Puts files back: check everything, save what will be overwritten, then write.

use std::collections::HashSet;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use sdd_base::{AtPath, Cancel, disk, refuse, text};

use super::difference::Difference;
use super::manifest::{BEFORE_RESTORE, Checkpoint};
use super::packs::{self, CHUNK, Packs};
use super::scan::scan;
use super::snapshot::{self, Request};
use super::tree::Entry;
use super::{catalog, retention};
use crate::error::{Result, refusal};
use crate::phrase::{Phrase, say};
use crate::project::Project;
use crate::question::Question;
use crate::store::Lock;
use crate::store::files::{self, Draft};

/// What a restore does with the files that were made since the checkpoint.
#[derive(Clone, Copy, PartialEq)]
pub enum NewFiles {
    Keep,
    Remove,
}

/// A restore that has been checked and has touched nothing yet.
///
/// Every stored copy that it needs was whole when it was prepared, and nothing was in the way of
/// any file. So the person can be asked between [`Self::prepare`] and [`Self::run`].
pub struct Restore {
    checkpoint: Checkpoint,
    difference: Difference,
    new_files: NewFiles,
}

impl Restore {
    /// `only` narrows the restore to some folders. It comes from `clean_dirs`.
    pub fn prepare(
        project: &Project,
        checkpoint: Checkpoint,
        only: &[String],
        new_files: NewFiles,
        cancel: &Cancel,
    ) -> Result<Self> {
        if new_files == NewFiles::Remove && checkpoint.manifest.truncated {
            refuse!(
                "Checkpoint {} is incomplete, so it cannot tell which files are new. Restore \
                 without remove_created.",
                checkpoint.id
            );
        }
        let difference = Difference::since(project, &checkpoint, only, cancel)?;
        let restore = Self {
            checkpoint,
            difference,
            new_files,
        };
        let packs = Packs::open(project)?;
        let mut buffer = vec![0; CHUNK];
        for entry in restore.to_write() {
            restore.check_destination(project, entry)?;
            restore.check_copy(&packs, entry, &mut buffer)?;
        }
        Ok(restore)
    }

    fn to_write(&self) -> &[Entry] {
        &self.difference.differing
    }

    pub fn to_remove(&self) -> &[String] {
        match self.new_files {
            NewFiles::Keep => &[],
            NewFiles::Remove => &self.difference.created,
        }
    }

    pub fn checkpoint(&self) -> &Checkpoint {
        &self.checkpoint
    }

    /// The files that it would write or remove.
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        let written = self.to_write().iter().map(|entry| &entry.path);
        written.chain(self.to_remove())
    }

    /// Takes these files out of the restore.
    pub fn leave(&mut self, paths: &HashSet<String>) {
        let difference = &mut self.difference;
        difference
            .differing
            .retain(|entry| !paths.contains(&entry.path));
        difference.created.retain(|path| !paths.contains(path));
    }

    /// Whether it would touch no file.
    pub fn is_empty(&self) -> bool {
        self.to_write().is_empty() && self.to_remove().is_empty()
    }

    /// The plan, for the person.
    pub fn question(&self, concerns: &[Phrase]) -> Question {
        let mut question = Question::new(say!("restore.ask", id = &self.checkpoint.id));
        for concern in concerns {
            question.risk(concern);
        }
        self.add_to(&mut question);
        question
    }

    /// Adds to a question what the restore does to the files.
    pub fn add_to(&self, question: &mut Question) {
        let to_write = self.to_write().iter().map(|entry| &entry.path);
        if !self.to_remove().is_empty() {
            question.risk(say!("restore.deletes", count = self.to_remove().len()));
        }
        if !self.to_write().is_empty() {
            question.risk(say!("restore.overwrites", count = self.to_write().len()));
        }
        let id = &self.checkpoint.id;
        question.note(say!("restore.saved_first", id));
        question.list(say!("restore.to_delete"), self.to_remove());
        question.list(say!("restore.to_overwrite"), to_write);
    }

    fn check_destination(&self, project: &Project, entry: &Entry) -> Result<()> {
        if disk::relative(Path::new(&entry.path)).as_ref() != Some(&entry.path) {
            refuse!(
                "Checkpoint {} lists a path outside the project. Nothing was restored; use \
                 another.",
                self.checkpoint.id
            );
        }
        let path = project.root.join(&entry.path);
        files::refuse_links(&project.root, &path)?;
        if let Some(obstacle) = self.obstacle(project, &path) {
            refuse!(
                "{} is in the way of {}: one is a file, the other a folder. Nothing was restored; \
                 move it first.",
                project.show(obstacle),
                entry.path
            );
        }
        Ok(())
    }

    /// A file that stays where a folder must be, or a folder where the file must be.
    fn obstacle<'p>(&self, project: &Project, path: &'p Path) -> Option<&'p Path> {
        for folder in path.ancestors().skip(1) {
            if folder.exists() && !folder.is_dir() && !self.removes(project, folder) {
                return Some(folder);
            }
        }
        if path.exists() && !path.is_file() {
            return Some(path);
        }
        None
    }

    fn removes(&self, project: &Project, path: &Path) -> bool {
        self.to_remove()
            .iter()
            .any(|removed| project.root.join(removed) == path)
    }

    fn check_copy(&self, packs: &Packs, entry: &Entry, buffer: &mut [u8]) -> Result<()> {
        let content = self
            .open_copy(packs, entry)
            .and_then(|copy| packs::copy_hashing(copy, io::sink(), buffer));
        if !content.is_ok_and(|content| content.digest == entry.digest) {
            refuse!(
                "The copy of {} in checkpoint {} is missing or damaged. Nothing was restored; use \
                 another, or restore_files=false to undo data alone.",
                entry.path,
                self.checkpoint.id
            );
        }
        Ok(())
    }

    fn open_copy(&self, packs: &Packs, entry: &Entry) -> io::Result<Box<dyn Read>> {
        if self.checkpoint.is_from_old_plugin() {
            let copy = self.checkpoint.copy_of(&entry.path);
            return Ok(Box::new(File::open(copy)?));
        }
        Ok(Box::new(packs.read(&entry.digest)?))
    }

    pub fn run(self, project: &Project, cancel: &Cancel) -> Result<Restored> {
        let mut restored = Restored::default();
        if !self.is_empty() {
            restored.saved_in = Some(self.save_and_change_files(project, cancel)?);
        }
        let written = self.difference.differing.into_iter();
        restored.written = written.map(|entry| entry.path).collect();
        match self.new_files {
            NewFiles::Keep => restored.kept = self.difference.created,
            NewFiles::Remove => restored.removed = self.difference.created,
        }
        Ok(restored)
    }

    /// Returns the id of the checkpoint that holds the files from before.
    fn save_and_change_files(&self, project: &Project, cancel: &Cancel) -> Result<String> {
        let lock = catalog::lock(project)?;
        let saved = self.save_present_files(project, &lock, cancel)?;
        self.change_files(project).map_err(|error| {
            refusal!(
                "The restore stopped part-way: {error} Run it again to finish. The files from \
                 before it are in checkpoint {}.",
                saved.id
            )
        })?;
        retention::drop_oldest(project, &lock, &[&saved.id, &self.checkpoint.id])?;
        Ok(saved.id)
    }

    fn save_present_files(
        &self,
        project: &Project,
        lock: &Lock,
        cancel: &Cancel,
    ) -> Result<Checkpoint> {
        let compared = &self.difference.dirs;
        let now = scan(project, compared, cancel)?;
        let touched: Vec<_> = self.paths().cloned().collect();
        // A file that is ignored by now would be left out of a snapshot of its folder. If there is
        // one, the snapshot names each file.
        let has_ignored_file = touched
            .iter()
            .any(|path| now.get(path).is_none() && project.root.join(path).exists());
        let request = Request {
            label: BEFORE_RESTORE,
            dirs: if has_ignored_file { &touched } else { compared },
            spec_id: self.checkpoint.manifest.spec_id.as_deref(),
            phase: None,
            base: false,
        };
        Ok(snapshot::store(project, lock, &request, cancel)?.checkpoint)
    }

    fn change_files(&self, project: &Project) -> Result<()> {
        let packs = Packs::open(project)?;
        for path in self.to_remove() {
            remove_with_empty_folders(project, &project.root.join(path))?;
        }
        let mut visited_dirs = HashSet::new();
        for entry in self.to_write() {
            let path = project.root.join(&entry.path);
            files::refuse_links(&project.root, &path)?;
            let dir = path.parent().unwrap_or(&project.root);
            fs::create_dir_all(dir).at("create the folder of", &path)?;
            // A draft is beside its file, to be on the same disk. So a killed restore may have
            // left one here.
            if visited_dirs.insert(dir.to_path_buf()) {
                Draft::remove_all_in(dir)?;
            }
            self.write_file(&packs, entry, &path)?;
        }
        Ok(())
    }

    fn write_file(&self, packs: &Packs, entry: &Entry, path: &Path) -> Result<()> {
        let mut draft = Draft::beside(path)?;
        self.open_copy(packs, entry)
            .and_then(|mut copy| io::copy(&mut copy, draft.file()))
            .at("restore", path)?;
        draft.publish(path, entry.mode & 0o777)
    }
}

fn remove_with_empty_folders(project: &Project, path: &Path) -> Result<()> {
    files::refuse_links(&project.root, path)?;
    files::remove(path)?;
    for dir in path.ancestors().skip(1) {
        // `remove_dir` fails on the first folder that is not empty.
        if dir == project.root || fs::remove_dir(dir).is_err() {
            break;
        }
    }
    Ok(())
}

/// What a restore did. Its `Display` is the account for the model.
#[derive(Default)]
pub struct Restored {
    pub written: Vec<String>,
    /// The new files that it removed.
    pub removed: Vec<String>,
    /// The new files that it left.
    pub kept: Vec<String>,
    /// The checkpoint that holds what was overwritten or removed. `None` if no file was touched.
    pub saved_in: Option<String>,
}

impl fmt::Display for Restored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.saved_in {
            Some(saved_in) => write!(
                f,
                "Restored {}. What they held before is in checkpoint {saved_in}.",
                count_and_name(&self.written)
            )?,
            None => write!(f, "No file differed from the checkpoint.")?,
        }
        if !self.removed.is_empty() {
            write!(f, " Removed {}.", count_and_name(&self.removed))?;
        }
        if !self.kept.is_empty() {
            write!(
                f,
                " Made since, and kept: {}; sdd_checkpoint restore with remove_created=true \
                 deletes them.",
                count_and_name(&self.kept)
            )?;
        }
        Ok(())
    }
}

fn count_and_name(paths: &[String]) -> String {
    let count = text::count(paths.len(), "file");
    format!("{count} ({})", text::list(paths, 20))
}
