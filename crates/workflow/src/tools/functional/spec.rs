//! The spec that a batch belongs to: whether it allows a change, and its logbook.

use sdd_base::text;

use crate::context::Context;
use crate::error::Result;
use crate::functional::batch::{Batch, Scope};
use crate::functional::halt::{Halt, OrStatus, Status, halt};
use crate::functional::send::Report;
use crate::functional::work::Work;
use crate::pipeline::{Position, Spec};
use crate::project::specs;

/// A batch may name a spec that does not exist.
fn load_if_present(cx: &Context, id: &str) -> Result<Option<Spec>> {
    if !specs::dir(&cx.project, id)?.is_dir() {
        return Ok(None);
    }
    Spec::load(&cx.project, id).map(Some)
}

/// Refuses a batch that may not be applied now, so that nobody is asked to approve it in vain.
pub fn require_may_apply(cx: &Context, id: &str, batch: &Batch) -> Result<(), Halt> {
    if batch.scope != Scope::Compensate {
        return require_writing(cx, id);
    }
    // Taking batches back does not need their own spec to be in a writing phase.
    if !Position::of(&cx.project).may_change(&cx.project) {
        halt!(
            Status::Rejected,
            "Batch {} cannot be applied without a spec in a writing phase, or a waiver. After a \
             spec has ended, sdd_checkpoint operation=restore restore_data=true undoes its \
             batches.",
            batch.id
        );
    }
    Ok(())
}

/// Refuses unless this spec may change Odoo now. The guard has judged the conversation's spec, but
/// a batch may name another.
pub fn require_writing(cx: &Context, id: &str) -> Result<(), Halt> {
    let position = Position::of(&cx.project);
    if position.waiver.is_some() || !cx.project.config.require_spec_for_changes {
        return Ok(());
    }
    let spec = match load_if_present(cx, id).or_status(Status::Rejected)? {
        Some(spec) if position.writing_spec() == Some(id) => spec,
        Some(spec) if spec.state.phase.has_ended() => halt!(
            Status::Rejected,
            "Spec {id} is {}, so none of its batches can be applied. {}",
            spec.state.phase,
            spec.next_step()
        ),
        _ => halt!(
            Status::Rejected,
            "Spec {id} is not this conversation's spec in a writing phase. Call sdd_phase \
             operation=status spec_id={id}."
        ),
    };
    spec.require_open().or_status(Status::Rejected)?;
    spec.require_approved_wording().or_status(Status::Rejected)
}

/// Notes in the spec's logbook that the batch has changed Odoo.
pub fn log_change(work: &Work, batch: &Batch, report: &Report) -> Result<()> {
    let id = &work.plan.spec_id;
    let Ok(Some(spec)) = load_if_present(work.cx, id) else {
        return Ok(());
    };
    let verb = if report.stopped.is_none() {
        "Applied"
    } else {
        "Began"
    };
    let summary = format!(
        "{verb} batch {} ({}) on {}.",
        batch.id,
        text::quote(&batch.title, 120),
        work.client.target()
    );
    let is_undo = batch.scope == Scope::Compensate && spec.state.reached().is_writing();
    Spec::update(&work.cx.project, id, |spec| {
        if is_undo {
            spec.note_undo(&summary);
        } else {
            spec.note_batch(&summary);
        }
        Ok(())
    })?;
    Ok(())
}
