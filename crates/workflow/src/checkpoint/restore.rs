//! Putting files back: check everything, keep what will be overwritten, then write.

use std::fs::{
    File, {self},
};
use std::io::{
    Read, {self},
};
use std::path::Path;

use sdd_base::{AtPath, Cancel, refuse, text};

use super::catalog::{
    Checkpoint, {self},
};
use super::packs::{
    CHUNK, Packs, {self},
};
use super::snapshot::{
    Request, {self},
};
use super::walk::{
    OffLimits, is_under, {self},
};
use super::{Entry, Tree};
use crate::error::{Result, refusal};
use crate::project::Project;
use crate::store::files::{
    Draft, {self},
};

/// A restore that has been checked and has touched nothing yet.
pub struct Restore {
    checkpoint: Checkpoint,
    dirs: Vec<String>,
    remove_created: bool,
    /// The files that differ from the checkpoint, as they will be.
    pub writes: Vec<Entry>,
    /// Those of them that were deleted since.
    pub missing: Vec<String>,
    /// The files that were made since.
    pub created: Vec<String>,
}

pub struct Restored {
    pub written: Vec<String>,
    pub removed: Vec<String>,
    pub kept: Vec<String>,
    /// The checkpoint that holds what was overwritten or removed.
    pub saved_in: Option<String>,
}

impl std::fmt::Display for Restored {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let files = |paths: &[String]| {
            format!(
                "{} ({})",
                text::count(paths.len(), "file"),
                text::list(paths, 20)
            )
        };
        match &self.saved_in {
            Some(safety) => write!(
                f,
                "Restored {}. What they held before is in checkpoint {safety}.",
                files(&self.written)
            )?,
            None => write!(f, "No file differed from the checkpoint.")?,
        }
        if !self.removed.is_empty() {
            write!(f, " Removed {}.", files(&self.removed))?;
        }
        if !self.kept.is_empty() {
            write!(
                f,
                " Made since, and kept: {}; sdd_checkpoint restore with remove_created=true deletes them.",
                files(&self.kept)
            )?;
        }
        Ok(())
    }
}

impl Restore {
    /// `only` narrows the restore to some folders; it comes from [`walk::clean_dirs`].
    pub fn plan(
        project: &Project,
        checkpoint: Checkpoint,
        only: &[String],
        remove_created: bool,
        cancel: &Cancel,
    ) -> Result<Self> {
        if remove_created && checkpoint.manifest.truncated {
            refuse!(
                "Checkpoint {} is incomplete, so it cannot tell which files are new. Restore without remove_created.",
                checkpoint.id
            );
        }
        let plan = Self {
            remove_created,
            ..Self::compare(project, checkpoint, only, cancel)?
        };
        plan.check(project, &Packs::open(project)?)?;
        Ok(plan)
    }

    /// How the files differ from the checkpoint, whether or not they could be restored.
    pub fn compare(
        project: &Project,
        checkpoint: Checkpoint,
        only: &[String],
        cancel: &Cancel,
    ) -> Result<Self> {
        let covered = walk::clean_dirs(&checkpoint.manifest.dirs)?;
        let overlap = |a: &String, b: &String| {
            [(a, b), (b, a)]
                .into_iter()
                .find(|(inner, outer)| is_under(inner, outer))
                .map(|(inner, _)| inner.clone())
        };
        let dirs: Vec<_> = covered
            .iter()
            .flat_map(|a| only.iter().filter_map(move |b| overlap(a, b)))
            .collect();
        if dirs.is_empty() {
            refuse!(
                "Checkpoint {} covers only {}. Give dirs inside that, or none.",
                checkpoint.id,
                text::list(&covered, 10)
            );
        }
        let (mut then, now) = (
            checkpoint.tree(project)?,
            snapshot::scan(project, &dirs, cancel)?,
        );
        if checkpoint.manifest.tree.is_none() {
            // The TypeScript plugin kept no modes, so a file keeps the one that it has.
            then.files.iter_mut().for_each(|entry| {
                entry.mode = now.get(&entry.path).map_or(entry.mode, |now| now.mode)
            });
        }
        let off_limits = OffLimits::of(project);
        let differs = |entry: &&Entry| {
            dirs.iter().any(|dir| is_under(&entry.path, dir)) && now.get(&entry.path) != Some(entry)
        };
        let writes: Vec<Entry> = then
            .files
            .iter()
            .filter(differs)
            .filter(|entry| !off_limits.covers(&entry.path, false))
            .cloned()
            .collect();
        let missing = writes
            .iter()
            .filter(|entry| !project.root.join(&entry.path).exists())
            .map(|entry| entry.path.clone())
            .collect();
        let is_new = |path: &String| then.get(path).is_none() && !then.leaves_out(path);
        let created = now
            .files
            .into_iter()
            .map(|entry| entry.path)
            .filter(is_new)
            .collect();
        Ok(Self {
            checkpoint,
            dirs,
            remove_created: false,
            writes,
            created,
            missing,
        })
    }

    pub fn removes(&self) -> &[String] {
        if self.remove_created {
            &self.created
        } else {
            &[]
        }
    }

    pub fn question(&self) -> String {
        let (writes, removes) = (
            text::list(self.writes.iter().map(|entry| &entry.path), 10),
            text::list(self.removes(), 10),
        );
        format!(
            "Restore checkpoint {}? Files to overwrite: {writes}. Files to delete: {removes}. Their present content is saved first.",
            self.checkpoint.id
        )
    }

