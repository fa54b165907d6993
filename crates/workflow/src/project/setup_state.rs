//! How far set-up got, and the person's delegation choice.

use sdd_base::clock;
use serde::{Deserialize, Serialize};

use super::Project;
use super::config::Autonomy;
use crate::error::Result;
use crate::store::Lock;

pub const FILE: &str = "setup-state.json";

/// Where set-up was left. Working credentials count for more than any marker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Marker {
    NeedsSecret,
    Deferred,
    Skipped,
    #[serde(other)]
    NeedsSetup,
}

/// The content of `setup-state.json`. The file is there only while it has a marker or a choice.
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
/// A choice of supervision stays, whether it is in that file or in the one that it replaced.
pub fn read(project: &Project) -> SetupState {
    let Ok(held) = project.held(FILE) else {
        return SetupState::default();
    };
    let mut state: SetupState = held.unchecked().unwrap_or_default();
    if !held.is_ours() {
        let last = held.last::<SetupState>().and_then(|last| last.autonomy);
        let supervised = Some(Autonomy::Supervised);
        let is_supervised = state.autonomy == supervised || last == supervised;
        state.autonomy = if is_supervised { supervised } else { None };
    }
    state
}

/// The delegation in force: the person's choice, else the config's.
pub fn autonomy(project: &Project) -> Autonomy {
    read(project).autonomy.unwrap_or(project.config.autonomy)
}

pub fn update(project: &Project, lock: &Lock, change: impl FnOnce(&mut SetupState)) -> Result<()> {
    let mut state = read(project);
    change(&mut state);
    state.decided_at = clock::now();
    let path = project.sdd_for_writing(FILE)?;
    if state.status.is_none() && state.autonomy.is_none() {
        project.trust.remove(lock, &path)?;
        return Ok(());
    }
    project.trust.write_json(lock, &path, &state)
}
