//! Taking a spec's files back to one of its checkpoints.

use sdd_base::refuse;

use crate::checkpoint::{self, NewFiles, Restore};
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::restoring::{self, Reach};
use crate::pipeline::spec::{Kind, Spec, Step};
use crate::project::{Project, pointers};

/// Puts the files back and returns to the first writing phase. The iterations that were used stay
/// used.
pub fn rollback(cx: &Context, id: &str, checkpoint_id: Option<&str>) -> Result<Step> {
    let project = &cx.project;
    project.require_writable()?;
    let spec = Spec::load(project, id)?;
    spec.require_open()?;
    if !spec.state.phase.is_writing() {
        refuse!(
            "There is nothing to roll back in {}: the spec has not reached a writing phase. {}",
            spec.state.phase,
            spec.next_step()
        );
    }
    let default = default_checkpoint(project, &spec);
    let Some(checkpoint_id) = checkpoint_id.or(default.as_deref()) else {
        refuse!(
            "The spec has no checkpoint to roll back to. Name one with checkpoint_id; \
             sdd_checkpoint operation=list shows them."
        );
    };
    let restored = restore_files(cx, id, checkpoint_id)?;
    let spec = Spec::update(project, id, |spec| {
        spec.require_open()?;
        spec.state.withdraw_verdict();
        spec.state.phase = spec.state.mode().first_writing_phase();
        spec.note(
            Kind::Decision,
            &format!("Rolled the files back to checkpoint {checkpoint_id}."),
        );
        Ok(())
    })?;
    let detail = format!("Rolled back to {checkpoint_id}. {restored} Odoo itself is unchanged.");
    Ok(Step { spec, detail })
}

/// The conversation's checkpoint if this is its spec, or else the spec's base checkpoint.
fn default_checkpoint(project: &Project, spec: &Spec) -> Option<String> {
    let pointer = pointers::current(project);
    if pointer.spec_id.as_ref() == Some(&spec.id)
        && let Some(id) = pointer.checkpoint_id
    {
        return Some(id);
    }
    spec.state
        .base_checkpoint
        .as_ref()
        .map(|base| base.id.clone())
}

/// Says what was restored. The person is asked only if more than the agent's work would go.
fn restore_files(cx: &Context, spec_id: &str, checkpoint_id: &str) -> Result<String> {
    let project = &cx.project;
    let checkpoint = checkpoint::open(project, checkpoint_id)?;
    if checkpoint.manifest.spec_id.as_deref() != Some(spec_id) {
        refuse!(
            "Checkpoint {checkpoint_id} is not of spec {spec_id}. sdd_checkpoint operation=list \
             shows which are."
        );
    }
    let whole_project = [String::new()];
    let mut plan = Restore::prepare(
        project,
        checkpoint,
        &whole_project,
        NewFiles::Keep,
        cx.cancel(),
    )?;
    let cautions = restoring::narrow(project, &mut plan, Reach::WholeProject)?;
    if !cautions.concerns.is_empty() {
        let question = plan.question(&cautions.concerns);
        if let Err(refusal) = cx.approve(&question) {
            refuse!("{refusal} {}", cautions.after_refusal());
        }
    }
    let mut sentences = vec![plan.run(project, cx.cancel())?.to_string()];
    sentences.extend(cautions.notes);
    Ok(sentences.join(" "))
}
