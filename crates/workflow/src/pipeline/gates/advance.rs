//! Moving a spec from phase to phase, through its gates.

use std::collections::BTreeMap;

use sdd_base::digest::Digest;
use sdd_base::{refuse, text};

use super::proxy::{self, Approver};
use super::{blocking, closing, drafts, verdict};
use crate::checkpoint::{self, Request, Tree};
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::documents::{Document, content};
use crate::pipeline::early_edits;
use crate::pipeline::phase::{Mode, Phase};
use crate::pipeline::spec::{Base, Spec, Step, languages, ownership};
use crate::project::Project;
use crate::project::config::EvidencePolicy;

/// The documents that were approved at a gate.
struct Approval {
    documents: Vec<Document>,
    approver: Approver,
}

/// Where a spec's change begins.
struct Start {
    base: Base,
    edited_early: BTreeMap<String, Option<Digest>>,
}

/// At the ceiling of iterations the spec comes back BLOCKED.
pub fn advance(cx: &Context, id: &str, to: Phase) -> Result<Step> {
    let project = &cx.project;
    project.require_writable()?;
    let spec = with_language_criterion(project, Spec::load(project, id)?)?;
    let from = spec.state.phase;
    if from == to {
        spec.require_approved_wording()?;
        return Ok(Step::new(spec, format!("The spec is in {to} already.")));
    }
    if from == Phase::Blocked && to == spec.state.reached() && !spec.is_stopped() {
        return blocking::reopen(cx, &spec);
    }
    spec.require_open()?;
    require_allowed_move(&spec, to)?;
    spec.require_approved_wording()?;
    require_readiness(project, &spec, to)?;
    if to == Phase::Done {
        let done = closing::finish(cx, &spec)?;
        // The spec is DONE all the same. Without a copy, the next gate says that it has none.
        let _ = early_edits::watch::accept_work_of(project, &done.spec);
        return Ok(done);
    }
    move_on(cx, spec, to)
}

/// Saves the criterion of the declared languages in the drafts, so that the person approves it too.
fn with_language_criterion(project: &Project, spec: Spec) -> Result<Spec> {
    if !matches!(spec.state.phase, Phase::ReadSpec | Phase::Architecture) {
        return Ok(spec);
    }
    let mut completed = spec.clone();
    languages::add_to_drafts(&mut completed);
    if completed.documents == spec.documents {
        return Ok(spec);
    }
    spec.commit(project, |spec| {
        spec.documents = completed.documents;
        Ok(())
    })
}

fn require_allowed_move(spec: &Spec, to: Phase) -> Result<()> {
    let from = spec.state.phase;
    let mode = spec.state.mode();
    let allowed = from.next(mode);
    if !allowed.contains(&to) {
        refuse!(
            "A {} spec cannot go from {from} to {to}. It can go to {} or BLOCKED.",
            text::word(mode),
            text::list(allowed, 3)
        );
    }
    Ok(())
}

/// What a move needs besides its documents.
fn require_readiness(project: &Project, spec: &Spec, to: Phase) -> Result<()> {
    let state = &spec.state;
    match state.phase {
        Phase::Clarify if !state.is_clarified() => refuse!(
            "The mode and the licence are not settled. Ask the person, then call \
             operation=clarify with mode and licensed."
        ),
        Phase::ReadSpec if !state.spec_loaded => {
            refuse!("Write and read spec.md, then call operation=mark_spec_loaded.")
        }
        _ if to.is_checking() && state.needs_diagnosis() => {
            refuse!("{}", verdict::demand_for_diagnosis(spec))
        }
        Phase::WriteCode if to == Phase::Verify && state.mode() == Mode::Bug => {
            require_seen_bug(project, spec)
        }
        _ => Ok(()),
    }
}

fn require_seen_bug(project: &Project, spec: &Spec) -> Result<()> {
    if spec.has_seen_bug() {
        return Ok(());
    }
    let how = match project.config.evidence_policy {
        EvidencePolicy::Recorded => {
            "Run a criterion's check with criteria on the unfixed code (rollback brings it back). \
             If no tool can show it, set the row's status to \"red (what you saw)\", and the \
             person must vouch for it at DONE."
        }
        EvidencePolicy::Declared => {
            "Reproduce it, and set that row's status to \"red (what you saw)\"."
        }
    };
    refuse!("No RED evidence: the bug has not been seen to fail a check. {how}")
}

