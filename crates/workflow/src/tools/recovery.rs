//! Bringing back what a shell command has deleted, at the start of a call that needs it.

use std::path::PathBuf;

use sdd_base::text;

use crate::context::Context;
use crate::error::Result;
use crate::host::Decision;
use crate::phrase::say;
use crate::pipeline::spec::lost::LostSpec;
use crate::project::{Project, copies};
use crate::{checkpoint, functional};

/// Puts back the checkpoints, journals and batches that are gone. They allow nothing by themselves,
/// so nobody is asked.
pub fn put_back_working_files(cx: &mut Context) -> Result<()> {
    let project = &cx.project;
    if project.caller.read_only || lost_working_files(project)?.is_empty() {
        return Ok(());
    }
    // Another process may be removing a checkpoint just now.
    let _lock = checkpoint::lock(project)?;
    let lost = lost_working_files(project)?;
    for path in &lost {
        copies::put_back(project, path)?;
    }
    if !lost.is_empty() {
        cx.notes.push(format!(
            "RECOVERED: {} of checkpoints, journals or batches had been deleted from .sdd/. The \
             plugin has put its own copies back. Credentials and grants do not come back. Tell \
             the person.",
            text::count(lost.len(), "file")
        ));
    }
    Ok(())
}

fn lost_working_files(project: &Project) -> Result<Vec<PathBuf>> {
    let mut lost = copies::lost_files(project, &project.sdd(checkpoint::DIR))?;
    lost.extend(copies::lost_files(project, &project.sdd(functional::DIR))?);
    Ok(lost)
}

/// What a call wants with a spec, which decides what the person's no means.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The spec stays gone, and can be offered again.
    GoOn,
    /// A new spec takes its id.
    Start,
}

/// If the spec is gone, asks the person whether to put it back.
pub fn offer_spec(cx: &mut Context, id: &str, purpose: Purpose) -> Result<()> {
    let project = &cx.project;
    let Some(lost) = LostSpec::find(project, id) else {
        return Ok(());
    };
    project.require_writable()?;
    let mut question = lost.question(project);
    let would_start_afresh = purpose == Purpose::Start && !lost.has_state();
    if would_start_afresh {
        question.note(say!("lost.starts_afresh"));
    }
    let note = match cx.decide(&question) {
        Decision::Approved => {
            lost.put_back(project)?;
            format!("RECOVERED: spec {id} was gone, and the person had it put back.")
        }
        Decision::Rejected if would_start_afresh => {
            lost.give_up(project)?;
            format!("An earlier spec {id} was gone, and the person chose to start afresh.")
        }
        other => {
            let why = cx.why_not(other);
            format!("Spec {id} is gone, and was not put back. {why}")
        }
    };
    cx.notes.push(note);
    Ok(())
}
