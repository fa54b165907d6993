//! Where a conversation stands, read without a lock and without changing anything.

use std::path::{Path, PathBuf};

use super::requirements::Baseline;
use super::spec::{BASELINE, STATE};
use super::state::State;
use super::{Document, Phase};
use crate::checkpoint::{
    Checkpoint, {self},
};
use crate::project::pointers::{
    Pointer, {self},
};
use crate::project::waivers::{
    Waiver, {self},
};
use crate::project::{Project, STOP, specs};

pub struct Position {
    pub pointer: Pointer,
    pub spec_dir: Option<PathBuf>,
    /// `None` without a spec, and for a state that carries no authority.
    pub phase: Option<Phase>,
    pub waiver: Option<Waiver>,
    pub state: Option<State>,
}

impl Position {
    pub fn of(project: &Project) -> Self {
        let pointer = pointers::current(project);
        let spec_dir = pointer
            .spec_id
            .as_ref()
            .and_then(|id| specs::dir(project, id).ok())
            .filter(|dir| dir.is_dir());
        let state = spec_dir.as_ref().and_then(|dir| {
            project
                .trust
                .read(&dir.join(STATE))
                .ok()?
                .trusted::<State>()
        });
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
        self.pointer
            .spec_id
            .as_deref()
            .filter(|_| self.phase.is_some_and(Phase::is_writing))
    }

    /// The conversation's spec, if its state is damaged or was written by something else.
    pub fn unreadable_spec(&self) -> Option<&str> {
        self.pointer
            .spec_id
            .as_deref()
            .filter(|_| self.spec_dir.is_some() && self.state.is_none())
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

    pub fn checkpoint(&self, project: &Project) -> Option<Checkpoint> {
        let base = self
            .state
            .as_ref()
            .and_then(|state| state.base_checkpoint.as_ref());
        checkpoint::satisfying(project, &self.pointer, base.map(|base| base.id.as_str()))
    }

    /// Where a brake would hold this conversation: the project's and its spec's, also in a project that it has left.
    pub fn stop_places(&self, project: &Project) -> Vec<PathBuf> {
        let mut places = vec![project.sdd(STOP)];
        places.extend(self.spec_dir.as_ref().map(|dir| dir.join(STOP)));
        if let Some(left) = project.left_behind() {
            places.extend(Self::of(&left).stop_places(&left));
        }
        places
    }

    pub fn stop_files(&self, project: &Project) -> Vec<PathBuf> {
        self.stop_places(project)
            .into_iter()
            .filter(|stop| stop.exists())
            .collect()
    }

    /// The files whose change could change this position.
    pub fn sources(&self, project: &Project) -> Vec<PathBuf> {
        let own = project.sdd(pointers::own_file(project));
        let hint = (!own.exists()).then(|| project.sdd(pointers::HINT));
        [
            Some(own),
            hint,
            Some(project.sdd(waivers::FILE)),
            self.spec_dir.as_ref().map(|dir| dir.join(STATE)),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// The other specs that are in a writing phase. A restore of the whole project takes back their work too.
    pub fn other_writing_specs(project: &Project, own: Option<&str>) -> Vec<String> {
        let state = |id: &str| {
            project
                .trust
                .read(&specs::dir(project, id).ok()?.join(STATE))
                .ok()?
                .trusted::<State>()
        };
        specs::ids(project)
            .into_iter()
            .filter(|id| {
                Some(id.as_str()) != own && state(id).is_some_and(|state| state.phase.is_writing())
            })
            .collect()
    }

    /// The approved text of any spec's document. A baseline that the plugin did not write can lock one, but not free one.
    pub fn approved_text(project: &Project, spec_dir: &Path, document: Document) -> Option<String> {
        let held = project.trust.read(&spec_dir.join(BASELINE)).ok()?;
        [held.last::<Baseline>(), held.unchecked()]
            .into_iter()
            .flatten()
            .find_map(|mut baseline| baseline.documents.remove(&document))
    }
}
