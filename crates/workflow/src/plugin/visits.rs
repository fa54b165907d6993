//! The projects that each conversation has moved into. They stay guarded after it has moved on,
//! or back.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Mutex;

use sdd_base::locked;

use crate::project::{Project, Whereabouts};

/// The roots of those projects, by the conversation's key. They are forgotten when the host
/// stops.
#[derive(Default)]
pub struct Visits(Mutex<HashMap<String, BTreeSet<PathBuf>>>);

impl Visits {
    /// Notes where the conversation is now. Returns whether it has moved to a project that is new
    /// to it.
    pub fn note(&self, project: &Project) -> bool {
        if project.whereabouts == Whereabouts::Here {
            return false;
        }
        locked(&self.0)
            .entry(project.conversation_key())
            .or_default()
            .insert(project.root.clone())
    }

    /// The roots that the conversation has moved into, other than this project's.
    pub fn before(&self, project: &Project) -> Vec<PathBuf> {
        let visits = locked(&self.0);
        let roots = visits
            .get(&project.conversation_key())
            .into_iter()
            .flatten();
        roots
            .filter(|root| **root != project.root)
            .cloned()
            .collect()
    }
}
