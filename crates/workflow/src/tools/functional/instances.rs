//! `promote` and `compare`, which take a spec's batches to whichever instance is chosen.

use odoo_client::{Object, Stage};
use sdd_base::text;
use serde_json::json;

use super::apply::require_confirmation;
use super::types::{Output, Params};
use super::verdicts::Verdict;
use crate::error::refusal;
use crate::functional::batch::Batch;
use crate::functional::diff::Diff;
use crate::functional::halt::{Halt, Status, halt};
use crate::functional::import::Prepared;
use crate::functional::recovery::verify;
use crate::functional::run::Run;
use crate::functional::work::Work;
use crate::functional::{promotion, send};
use crate::tools::batches::fit_lines;
use crate::tools::checkpoint;
use crate::tools::import::consent;

const LINES_OF_A_BATCH: usize = 15;

/// Each batch is compared, approved and applied in its turn, since it may need the records or the
/// apps of those before it.
pub fn promote(mut work: Work, params: &Params) -> Result<Output, Halt> {
    require_confirmation(params)?;
    // The backup of one database says nothing of another.
    for batch in work
        .plan
        .batches
        .iter_mut()
        .filter(|batch| batch.is_object())
    {
        batch["backupReference"] = json!(params.backup_reference.as_deref().unwrap_or_default());
    }
    let batches = promotion::applied_batches(&work, &params.batch_ids())?;
    if work.client.target().stage() == Stage::Production
        && batches[0].backup_reference.trim().is_empty()
    {
        halt!(
            Status::NeedsBackup,
            "The target is production. Ask the person which backup would restore it, and give that \
             as backup_reference."
        );
    }
    for batch in &batches {
        work.checked_batch(&batch.id)?;
        // The model of a later batch may come with an app that an earlier one installs.
        if let Err(halt) = promotion::require_portable(&work, batch)
            && halt.status == Status::Rejected
        {
            return Err(halt);
        }
    }

    let at_home = Run::load(&work.cx.project, &params.spec_id)?.verified;
    let mut lines = Vec::new();
    let ended = promote_all(&work, &batches, &mut lines);
    verify::put_back(&work, at_home)?;
    if let Err(Halt { status, error }) = ended {
        lines.push(error.to_string());
        lines.push("The batches before it stay. operation=promote goes on from here.".to_owned());
        return Ok(Output::failure(params, status, fit_lines(&lines)));
    }

    let as_result = |line: &String| Object::from_iter([("detail".to_owned(), json!(line))]);
    let results = Some(lines.iter().map(as_result).collect());
    let verified = verify::verify_promotion(&work)?;
    let verification = &verified.verification;
    lines.extend(verification.all_lines());
    let output = if verification.holds {
        lines.insert(
            0,
            format!("Promoted to {}, and verified there.", verification.target),
        );
        Output::success(params, Status::Promoted, fit_lines(&lines))
    } else {
        lines.insert(0, format!("NOT verified on {}.", verification.target));
        Output::failure(params, Status::Blocked, fit_lines(&lines))
    };
    Ok(Output {
        results,
        ..output.with_verification(verified)
    })
}

fn promote_all(work: &Work, batches: &[Batch], lines: &mut Vec<String>) -> Result<(), Halt> {
    let stopped = |batch: &Batch, Halt { status, error }| Halt {
        status,
        error: refusal!("Batch {} STOPPED. {error}", batch.id),
    };
    for batch in batches {
        lines.push(promote_one(work, batch).map_err(|halt| stopped(batch, halt))?);
    }
    // A batch that was corrected after a later one had the last word, and must have it here too.
    let ordered = promotion::in_order_of_last_change(work, batches)?;
    for (place, batch) in ordered.iter().enumerate() {
        if promotion::is_overtaken(work, batch, &ordered[..place])? {
            lines.push(approve_and_apply(work, batch).map_err(|halt| stopped(batch, halt))?);
        }
    }
    Ok(())
}

