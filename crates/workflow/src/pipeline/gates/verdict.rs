//! The agent's verdicts on its work, and the diagnosis that repeated failures call for.

use sdd_base::{refuse, text};

use super::blocking;
use super::closing::rerun;
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::documents::markdown;
use crate::pipeline::evidence::change::Change;
use crate::pipeline::evidence::{Proof, Unconfirmed};
use crate::pipeline::phase::Phase;
use crate::pipeline::spec::{Kind, Spec, Step};
use crate::project::Project;

pub fn fail(project: &Project, id: &str, detail: &str) -> Result<Step> {
    let spec = Spec::update(project, id, |spec| {
        spec.require_open()?;
        spec.state.fail();
        spec.note_verdict(detail);
        blocking::note_if_at_ceiling(spec);
        Ok(())
    })?;
    let mut sentences = vec!["FAILED verdict recorded.".to_owned()];
    if spec.state.phase == Phase::Blocked {
        sentences.push(blocking::ceiling_message(&spec));
    } else if spec.state.needs_diagnosis() {
        sentences.push(demand_for_diagnosis(&spec));
    }
    Ok(Step::new(spec, sentences.join(" ")))
}

pub(super) fn demand_for_diagnosis(spec: &Spec) -> String {
    format!(
        "DEEP DIAGNOSIS REQUIRED after {}. Stop patching, find the root cause, and record it with \
         operation=diagnose detail=<cause and evidence>.",
        text::count(spec.state.failure_count as usize, "failure")
    )
}

pub fn diagnose(project: &Project, id: &str, detail: &str) -> Result<Step> {
    if markdown::is_placeholder(detail) {
        refuse!(
            "An empty diagnosis settles nothing. Put the root cause, and what shows it, in detail."
        );
    }
    let spec = Spec::update(project, id, |spec| {
        spec.require_open()?;
        spec.state.diagnose();
        spec.note(Kind::Diagnosis, detail);
        Ok(())
    })?;
    Ok(Step::new(spec, "Diagnosis recorded."))
}

/// Records a PASSED verdict for the code and the documents as they are now.
pub fn succeed(cx: &Context, id: &str, detail: &str) -> Result<Step> {
    let project = &cx.project;
    let spec = Spec::load(project, id)?;
    require_ready_for_verdict(&spec)?;
    let change = Change::of(project, &spec, cx.cancel())?;
    let proof = match Proof::of(project, &spec, &change) {
        Ok(proof) => proof,
        Err(open) => refuse!(
            "PASSED verdict REFUSED: the evidence is not complete.\n- {}",
            [open, change.notes()].concat().join("\n- ")
        ),
    };
    // Odoo's data may have changed since a check passed.
    let checks = rerun::recorded_checks(project, &spec, &proof);
    rerun::run_again(cx, &spec, &change, &checks)?;

    let mut caveats = String::new();
    if !proof.typed.is_empty() {
        let ids = text::list(&proof.typed, 40);
        caveats += &format!("\nTyped as pass by the agent, and not checked: {ids}");
    }
    for note in change.notes() {
        caveats += &format!("\n{note}");
    }
    for Unconfirmed { criterion, why } in &proof.unconfirmed {
        let id = &criterion.id;
        caveats += &format!("\nUnconfirmed until the person vouches at DONE: {id} ({why})");
    }
    let spec = spec.commit(project, |spec| {
        spec.state.pass(spec.document_digests(), change.digest);
        spec.note_verdict(&format!("{detail}{caveats}"));
        Ok(())
    })?;
    let detail = format!(
        "PASSED verdict recorded for this code (changed modules: {}).{caveats}",
        change.names()
    );
    Ok(Step { spec, detail })
}

fn require_ready_for_verdict(spec: &Spec) -> Result<()> {
    spec.require_open()?;
    if !spec.state.phase.is_checking() {
        refuse!(
            "PASSED verdict REFUSED: a verdict is given in VERIFY or FIX_LOOP, and the spec is in \
             {}. {}",
            spec.state.phase,
            spec.next_step()
        );
    }
    if spec.state.needs_diagnosis() {
        refuse!("PASSED verdict REFUSED. {}", demand_for_diagnosis(spec));
    }
    spec.require_approved_wording()
}
