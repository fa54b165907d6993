//! How far set-up got, and the person's delegation choice.

use sdd_base::clock;
use serde::{Deserialize, Serialize};

use super::Project;
use super::config::Autonomy;
use crate::error::Result;
use crate::store::Lock;

pub const FILE: &str = "setup-state.json";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Marker {
    NeedsSecret,
    Deferred,
    Skipped,
    #[serde(other)]
    NeedsSetup,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct SetupState {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Marker>,
    pub decided_at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub env_file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub autonomy: Option<Autonomy>,
}

/// Only delegation is authority, so only that is dropped from a file that the plugin did not write.
pub fn read(project: &Project) -> SetupState {
    let Ok(held) = project.held(FILE) else {
        return SetupState::default();
    };
    let mut state: SetupState = held.unchecked().unwrap_or_default();
    if !held.is_ours() {
        let last = held.last::<SetupState>().and_then(|last| last.autonomy);
        state.autonomy = [state.autonomy, last]
            .into_iter()
            .flatten()
            .find(|choice| *choice == Autonomy::Supervised);
    }
    state
}

pub fn autonomy(project: &Project) -> Autonomy {
    read(project).autonomy.unwrap_or(project.config.autonomy)
}

pub fn update(project: &Project, lock: &Lock, change: impl FnOnce(&mut SetupState)) -> Result<()> {
    let mut state = read(project);
    change(&mut state);
    state.decided_at = clock::now();
    let path = project.sdd_for_writing(FILE)?;
    if state.status.is_none() && state.autonomy.is_none() {
        return project.trust.remove(lock, &path).map(drop);
    }
    project.trust.write_json(lock, &path, &state)
}
