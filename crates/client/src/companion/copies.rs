//! What the companion does with copies of its database.

use serde::Serialize;

use super::addon::{Companion, OF_OTHER_RELEASE, Pace};
use super::job::{Census, Job, MODEL};
use crate::call::Call;
use crate::database::Database;
use crate::fault::Fault;

/// The companion's own limit for a task.
const SECONDS: u64 = 3600;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum CopyTask {
    Copy,
    Scratch,
    Stage,
    Swap,
    Drop,
    Census,
}

impl Companion<'_> {
    /// The inner error says how to get a companion that can make copies.
    pub fn require_copies(&self) -> Result<Result<(), String>, Fault> {
        let has_copies = self.status(&[])?.has("copies");
        Ok(has_copies.then_some(()).ok_or(OF_OTHER_RELEASE.to_owned()))
    }

    pub(crate) fn describe_database(&self) -> Result<Database, Fault> {
        self.client.fetch(&Call::new(MODEL, "describe_database"))
    }

    /// Makes a copy that a child process can load, and that the server does not list.
    pub fn make_scratch_copy(&self, name: &str) -> Result<(), Fault> {
        self.on_copies(CopyTask::Scratch, &[name]).map(drop)
    }

    /// Of a copy that a child process can load.
    pub fn census(&self, name: &str) -> Result<Census, Fault> {
        let job = self.on_copies(CopyTask::Census, &[name])?;
        let census = job.events.into_iter().find_map(|event| event.census);
        census.ok_or_else(|| Fault::Unknown("The companion gave no count of the copy.".to_owned()))
    }

    pub(crate) fn on_copies(&self, task: CopyTask, names: &[&str]) -> Result<Job, Fault> {
        let started = match task {
            CopyTask::Swap => Some(self.status(&[])?.started),
            _ => None,
        };
        let start = Call::new(MODEL, "start_on_copies")
            .arg("task", sdd_base::text::word(task))
            .arg("names", names);
        let job_id: String = self.fetch_despite_cancel(&start)?;
        let pace = match task {
            CopyTask::Copy | CopyTask::Scratch | CopyTask::Swap => Pace::Brief,
            CopyTask::Stage | CopyTask::Drop | CopyTask::Census => Pace::Waiting,
        };
        let job = self.follow(&job_id, SECONDS, pace, &mut |_| {})?;
        if let Some(started) = started.filter(|_| job.end.restarts) {
            self.await_restart(started)?;
        }
        match job.crash() {
            Some(exception) => Err(Fault::Raised(exception)),
            None if job.end.code == Some(0) => Ok(job),
            None => Err(Fault::Unknown(job.interruption(SECONDS))),
        }
    }
}
