//! The calls that went on as jobs of the host, and how each one ended.

use sdd_base::clock;
use sdd_base::digest::Digest;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::file;
use super::rejections::Topic;
use crate::error::Result;
use crate::project::Project;
use crate::store::{Lock, files};

const FILE: &str = "jobs.json";
const KEPT: usize = 50;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Running,
    Succeeded,
    Failed,
    Cancelled,
    /// Its process ended before it did.
    Interrupted,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Job {
    pub conversation: String,
    pub call_id: String,
    #[serde(flatten)]
    pub topic: Topic,
    pub state: State,
    pub started_at: String,
    pub ended_at: Option<String>,
    /// The figures of the call's result.
    pub result: Option<Value>,
    /// What the model was told at the end.
    pub text: Option<String>,
}

pub(super) struct Ending {
    pub state: State,
    pub result: Option<Value>,
    pub text: String,
}

/// A job counts as running only while this value lives, so one whose process dies does not run for
/// ever.
pub(super) struct Running {
    call_id: String,
    lock: Lock,
}

impl Running {
    pub fn start(project: &Project, call_id: &str, topic: &Topic) -> Result<Self> {
        let lock = file::lock(project, &lock_name(project, call_id))?;
        file::update(project, FILE, |list| {
            list.push(Job {
                conversation: project.conversation_key(),
                call_id: call_id.to_owned(),
                topic: topic.clone(),
                state: State::Running,
                started_at: clock::now(),
                ended_at: None,
                result: None,
                text: None,
            });
            list.drain(..list.len().saturating_sub(KEPT));
        })?;
        Ok(Self {
            call_id: call_id.to_owned(),
            lock,
        })
    }

    pub fn end(self, project: &Project, ending: Ending) -> Result<()> {
        let conversation = project.conversation_key();
        file::update(project, FILE, |list: &mut Vec<Job>| {
            let is_own =
                |job: &&mut Job| job.conversation == conversation && job.call_id == self.call_id;
            if let Some(job) = list.iter_mut().rfind(is_own) {
                job.state = ending.state;
                job.ended_at = Some(clock::now());
                job.result = ending.result;
                job.text = Some(ending.text);
            }
        })?;
        drop(self.lock);
        files::remove(&file::dir(project).join(lock_name(project, &self.call_id)))?;
        Ok(())
    }
}

fn lock_name(project: &Project, call_id: &str) -> String {
    let key = Digest::of_parts([project.conversation_key().as_str(), call_id]);
    format!("job-{}", key.short())
}

/// The latest jobs of the project's conversation, newest first.
pub fn of_conversation(project: &Project) -> Vec<Job> {
    let is_abandoned = |job: &Job| {
        let lock = file::dir(project).join(lock_name(project, &job.call_id));
        job.state == State::Running && !Lock::is_held(&lock)
    };
    let mut jobs = read(project);
    if jobs.iter().any(is_abandoned) {
        // It may have ended in the usual way since the file was read.
        jobs = read(project);
        for job in jobs.iter_mut().filter(|job| is_abandoned(job)) {
            job.state = State::Interrupted;
        }
    }
    jobs
}

fn read(project: &Project) -> Vec<Job> {
    let conversation = project.conversation_key();
    let mut jobs: Vec<Job> = file::read(project, FILE);
    jobs.retain(|job| job.conversation == conversation);
    jobs.reverse();
    jobs
}
