//! Moving a spec from phase to phase, through its gates.

use sdd_base::{refuse, text};

use super::proxy::{
    Approver, {self},
};
use super::state::Base;
use super::{Document, Kind, Mode, Phase, Position, Spec, adoption, closing, content, criteria};
use crate::checkpoint::{
    Request, {self},
};
use crate::context::Context;
use crate::error::Result;
use crate::project::config::EvidencePolicy;
use crate::project::{Project, pointers};

/// The documents that the person must have approved before a spec leaves `phase`.
pub(super) fn documents_to_leave(phase: Phase, mode: Mode) -> Vec<Document> {
    match (phase, mode) {
        (Phase::ReadSpec, _) => vec![Document::Spec],
        (Phase::Architecture, Mode::Bug) => vec![Document::TestPlan],
        (Phase::Architecture, _) => vec![Document::Architecture, Document::TestPlan],
        _ => Vec::new(),
    }
}

/// Returns the spec as saved and what happened. At the iteration ceiling the spec comes back BLOCKED.
pub fn advance(cx: &Context, id: &str, to: Phase) -> Result<(Spec, String)> {
    cx.project.require_writable()?;
    let mut spec = Spec::load(&cx.project, id)?;
    let mut completed = spec.clone();
    super::languages::add_to_drafts(&mut completed);
    if completed.documents != spec.documents
        && matches!(spec.state.phase, Phase::ReadSpec | Phase::Architecture)
    {
        spec = spec.commit(&cx.project, |spec| {
            spec.documents = completed.documents;
            Ok(())
        })?;
    }
    let (from, mode) = (spec.state.phase, spec.state.mode());
    if from == to {
        spec.require_approved_wording()?;
        return Ok((spec, format!("The spec is in {to} already.")));
    }
    if from == Phase::Blocked && to == spec.state.reached() && !spec.is_stopped() {
        return reopen(cx, &spec);
    }
    spec.require_open()?;
    if !from.next(mode).contains(&to) {
        refuse!(
            "A {} spec cannot go from {from} to {to}. It can go to {} or BLOCKED.",
            text::word(mode),
            text::list(from.next(mode), 3)
        );
    }
    spec.require_approved_wording()?;
    check_readiness(&cx.project, &spec, to)?;
    if to == Phase::Done {
        return closing::finish(cx, &spec);
    }

    let documents = ready_documents(&cx.project, &spec)?;
    let starts_writing = from == Phase::Architecture;
    let mut approver = Approver::Person;
    if !documents.is_empty() {
        if starts_writing || mode == Mode::Bug {
            checkpoint::require_room(&cx.project, cx.cancel())?;
        }
        let question = gate_question(&cx.project, &spec, &documents);
        approver = proxy::pass(cx, &mut spec, &documents, &question)?;
    }
    let base = starts_writing
        .then(|| take_base(cx, &spec, to))
        .transpose()?;
    let saved = spec.commit(&cx.project, |spec| {
        if !documents.is_empty() {
            documents
                .iter()
                .for_each(|document| spec.baseline.approve(*document, &spec.documents[document]));
            let approved = format!("Approved {} to leave {from}.", text::list(&documents, 3));
            match &approver {
                Approver::Person => spec.note_approval(&approved),
                Approver::Proxy(reason) => {
                    spec.logbook
                        .add_by_proxy(Kind::Decision, from, &format!("{approved} {reason}"))
                }
            }
            spec.state.gate = None;
        }
        spec.state.base_checkpoint = base.clone().or(spec.state.base_checkpoint.take());
        spec.state.enter(to);
        note_ceiling(spec);
        Ok(())
    });
    if let (Err(_), Some(base)) = (&saved, &base) {
        checkpoint::mark_base(&cx.project, &base.id, false)?;
    }
    let spec = saved?;
    let mut detail = if spec.state.phase == to {
        format!("Advanced from {from} to {to}.")
    } else {
        ceiling_message(&spec)
    };
    if !documents.is_empty() {
        let who = if matches!(approver, Approver::Person) {
            "person"
        } else {
            "person's proxy"
        };
        detail += &format!(
            " The {who} approved {}; from now on only operation=amend changes them.",
            text::list(&documents, 3)
        );
    }
    if let Some(base) = base {
        detail += &format!(" Base checkpoint: {}.", base.id);
    }
    Ok((spec, detail))
}

