//! A spec whose folder is gone. The trust record has its state, and the copies have its documents.

use std::path::{Path, PathBuf};

use sdd_base::AtPath;

use super::authority::{AUTHORITY_FILES, BASELINE, STATE};
use super::state::State;
use crate::error::Result;
use crate::phrase::{Phrase, say};
use crate::pipeline::documents::Document;
use crate::pipeline::documents::requirements::Baseline;
use crate::project::edits::{self, Author};
use crate::project::{Project, STOP, copies, specs};
use crate::question::Question;
use crate::store::{files, mirror};

/// Brings the copies of a spec's documents up to date.
pub fn keep_documents(project: &Project, spec_dir: &Path) -> Result<()> {
    let not_documents = [AUTHORITY_FILES.as_slice(), &[STOP]].concat();
    copies::keep_documents(project, spec_dir, &not_documents)?;
    // While the spec's wording is there, a missing note or report was removed on purpose.
    if spec_dir.join(Document::Spec.file()).exists() {
        copies::forget_deleted_documents(project, spec_dir, &Document::ALL.map(Document::file))?;
    }
    Ok(())
}

/// The specs that are gone, and that can be put back.
pub fn ids(project: &Project) -> Vec<String> {
    let mut ids = copies::spec_ids(project);
    ids.retain(|id| LostSpec::find(project, id).is_some());
    ids
}

pub struct LostSpec {
    id: String,
    dir: PathBuf,
    state: State,
}

impl LostSpec {
    /// `None` if the spec is there, or if the plugin never had such a spec. A command may also
    /// have taken the documents and left the folder.
    pub fn find(project: &Project, id: &str) -> Option<Self> {
        let dir = specs::dir(project, id).ok()?;
        let wording = Document::Spec.file();
        let has_lost_wording =
            !dir.join(wording).exists() && copies::of_spec(project, id).join(wording).exists();
        if dir.exists() && !has_lost_wording {
            return None;
        }
        let state = project.trust.read(&dir.join(STATE)).ok()?.last()?;
        let id = id.to_owned();
        Some(Self { id, dir, state })
    }

    /// Whether the folder still has the spec's state, so that its id is taken.
    pub fn has_state(&self) -> bool {
        self.dir.join(STATE).exists()
    }

    pub fn question(&self, project: &Project) -> Question {
        let id = Phrase::quote(&self.id, 200);
        let phase = self.state.phase.to_string();
        let mut question = Question::new(say!("lost.ask"));
        question.risk(say!("lost.is_gone", id, folder = project.show(&self.dir)));
        if self.state.phase.is_writing() {
            question.risk(say!("lost.allows_changes", phase));
        } else {
            question.note(say!("lost.phase", phase));
        }
        question.note(say!("lost.when_to_reject"));
        question
    }

    /// Only the person's approval of [`Self::question`] leads here.
    pub fn put_back(&self, project: &Project) -> Result<()> {
        let lock = project.lock()?;
        specs::create_dir(project, &self.id)?;
        let kept = copies::of_spec(project, &self.id);
        for file in mirror::files_below(&kept, &|_| true)? {
            let path = self.dir.join(&file);
            if path.exists() {
                continue;
            }
            let folder = path.parent().unwrap_or(&self.dir);
            std::fs::create_dir_all(folder).at("create", folder)?;
            mirror::copy(&kept.join(&file), &path)?;
        }
        // An earlier release kept no copies, but the trust record has the approved texts.
        let baseline = project.trust.read(&self.dir.join(BASELINE))?;
        for (document, text) in baseline.last::<Baseline>().unwrap_or_default().documents {
            files::write_new(&self.dir.join(document.file()), &text, files::ORDINARY)?;
        }
        for name in AUTHORITY_FILES {
            let held = project.trust.read(&self.dir.join(name))?;
            if held.found.is_none() {
                project.trust.put_back(&lock, &held, "lost")?;
            }
        }
        Ok(())
    }

    /// Frees the id for a new spec. The old documents are set aside among the copies.
    pub fn give_up(&self, project: &Project) -> Result<()> {
        let lock = project.lock()?;
        for name in AUTHORITY_FILES {
            project.trust.remove(&lock, &self.dir.join(name))?;
        }
        let kept = copies::of_spec(project, &self.id);
        if kept.exists() {
            files::set_aside(&kept, "given-up")?;
        }
        edits::forget(project, Author::Spec(&self.id))
    }
}
