use schemars::JsonSchema;
use sdd_base::{clock, refuse, text};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{foreign, status};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::pipeline::amend::{
    Edit, {self},
};
use crate::pipeline::{
    Document, Edition, Kind, Mode, Spec, advance, autonomy, closing, content, lint, overview,
    review, {self},
};
use crate::project::audit::Outcome;
use crate::project::waivers::{
    Waiver, {self},
};
use crate::project::{pointers, specs};
use crate::tools::tool::{Tool, failed_unless, field};

const SHOWN_FINDINGS: usize = 10;

pub struct Phase;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    Init,
    Clarify,
    Status,
    MarkSpecLoaded,
    Advance,
    Baseline,
    Amend,
    Fail,
    Diagnose,
    Succeed,
    Rollback,
    Waive,
    Note,
    Review,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum NoteKind {
    Decision,
    Discarded,
    Learning,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ApprovalSource {
    Human,
    HumanProxy,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    operation: Operation,
    /// Folder name, such as 001-sale-approval. Needed except for waive, and for status, which then lists the specs.
    spec_id: Option<String>,
    /// For init and clarify.
    mode: Option<Mode>,
    /// For clarify.
    licensed: Option<Edition>,
    /// For clarify: language codes such as es or pt_BR.
    translations: Option<Vec<String>>,
    /// For advance.
    next_phase: Option<pipeline::Phase>,
    /// Opens nothing: the plugin asks the person itself.
    approval_marker: Option<String>,
    approval_source: Option<ApprovalSource>,
    /// For rollback.
    checkpoint_id: Option<String>,
    /// The reason, failure, diagnosis, result, note, or answer to a review.
    #[serde(default)]
    detail: String,
    /// For waive: end the waiver.
    #[serde(default)]
    revoke: bool,
    /// For note. Default decision.
    kind: Option<NoteKind>,
    /// For amend.
    #[serde(default)]
    changes: Vec<Edit>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    operation: Operation,
    phase: String,
    ok: bool,
    require_diagnosis: bool,
    summary: String,
    detail: String,
}

impl Tool for Phase {
    const NAME: &str = "sdd_phase";
    const DESCRIPTION: &str = "Drive a spec: CLARIFY, READ_SPEC, ARCHITECTURE, WRITE_CODE (or APPLY_CONFIG), VERIFY, FIX_LOOP, DONE or BLOCKED. \
        advance asks the person at each gate. status makes the spec this conversation's and gives the next step. amend proposes a \
        change to approved documents; baseline asks to accept the person's own edit. fail, diagnose and succeed record verdicts. \
        review starts an independent reviewer. note keeps something for later specs. waive asks leave to work without a spec. Load the skill odoo-sdd-workflow first.";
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
            Operation::Init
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
        if params.operation == Operation::Waive {
            let detail = if params.revoke {
                revoke_waiver(cx)
            } else {
                waive(cx, &detail)
            }?;
            return Ok(output(params, own_spec(cx).as_ref(), true, detail));
        }
        if params.operation == Operation::Status && params.spec_id.is_none() {
            return Ok(output(
                params,
                own_spec(cx).as_ref(),
                true,
                overview::specs(&cx.project),
            ));
        }
        let Some(id) = params.spec_id.as_deref() else {
            refuse!(
                "{} needs spec_id. Specs here: {}.",
                text::word(params.operation),
                text::list(specs::ids(&cx.project), 30)
            );
        };
        if params.operation == Operation::Advance
            && params.next_phase == Some(pipeline::Phase::Blocked)
        {
            let spec = advance::block(&cx.project, id, &detail)?;
            // This call passes the guard under stop.md, so it must not move the conversation to another spec.
            let own = pointers::current(&cx.project).spec_id;
            spec.iter()
                .filter(|spec| own.as_ref() == Some(&spec.id))
                .try_for_each(|spec| spec.declare(&cx.project))?;
            let blocked = output(
                params,
                spec.as_ref(),
                true,
                "The spec is BLOCKED. Tell the person why; only they can reopen it.".to_owned(),
            );
            return Ok(Output {
                phase: pipeline::Phase::Blocked.to_string(),
                ..blocked
            });
        }
        foreign::settle(cx, Some(id))?;
        if params.approval_marker.is_some() || params.approval_source.is_some() {
            cx.notes.push(
                "approval_marker and approval_source open no gate: only the person's answer does."
                    .to_owned(),
            );
        }
        let (spec, mut detail) = act(cx, params, id, &detail)?;
        if matches!(
            params.operation,
            Operation::Init | Operation::Advance | Operation::Rollback
        ) {
            spec.declare(&cx.project)?;
        }
        if matches!(
            params.operation,
            Operation::Init | Operation::MarkSpecLoaded
        ) {
            detail.extend(overview::related(&cx.project, &spec).map(|notes| format!("\n{notes}")));
        }
        if params.operation == Operation::Clarify && cx.is_autonomous() {
            detail += &format!("\n{}", autonomy::outlook(&cx.project, spec.state.mode));
        }
        if params.operation == Operation::Review && !review::is_accepted(&spec) {
            return Ok(output(params, Some(&spec), false, detail));
        }
        let hit_ceiling =
            params.operation == Operation::Advance && Some(spec.state.phase) != params.next_phase;
        let next = spec.next_step();
        let has_finished =
            params.operation == Operation::Advance && spec.state.phase == pipeline::Phase::Done;
        if !detail.contains(&next) && !has_finished {
            detail += &format!("\nNext: {next}");
        }
        Ok(output(params, Some(&spec), !hit_ceiling, detail))
    }

    fn refused(cx: &Context, params: &Params, error: &Error) -> Output {
        let spec = params
            .spec_id
            .as_ref()
            .and_then(|id| Spec::load(&cx.project, id).ok());
        output(params, spec.as_ref(), false, error.to_string())
    }

    fn outcome(output: &Output) -> Outcome {
        failed_unless(output.ok)
    }

    fn text(result: &Value) -> String {
        format!(
            "{}\n\n{}",
            field(result, "summary"),
            field(result, "detail")
        )
        .trim_start()
        .to_owned()
    }
}