fn promote_one(work: &Work, batch: &Batch) -> Result<String, Halt> {
    promotion::require_portable(work, batch)?;
    // Applying it again would undo what a later batch has corrected.
    if verify::problems_of(work, batch)?.is_some_and(|problems| problems.is_empty()) {
        return Ok(format!(
            "Batch {} is already so, and nothing was sent.",
            batch.id
        ));
    }
    approve_and_apply(work, batch)
}

fn approve_and_apply(work: &Work, batch: &Batch) -> Result<String, Halt> {
    require_consent(work, batch)?;
    let approvals = send::ask_for_approval(work, std::slice::from_ref(batch))?;
    let report = send::apply(work, batch, || checkpoint::for_journal(work.cx))?;
    if let Some(why) = report.stopped {
        halt!(Status::Stopped, "{why}");
    }
    Ok(match approvals.into_iter().flatten().next() {
        Some(approval) => format!(
            "Batch {} was applied: {}",
            batch.id,
            approval.diff.summary(batch)
        ),
        None => format!("Batch {} is already so, and nothing was sent.", batch.id),
    })
}

/// Even comparing an import sends some of its cells.
fn require_consent(work: &Work, batch: &Batch) -> Result<(), Halt> {
    if !batch.is_import() {
        return Ok(());
    }
    let project = &work.cx.project;
    let spec = &work.plan.spec_id;
    let mut prepared = Prepared::load(project, spec, &batch.id)?;
    if consent::obtain(work.cx, &work.client, spec, &mut prepared)? {
        prepared.save(project, spec)?;
    }
    Ok(())
}

pub fn compare(work: &Work, params: &Params) -> Result<Output, Halt> {
    let mut lines = Vec::new();
    let mut has_drift = false;
    let mut readings = Vec::new();
    let mut verdicts = Vec::new();
    let batches = promotion::applied_batches(work, &params.batch_ids())?;
    let ordered = promotion::in_order_of_last_change(work, &batches)?;
    for (place, batch) in ordered.iter().enumerate() {
        require_consent(work, batch)?;
        let differences = differences(work, batch, &ordered[..place])?;
        readings.push(verify::reading(work, batch, &differences));
        has_drift |= !differences.is_empty();
        verdicts.push(Verdict::of_problems(batch, &differences));
        let verdict = if differences.is_empty() {
            "is so"
        } else {
            "DIFFERS"
        };
        lines.push(format!("Batch {} {verdict}.", batch.id));
        let shown = differences.iter().take(LINES_OF_A_BATCH);
        lines.extend(shown.map(|line| format!("- {}", text::clip(line, 500))));
        if differences.len() > LINES_OF_A_BATCH {
            lines.push(format!(
                "- and {} more",
                differences.len() - LINES_OF_A_BATCH
            ));
        }
    }
    verify::keep_readings(work, readings)?;
    let target = work.client.target();
    let (status, headline) = if has_drift {
        (
            Status::Drifted,
            format!("{target} differs from the batches. Nothing was changed."),
        )
    } else {
        (Status::Same, format!("{target} is as the batches say."))
    };
    lines.insert(0, headline);
    Ok(Output {
        verdicts: Some(verdicts),
        ..Output::success(params, status, fit_lines(&lines))
    })
}

/// What applying the batch would do here, or why that cannot be told.
fn differences(work: &Work, batch: &Batch, earlier: &[&Batch]) -> Result<Vec<String>, Halt> {
    if !promotion::is_overtaken(work, batch, earlier)?
        && let Some(problems) = verify::problems_of(work, batch)?
    {
        return Ok(problems);
    }
    Ok(match Diff::of(work, batch) {
        Ok(diff) => diff.lines.concat(),
        Err(error) if error.is_unanswered() => return Err(error.into()),
        Err(error) => vec![format!(
            "It cannot be compared, and may need an earlier batch: {error}"
        )],
    })
}
