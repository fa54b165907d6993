//! Which spec and checkpoint a conversation works on. A pointer is a choice, and grants nothing.

use std::path::PathBuf;

use sdd_base::{clock, disk};
use serde::{Deserialize, Serialize};

use super::{Project, specs};
use crate::error::Result;
use crate::store::{Lock, files};

/// The project's latest pointer, which a new conversation may take over.
pub const HINT: &str = "active.json";
pub const DIR: &str = "active";
/// An older hint is not taken over.
const HINT_MINUTES: i64 = 12 * 60;

/// One conversation's choice. The file is not in the trust record, so what it names may not exist,
/// and must be checked by whoever relies on it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Pointer {
    pub spec_id: Option<String>,
    /// For people and other programs. The plugin reads the phase from the spec's state.
    pub phase: Option<String>,
    pub checkpoint_id: Option<String>,
    pub updated_at: String,
    /// Whether the spec was only taken over from another conversation, and never named in this one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_adopted: bool,
}

/// The path of this conversation's pointer, below `.sdd/`.
pub fn own_file(project: &Project) -> String {
    format!("{DIR}/{}.json", project.conversation_key())
}

/// This conversation's pointer. Until it has one, it takes over the project's.
pub fn current(project: &Project) -> Pointer {
    let own = project.sdd(own_file(project));
    let pointer = if own.exists() {
        files::read_hint(&own)
    } else {
        adoptable(project)
    };
    pointer.unwrap_or_default()
}

fn adoptable(project: &Project) -> Option<Pointer> {
    if !project.config.adopt_project_pointer_hint {
        return None;
    }
    let mut hint: Pointer = files::read_hint(&project.sdd(HINT))?;
    if !clock::is_after(&hint.updated_at, -HINT_MINUTES) {
        return None;
    }
    let spec_dir = specs::dir(project, hint.spec_id.as_deref()?).ok()?;
    if !spec_dir.is_dir() {
        return None;
    }
    hint.checkpoint_id = None;
    hint.is_adopted = true;
    Some(hint)
}

/// Makes an adopted spec this conversation's own, so that another conversation's next step cannot
/// change it.
pub fn pin(project: &Project) -> Result<()> {
    let own = own_file(project);
    if !project.sdd(&own).exists() && adoptable(project).is_some() {
        let _lock = project.lock()?;
        files::write_json(&project.sdd_for_writing(own)?, &current(project))?;
    }
    Ok(())
}

/// Changes this conversation's pointer, and makes it the project's latest.
pub fn update(project: &Project, _: &Lock, change: impl FnOnce(&mut Pointer)) -> Result<()> {
    let mut pointer = current(project);
    change(&mut pointer);
    pointer.updated_at = clock::now();
    files::write_json(&project.sdd_for_writing(own_file(project))?, &pointer)?;
    files::write_json(&project.sdd_for_writing(HINT)?, &pointer)
}

/// Leaves this conversation without a spec. The project's latest pointer stays.
pub fn leave_spec(project: &Project) -> Result<()> {
    let pointer = Pointer {
        updated_at: clock::now(),
        ..Pointer::default()
    };
    files::write_json(&project.sdd_for_writing(own_file(project))?, &pointer)
}

/// A pointer, with the file that holds it.
pub struct Stored {
    path: PathBuf,
    pub pointer: Pointer,
}

/// Every conversation's pointer, and the project's.
pub fn all(project: &Project) -> Result<Vec<Stored>> {
    let dir = project.sdd(DIR);
    let own_files = disk::names_in(&dir)?.into_iter().map(|name| dir.join(name));
    let mut pointers = Vec::new();
    for path in own_files.chain([project.sdd(HINT)]) {
        if let Some(pointer) = files::read_hint(&path) {
            pointers.push(Stored { path, pointer });
        }
    }
    Ok(pointers)
}

/// The key of the conversation whose pointer has changed last.
pub fn latest_conversation(project: &Project) -> Option<String> {
    let mut stored = all(project).ok()?;
    stored.retain(|one| !one.path.ends_with(HINT));
    let latest = stored
        .iter()
        .max_by_key(|one| one.pointer.updated_at.as_str())?;
    Some(latest.path.file_stem()?.to_str()?.to_owned())
}

/// Takes a checkpoint out of every pointer that names it.
pub fn forget_checkpoint(project: &Project, id: &str) -> Result<()> {
    let _lock = project.lock()?;
    for Stored { path, mut pointer } in all(project)? {
        if pointer.checkpoint_id.as_deref() == Some(id) {
            pointer.checkpoint_id = None;
            files::write_json(&project.sdd_for_writing(path)?, &pointer)?;
        }
    }
    Ok(())
}
