//! Where batches keep their files under `.sdd/`, and the lock that lets one batch run at a time.

use std::path::PathBuf;
use std::time::Duration;

use sdd_base::{refuse, text};

use super::halt::{Halt, Status, halt};
use crate::error::Result;
use crate::project::Project;
use crate::store::Lock;

pub const DIR: &str = "functional";
const LOCK: &str = "locks/batch";
const LOCK_PATIENCE: Duration = Duration::from_millis(200);

/// The path of one of a spec's files, from `.sdd/`.
pub fn spec_file(spec: &str, name: &str) -> PathBuf {
    [DIR, spec, name].iter().collect()
}

/// Refuses an id of a spec or a batch that is not safe as a part of a path.
pub fn check_id(what: &str, id: &str) -> Result<()> {
    let is_plain = text::regex!(r"^\w[\w. -]{0,199}$").is_match(id);
    if !is_plain || id.ends_with(['.', ' ']) || id.len() > 200 {
        refuse!(
            "{what} {} is no plain name. Use up to 200 letters, digits, - and _.",
            text::quote(id, 60)
        );
    }
    Ok(())
}

/// Takes the lock that is held while a batch runs, in any process of the project.
pub fn lock_batches(project: &Project) -> Result<Lock, Halt> {
    project.require_writable()?;
    let path = project.sdd_for_writing(LOCK)?;
    let Some(lock) = Lock::take_within(&path, LOCK_PATIENCE)? else {
        halt!(
            Status::Locked,
            "Another batch is running in this project. Wait until it ends, then call again."
        )
    };
    Ok(lock)
}

/// Whether a batch is running, in any process of the project.
pub fn is_running(project: &Project) -> bool {
    Lock::is_held(&project.sdd(LOCK))
}
