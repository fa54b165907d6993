//! A call as a line of the audit log, with no secret and no file's body in it.

use odoo_client::reads;
use sdd_base::{clock, text};
use serde::Deserialize;
use serde_json::Value;

use crate::access::Redactor;
use crate::guard::{Verdict, View};
use crate::pipeline::Spec;
use crate::project::audit::{self, Kind, Line, Outcome, Source};

const MAX_REASON: usize = 500;

/// A tool call that has ended, as the host reports it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Finished {
    pub tool: String,
    pub call_id: String,
    #[serde(default)]
    pub arguments: Value,
    pub error: Option<String>,
}

/// The line for a plain call that went well and took no time. The caller sets what differs.
pub fn describe(view: &View, redactor: &Redactor, finished: Finished) -> Line {
    // The first line only: a failed edit goes on to quote the file.
    let first_line = |error: String| {
        let line = error.lines().next().unwrap_or_default();
        text::clip(&redactor.for_record(line), MAX_REASON)
    };
    Line {
        ts: clock::now(),
        op: finished.tool.clone(),
        tool: finished.tool,
        args: summarize(finished.arguments, redactor),
        outcome: Outcome::Ok,
        ms: 0,
        source: Source::Tool,
        kind: Kind::Tool,
        call_id: Some(finished.call_id),
        session_id: view.project.caller.conversation.clone(),
        phase: view.position.phase.map(|phase| phase.to_string()),
        spec_id: view.position.pointer.spec_id.clone(),
        reason: finished.error.map(first_line),
    }
}

fn summarize(mut arguments: Value, redactor: &Redactor) -> String {
    let model = arguments["model"].as_str().unwrap_or_default().to_owned();
    for key in ["values", "args", "kwargs"] {
        if let Some(part) = arguments.get_mut(key) {
            reads::mask_unnamed(&model, part);
        }
    }
    // A batch's values are in its plan, and some may be secrets.
    if let Some(operations) = arguments.pointer_mut("/batch/operations") {
        *operations = operations.as_array().map_or(0, Vec::len).into();
    }
    audit::drop_bodies(&mut arguments);
    redactor.for_record_in(&mut arguments);
    audit::summarize(arguments)
}

pub fn append(view: &View, line: &Line) {
    // A log that cannot be written must not stop the work that it describes.
    let _ = audit::append(&view.project, line);
}

/// If only a waiver allowed the call, notes that in the logbook, and gives the note.
pub fn log_waived_change(view: &View, verdict: &Verdict, outcome: Outcome) -> Option<String> {
    let Verdict::Change {
        what,
        is_waived: true,
        ..
    } = verdict
    else {
        return None;
    };
    if outcome == Outcome::Denied {
        return None;
    }
    let note = format!("Under a waiver: {what} ({}).", text::word(outcome));
    Some(log_in_spec(view, &note))
}

/// Adds a note to the logbook of the conversation's spec, if it has one. Gives the note as masked.
pub fn log_in_spec(view: &View, note: &str) -> String {
    let note = Redactor::for_project(&view.project).for_record(note);
    if let Some(id) = view.position.unfinished_spec() {
        // The audit log holds it even if the logbook cannot.
        let _ = Spec::log_decision(&view.project, id, &note);
    }
    note
}