fn output(params: &Params, spec: Option<&Spec>, ok: bool, detail: String) -> Output {
    Output {
        operation: params.operation,
        phase: spec.map_or("UNKNOWN".to_owned(), |spec| spec.state.phase.to_string()),
        ok,
        require_diagnosis: spec.is_some_and(|spec| spec.state.owes_diagnosis()),
        summary: spec.map(status::summary).unwrap_or_default(),
        detail,
    }
}

fn own_spec(cx: &Context) -> Option<Spec> {
    Spec::load(&cx.project, &pointers::current(&cx.project).spec_id?).ok()
}

fn act(cx: &Context, params: &Params, id: &str, detail: &str) -> Result<(Spec, String)> {
    let project = &cx.project;
    match params.operation {
        Operation::Init => {
            project.require_writable()?;
            let spec = Spec::init(project, id, params.mode)?;
            let detail = format!(
                "spec.md, architecture.md and test-plan.md are in {}.\n{}",
                project.show(&spec.dir),
                status::references(project)
            );
            Ok((spec, detail))
        }
        Operation::Clarify => Spec::update(project, id, |spec| clarify(spec, params)),
        Operation::Status => {
            let spec = Spec::load(project, id)?;
            spec.declare(project)?;
            status::detail(cx, &spec).map(|detail| (spec, detail))
        }
        Operation::MarkSpecLoaded => Spec::update(project, id, |spec| {
            spec.require_open()?;
            spec.state.spec_loaded = true;
            pipeline::languages::add_to_drafts(spec);
            Ok(reading_notes(cx, spec))
        }),
        Operation::Advance => match params.next_phase {
            Some(to) => advance::advance(cx, id, to),
            None => refuse!("advance needs next_phase."),
        },
        Operation::Baseline => amend::rebase(cx, id),
        Operation::Amend => amend::amend(cx, id, &params.changes, detail),
        Operation::Fail => closing::fail(project, id, detail).map(|spec| {
            let consequence = match spec.state.phase {
                pipeline::Phase::Blocked => advance::ceiling_message(&spec),
                _ if spec.state.owes_diagnosis() => advance::owed_diagnosis(&spec),
                _ => String::new(),
            };
            (
                spec,
                format!("FAILED verdict recorded. {consequence}")
                    .trim_end()
                    .to_owned(),
            )
        }),
        Operation::Diagnose => closing::diagnose(project, id, detail)
            .map(|spec| (spec, "Diagnosis recorded.".to_owned())),
        Operation::Succeed => closing::succeed(cx, id, detail),
        Operation::Review => review::review(cx, id, detail),
        Operation::Rollback => advance::rollback(cx, id, params.checkpoint_id.as_deref()),
        Operation::Note => Spec::update(project, id, |spec| note(spec, params.kind, detail)),
        Operation::Waive => unreachable!("a waiver needs no spec"),
    }
}

