//! What `odoo_functional` and `odoo_import` share: how a batch meets its spec and the host.

use std::cell::Cell;
use std::time::{Duration, Instant};

use odoo_client::Client;
use sdd_base::digest::Digest;
use sdd_base::{refuse, text};
use serde_json::Value;

use super::page;
use crate::context::Context;
use crate::error::Result;
use crate::functional::approval::Diff;
use crate::functional::batch::{Batch, Scope};
use crate::functional::rules::Finding;
use crate::functional::{Frame, Halt, Status, Work, halt};
use crate::pipeline::{Document, Position, Spec};
use crate::project::audit::Outcome;
use crate::project::{STOP, specs};
use crate::store::files;

/// A batch that takes longer goes on as a job.
const PATIENCE: Duration = Duration::from_secs(20);

pub struct Watch<'a> {
    cx: &'a Context<'a>,
    spec: &'a str,
    interim: Value,
    started: Instant,
    is_detached: Cell<bool>,
}

impl<'a> Watch<'a> {
    /// `interim` is the result to give if the call becomes a job.
    pub fn new(cx: &'a Context<'a>, spec: &'a str, interim: Value) -> Self {
        Self {
            cx,
            spec,
            interim,
            started: Instant::now(),
            is_detached: Cell::new(false),
        }
    }
}

impl Frame for Watch<'_> {
    fn documents(&self) -> Result<[Digest; 2]> {
        let (project, dir) = (&self.cx.project, specs::dir(&self.cx.project, self.spec)?);
        if let Some(stop) = project
            .brakes()
            .into_iter()
            .chain([dir.join(STOP)])
            .find(|stop| stop.exists())
        {
            refuse!(
                "stop.md present at {}. Stop and wait: only the person removes it.",
                stop.display()
            );
        }
        let digest = |document: Document| {
            let text = files::read_text(&dir.join(document.to_string()))?.unwrap_or_default();
            Ok::<_, crate::error::Error>(Digest::of(document.essence(&text)))
        };
        Ok([digest(Document::Spec)?, digest(Document::Architecture)?])
    }

    fn progress(&self, line: &str) {
        self.cx.host().progress(line);
        if self.started.elapsed() > PATIENCE && !self.is_detached.replace(true) {
            self.cx
                .detach(&format!("Odoo batch of {}", self.spec), &self.interim);
        }
    }
}

pub fn outcome(ok: bool, status: &str) -> Outcome {
    match status {
        _ if ok => Outcome::Ok,
        "stopped" | "blocked" | "failed" | "error" => Outcome::Error,
        _ => Outcome::Denied,
    }
}

/// As many lines as a result has room for.
pub fn lines(all: impl Iterator<Item = String>) -> String {
    let all: Vec<_> = all
        .map(|line| text::clip(&line, page::BUDGET - 2))
        .collect();
    let mut shown = page::fitting(all.iter().cloned(), page::BUDGET);
    shown.extend(
        (shown.len() < all.len()).then(|| format!("and {} more lines", all.len() - shown.len())),
    );
    shown.join("\n")
}

fn spec(cx: &Context, id: &str) -> Result<Option<Spec>> {
    specs::dir(&cx.project, id)?
        .is_dir()
        .then(|| Spec::load(&cx.project, id))
        .transpose()
}

/// The guard has judged the conversation's spec, and a batch may name another.
pub fn require_writing(cx: &Context, id: &str) -> Result<(), Halt> {
    let (project, position) = (&cx.project, Position::of(&cx.project));
    if position.waiver.is_some() || !project.config.require_spec_for_changes {
        return Ok(());
    }
    let Some(spec) = spec(cx, id)
        .or_status("rejected")?
        .filter(|_| position.writing_spec() == Some(id))
    else {
        halt!(
            "rejected",
            "Spec {id} is not this conversation's spec in a writing phase. Call sdd_phase operation=status spec_id={id}."
        )
    };
    spec.require_open()
        .and_then(|()| spec.require_approved_wording())
        .or_status("rejected")
}

/// Whether the batch was stored, and the text that says so, with its diff if the target can be asked.
pub fn planned(
    cx: &Context,
    spec: &str,
    watch: &Watch,
    batch: &Batch,
    findings: &[Finding],
) -> (bool, String) {
    let (errors, warnings): (Vec<_>, Vec<_>) =
        findings.iter().partition(|finding| finding.is_error());
    if !errors.is_empty() {
        let head = format!(
            "Batch {} is rejected, and nothing was stored:",
            text::quote(&batch.id, 80)
        );
        return (
            false,
            lines(
                [head]
                    .into_iter()
                    .chain(errors.iter().chain(&warnings).map(ToString::to_string)),
            ),
        );
    }
    let diff = Work::open(cx, spec, watch)
        .map_err(|halt| halt.error)
        .and_then(|work| Diff::of(&work, batch));
    let (next, diff) = match diff {
        Ok(diff) => (
            format!(
                "Next: odoo_functional operation=approve batch_id={}. Its diff:",
                batch.id
            ),
            diff.sentences(batch),
        ),
        Err(error) => (
            "It cannot be approved as things are:".to_owned(),
            vec![error.to_string()],
        ),
    };
    let warnings = warnings.iter().take(10).map(ToString::to_string);
    (
        true,
        lines(
            [format!("Batch {} is planned.", batch.id)]
                .into_iter()
                .chain(warnings)
                .chain([next])
                .chain(diff),
        ),
    )
}

/// Notes in the spec's logbook that the batch changed Odoo.
pub fn log(cx: &Context, id: &str, batch: &Batch, client: &Client, is_whole: bool) -> Result<()> {
    let Ok(Some(spec)) = spec(cx, id) else {
        return Ok(());
    };
    let how = if is_whole { "Applied" } else { "Began" };
    let summary = format!(
        "{how} batch {} ({}) on {}.",
        batch.id,
        text::quote(&batch.title, 120),
        client.target()
    );
    Spec::update(&cx.project, id, |own| {
        if batch.scope == Scope::Compensate && spec.state.reached().is_writing() {
            own.note_undo(&summary);
        } else {
            own.note_approval(&summary);
        }
        Ok(())
    })
    .map(drop)
}
