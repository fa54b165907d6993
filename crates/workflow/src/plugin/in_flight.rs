//! What is kept of a call between the host's questions about it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use sdd_base::locked;

use crate::error::Result;
use crate::guard::{Judgement, Stamps, View};
use crate::host::Caller;
use crate::project::audit::Outcome;
use crate::project::edits::Found;

/// Calls are forgotten when they finish. This bounds those whose end the host never reports.
const MAX_CALLS: usize = 4096;

/// A call that the guard has judged, and that has not ended.
pub struct InFlight {
    pub started: Instant,
    pub judgement: Judgement,
    /// The files that it is to write, as they were before it.
    pub found: Vec<Found>,
    /// What one of the plugin's own tools made of the call. To the host, a refusal is a success.
    pub outcome: Option<Outcome>,
    pub needs_person: bool,
}

impl InFlight {
    pub fn new(started: Instant, judgement: Judgement) -> Self {
        let files = judgement.verdict.written_files().iter();
        Self {
            started,
            found: files.map(|file| Found::now(file)).collect(),
            judgement,
            outcome: None,
            needs_person: false,
        }
    }
}

/// A project with its files as they were before a call.
pub struct Watched {
    pub view: Arc<View>,
    pub before: Result<Stamps>,
}

/// One value for each call in progress.
pub struct PerCall<T>(Mutex<HashMap<(Caller, String), T>>);

impl<T> PerCall<T> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn insert(&self, caller: &Caller, call_id: &str, value: T) {
        let mut calls = locked(&self.0);
        if calls.len() >= MAX_CALLS {
            calls.clear();
        }
        calls.insert(key(caller, call_id), value);
    }

    /// Reads or changes the call's value. `None` if the call is not known.
    pub fn with<R>(
        &self,
        caller: &Caller,
        call_id: &str,
        work: impl FnOnce(&mut T) -> R,
    ) -> Option<R> {
        locked(&self.0).get_mut(&key(caller, call_id)).map(work)
    }

    pub fn remove(&self, caller: &Caller, call_id: &str) -> Option<T> {
        locked(&self.0).remove(&key(caller, call_id))
    }
}

fn key(caller: &Caller, call_id: &str) -> (Caller, String) {
    (caller.clone(), call_id.to_owned())
}
