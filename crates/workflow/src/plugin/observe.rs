//! The way out of a tool call: masking its result, moving the host's goal, and logging it.

use std::time::Instant;

use serde_json::{Value, json};

use super::audit_line::{self, Finished};
use super::in_flight::InFlight;
use super::state::Plugin;
use crate::access::Redactor;
use crate::error::Result;
use crate::guard::{Judgement, Verdict, View};
use crate::host::Caller;
use crate::pipeline::gates::autonomy::{Activity, Goal};
use crate::pipeline::spec::lost;
use crate::project::audit::{Kind, Outcome, Source};
use crate::project::edits::{self, Author, Found};
use crate::project::pointers;

impl Plugin {
    /// Masks the project's secrets in the result of any tool. `None` if there were none.
    pub fn redact(&self, caller: &Caller, result: &str) -> Option<String> {
        let redactor = Redactor::for_project(&self.view(caller).project);
        if !redactor.knows_any() {
            return None;
        }
        let mut result: Value = serde_json::from_str(result).ok()?;
        let has_masked = redactor.known_in(&mut result);
        has_masked.then(|| result.to_string())
    }

    /// What the conversation's goal in the host should do, now that this call has ended.
    pub fn goal(&self, caller: &Caller, finished: &Finished) -> Option<Value> {
        let view = self.view(caller).of_run();
        if !view.is_odoo || caller.subagent.is_some() {
            return None;
        }
        let call_id = &finished.call_id;
        let needs_person = self
            .in_flight
            .with(caller, call_id, |call| call.needs_person);
        let outcome = self.in_flight.with(caller, call_id, |call| call.outcome);
        let goal = if !view.is_autonomous {
            Goal::halted("The project is in supervised mode.")
        } else if view.stop_file().is_some() {
            Goal::halted("The person has stopped the run.")
        } else if needs_person == Some(true) {
            Goal::halted("The person was asked, and has not approved.")
        } else {
            let has_moved = is_step_of_run(finished) && outcome.flatten() == Some(Outcome::Ok);
            let activity = if has_moved {
                Activity::MovedOn
            } else {
                Activity::Looked
            };
            Goal::after(&view.position, activity)?
        };
        Some(json!(goal))
    }

    /// Logs a call of any tool after it has ended.
    pub fn observe(&self, caller: &Caller, mut finished: Finished) {
        self.watches.remove(caller, &finished.call_id);
        let call = self.in_flight.remove(caller, &finished.call_id);
        let call = call.unwrap_or_else(|| InFlight::new(Instant::now(), Verdict::Allow.into()));
        let Judgement { verdict, project } = call.judgement;
        let view = project.unwrap_or_else(|| self.view(caller).of_run());
        let ms = call.started.elapsed().as_millis();
        let outcome = match (&verdict, call.outcome, &finished.error) {
            (Verdict::Deny(_), ..) => Outcome::Denied,
            (_, Some(outcome), _) => outcome,
            (_, None, Some(_)) => Outcome::Error,
            (_, None, None) => Outcome::Ok,
        };

        if outcome == Outcome::Ok && !caller.read_only {
            // The call has ended and cannot be failed. Without these notes, a restore asks the
            // person, and a deleted spec comes back in an earlier form.
            let _ = note_written_files(&view, &call.found);
        }

        // What the policy has to say of a call is always logged.
        let of_policy = match verdict.denial() {
            Some(reason) => Some(reason.to_owned()),
            None => audit_line::log_waived_change(&view, &verdict, outcome),
        };
        let is_of_policy = of_policy.is_some();
        if is_of_policy {
            finished.error = of_policy;
        } else {
            if matches!(verdict, Verdict::Change { .. }) {
                // If it cannot be written now, the next tool that writes will say why.
                let _ = pointers::pin(&view.project);
            }
            if !view.is_odoo || !view.project.config.audit_all_tools {
                return;
            }
        }

        let mut line = audit_line::describe(&view, &Redactor::for_project(&view.project), finished);
        line.outcome = outcome;
        line.ms = ms;
        if is_of_policy {
            line.kind = Kind::Policy;
        }
        if verdict.denial().is_some() {
            line.source = Source::Policy;
        }
        audit_line::append(&view, &line);
    }
}

fn note_written_files(view: &View, files: &[Found]) -> Result<()> {
    let View {
        project, position, ..
    } = view;
    if !files.is_empty() {
        let author = position
            .writing_spec()
            .map_or(Author::Conversation, Author::Spec);
        edits::note(project, author, files)?;
    }
    if let Some(dir) = &position.spec_dir
        && position.state.is_some()
    {
        lost::keep_documents(project, dir)?;
    }
    Ok(())
}

fn is_step_of_run(finished: &Finished) -> bool {
    let operation = finished.arguments["operation"].as_str();
    let is_step = matches!(
        operation,
        Some("start" | "finish" | "advance" | "fail" | "diagnose" | "succeed" | "review")
    );
    finished.tool == "sdd_phase" && is_step
}
