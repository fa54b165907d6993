//! `operation=finish`: from written work to DONE and its handoff, in one call.
//!
//! It takes the steps that the agent could take one by one, and adds no rule of its own. It goes
//! from the cheap to the costly, and stops at the first thing that the agent must mend. A later
//! call leaves out what is still proven.

mod criteria;
mod server;

use sdd_base::refuse;
use serde_json::json;

use crate::context::Context;
use crate::error::{Error, Result, refusal};
use crate::pipeline::documents::report::SECURITY_REPORT;
use crate::pipeline::evidence::change::Change;
use crate::pipeline::evidence::{Proof, manuals};
use crate::pipeline::final_checks::Summary;
use crate::pipeline::gates::{advance, closing, verdict};
use crate::pipeline::spec::Step;
use crate::pipeline::spec::final_checks::CheckState;
use crate::pipeline::{Mode, Phase, Spec, review};
use crate::project::pointers;
use crate::tools::handoff::Handoff;
use crate::tools::{final_checks, tool};

const MAY_STAY: &str = "If a failure is to stay, tell the person why, and call finish again with \
    no change. They then decide.";

/// Why the checks have not all passed.
enum Stop {
    /// The work was tried and failed. That counts as a FAILED verdict.
    Failed(String),
    /// The same, for a failure that the person may accept at DONE.
    Acceptable(String),
    /// Something is missing, or could not be tried.
    Unfinished(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Unfinished(error)
    }
}

/// The work as it was when the call began.
struct Work {
    id: String,
    mode: Mode,
    change: Change,
    /// Whether the agent has been told of failures that the person may accept, and calls again all the same.
    is_insisted_on: bool,
}

/// `summary` goes into the verdict and the handoff.
pub fn finish(cx: &mut Context, id: &str, summary: &str) -> Result<Step> {
    let work = begin(cx, id)?;
    match check(cx, &work) {
        Ok(()) => {}
        Err(Stop::Failed(why)) => return Err(record_failure(cx, &work, &why)?),
        Err(Stop::Acceptable(why)) => {
            Spec::update(&cx.project, id, |spec| {
                spec.state.failed_code = Some(work.change.digest);
                Ok(())
            })?;
            return Err(record_failure(cx, &work, &format!("{why}\n{MAY_STAY}"))?);
        }
        Err(Stop::Unfinished(error)) => return Err(error),
    }
    let mut lines = Vec::from_iter(have_reviewed(cx, &work)?);
    verdict::succeed(cx, id, summary)?;
    let handoff = json!({ "spec_id": id, "summary": summary });
    if work.mode == Mode::Functional {
        // The runbook is part of what the person accepts.
        tool::run_inside::<Handoff>(cx, &handoff)?;
    }
    let done = advance::advance(cx, id, Phase::Done)?;
    done.spec.declare(&cx.project)?;
    lines.push(done.detail);
    lines.extend(gaps(cx, &done.spec));
    lines.push(match tool::run_inside::<Handoff>(cx, &handoff) {
        Ok(written) => written,
        Err(error) => format!("The handoff was not written, so call sdd_handoff. {error}"),
    });
    Ok(Step::new(done.spec, lines.join("\n")))
}

/// Refuses what is quick to see, and then enters VERIFY.
fn begin(cx: &Context, id: &str) -> Result<Work> {
    let project = &cx.project;
    let spec = Spec::load(project, id)?;
    spec.require_open()?;
    if pointers::current(project).spec_id.as_deref() != Some(id) {
        refuse!("Spec {id} is not this conversation's. Call operation=status with it first.");
    }
    if !spec.state.phase.is_writing() || spec.state.needs_diagnosis() {
        refuse!("Spec {id} cannot finish yet. {}", spec.next_step());
    }
    spec.require_approved_wording()?;
    let change = Change::of(project, &spec, cx.cancel())?;
    if let Some(findings) = manuals::of_change(cx, &spec, &change)? {
        closing::require_documentation(project.config.documentation_policy, &findings)?;
    }
    let is_insisted_on = spec.state.failed_code == Some(change.digest);
    // The same code again is no new iteration.
    if !(is_insisted_on && spec.state.phase.is_checking()) {
        let step = advance::advance(cx, id, Phase::Verify)?;
        step.spec.declare(project)?;
        if step.spec.state.phase == Phase::Blocked {
            return Err(Error::Refused(step.detail));
        }
    }
    Ok(Work {
        id: id.to_owned(),
        mode: spec.state.mode(),
        change,
        is_insisted_on,
    })
}