/// Passes the gate if there is one, takes the base checkpoint if writing starts, and saves.
fn move_on(cx: &Context, mut spec: Spec, to: Phase) -> Result<Step> {
    let from = spec.state.phase;
    let approval = get_approval(cx, &mut spec)?;
    let start = if from == Phase::Architecture {
        Some(take_base(cx, &spec, to)?)
    } else {
        None
    };
    let saved = spec.commit(&cx.project, |spec| {
        if let Some(approval) = &approval {
            record_approval(spec, approval);
        }
        if let Some(Start { base, edited_early }) = &start {
            spec.state.base_checkpoint = Some(base.clone());
            spec.state.edited_early.clone_from(edited_early);
        }
        spec.state.enter(to);
        blocking::note_if_at_ceiling(spec);
        Ok(())
    });
    if saved.is_err()
        && let Some(Start { base, .. }) = &start
    {
        // No spec rests on this checkpoint, so it need not be kept.
        checkpoint::release_base(&cx.project, &base.id)?;
    }
    let spec = saved?;

    let mut detail = if spec.state.phase == to {
        format!("Advanced from {from} to {to}.")
    } else {
        blocking::ceiling_message(&spec)
    };
    if let Some(Approval {
        documents,
        approver,
    }) = approval
    {
        let who = match approver {
            Approver::Person => "person",
            Approver::Proxy { .. } => "person's proxy",
        };
        detail += &format!(
            " The {who} approved {}; from now on only operation=amend changes them.",
            text::list(documents, 3)
        );
    }
    if let Some(Start { base, .. }) = start {
        detail += &format!(" Base checkpoint: {}.", base.id);
    }
    Ok(Step { spec, detail })
}

/// Refuses unless the drafts that this gate needs are approved. `None` if it needs none.
fn get_approval(cx: &Context, spec: &mut Spec) -> Result<Option<Approval>> {
    let documents = documents_to_approve(&cx.project, spec)?;
    if documents.is_empty() {
        return Ok(None);
    }
    // The base checkpoint follows this approval, and nobody is asked for what is then refused.
    if spec.state.phase == Phase::Architecture || !spec.state.mode().has_design() {
        checkpoint::require_room(&cx.project, cx.cancel())?;
    }
    let mut question = drafts::question(cx, spec, &documents)?;
    early_edits::gate::add_to_question(&mut question, cx, spec)?;
    let approver = proxy::get_approval(cx, spec, &documents, &question)?;
    drafts::rejected::forget(&cx.project, spec)?;
    Ok(Some(Approval {
        documents,
        approver,
    }))
}

fn record_approval(
    spec: &mut Spec,
    Approval {
        documents,
        approver,
    }: &Approval,
) {
    spec.approve(documents);
    let summary = format!(
        "Approved {} to leave {}.",
        text::list(documents, 3),
        spec.state.phase
    );
    match approver {
        Approver::Person => spec.note_approval(&summary),
        Approver::Proxy { reason } => spec.note_proxy_decision(&format!("{summary} {reason}")),
    }
    spec.state.gate = None;
}

/// The documents to put to the person at this gate. Refuses if one of them is not ready.
fn documents_to_approve(project: &Project, spec: &Spec) -> Result<Vec<Document>> {
    let mode = spec.state.mode();
    let gaps_of = |document| content::gaps(document, &spec.documents, mode, &project.config);
    let mut documents = Document::needed_to_leave(spec.state.phase, mode);
    documents.retain(|document| !spec.baseline.is_approved(*document));
    let gaps: Vec<_> = documents.iter().copied().flat_map(gaps_of).collect();
    if !gaps.is_empty() {
        refuse!(
            "Not ready to leave {}, so the person was not asked:\n- {}",
            spec.state.phase,
            gaps.join("\n- ")
        );
    }
    // A bug fix or a port costs one approval to start.
    if !mode.has_design() && documents == [Document::Spec] && gaps_of(Document::TestPlan).is_empty()
    {
        documents.push(Document::TestPlan);
    }
    Ok(documents)
}

fn take_base(cx: &Context, spec: &Spec, to: Phase) -> Result<Start> {
    let label = format!("base-{}", spec.id);
    let request = Request {
        label: &label,
        dirs: &[String::new()],
        spec_id: Some(&spec.id),
        phase: Some(to.to_string()),
        base: true,
    };
    let mut edited_early = BTreeMap::new();
    let adjust = |tree: &mut Tree| {
        edited_early = early_edits::gate::take_out_of_base(cx, spec, tree)?;
        Ok(())
    };
    let taken = checkpoint::take_adjusted(&cx.project, &request, cx.cancel(), adjust, |_| Ok(()))?;
    let checkpoint = taken.checkpoint;
    ownership::enter(&cx.project, &spec.id)?;
    let tree = checkpoint
        .manifest
        .tree
        .expect("a new checkpoint has a tree");
    let base = Base {
        id: checkpoint.id,
        tree,
    };
    Ok(Start { base, edited_early })
}
