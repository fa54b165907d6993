//! Questions that wait for `odoo-sdd approve`.
//!
//! A question counts only while its call holds a lock beside it. So a killed server leaves none
//! behind, and an answer can reach no other call than the one that asked.

use std::fs;
use std::path::{Path, PathBuf};
use std::process;
use std::thread::sleep;
use std::time::{Duration, Instant};

use sdd_base::{clock, disk};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::host::Decision;
use crate::project::Project;
use crate::store::{Lock, files};

const KIND: &str = "question";
const LOCK: &str = "lock";
const ANSWER: &str = "answer";
/// How long a call may take to fetch its answer.
const TIME_TO_FETCH: Duration = Duration::from_secs(10);
const PAUSE: Duration = Duration::from_millis(20);

#[derive(Serialize, Deserialize)]
pub struct Content {
    pub root: PathBuf,
    pub asked_at: String,
    pub prompt: String,
}

/// The asking side of a question. Dropping it withdraws the question.
pub struct PostedQuestion {
    path: PathBuf,
    _lock: Lock,
}

impl PostedQuestion {
    pub(crate) fn post(project: &Project, prompt: &str) -> Result<Self> {
        super::create_dir(project)?;
        let unique = format!("{} {:?}", process::id(), (clock::now(), Instant::now()));
        let path = super::path(project, KIND, unique);
        let posted = Self {
            _lock: Lock::take(&path.with_extension(LOCK))?,
            path,
        };
        let content = Content {
            root: project.root.clone(),
            asked_at: clock::now(),
            prompt: prompt.to_owned(),
        };
        files::write_json(&posted.path, &content)?;
        Ok(posted)
    }

    /// The person's answer, once they have given one.
    pub fn answer(&self) -> Option<Decision> {
        let path = self.path.with_extension(ANSWER);
        let decision = files::read_hint(&path)?;
        // By this the terminal knows that its answer has counted.
        fs::remove_file(&path).ok()?;
        Some(decision)
    }
}

impl Drop for PostedQuestion {
    fn drop(&mut self) {
        // What stays behind has no lock, and so is no question.
        let _ = fs::remove_file(&self.path);
        let _ = fs::remove_file(self.path.with_extension(LOCK));
    }
}

/// The answering side of a question.
pub struct WaitingQuestion {
    path: PathBuf,
    pub content: Content,
}

pub enum Delivery {
    Counted,
    /// The call had stopped waiting.
    TooLate,
}

impl WaitingQuestion {
    /// Whether it is this project's, or that of a project around it.
    pub fn is_for(&self, project: &Project) -> bool {
        project.root.starts_with(&self.content.root)
    }

    pub fn give(&self, decision: Decision) -> Result<Delivery> {
        let answer = self.path.with_extension(ANSWER);
        files::write_json(&answer, &decision)?;
        let started = Instant::now();
        while is_asked(&self.path) && started.elapsed() < TIME_TO_FETCH {
            sleep(PAUSE);
        }
        let was_left = files::remove(&answer)?;
        Ok(if was_left {
            Delivery::TooLate
        } else {
            Delivery::Counted
        })
    }
}

fn is_asked(path: &Path) -> bool {
    Lock::is_held(&path.with_extension(LOCK))
}

/// The questions of all of the person's projects, oldest first.
pub fn waiting(project: &Project) -> Result<Vec<WaitingQuestion>> {
    let dir = super::dir(project);
    let mut questions = Vec::new();
    for name in disk::names_in(&dir)? {
        let path = dir.join(&name);
        if name.starts_with(KIND)
            && path.extension().is_none()
            && is_asked(&path)
            && let Some(content) = files::read_hint(&path)
        {
            questions.push(WaitingQuestion { path, content });
        }
    }
    questions.sort_by(|one, other| one.content.asked_at.cmp(&other.content.asked_at));
    Ok(questions)
}
