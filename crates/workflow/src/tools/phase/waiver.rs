//! `waive`: the person's permission for one conversation to work without a spec.

use sdd_base::{clock, refuse, text};

use crate::context::Context;
use crate::error::Result;
use crate::pipeline::Spec;
use crate::project::waivers::{self, Waiver};
use crate::project::{Project, pointers};
use crate::tools::foreign;

pub fn request(cx: &mut Context, reason: &str) -> Result<String> {
    let Some(session_id) = cx.project.caller.conversation.clone() else {
        refuse!("A waiver covers one conversation, and this call belongs to none. Use a spec.");
    };
    if reason.trim().is_empty() {
        refuse!("waive needs detail: what you want to change, and why it needs no spec.");
    }
    foreign::ask_about_files(cx, None)?;
    let project = &cx.project;
    cx.approve(&format!(
        "Let this conversation edit the source in {} and change a granted Odoo without a spec, \
         until the waiver is revoked? The agent's reason: {}. Each change is logged.",
        project.root.display(),
        text::quote(reason, 400)
    ))?;
    let spec_id = pointers::current(project).spec_id;
    let waiver = Waiver {
        session_id,
        reason: text::clip(reason, 2000),
        at: clock::now(),
        spec_id: spec_id.clone(),
    };
    waivers::set(project, &project.lock()?, Some(waiver))?;
    if let Some(id) = spec_id {
        // The waiver stands whether or not the spec's logbook can take a line. The audit log has it
        // too.
        let _ = Spec::log_approval(project, &id, &format!("Waived the spec policy: {reason}"));
    }
    let said = "The person granted a waiver for this conversation. Changing Odoo still needs a \
                checkpoint.";
    Ok(said.to_owned())
}

pub fn revoke(project: &Project) -> Result<String> {
    if waivers::current(project).is_none() {
        return Ok("This conversation has no waiver.".to_owned());
    }
    waivers::set(project, &project.lock()?, None)?;
    Ok("The waiver is revoked.".to_owned())
}
