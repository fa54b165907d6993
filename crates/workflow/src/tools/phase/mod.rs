//! `sdd_phase`: the tool that drives a spec from CLARIFY to DONE.

mod drafting;
mod finish;
mod params;
mod start;
mod waiver;

use schemars::JsonSchema;
use sdd_base::{refuse, text};
use serde::Serialize;
use serde_json::Value;

use self::params::{NoteKind, Operation, Params};
use super::{final_checks, foreign, status};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::pipeline::gates::{advance, amend, blocking, closing, rollback, verdict};
use crate::pipeline::spec::{Kind, Step, overview};
use crate::pipeline::{self, Spec, review};
use crate::project::audit::Outcome;
use crate::project::{Project, pointers, specs};
use crate::tools::tool::{Tool, failed_unless, field};

pub struct Phase;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    operation: Operation,
    phase: String,
    ok: bool,
    require_diagnosis: bool,
    summary: String,
    /// What of the summary the model is shown.
    headline: String,
    detail: String,
}

impl Output {
    /// A success, with the spec's figures if there is a spec to show.
    fn new(params: &Params, spec: Option<&Spec>, detail: String) -> Self {
        let headline = match params.operation {
            Operation::Status => status::summary,
            _ => status::headline,
        };
        Self {
            operation: params.operation,
            phase: spec.map_or("UNKNOWN".to_owned(), |spec| spec.state.phase.to_string()),
            ok: true,
            require_diagnosis: spec.is_some_and(|spec| spec.state.needs_diagnosis()),
            summary: spec.map(status::summary).unwrap_or_default(),
            headline: spec.map(headline).unwrap_or_default(),
            detail,
        }
    }

    fn failure(params: &Params, spec: Option<&Spec>, detail: String) -> Self {
        Self {
            ok: false,
            ..Self::new(params, spec, detail)
        }
    }
}

impl Tool for Phase {
    const NAME: &str = "sdd_phase";
    const DESCRIPTION: &str = "Drive a spec to DONE. start writes it and asks the person. finish \
        upgrades, tests, reviews, asks the person and writes the handoff, or stops at what you \
        must mend. advance and the others go step by step. status makes the spec this \
        conversation's and gives the next step. amend proposes a change to approved documents; \
        baseline asks to accept the person's own edit. note keeps something for later specs. \
        waive asks leave to work without a spec. Load the skill odoo-sdd-workflow first.";
    type Params = Params;
    type Output = Output;

    fn effect(arguments: &dyn Arguments) -> Option<Effect> {
        let effect = match arguments.choice("operation")? {
            Operation::Advance
                if arguments.choice("next_phase") == Some(pipeline::Phase::Blocked) =>
            {
                Effect::Stops
            }
            Operation::Rollback => Effect::TakesBack,
            Operation::Finish => Effect::Odoo("sdd_phase finish".to_owned()),
            Operation::Start
            | Operation::Init
            | Operation::Clarify
            | Operation::Status
            | Operation::MarkSpecLoaded
            | Operation::Advance
            | Operation::Baseline
            | Operation::Amend
            | Operation::Fail
            | Operation::Diagnose
            | Operation::Succeed
            | Operation::Waive
            | Operation::Note
            | Operation::Review => Effect::Nothing,
        };
        Some(effect)
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        let detail = cx.redactor.known(&params.detail).into_owned();
        let said = match (params.operation, &params.spec_id) {
            (Operation::Waive, _) if params.revoke => waiver::revoke(&cx.project)?,
            (Operation::Waive, _) => waiver::request(cx, &detail, params.max_records)?,
            (_, Some(id)) => return run_on_spec(cx, params, id, &detail),
            (Operation::Status, None) => {
                let own = own_spec(&cx.project);
                return Ok(Output::new(
                    params,
                    own.as_ref(),
                    overview::specs(&cx.project),
                ));
            }
            (operation, None) => refuse!(
                "{} needs spec_id. Specs here: {}.",
                text::word(operation),
                text::list(specs::ids(&cx.project), 30)
            ),
        };
        Ok(Output::new(params, own_spec(&cx.project).as_ref(), said))
    }

    fn refused(cx: &Context, params: &Params, error: &Error) -> Output {
        let spec = params
            .spec_id
            .as_ref()
            .and_then(|id| Spec::load(&cx.project, id).ok());
        Output::failure(params, spec.as_ref(), error.to_string())
    }

    fn outcome(output: &Output) -> Outcome {
        failed_unless(output.ok)
    }

    fn text(result: &Value) -> String {
        let headline = field(result, "headline");
        let detail = field(result, "detail");
        format!("{headline}\n{detail}").trim_start().to_owned()
    }
}

fn own_spec(project: &Project) -> Option<Spec> {
    Spec::load(project, &pointers::current(project).spec_id?).ok()
}

fn run_on_spec(cx: &mut Context, params: &Params, id: &str, detail: &str) -> Result<Output> {
    // This comes first, because nothing may stand in its way, not even a question.
    if params.operation == Operation::Advance && params.next_phase == Some(pipeline::Phase::Blocked)
    {
        return block(&cx.project, params, id, detail);
    }
    if matches!(params.operation, Operation::Start | Operation::Init) {
        foreign::ask_before_start(cx, id)?;
    } else {
        foreign::ask_about_files(cx, Some(id))?;
    }
    if params.approval_marker.is_some() || params.approval_source.is_some() {
        let note = "approval_marker and approval_source open no gate: only the person's answer \
                    does.";
        cx.notes.push(note.to_owned());
    }
    let step = perform(cx, params, id, detail)?;
    Ok(present(params, step))
}