    pub fn is_empty(&self) -> bool {
        self.writes.is_empty() && self.removes().is_empty()
    }

    fn content(&self, packs: &Packs, entry: &Entry) -> io::Result<Box<dyn Read>> {
        Ok(match self.checkpoint.manifest.tree {
            Some(_) => Box::new(packs.read(&entry.digest)?),
            None => Box::new(File::open(self.checkpoint.copy_of(&entry.path))?),
        })
    }

    fn check(&self, project: &Project, packs: &Packs) -> Result<()> {
        let mut buffer = vec![0; CHUNK];
        for entry in &self.writes {
            let path = project.root.join(&entry.path);
            if sdd_base::disk::relative(Path::new(&entry.path)).as_ref() != Some(&entry.path) {
                refuse!(
                    "Checkpoint {} lists a path outside the project. Nothing was restored; use another.",
                    self.checkpoint.id
                );
            }
            files::refuse_links(&project.root, &path)?;
            let is_removed = |step: &Path| {
                self.removes()
                    .iter()
                    .any(|removed| project.root.join(removed) == step)
            };
            let in_the_way = path
                .ancestors()
                .skip(1)
                .find(|step| step.exists() && !step.is_dir() && !is_removed(step));
            if let Some(obstacle) =
                in_the_way.or(Some(path.as_path()).filter(|path| path.exists() && !path.is_file()))
            {
                refuse!(
                    "{} is in the way of {}: one is a file, the other a folder. Nothing was restored; move it first.",
                    project.show(obstacle),
                    entry.path
                );
            }
            let read = self
                .content(packs, entry)
                .and_then(|content| packs::copy_hashing(content, io::sink(), &mut buffer));
            if !read.is_ok_and(|(digest, _)| digest == entry.digest) {
                refuse!(
                    "The copy of {} in checkpoint {} is missing or damaged. Nothing was restored; use another.",
                    entry.path,
                    self.checkpoint.id
                );
            }
        }
        Ok(())
    }

    pub fn run(self, project: &Project, cancel: &Cancel) -> Result<Restored> {
        let mut saved_in = None;
        if !self.is_empty() {
            let lock = catalog::lock(project)?;
            let safety = self.keep_current_files(project, &lock, cancel)?;
            self.write(project).map_err(|error| {
                refusal!("The restore stopped part-way: {error} Run it again to finish. The files from before it are in checkpoint {}.", safety.id)
            })?;
            catalog::retain(project, &lock, &[&safety.id, &self.checkpoint.id])?;
            saved_in = Some(safety.id);
        }
        let (removed, kept) = if self.remove_created {
            (self.created, Vec::new())
        } else {
            (Vec::new(), self.created)
        };
        Ok(Restored {
            written: self.writes.into_iter().map(|entry| entry.path).collect(),
            removed,
            kept,
            saved_in,
        })
    }

    fn keep_current_files(
        &self,
        project: &Project,
        lock: &crate::store::Lock,
        cancel: &Cancel,
    ) -> Result<Checkpoint> {
        let spec_id = self.checkpoint.manifest.spec_id.as_deref();
        let take = |dirs: &[String]| {
            snapshot::take(
                project,
                lock,
                &Request {
                    label: "before-restore",
                    dirs,
                    spec_id,
                    phase: None,
                    base: false,
                },
                cancel,
            )
        };
        // A file that is ignored by now would be left out of a snapshot of its folder, so then each file is named.
        let now: Tree = snapshot::scan(project, &self.dirs, cancel)?;
        let touched: Vec<_> = self
            .writes
            .iter()
            .map(|entry| &entry.path)
            .chain(self.removes())
            .cloned()
            .collect();
        let is_hidden = |path: &String| now.get(path).is_none() && project.root.join(path).exists();
        take(if touched.iter().any(is_hidden) {
            &touched
        } else {
            &self.dirs
        })
        .map(|(checkpoint, _)| checkpoint)
    }

    fn write(&self, project: &Project) -> Result<()> {
        let packs = Packs::open(project)?;
        for removed in self.removes() {
            let path = project.root.join(removed);
            files::refuse_links(&project.root, &path)?;
            files::remove(&path)?;
            // Its folders go too, as far as they are empty now.
            path.ancestors()
                .skip(1)
                .take_while(|dir| *dir != project.root)
                .take_while(|dir| fs::remove_dir(dir).is_ok())
                .for_each(drop);
        }
        let mut swept = std::collections::HashSet::new();
        for entry in &self.writes {
            let path = project.root.join(&entry.path);
            files::refuse_links(&project.root, &path)?;
            fs::create_dir_all(path.parent().unwrap_or(&project.root))
                .at("create the folder of", &path)?;
            // The draft is beside its file, to be on the same disk. One that a killed restore left goes now.
            if let Some(dir) = path.parent().filter(|dir| swept.insert(dir.to_path_buf())) {
                Draft::remove_all_in(dir)?;
            }
            let mut draft = Draft::beside(&path)?;
            self.content(&packs, entry)
                .and_then(|mut content| io::copy(&mut content, draft.file()))
                .at("restore", &path)?;
            draft.publish(&path, entry.mode & 0o777)?;
        }
        Ok(())
    }
}
