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
const HINT_MINUTES: i64 = 12 * 60;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Pointer {
    pub spec_id: Option<String>,
    /// For people and other programs. The plugin reads the phase from the spec's state.
    pub phase: Option<String>,
    pub checkpoint_id: Option<String>,
    pub updated_at: String,
}

pub fn own_file(project: &Project) -> String {
    format!("{DIR}/{}.json", project.conversation_key())
}

pub fn current(project: &Project) -> Pointer {
    let own = project.sdd(own_file(project));
    if own.exists() {
        files::read_hint(&own)
    } else {
        adoptable(project)
    }
    .unwrap_or_default()
}

fn adoptable(project: &Project) -> Option<Pointer> {
    let hint: Pointer = files::read_hint(&project.sdd(HINT))
        .filter(|_| project.config.adopt_project_pointer_hint)?;
    let usable = clock::is_after(&hint.updated_at, -HINT_MINUTES)
        && specs::dir(project, hint.spec_id.as_deref()?).ok()?.is_dir();
    usable.then_some(Pointer {
        checkpoint_id: None,
        ..hint
    })
}

/// Makes an adopted spec this conversation's own, so that another conversation's next step cannot change it.
pub fn pin(project: &Project) -> Result<()> {
    let own = own_file(project);
    if !project.sdd(&own).exists() && adoptable(project).is_some() {
        let _lock = project.lock()?;
        files::write_json(&project.sdd_for_writing(own)?, &current(project))?;
    }
    Ok(())
}

pub fn update(project: &Project, _: &Lock, change: impl FnOnce(&mut Pointer)) -> Result<()> {
    let mut pointer = current(project);
    change(&mut pointer);
    pointer.updated_at = clock::now();
    files::write_json(&project.sdd_for_writing(own_file(project))?, &pointer)?;
    files::write_json(&project.sdd_for_writing(HINT)?, &pointer)
}

/// Every conversation's pointer, and the project's.
pub fn all(project: &Project) -> Result<Vec<(PathBuf, Pointer)>> {
    let own = disk::names_in(&project.sdd(DIR))?
        .into_iter()
        .map(|name| project.sdd(DIR).join(name));
    Ok(own
        .chain([project.sdd(HINT)])
        .filter_map(|path| files::read_hint(&path).map(|pointer| (path, pointer)))
        .collect())
}

pub fn forget_checkpoint(project: &Project, id: &str) -> Result<()> {
    let _lock = project.lock()?;
    for (path, pointer) in all(project)? {
        if pointer.checkpoint_id.as_deref() == Some(id) {
            files::write_json(
                &project.sdd_for_writing(path)?,
                &Pointer {
                    checkpoint_id: None,
                    ..pointer
                },
            )?;
        }
    }
    Ok(())
}
