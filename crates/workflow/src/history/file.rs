//! The files of a project's history. Each is a list, oldest first.

use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Result;
use crate::project::{Project, copies};
use crate::store::{Lock, files};

pub(super) fn dir(project: &Project) -> PathBuf {
    copies::dir(project).join("history")
}

/// A list that is damaged starts afresh.
pub(super) fn read<T: DeserializeOwned>(project: &Project, name: &str) -> Vec<T> {
    files::read_hint(&dir(project).join(name)).unwrap_or_default()
}

pub(super) fn lock(project: &Project, name: &str) -> Result<Lock> {
    let dir = dir(project);
    files::create_private_dir(&dir)?;
    Lock::take(&dir.join(name))
}

pub(super) fn update<T: Serialize + DeserializeOwned>(
    project: &Project,
    name: &str,
    change: impl FnOnce(&mut Vec<T>),
) -> Result<()> {
    let _lock = lock(project, "lock")?;
    let mut list = read(project, name);
    change(&mut list);
    files::write_json(&dir(project).join(name), &list)
}

/// Deletes the project's history.
pub fn forget(project: &Project) -> Result<()> {
    files::remove(&dir(project))?;
    Ok(())
}
