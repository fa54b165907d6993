//! Whose a module is, while several specs are at work in one project.
//!
//! A module belongs to the spec with the strongest stake in it. One in which no spec has a stake
//! counts for each of them, so that no edit escapes every review.

use std::path::Path;

use super::authority::{self, BASELINE, STATE};
use super::state::State;
use crate::error::Result;
use crate::pipeline::documents::requirements::Baseline;
use crate::pipeline::phase::Phase;
use crate::project::Project;
use crate::project::edits::{self, Author, Edits, Found};

/// What ties a spec to a module, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stake {
    None,
    /// Its approved documents name the module.
    Named,
    /// Its agent has written, installed or checked the module.
    Worked,
}

/// One spec, with what shows its stakes.
pub struct Party {
    pub id: String,
    pub state: State,
    pub edits: Edits,
    approved: Baseline,
}

impl Party {
    /// `None` for a spec that is gone, or whose state carries no authority.
    pub fn of(project: &Project, id: &str) -> Result<Option<Self>> {
        let held = |file| authority::peek(project, id, file);
        let Some(state) = held(STATE).and_then(|held| held.trusted()) else {
            return Ok(None);
        };
        let approved = held(BASELINE).and_then(|held| held.trusted());
        Ok(Some(Self {
            id: id.to_owned(),
            state,
            edits: Edits::of(project, Author::Spec(id))?,
            approved: approved.unwrap_or_default(),
        }))
    }

    /// The specs at work beside this one, and those that have ended since it began.
    pub fn others(project: &Project, own_id: Option<&str>) -> Result<Vec<Self>> {
        let mut others = Vec::new();
        for id in edits::spec_ids(project)? {
            if Some(id.as_str()) != own_id {
                others.extend(Self::of(project, &id)?);
            }
        }
        Ok(others)
    }

    pub fn is_done(&self) -> bool {
        self.state.phase == Phase::Done
    }

    /// `dir` is the module's folder, from the project's root.
    pub fn stake(&self, dir: &str) -> Stake {
        if self.state.modules.contains(dir) || self.edits.last_in(dir).is_some() {
            Stake::Worked
        } else if self.names(dir) {
            Stake::Named
        } else {
            Stake::None
        }
    }

    /// Whether it has any stake in the module. In a project that is one module, each spec has.
    pub fn is_about(&self, dir: &str) -> bool {
        dir.is_empty() || self.stake(dir) != Stake::None
    }

    /// Its stake in what has happened to the module since the checkpoint with this id. Work from
    /// before then explains no later edit, and nor does a spec that stands still.
    pub fn stake_since(&self, dir: &str, checkpoint_id: &str) -> Stake {
        // An id starts with the time, in this form.
        let is_later = |time: &str| time.replace([':', '.'], "-").as_str() > checkpoint_id;
        if self.edits.last_in(dir).is_some_and(is_later) {
            Stake::Worked
        } else if self.state.phase.has_ended() && !is_later(&self.state.updated_at) {
            Stake::None
        } else {
            self.stake(dir).min(Stake::Named)
        }
    }

    fn names(&self, dir: &str) -> bool {
        let Some(name) = Path::new(dir).file_name() else {
            return false;
        };
        let ends_word = |letter: char| !letter.is_alphanumeric() && letter != '_';
        let texts = self.approved.documents.values();
        texts
            .flat_map(|text| text.split(ends_word))
            .any(|word| name == word)
    }
}

/// Notes that a spec has begun to write.
pub fn enter(project: &Project, id: &str) -> Result<()> {
    edits::note(project, Author::Spec(id), &[])
}

/// Gives a spec a stake in the modules in these folders, which are from the project's root.
pub fn claim(project: &Project, id: &str, dirs: &[String]) -> Result<()> {
    let paths: Vec<_> = dirs
        .iter()
        .map(|dir| Found::now(&project.root.join(dir)))
        .collect();
    edits::note(project, Author::Spec(id), &paths)
}

/// Once every spec has finished, none needs to know of another's work.
pub fn forget_if_all_are_done(project: &Project) -> Result<()> {
    let all = Party::others(project, None)?;
    if all.iter().all(Party::is_done) {
        for party in all {
            edits::forget(project, Author::Spec(&party.id))?;
        }
    }
    Ok(())
}
