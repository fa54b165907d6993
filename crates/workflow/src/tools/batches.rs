//! What `odoo_functional` and `odoo_import` share: how a batch meets its spec and the host.

use std::cell::Cell;
use std::path::Path;
use std::time::{Duration, Instant};

use sdd_base::digest::Digest;
use sdd_base::{refuse, text};
use serde_json::Value;

use super::page;
use super::planned::Changes;
use crate::context::Context;
use crate::error::Result;
use crate::functional::batch::Batch;
use crate::functional::diff::Diff;
use crate::functional::halt::Status;
use crate::functional::plan::Submission;
use crate::functional::work::{Documents, Supervisor, Work};
use crate::pipeline::Document;
use crate::project::audit::Outcome;
use crate::project::{STOP, specs};
use crate::store::files;

/// A batch that takes longer goes on as a job.
const PATIENCE: Duration = Duration::from_secs(20);
const WARNINGS_SHOWN: usize = 10;

/// Watches over the batch of one tool call. It reads the spec's documents afresh each time, and
/// makes the call a job of the host when it takes long.
pub struct CallSupervisor<'a> {
    cx: &'a Context<'a>,
    spec: &'a str,
    /// The result to give if the call becomes a job.
    interim: Value,
    started: Instant,
    is_job: Cell<bool>,
}

impl<'a> CallSupervisor<'a> {
    pub fn new(cx: &'a Context<'a>, spec: &'a str, interim: Value) -> Self {
        Self {
            cx,
            spec,
            interim,
            started: Instant::now(),
            is_job: Cell::new(false),
        }
    }
}

impl Supervisor for CallSupervisor<'_> {
    fn documents(&self) -> Result<Documents> {
        let project = &self.cx.project;
        let dir = specs::dir(project, self.spec)?;
        let mut stop_files = project.brakes().into_iter().chain([dir.join(STOP)]);
        if let Some(stop) = stop_files.find(|path| path.exists()) {
            refuse!(
                "stop.md present at {}. Stop and wait: only the person removes it.",
                stop.display()
            );
        }
        Ok(Documents {
            spec: document_digest(&dir, Document::Spec)?,
            architecture: document_digest(&dir, Document::Architecture)?,
        })
    }

    fn report_progress(&self, line: &str) {
        self.cx.host().progress(line);
        if self.started.elapsed() > PATIENCE && !self.is_job.get() {
            self.is_job.set(true);
            let label = format!("Odoo batch of {}", self.spec);
            self.cx.detach(&label, &self.interim);
        }
    }
}

fn document_digest(spec_dir: &Path, document: Document) -> Result<Digest> {
    let text = files::read_text(&spec_dir.join(document.to_string()))?.unwrap_or_default();
    Ok(Digest::of(document.essence(&text)))
}

/// For the audit log: whether a call that is not ok went wrong, or was refused.
pub fn outcome_of_failure(status: Status) -> Outcome {
    match status {
        Status::Stopped | Status::Blocked | Status::Failed | Status::Error => Outcome::Error,
        _ => Outcome::Denied,
    }
}

/// As many lines as a result has room for, as one text.
pub fn fit_lines(all: &[String]) -> String {
    let clipped = all.iter().map(|line| text::clip(line, page::BUDGET - 2));
    let mut shown = page::fitting(clipped, page::BUDGET);
    if shown.len() < all.len() {
        shown.push(format!("and {} more lines", all.len() - shown.len()));
    }
    shown.join("\n")
}

/// What a result says of a batch that was offered to the plan.
#[derive(Default)]
pub struct Description {
    pub detail: String,
    pub changes: Option<Changes>,
    /// Why a batch that was stored cannot be approved as things are.
    pub obstacle: Option<String>,
}

/// Says whether the batch was stored. If it was, the text has its diff, or why there can be none.
pub fn describe_submission(supervisor: &CallSupervisor, submission: &Submission) -> Description {
    let Submission { batch, findings } = submission;
    let errors = findings.iter().filter(|finding| finding.is_error());
    let warnings = findings.iter().filter(|finding| !finding.is_error());
    if !submission.is_accepted() {
        let id = text::quote(&batch.id, 80);
        let mut lines = vec![format!("Batch {id} is rejected, and nothing was stored:")];
        lines.extend(errors.chain(warnings).map(ToString::to_string));
        return Description {
            detail: fit_lines(&lines),
            ..Description::default()
        };
    }

    let mut lines = vec![format!("Batch {} is planned.", batch.id)];
    lines.extend(warnings.take(WARNINGS_SHOWN).map(ToString::to_string));
    let mut description = Description::default();
    match live_diff(supervisor, batch) {
        Ok((diff, changes)) => {
            description.changes = Some(changes);
            lines.push(format!(
                "Next: odoo_functional operation=approve batch_id={}. Its diff:",
                batch.id
            ));
            lines.extend(diff.sentences(batch));
        }
        Err(error) => {
            lines.push("It cannot be approved as things are:".to_owned());
            lines.push(error.to_string());
            description.obstacle = Some(fit_lines(&[error.to_string()]));
        }
    }
    description.detail = fit_lines(&lines);
    description
}

fn live_diff(supervisor: &CallSupervisor, batch: &Batch) -> Result<(Diff, Changes)> {
    let work = Work::open(supervisor.cx, supervisor.spec, supervisor).map_err(|halt| halt.error)?;
    let (diff, account) = Diff::with_account(&work, batch)?;
    let changes = Changes::of(&work, batch, &diff, &account);
    Ok((diff, changes))
}
