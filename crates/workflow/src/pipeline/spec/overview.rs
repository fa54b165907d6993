//! The project's specs side by side: where each one stands.

use std::collections::{BTreeMap, BTreeSet};

use sdd_base::text;

use super::authority::{self, STATE};
use super::lost;
use super::state::State;
use crate::pipeline::phase::Phase;
use crate::project::{Project, specs};

const SPECS_SHOWN: usize = 60;

/// A line for each spec, or for the last ones if there are many.
pub fn specs(project: &Project) -> String {
    let ids = specs::ids(project);
    let mut lines = vec![format!(
        "{} in this project.",
        text::count(ids.len(), "spec")
    )];
    let first_shown = ids.len().saturating_sub(SPECS_SHOWN);
    lines.extend(ids[first_shown..].iter().map(|id| line_of(project, id)));
    let lost = lost::ids(project);
    if !lost.is_empty() {
        lines.push(format!(
            "Gone from the specs folder: {}. status with such a spec_id offers to put it back.",
            text::list(lost, 20)
        ));
    }
    lines.join("\n")
}

/// Any spec's state, if the plugin wrote it or the person has accepted it. It takes no lock.
pub fn trusted_state(project: &Project, id: &str) -> Option<State> {
    authority::peek(project, id, STATE)?.trusted()
}

/// What any spec's state file says, whoever wrote it.
pub fn claimed_state(project: &Project, id: &str) -> Option<State> {
    authority::peek(project, id, STATE)?.unchecked()
}

fn line_of(project: &Project, id: &str) -> String {
    let Some(state) = claimed_state(project, id) else {
        return format!("- {id}: no state");
    };
    let mode = text::word(state.mode());
    format!(
        "- {id}: {} ({mode}, verdict {})",
        state.phase,
        state.verdict_word()
    )
}

/// The specs that have been started, and are not DONE.
pub fn in_progress(project: &Project) -> Vec<String> {
    let mut ids = specs::ids(project);
    ids.retain(|id| {
        let state = authority::peek(project, id, STATE).and_then(|held| held.unchecked::<State>());
        state.is_some_and(|state| state.phase != Phase::Done)
    });
    ids
}

/// The other specs that hold an open objection or unreviewed work, each with the time of its last
/// move. One that the person has been told of since that move is left out.
///
/// They matter because a new spec would take their code as its base, and would ask a new proxy and
/// a new reviewer.
pub fn unfinished_others(project: &Project, own: &str) -> BTreeMap<String, String> {
    let mut states = Vec::new();
    for id in specs::ids(project) {
        let held = authority::peek(project, &id, STATE);
        if let Some(state) = held.and_then(|held| held.last::<State>()) {
            states.push((id, state));
        }
    }
    let told: BTreeSet<_> = states.iter().flat_map(|(_, state)| &state.beside).collect();
    let mut unfinished = BTreeMap::new();
    for (id, state) in &states {
        if id != own && has_open_work(state) && !told.contains(&(id, &state.updated_at)) {
            unfinished.insert(id.clone(), state.updated_at.clone());
        }
    }
    unfinished
}

fn has_open_work(state: &State) -> bool {
    match state.phase {
        Phase::Done => false,
        Phase::Blocked => true,
        phase => phase.is_writing() || state.gate.is_some(),
    }
}
