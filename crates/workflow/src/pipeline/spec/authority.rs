//! The four files of a spec that carry authority. Each counts only while the trust record knows it.

use std::path::Path;

use sdd_base::refuse;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::state::State;
use crate::error::Result;
use crate::project::{Project, specs};
use crate::store::{Held, Lock};

pub const BASELINE: &str = "req-baseline.json";
pub(super) const EVIDENCE: &str = "evidence.json";
pub(super) const LOGBOOK: &str = "kb.json";
pub(super) const STATE: &str = "state.json";

/// In the order of saving. The state comes last, so a crash never leaves it ahead of what it rests
/// on.
pub const AUTHORITY_FILES: [&str; 4] = [BASELINE, EVIDENCE, LOGBOOK, STATE];

/// The four files as they were when the spec was read.
#[derive(Clone, PartialEq)]
pub(super) struct AuthorityFiles {
    pub baseline: Held,
    pub evidence: Held,
    pub logbook: Held,
    pub state: Held,
}

impl AuthorityFiles {
    /// Those that the plugin did not write, and that the person has not accepted.
    pub fn foreign(&self) -> impl Iterator<Item = &Held> {
        [&self.baseline, &self.evidence, &self.logbook, &self.state]
            .into_iter()
            .filter(|held| !held.is_ours())
    }
}

/// One file of any spec, read without a lock and without repair.
pub(super) fn peek(project: &Project, id: &str, file: &str) -> Option<Held> {
    let dir = specs::dir(project, id).ok()?;
    project.trust.read(&dir.join(file)).ok()
}

/// Reads a spec's files, and puts back the plugin's own copy of any that is damaged or gone.
pub(super) struct RepairingReader<'a> {
    project: &'a Project,
    lock: &'a Lock,
    dir: &'a Path,
    /// Whether the folder holds another version of the spec, as after a checkout. A file that this
    /// version lacks is then part of what the person is asked about, and is not put back.
    is_other_version: bool,
    /// A sentence for each repair.
    pub recovered: Vec<String>,
}

impl<'a> RepairingReader<'a> {
    pub fn new(project: &'a Project, lock: &'a Lock, dir: &'a Path) -> Result<Self> {
        let state = project.trust.read(&dir.join(STATE))?;
        Ok(Self {
            project,
            lock,
            dir,
            is_other_version: !state.is_ours() && state.unchecked::<State>().is_some(),
            recovered: Vec::new(),
        })
    }

    /// The file's content, whoever wrote it, and the file itself.
    pub fn read<T: DeserializeOwned + Default>(&mut self, file: &str) -> Result<(T, Held)> {
        let path = self.dir.join(file);
        let mut held = self.project.trust.read(&path)?;
        if is_of_newer_release(&held) {
            refuse!(
                "{} was written by a newer release of the plugin. Update the plugin; the file is \
                 untouched.",
                self.project.show(&path)
            );
        }
        let is_left_out = held.found.is_none() && self.is_other_version;
        if !held.is_ours() && !is_left_out && held.unchecked::<T>().is_none() {
            self.repair(&path, &held)?;
            held = self.project.trust.read(&path)?;
        }
        Ok((held.unchecked().unwrap_or_default(), held))
    }

    fn repair(&mut self, path: &Path, damaged: &Held) -> Result<()> {
        let project = self.project;
        let what = match project.trust.put_back(self.lock, damaged, "corrupt")? {
            Some(aside) => format!("could not be read and is kept as {}", project.show(&aside)),
            None => "was missing".to_owned(),
        };
        let now = if damaged.last.is_some() {
            "The plugin's last copy is back in place"
        } else {
            "It starts afresh"
        };
        let file = project.show(path);
        self.recovered
            .push(format!("RECOVERED FROM CORRUPTION: {file} {what}. {now}."));
        Ok(())
    }
}

fn is_of_newer_release(held: &Held) -> bool {
    let version = held
        .unchecked::<Value>()
        .and_then(|json| json["version"].as_u64());
    version.is_some_and(|version| version > 1)
}