fn block(project: &Project, params: &Params, id: &str, reason: &str) -> Result<Output> {
    let spec = blocking::block(project, id, reason)?;
    // This call passes the guard under stop.md, so it must not move the conversation to another
    // spec.
    if let Some(spec) = &spec
        && pointers::current(project).spec_id.as_ref() == Some(&spec.id)
    {
        spec.declare(project)?;
    }
    let detail = "The spec is BLOCKED. Tell the person why; only they can reopen it.";
    Ok(Output {
        phase: pipeline::Phase::Blocked.to_string(),
        ..Output::new(params, spec.as_ref(), detail.to_owned())
    })
}

fn perform(cx: &mut Context, params: &Params, id: &str, detail: &str) -> Result<Step> {
    let project = &cx.project;
    match params.operation {
        Operation::Start => start::start(cx, id, params, detail),
        Operation::Finish => finish::finish(cx, id, detail),
        Operation::Init => drafting::init(project, id, params.mode),
        Operation::Clarify => drafting::clarify(cx, id, params),
        Operation::Status => show_status(cx, id),
        Operation::MarkSpecLoaded => drafting::mark_spec_loaded(project, id),
        Operation::Advance => {
            let Some(to) = params.next_phase else {
                refuse!("advance needs next_phase.");
            };
            if to == pipeline::Phase::Done {
                run_final_checks_for_done(cx, id)?;
            }
            let step = advance::advance(cx, id, to)?;
            step.spec.declare(project)?;
            Ok(step)
        }
        Operation::Baseline => amend::renew_baseline(cx, id),
        Operation::Amend => amend::amend(cx, id, &params.changes, detail),
        Operation::Fail => verdict::fail(project, id, detail),
        Operation::Diagnose => verdict::diagnose(project, id, detail),
        Operation::Succeed => verdict::succeed(cx, id, detail),
        Operation::Review => {
            review::reviewable_change(cx, &Spec::load(project, id)?)?;
            let new_failures = final_checks::bring_up_to_date(cx, id)?.lines();
            let mut step = review::review(cx, id, detail)?;
            if !new_failures.is_empty() {
                step.detail += &format!("\nThe final checks:\n{}", new_failures.join("\n"));
            }
            Ok(step)
        }
        Operation::Rollback => {
            let step = rollback::rollback(cx, id, params.checkpoint_id.as_deref())?;
            step.spec.declare(project)?;
            Ok(step)
        }
        Operation::Note => note(project, id, params.kind, detail),
        Operation::Waive => unreachable!("a waiver needs no spec"),
    }
}

/// An autonomous agent is told of a failure first, so that the run does not wait for the person over
/// something that it can mend.
fn run_final_checks_for_done(cx: &Context, id: &str) -> Result<()> {
    if !closing::is_within_reach(cx, &Spec::load(&cx.project, id)?)? {
        return Ok(());
    }
    let new_failures = final_checks::bring_up_to_date(cx, id)?.lines();
    if cx.is_autonomous() && !new_failures.is_empty() {
        refuse!(
            "Not ready for DONE: the plugin has tried the change, and the person was not asked. \
             Mend this and check again. If it is to stay, call again: the person then decides.\n{}",
            new_failures.join("\n")
        );
    }
    Ok(())
}

/// Adds the next step, and says whether the operation reached its aim.
fn present(params: &Params, Step { spec, mut detail }: Step) -> Output {
    if params.operation == Operation::Review && !spec.evidence.is_review_accepted() {
        return Output::failure(params, Some(&spec), detail);
    }
    let has_advanced = params.operation == Operation::Advance;
    if let Some(next) = next_step(params.operation, &spec)
        && !detail.contains(&next)
    {
        detail += &format!("\nNext: {next}");
    }
    let has_hit_ceiling = has_advanced && Some(spec.state.phase) != params.next_phase;
    if has_hit_ceiling {
        return Output::failure(params, Some(&spec), detail);
    }
    Output::new(params, Some(&spec), detail)
}

/// `None` where the operation has not changed what comes next.
fn next_step(operation: Operation, spec: &Spec) -> Option<String> {
    match operation {
        Operation::Note | Operation::Finish => None,
        Operation::Advance if spec.state.phase == pipeline::Phase::Done => {
            Some("Write the handoff with sdd_handoff.".to_owned())
        }
        _ => Some(spec.next_step()),
    }
}

fn show_status(cx: &Context, id: &str) -> Result<Step> {
    let spec = Spec::load(&cx.project, id)?;
    spec.declare(&cx.project)?;
    let detail = status::detail(cx, &spec)?;
    Ok(Step { spec, detail })
}

/// It works in a spec that has ended too, since much is learnt afterwards.
fn note(project: &Project, id: &str, kind: Option<NoteKind>, detail: &str) -> Result<Step> {
    let kind = match kind {
        None | Some(NoteKind::Decision) => Kind::Decision,
        Some(NoteKind::Discarded) => Kind::Discarded,
        Some(NoteKind::Learning) => Kind::Learning,
    };
    let spec = Spec::update(project, id, |spec| {
        if detail.trim().is_empty() {
            refuse!("note needs detail: what was decided, discarded or learnt, and why.");
        }
        spec.logbook.add_note(kind, spec.state.phase, detail.trim());
        Ok(())
    })?;
    Ok(Step::new(spec, "Noted in the logbook."))
}