fn check_readiness(project: &Project, spec: &Spec, to: Phase) -> Result<()> {
    let state = &spec.state;
    match (state.phase, to) {
        (Phase::Clarify, _) if state.mode.is_none() || state.licensed.is_none() => {
            refuse!(
                "The mode and the licence are not settled. Ask the person, then call operation=clarify with mode and licensed."
            )
        }
        (Phase::ReadSpec, _) if !state.spec_loaded => {
            refuse!("Write and read spec.md, then call operation=mark_spec_loaded.")
        }
        (_, Phase::Verify | Phase::FixLoop) if state.owes_diagnosis() => {
            refuse!("{}", owed_diagnosis(spec))
        }
        (Phase::WriteCode, Phase::Verify) if state.mode() == Mode::Bug => {
            let typed_red = spec
                .planned()
                .0
                .iter()
                .any(|planned| planned.row.reads_red());
            if !typed_red && !spec.evidence.has_seen_failure() {
                let how = match project.config.evidence_policy {
                    EvidencePolicy::Recorded => {
                        "Run a criterion's check with criteria on the unfixed code (rollback brings it back). If no tool can show it, \
                         set the row's status to \"red (what you saw)\", and the person must vouch for it at DONE."
                    }
                    EvidencePolicy::Declared => {
                        "Reproduce it, and set that row's status to \"red (what you saw)\"."
                    }
                };
                refuse!("No RED evidence: the bug has not been seen to fail a check. {how}");
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

pub fn owed_diagnosis(spec: &Spec) -> String {
    format!(
        "DEEP DIAGNOSIS REQUIRED after {}. Stop patching, find the root cause, and record it with operation=diagnose detail=<cause and evidence>.",
        text::count(spec.state.failure_count as usize, "failure")
    )
}

/// The documents to put to the person at this gate. Refuses if one of them is not ready.
fn ready_documents(project: &Project, spec: &Spec) -> Result<Vec<Document>> {
    let mode = spec.state.mode();
    let gaps =
        |document: &Document| content::gaps(*document, &spec.documents, mode, &project.config);
    let mut documents = documents_to_leave(spec.state.phase, mode);
    documents.retain(|document| !spec.baseline.documents.contains_key(document));
    let open: Vec<_> = documents.iter().flat_map(gaps).collect();
    if !open.is_empty() {
        refuse!(
            "Not ready to leave {}, so the person was not asked:\n- {}",
            spec.state.phase,
            open.join("\n- ")
        );
    }
    // A bug fix costs one approval to start.
    if mode == Mode::Bug && documents == [Document::Spec] && gaps(&Document::TestPlan).is_empty() {
        documents.push(Document::TestPlan);
    }
    Ok(documents)
}

fn gate_question(project: &Project, spec: &Spec, documents: &[Document]) -> String {
    let files = text::list(
        documents
            .iter()
            .map(|document| project.show(&spec.dir.join(document.file()))),
        3,
    );
    let mut question = format!("Approve {files} (mode: {})?", text::word(spec.state.mode()));
    if documents.contains(&Document::Spec) {
        let declared = criteria::declared(&spec.documents[&Document::Spec]);
        let shown = declared
            .iter()
            .map(|criterion| format!("{} {}", criterion.id, text::quote(&criterion.text, 120)));
        question += &format!(" Acceptance criteria: {}.", text::list(shown, 6));
    }
    if documents.contains(&Document::TestPlan) {
        let checks = spec.planned().0.into_iter().map(|planned| {
            format!(
                "{} ({})",
                planned.row.id,
                text::clip(&planned.row.layer_text, 20)
            )
        });
        question += &format!(" Checks by layer: {}.", text::list(checks, 12));
        question += " The agent may then edit this project's source and change a granted Odoo, until the spec ends.";
    } else {
        question +=
            " The agent then designs the change, and asks you again before it edits any source.";
    }
    question + " What you approve can change only by an amendment that you approve."
}

fn take_base(cx: &Context, spec: &Spec, to: Phase) -> Result<Base> {
    let label = format!("base-{}", spec.id);
    let request = Request {
        label: &label,
        dirs: &[String::new()],
        spec_id: Some(&spec.id),
        phase: Some(to.to_string()),
        base: true,
    };
    let (checkpoint, _) = checkpoint::create(&cx.project, &request, cx.cancel(), |_| Ok(()))?;
    Ok(Base {
        tree: checkpoint
            .manifest
            .tree
            .expect("a new checkpoint has a tree"),
        id: checkpoint.id,
    })
}

pub fn ceiling_message(spec: &Spec) -> String {
    format!(
        "BLOCKED: all {} iterations are used. {}",
        spec.state.max_iterations,
        spec.next_step()
    )
}

pub(super) fn note_ceiling(spec: &mut Spec) {
    if spec.state.phase == Phase::Blocked {
        spec.note(
            Kind::Blocker,
            &format!(
                "The ceiling of {} iterations was reached.",
                spec.state.max_iterations
            ),
        );
    }
}

fn reopen(cx: &Context, spec: &Spec) -> Result<(Spec, String)> {
    let to = spec.state.reached();
    let why = spec
        .logbook
        .last(1, |kind| kind == Kind::Blocker)
        .pop()
        .map(|node| format!(" It stopped at: {}.", text::quote(&node.summary, 300)));
    let allows = if to.is_writing() {
        " The agent may then change source and Odoo again."
    } else {
        ""
    };
    cx.approve(&format!(
        "Reopen the BLOCKED spec {} in {to}, with {} fresh iterations?{}{allows}",
        text::quote(&spec.id, 200),
        spec.state.max_iterations,
        why.unwrap_or_default()
    ))?;
    let spec = spec.commit(&cx.project, |spec| {
        spec.state.reopen();
        spec.note_approval(&format!("Reopened in {to}."));
        Ok(())
    })?;
    Ok((spec, format!("The person reopened the spec in {to}.")))
}

/// Nothing stands in the way of this: no gate, no drift, no `stop.md`, no file of unknown origin.
/// Returns `None` for a spec whose files carry no authority.
pub fn block(project: &Project, id: &str, reason: &str) -> Result<Option<Spec>> {
    let mut project = project.clone();
    project.caller.read_only = false;
    let is_done = || {
        Err(crate::error::refusal!(
            "Spec {id} is DONE, which is final. Start a new spec for more work."
        ))
    };
    if let (_, Some(foreign)) = adoption::inspect(&project, id)? {
        return if foreign.phase() == Phase::Done {
            is_done()
        } else {
            foreign.block(&project).map(|()| None)
        };
    }
    let (spec, _) = Spec::update(&project, id, |spec| {
        if spec.state.phase == Phase::Done {
            return is_done();
        }
        spec.note(
            Kind::Blocker,
            if reason.trim().is_empty() {
                "Blocked by the agent, which gave no reason."
            } else {
                reason
            },
        );
        spec.state.block();
        Ok(None)
    })?;
    Ok(Some(spec))
}

/// Puts the files back and returns to the first writing phase. The iterations that were used stay used.
pub fn rollback(cx: &Context, id: &str, checkpoint_id: Option<&str>) -> Result<(Spec, String)> {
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
    let pointer =
        Some(pointers::current(project)).filter(|pointer| pointer.spec_id.as_deref() == Some(id));
    let default = pointer.and_then(|pointer| pointer.checkpoint_id).or(spec
        .state
        .base_checkpoint
        .as_ref()
        .map(|base| base.id.clone()));
    let Some(checkpoint_id) = checkpoint_id.or(default.as_deref()) else {
        refuse!(
            "The spec has no checkpoint to roll back to. Name one with checkpoint_id; sdd_checkpoint operation=list shows them."
        );
    };
    let checkpoint = checkpoint::open(project, checkpoint_id)?;
    if checkpoint.manifest.spec_id.as_deref() != Some(id) {
        refuse!(
            "Checkpoint {checkpoint_id} is not of spec {id}. sdd_checkpoint operation=list shows which are."
        );
    }
    let plan =
        checkpoint::Restore::plan(project, checkpoint, &[String::new()], false, cx.cancel())?;
    let others = Position::other_writing_specs(project, Some(id));
    if !plan.is_empty() && !others.is_empty() {
        cx.approve(&format!(
            "{} The files may hold work of the specs in progress beside this one: {}.",
            plan.question(),
            text::list(&others, 5)
        ))?;
    }
    let restored = plan.run(project, cx.cancel())?;
    let (spec, ()) = Spec::update(project, id, |spec| {
        spec.require_open()?;
        spec.state.withdraw_verdict();
        spec.state.phase = spec.state.mode().first_writing_phase();
        spec.note(
            Kind::Decision,
            &format!("Rolled the files back to checkpoint {checkpoint_id}."),
        );
        Ok(())
    })?;
    Ok((
        spec,
        format!("Rolled back to {checkpoint_id}. {restored} Odoo itself is unchanged."),
    ))
}
