//! What one call adds to the history.

use std::cell::{Cell, RefCell};

use sdd_base::{Cancel, text};
use serde_json::{Map, Value};

use super::jobs::{Ending, Running, State};
use super::rejections::{self, Topic};
use crate::access::Redactor;
use crate::error::Result;
use crate::host::Decision;
use crate::project::audit::Outcome;
use crate::project::{Project, pointers};

const MAX_TEXT: usize = 4000;
const MAX_SUBJECT: usize = 200;
/// The first of these arguments that a call has is its subject.
const SUBJECTS: [&str; 5] = ["next_phase", "batch_id", "modules", "module_dir", "model"];
/// The keys of a result that say how a job ended.
const FIGURES: [&str; 5] = ["ok", "status", "passed", "failed", "skipped"];

/// Collects the person's answers during a call, and follows the call if it becomes a job.
#[derive(Default)]
pub struct CallHistory {
    topic: Topic,
    rejected: RefCell<Vec<String>>,
    has_approval: Cell<bool>,
    job: RefCell<Option<Running>>,
}

impl CallHistory {
    pub fn new(project: &Project, redactor: &Redactor, operation: &str, arguments: &Value) -> Self {
        let named = arguments["spec_id"].as_str().map(str::to_owned);
        let spec = named.or_else(|| pointers::current(project).spec_id);
        let fit = |words: &str| text::clip(&redactor.for_record(words), MAX_SUBJECT);
        Self {
            topic: Topic {
                spec: spec.map(|id| text::clip(&id, MAX_SUBJECT)),
                operation: fit(operation),
                subject: fit(&subject_of(arguments)),
            },
            ..Self::default()
        }
    }

    pub fn note_answer(&self, decision: Decision, question: &str) {
        match decision {
            Decision::Approved => self.has_approval.set(true),
            Decision::Rejected => self.rejected.borrow_mut().push(question.to_owned()),
            Decision::Cancelled | Decision::Unavailable | Decision::Unanswered => {}
        }
    }

    pub fn note_job(&self, project: &Project, call_id: &str) {
        // A history that cannot be written must not stop the job.
        if let Ok(running) = Running::start(project, call_id, &self.topic) {
            self.job.replace(Some(running));
        }
    }

    /// Stores the answers, once the call has ended.
    pub fn save_answers(&self, project: &Project, redactor: &Redactor) -> Result<()> {
        let rejected = self.rejected.take();
        if rejected.is_empty() && self.has_approval.get() {
            return rejections::note_approval(project, &self.topic);
        }
        for question in rejected {
            let question = text::clip(&redactor.for_record(&question), MAX_TEXT);
            rejections::add(project, &self.topic, question)?;
        }
        Ok(())
    }

    /// Stores how the call ended, if it had become a job. `told` gives its text for the model.
    pub fn end_job(
        &self,
        project: &Project,
        cancel: &Cancel,
        outcome: Outcome,
        result: Option<&Value>,
        told: impl FnOnce() -> String,
    ) -> Result<()> {
        let Some(running) = self.job.take() else {
            return Ok(());
        };
        let state = match outcome {
            Outcome::Ok => State::Succeeded,
            Outcome::Error | Outcome::Denied if cancel.has_fired() => State::Cancelled,
            Outcome::Error | Outcome::Denied => State::Failed,
        };
        let ending = Ending {
            state,
            result: result.map(figures_of),
            text: text::clip(&told(), MAX_TEXT),
        };
        running.end(project, ending)
    }
}

fn subject_of(arguments: &Value) -> String {
    let subject = SUBJECTS.iter().find_map(|key| arguments.get(key));
    match subject {
        Some(Value::String(name)) => name.clone(),
        Some(Value::Array(names)) => text::list(names.iter().filter_map(Value::as_str), 10),
        _ => String::new(),
    }
}

fn figures_of(result: &Value) -> Value {
    let mut figures = Map::new();
    for key in FIGURES {
        if let Some(value) = result.get(key) {
            figures.insert(key.to_owned(), value.clone());
        }
    }
    figures.into()
}

#[cfg(test)]
mod tests {
    use std::path::Path;
    use std::sync::Arc;

    use serde_json::json;

    use super::*;
    use crate::history::jobs;
    use crate::host::Caller;
    use crate::project::Environment;

    fn project_in(home: &Path, conversation: &str) -> Project {
        let environment = Environment {
            cwd: home.to_owned(),
            home: home.to_owned(),
            config_home: None,
            state_home: None,
            env_file: None,
            max_iterations: None,
            max_failures: None,
        };
        let caller = Caller {
            conversation: Some(conversation.to_owned()),
            cwd: Some(home.join("project")),
            ..Caller::default()
        };
        Project::open(Arc::new(environment), Arc::default(), caller)
    }

    fn start(project: &Project, call_id: &str) -> CallHistory {
        let arguments = json!({ "module_dir": "addons/shop" });
        let redactor = Redactor::for_project(project);
        let call = CallHistory::new(project, &redactor, "odoo_tests/run", &arguments);
        call.note_job(project, call_id);
        call
    }

    fn states(project: &Project) -> Vec<String> {
        let jobs = jobs::of_conversation(project).into_iter();
        jobs.map(|job| format!("{} {}", job.call_id, text::word(job.state)))
            .collect()
    }

    #[test]
    fn a_job_runs_until_it_ends_or_its_process_is_gone() {
        let home = tempfile::tempdir().unwrap();
        let project = project_in(home.path(), "one");
        let [good, bad, killed, lost] =
            ["good", "bad", "killed", "lost"].map(|id| start(&project, id));
        assert_eq!(
            states(&project),
            [
                "lost running",
                "killed running",
                "bad running",
                "good running"
            ]
        );

        let cancel = Cancel::default();
        let result = json!({ "ok": false, "passed": 2, "failed": 1, "tests": ["many"] });
        good.end_job(&project, &cancel, Outcome::Ok, None, String::new)
            .unwrap();
        bad.end_job(
            &project,
            &cancel,
            Outcome::Error,
            Some(&result),
            String::new,
        )
        .unwrap();
        cancel.fire();
        killed
            .end_job(&project, &cancel, Outcome::Denied, None, String::new)
            .unwrap();
        drop(lost);

        assert_eq!(
            states(&project),
            [
                "lost interrupted",
                "killed cancelled",
                "bad failed",
                "good succeeded"
            ]
        );
        let figures = jobs::of_conversation(&project).remove(2).result;
        assert_eq!(
            figures,
            Some(json!({ "ok": false, "passed": 2, "failed": 1 }))
        );
        assert_eq!(states(&project_in(home.path(), "two")), [""; 0]);
    }

    #[test]
    fn the_last_50_jobs_are_kept_each_with_4000_characters() {
        let home = tempfile::tempdir().unwrap();
        let project = project_in(home.path(), "one");
        for number in 0..=50 {
            let call = start(&project, &number.to_string());
            call.end_job(&project, &Cancel::default(), Outcome::Ok, None, || {
                "z ".repeat(2001)
            })
            .unwrap();
        }
        let kept = jobs::of_conversation(&project);
        assert_eq!((kept.len(), kept[49].call_id.as_str()), (50, "1"));
        assert_eq!(kept[0].text.as_ref().unwrap().matches('z').count(), 2000);
    }
}
