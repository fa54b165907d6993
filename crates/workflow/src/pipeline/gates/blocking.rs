//! The ways into BLOCKED, and the one way out of it.

use sdd_base::refuse;

use crate::context::Context;
use crate::error::Result;
use crate::phrase::{Phrase, say};
use crate::pipeline::phase::Phase;
use crate::pipeline::spec::{Kind, Spec, Step, adoption};
use crate::project::Project;
use crate::question::Question;

/// Nothing stands in the way of this: no gate, no drift, no `stop.md`, no file of unknown origin.
/// Returns `None` for a spec whose files carry no authority.
pub fn block(project: &Project, id: &str, reason: &str) -> Result<Option<Spec>> {
    let mut project = project.clone();
    project.caller.read_only = false;
    if let Some(foreign) = adoption::inspect(&project, id)?.adoption {
        require_not_done(id, foreign.phase())?;
        foreign.block(&project)?;
        return Ok(None);
    }
    let reason = if reason.trim().is_empty() {
        "Blocked by the agent, which gave no reason."
    } else {
        reason
    };
    let spec = Spec::update(&project, id, |spec| {
        require_not_done(id, spec.state.phase)?;
        spec.note(Kind::Blocker, reason);
        spec.state.block();
        Ok(())
    })?;
    Ok(Some(spec))
}

fn require_not_done(id: &str, phase: Phase) -> Result<()> {
    if phase == Phase::Done {
        refuse!("Spec {id} is DONE, which is final. Start a new spec for more work.");
    }
    Ok(())
}

/// For after a move that may have asked for one iteration too many.
pub(super) fn note_if_at_ceiling(spec: &mut Spec) {
    if spec.state.phase == Phase::Blocked {
        spec.note(Kind::Blocker, &ceiling_note(spec));
    }
}

/// The logbook's entry for a spec that has used all its iterations.
pub fn ceiling_note(spec: &Spec) -> String {
    let ceiling = spec.state.max_iterations;
    format!("The ceiling of {ceiling} iterations was reached.")
}

pub(super) fn ceiling_message(spec: &Spec) -> String {
    format!(
        "BLOCKED: all {} iterations are used. {}",
        spec.state.max_iterations,
        spec.next_step()
    )
}

/// Asks the person to let the work go on where it stopped. No proxy answers this.
pub(super) fn reopen(cx: &Context, spec: &Spec) -> Result<Step> {
    let to = spec.state.reached();
    let mut question = Question::new(say!("unblock.ask", id = Phrase::quote(&spec.id, 200)));
    if let Some(blocker) = spec.logbook.last(1, |kind| kind == Kind::Blocker).pop() {
        let why = Phrase::quote(&blocker.summary, usize::MAX);
        question.risk(say!("unblock.stopped", why));
    }
    question.note(if to.is_writing() {
        say!("unblock.then_work", count = spec.state.max_iterations)
    } else {
        say!("unblock.then_documents")
    });
    cx.approve(question)?;
    let spec = spec.commit(&cx.project, |spec| {
        spec.state.reopen();
        spec.note_approval(&format!("Reopened in {to}."));
        Ok(())
    })?;
    Ok(Step::new(
        spec,
        format!("The person reopened the spec in {to}."),
    ))
}