fn check(cx: &mut Context, work: &Work) -> Result<(), Stop> {
    server::load_and_test(cx, work)?;
    criteria::check_again(cx, work)?;
    require_final_checks(cx, work)?;
    criteria::record_final_checks(cx, work)?;
    let spec = Spec::load(&cx.project, &work.id)?;
    if let Err(open) = Proof::of(&cx.project, &spec, &work.change) {
        let error = refusal!(
            "Not finished. No check has failed, but these criteria are still open. Close them, \
             then call finish again. You may edit their status in test-plan.md; to change \
             anything else, use operation=amend.\n- {}",
            open.join("\n- ")
        );
        return Err(error.into());
    }
    Ok(())
}

fn require_final_checks(cx: &Context, work: &Work) -> Result<(), Stop> {
    let new_failures = final_checks::bring_up_to_date(cx, &work.id)?;
    let failures = if work.is_insisted_on {
        new_failures
    } else {
        let spec = Spec::load(&cx.project, &work.id)?;
        Summary::of(&cx.project.config, &spec, &work.change).only(&[CheckState::Failed])
    };
    if failures.items.is_empty() {
        return Ok(());
    }
    Err(Stop::Acceptable(failures.lines().join("\n")))
}

/// Gives the error with which the call ends.
fn record_failure(cx: &Context, work: &Work, why: &str) -> Result<Error> {
    let project = &cx.project;
    // A cancelled check says nothing of the work.
    cx.cancel().check()?;
    let verdict = verdict::fail(project, &work.id, &cx.redactor.for_record(why))?;
    let spec = Spec::update(project, &work.id, |spec| {
        if spec.state.phase == Phase::Verify {
            spec.state.enter(Phase::FixLoop);
        }
        Ok(())
    })?;
    spec.declare(project)?;
    Ok(refusal!(
        "Not finished.\n{why}\n{}\nNext: {}",
        verdict.detail,
        spec.next_step()
    ))
}

/// Refuses unless the review accepts the work. `None` if the settings ask for no review.
fn have_reviewed(cx: &Context, work: &Work) -> Result<Option<String>> {
    let project = &cx.project;
    if !project.config.security_review_required {
        return Ok(None);
    }
    let reviewed = review::review(cx, &work.id, "");
    cx.cancel().check()?;
    let spec = Spec::load(project, &work.id)?;
    match (reviewed, spec.evidence.reviews.last()) {
        (Ok(_), Some(last)) if last.is_accepted() => Ok(Some(format!("{}.", last.headline()))),
        (Ok(_), last) => refuse!(
            "Not finished: the reviewer has sent the work back.\n- {}\nNext: Meet each objection, \
             then call finish again. To dispute them, call operation=review with your reason in \
             detail.",
            last.map_or_else(Vec::new, |last| last.findings.objection_lines())
                .join("\n- ")
        ),
        // On a host without subagents, the closing question has the report in the review's place.
        (Err(_), None) if spec.dir.join(SECURITY_REPORT).exists() => {
            Ok(Some("No independent review was made.".to_owned()))
        }
        (Err(error), _) => Err(error),
    }
}

/// What the agent must tell the person besides DONE.
fn gaps(cx: &Context, spec: &Spec) -> Vec<String> {
    let states = [CheckState::Failed, CheckState::NotRun, CheckState::Partial];
    Summary::at_done(&cx.project.config, spec)
        .only(&states)
        .lines()
}
