//! Where a conversation stands, read without a lock and without changing anything.

use std::path::{Path, PathBuf};

use super::authority::{self, BASELINE, STATE};
use super::state::State;
use crate::checkpoint::{self, Checkpoint};
use crate::pipeline::documents::Document;
use crate::pipeline::documents::requirements::Baseline;
use crate::pipeline::phase::Phase;
use crate::project::pointers::{self, Pointer};
use crate::project::waivers::{self, Waiver};
use crate::project::{Project, STOP, specs};

/// The conversation's spec, its phase and its waiver: all that says whether a change is allowed.
///
/// The guard reads it on the host's thread, so reading it never waits, writes or fails. A state
/// that cannot be read, or that carries no authority, counts as no state.
pub struct Position {
    pub pointer: Pointer,
    pub spec_dir: Option<PathBuf>,
    /// `None` without a spec, and for a state that carries no authority.
    pub phase: Option<Phase>,
    pub waiver: Option<Waiver>,
    pub state: Option<State>,
}

fn existing_spec_dir(project: &Project, pointer: &Pointer) -> Option<PathBuf> {
    let dir = specs::dir(project, pointer.spec_id.as_ref()?).ok()?;
    dir.is_dir().then_some(dir)
}

fn trusted_state(project: &Project, spec_dir: &Path) -> Option<State> {
    project.trust.read(&spec_dir.join(STATE)).ok()?.trusted()
}

impl Position {
    pub fn of(project: &Project) -> Self {
        let pointer = pointers::current(project);
        let spec_dir = existing_spec_dir(project, &pointer);
        let state = spec_dir
            .as_ref()
            .and_then(|dir| trusted_state(project, dir));
        Self {
            pointer,
            spec_dir,
            phase: state.as_ref().map(|state| state.phase),
            waiver: waivers::current(project),
            state,
        }
    }

    /// The conversation's spec, if it is in a writing phase.
    pub fn writing_spec(&self) -> Option<&str> {
        let id = self.pointer.spec_id.as_deref()?;
        self.phase?.is_writing().then_some(id)
    }

    /// The conversation's spec, unless it is DONE. Later work is no part of a finished spec.
    pub fn unfinished_spec(&self) -> Option<&str> {
        let id = self.pointer.spec_id.as_deref()?;
        (self.phase != Some(Phase::Done)).then_some(id)
    }

    /// The conversation's spec, if its state is damaged or was written by something else.
    pub fn unreadable_spec(&self) -> Option<&str> {
        let id = self.pointer.spec_id.as_deref()?;
        (self.spec_dir.is_some() && self.state.is_none()).then_some(id)
    }

    pub fn may_change(&self, project: &Project) -> bool {
        self.writing_spec().is_some()
            || self.waiver.is_some()
            || !project.config.require_spec_for_changes
    }

    /// Whether it is only the waiver that allows changes.
    pub fn is_waived(&self) -> bool {
        self.waiver.is_some() && self.writing_spec().is_none()
    }

    /// The checkpoint that meets the rule "no change to Odoo without one".
    pub fn checkpoint(&self, project: &Project) -> Option<Checkpoint> {
        let base = self
            .state
            .as_ref()
            .and_then(|state| state.base_checkpoint.as_ref());
        checkpoint::satisfying(project, &self.pointer, base.map(|base| base.id.as_str()))
    }

    /// Where a `stop.md` would stop this conversation: in the project and in its spec, also in a
    /// project that it has left or is inside.
    pub fn stop_places(&self, project: &Project) -> Vec<PathBuf> {
        let mut places = project.brakes();
        if let Some(dir) = &self.spec_dir {
            places.push(dir.join(STOP));
        }
        for other in project.left_behind().into_iter().chain(project.enclosing()) {
            places.extend(Self::of(&other).stop_places(&other));
        }
        places.sort();
        places.dedup();
        places
    }

    /// The [places](Self::stop_places) that have a `stop.md` now.
    pub fn stop_files(&self, project: &Project) -> Vec<PathBuf> {
        let mut places = self.stop_places(project);
        places.retain(|stop| stop.exists());
        places
    }

    /// The files whose change could change this position.
    pub fn sources(&self, project: &Project) -> Vec<PathBuf> {
        let own_pointer = project.sdd(pointers::own_file(project));
        let has_own_pointer = own_pointer.exists();
        let mut sources = vec![own_pointer];
        if !has_own_pointer {
            sources.push(project.sdd(pointers::HINT));
        }
        sources.push(project.sdd(waivers::FILE));
        if let Some(dir) = &self.spec_dir {
            sources.push(dir.join(STATE));
        }
        sources
    }

    /// The other specs that are in a writing phase. A restore of the whole project takes back their
    /// work too.
    pub fn other_writing_specs(project: &Project, own: Option<&str>) -> Vec<String> {
        let is_writing = |id: &str| {
            let state =
                authority::peek(project, id, STATE).and_then(|held| held.trusted::<State>());
            state.is_some_and(|state| state.phase.is_writing())
        };
        let mut ids = specs::ids(project);
        ids.retain(|id| Some(id.as_str()) != own && is_writing(id));
        ids
    }

    /// The approved text of any spec's document. A baseline that the plugin did not write can lock
    /// a document, but cannot free one.
    pub fn approved_text(project: &Project, spec_dir: &Path, document: Document) -> Option<String> {
        let held = project.trust.read(&spec_dir.join(BASELINE)).ok()?;
        let text_in = |mut baseline: Baseline| baseline.documents.remove(&document);
        held.last()
            .and_then(text_in)
            .or_else(|| held.unchecked().and_then(text_in))
    }
}