/// Also in a spec that has ended, since much is learnt afterwards.
fn note(spec: &mut Spec, kind: Option<NoteKind>, detail: &str) -> Result<String> {
    if detail.trim().is_empty() {
        refuse!("note needs detail: what was decided, discarded or learnt, and why.");
    }
    let kind = match kind {
        None | Some(NoteKind::Decision) => Kind::Decision,
        Some(NoteKind::Discarded) => Kind::Discarded,
        Some(NoteKind::Learning) => Kind::Learning,
    };
    spec.logbook.add_note(kind, spec.state.phase, detail.trim());
    Ok("Noted in the logbook.".to_owned())
}

fn clarify(spec: &mut Spec, params: &Params) -> Result<String> {
    spec.require_open()?;
    let (Some(mode), Some(licensed)) = (params.mode, params.licensed) else {
        refuse!(
            "clarify needs mode (create, bug or functional) and licensed (community or enterprise). Ask the person."
        );
    };
    let is_fixed = spec.state.phase != pipeline::Phase::Clarify || spec.state.spec_loaded;
    if is_fixed && spec.state.mode.is_some_and(|stored| stored != mode) {
        refuse!(
            "The mode is fixed as {} by now. For another mode, start a new spec.",
            text::word(spec.state.mode)
        );
    }
    params
        .translations
        .iter()
        .flatten()
        .try_for_each(|code| odoo_source::translations::require_language(code))?;
    for (document, text) in &mut spec.documents {
        if *text == document.template(spec.state.mode(), &spec.id) {
            *text = document.template(mode, &spec.id);
        }
    }
    (spec.state.mode, spec.state.licensed) = (Some(mode), Some(licensed));
    spec.state.translations = params
        .translations
        .clone()
        .or(spec.state.translations.take());
    let languages = text::list(spec.state.translations.iter().flatten(), 20);
    let summary = format!(
        "Clarified: mode {}, licensed {}, translations {languages}.",
        text::word(mode),
        text::word(licensed)
    );
    spec.note(Kind::Decision, &summary);
    Ok(summary + pipeline::languages::outlook(spec))
}

fn reading_notes(cx: &Context, spec: &Spec) -> String {
    let mut lines = vec!["The spec is marked as loaded.".to_owned()];
    let gaps = content::gaps(
        Document::Spec,
        &spec.documents,
        spec.state.mode(),
        &cx.project.config,
    );
    lines.extend(gaps.iter().map(|gap| format!("Still needed: {gap}")));
    let findings = lint::findings(spec);
    if !findings.is_empty() {
        lines.push(format!(
            "Ambiguous wording (advice; {} of {} shown):",
            findings.len().min(SHOWN_FINDINGS),
            findings.len()
        ));
        lines.extend(
            findings
                .iter()
                .take(SHOWN_FINDINGS)
                .map(|finding| format!("- {finding}")),
        );
    }
    lines.join("\n")
}

fn waive(cx: &mut Context, reason: &str) -> Result<String> {
    let Some(session_id) = cx.project.caller.conversation.clone() else {
        refuse!("A waiver covers one conversation, and this call belongs to none. Use a spec.");
    };
    if reason.trim().is_empty() {
        refuse!("waive needs detail: what you want to change, and why it needs no spec.");
    }
    foreign::settle(cx, None)?;
    let project = &cx.project;
    cx.approve(&format!(
        "Let this conversation edit the source in {} and change a granted Odoo without a spec, until the waiver is \
         revoked? The agent's reason: {}. Each change is logged.",
        project.root.display(),
        text::quote(reason, 400)
    ))?;
    let spec_id = pointers::current(project).spec_id;
    waivers::set(
        project,
        &project.lock()?,
        Some(Waiver {
            session_id,
            reason: text::clip(reason, 2000),
            at: clock::now(),
            spec_id: spec_id.clone(),
        }),
    )?;
    if let Some(id) = spec_id {
        // The waiver stands whether or not the spec's logbook can take a line; the audit log has it too.
        let _ = Spec::log(
            project,
            &id,
            &format!("Waived the spec policy: {reason}"),
            true,
        );
    }
    Ok("The person granted a waiver for this conversation. Changing Odoo still needs a checkpoint.".to_owned())
}

fn revoke_waiver(cx: &Context) -> Result<String> {
    if waivers::current(&cx.project).is_none() {
        return Ok("This conversation has no waiver.".to_owned());
    }
    waivers::set(&cx.project, &cx.project.lock()?, None)
        .map(|()| "The waiver is revoked.".to_owned())
}
