//! The list of the database copies that the plugin has made for this project.
//!
//! A copy is listed before it is made, and until it is dropped, so a crash leaves none that is
//! unaccounted for. The plugin drops no database that is not listed. The list is therefore in the
//! state folder, where an agent cannot add to it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use odoo_client::Target;
use odoo_client::databases::Means;
use sdd_base::digest::Digest;
use sdd_base::refuse;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::project::{Project, copies};
use crate::store::{Lock, files};

const FILE: &str = "databases.json";

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DatabaseCopy {
    /// In PostgreSQL.
    pub name: String,
    pub url: String,
    /// The database of which it is a copy.
    pub db: String,
    pub means: Means,
    /// The checkpoint that it is a part of. `None` for one that is thrown away after its use.
    pub checkpoint: Option<String>,
    pub state: CopyState,
    /// The moment that it holds, by this machine's clock.
    pub made_at: String,
    /// The same by the server's clock.
    pub server_time: String,
    /// With the filestore.
    pub bytes: u64,
    /// The code with which each module was last installed or upgraded in it.
    pub installed: BTreeMap<String, Digest>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum CopyState {
    /// It may exist wholly, in part or not at all. It is to be dropped.
    Unfinished,
    Whole,
    /// The target's database is about to get this name. If it has, the restore has happened.
    Replacing {
        /// The name of the database that takes its place.
        staged: String,
        /// The name of the copy that is being restored.
        restored: String,
    },
}

impl DatabaseCopy {
    pub fn is_of(&self, target: &Target) -> bool {
        self.url == target.url && self.db == target.db
    }

    /// For a person.
    pub fn line(&self) -> String {
        format!(
            "{} on {}, {} MB",
            self.name,
            self.url,
            megabytes(self.bytes)
        )
    }
}

pub fn megabytes(bytes: u64) -> u64 {
    bytes.div_ceil(1_000_000)
}

fn path(project: &Project) -> PathBuf {
    copies::dir(project).join(FILE)
}

/// Oldest first.
pub fn all(project: &Project) -> Result<Vec<DatabaseCopy>> {
    let path = path(project);
    let Some(text) = files::read_text(&path)? else {
        return Ok(Vec::new());
    };
    match serde_json::from_str(&text) {
        Ok(all) => Ok(all),
        Err(error) => refuse!(
            "{}, the list of database copies, is damaged ({error}). Ask the person to look at it.",
            path.display()
        ),
    }
}

/// The copy that can be restored with this checkpoint.
pub fn of_checkpoint(project: &Project, id: &str) -> Result<Option<DatabaseCopy>> {
    let is_wanted = |copy: &DatabaseCopy| {
        copy.checkpoint.as_deref() == Some(id) && copy.state == CopyState::Whole
    };
    Ok(all(project)?.into_iter().find(is_wanted))
}

/// Adds the copy, or replaces the entry of its name.
pub fn put(project: &Project, _: &Lock, copy: &DatabaseCopy) -> Result<()> {
    let mut all = all(project)?;
    match all.iter_mut().find(|listed| listed.name == copy.name) {
        Some(listed) => listed.clone_from(copy),
        None => all.push(copy.clone()),
    }
    files::create_private_dir(&copies::dir(project))?;
    files::write_json(&path(project), &all)
}

pub fn forget(project: &Project, _: &Lock, name: &str) -> Result<()> {
    let mut all = all(project)?;
    all.retain(|copy| copy.name != name);
    files::write_json(&path(project), &all)
}
