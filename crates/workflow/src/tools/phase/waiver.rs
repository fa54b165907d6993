//! `waive`: the person's permission for one conversation to work without a spec.

use std::collections::BTreeSet;

use sdd_base::{clock, refuse, text};

use crate::context::Context;
use crate::error::Result;
use crate::phrase::{Phrase, say};
use crate::pipeline::{Phase, Position, Spec};
use crate::project::waivers::{self, Waiver};
use crate::project::{Project, pointers};
use crate::question::Question;
use crate::tools::foreign;

pub fn request(cx: &mut Context, reason: &str, max_records: Option<usize>) -> Result<String> {
    let Some(session_id) = cx.project.caller.conversation.clone() else {
        refuse!("A waiver covers one conversation, and this call belongs to none. Use a spec.");
    };
    if reason.trim().is_empty() {
        refuse!("waive needs detail: what you want to change, and why it needs no spec.");
    }
    foreign::ask_about_files(cx, None)?;
    let project = &cx.project;
    let position = Position::of(project);
    // The work under the waiver is no part of a finished spec, or of another conversation's.
    let leaves_spec = position.phase == Some(Phase::Done) || position.pointer.is_adopted;
    let own_spec = position.unfinished_spec().filter(|_| !leaves_spec);
    let mut waiver = Waiver {
        session_id,
        reason: text::clip(reason, 2000),
        at: String::new(),
        spec_id: own_spec.map(str::to_owned),
        max_records: max_records.unwrap_or_else(waivers::default_records),
        changed: BTreeSet::new(),
        created: 0,
    };
    let coverage = waiver.coverage();
    let root = project.root.display().to_string();
    let mut question = Question::new(say!("waiver.ask", root));
    question.risk(say!("waiver.risk", coverage = &coverage));
    if let Some(id) = own_spec.and(position.writing_spec()) {
        question.risk(say!("waiver.no_limit", id));
    }
    question.note(say!("waiver.reason", reason = Phrase::quote(reason, 400)));
    question.note(say!("waiver.asked_again"));
    if position.waiver.is_some() {
        question.note(say!("waiver.replaces"));
    }
    cx.approve_anew(&question, || waivers::revoke(project))?;

    waiver.at = clock::now();
    waivers::set(project, &project.lock()?, Some(waiver))?;
    if leaves_spec {
        pointers::leave_spec(project)?;
    } else if let Some(id) = own_spec {
        // The waiver stands whether or not the spec's logbook can take a line. The audit log has it
        // too.
        let _ = Spec::log_approval(project, id, &format!("Waived the spec policy: {reason}"));
    }
    Ok(format!(
        "The person granted a waiver for this conversation: you may {coverage}. Changing Odoo \
         still needs a checkpoint."
    ))
}

pub fn revoke(project: &Project) -> Result<String> {
    let said = if waivers::revoke(project)? {
        "The waiver is revoked."
    } else {
        "This conversation has no waiver."
    };
    Ok(said.to_owned())
}
