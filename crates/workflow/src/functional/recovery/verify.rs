//! Reading Odoo again: is each applied batch still so?

use std::cell::OnceCell;

use sdd_base::digest::Digest;
use sdd_base::{clock, refuse, text};

use super::go_live;
use super::operation::{self, Differences, History, Overwritten};
use crate::context::Context;
use crate::data::image::Images;
use crate::error::Result;
use crate::functional::batch::{Batch, Scope};
use crate::functional::diff::{DiffInput, Differ, KnownIds};
use crate::functional::folder::{is_running, lock_batches};
use crate::functional::halt::Halt;
use crate::functional::rights;
use crate::functional::run::{self, BatchOnTarget, Reading, Record, Records, Run, Verification};
use crate::functional::work::{Documents, Supervisor, Work};

const PROBLEMS_SHOWN: usize = 20;

/// One batch, and what is wrong with it in Odoo.
pub struct Checked {
    pub batch: Batch,
    /// `None` if it has not run on this target, or was taken back.
    pub findings: Option<Findings>,
}

#[derive(Default)]
pub struct Findings {
    /// With any of these, the batch fails.
    pub problems: Vec<String>,
    /// What a later batch has replaced, in a way that takes nothing from a criterion.
    pub replaced: Vec<String>,
}

pub struct Verified {
    pub batches: Vec<Checked>,
    pub verification: Verification,
}

/// Checks every batch that changes something, and keeps the outcome for the runbook.
pub fn verify(work: &Work) -> Result<Verified, Halt> {
    let _lock = lock_batches(work.project())?;
    let mut run = work.load_run()?;
    let verified = check_all(work, &mut run)?;
    run.verified = Some(verified.verification.clone());
    run.save(work.project())?;
    Ok(verified)
}

/// The same for an instance that the batches were promoted to. The spec's own evidence stays.
pub fn verify_promotion(work: &Work) -> Result<Verified, Halt> {
    let _lock = lock_batches(work.project())?;
    let mut run = work.load_run()?;
    let verified = check_all(work, &mut run)?;
    let verification = &verified.verification;
    run.promotions
        .retain(|earlier| earlier.target != verification.target);
    run.promotions.push(verification.clone());
    run.save(work.project())?;
    Ok(verified)
}

/// Any change voids the last verification. This puts back one that was of another target.
pub fn put_back(work: &Work, earlier: Option<Verification>) -> Result<(), Halt> {
    let _lock = lock_batches(work.project())?;
    let mut run = work.load_run()?;
    let here = work.client.target().to_string();
    if run.verified.is_none() {
        run.verified = earlier.filter(|earlier| earlier.target != here);
        run.save(work.project())?;
    }
    Ok(())
}

/// What was just found to differ between the batch and this target.
pub fn reading(work: &Work, batch: &Batch, differences: &[String]) -> Reading {
    let masked = |line: &String| text::clip(&work.cx.redactor.for_record(line), 500);
    Reading {
        batch_id: batch.id.clone(),
        target: work.target(),
        target_name: work.client.target().to_string(),
        at: clock::now(),
        differences: differences
            .iter()
            .take(PROBLEMS_SHOWN)
            .map(masked)
            .collect(),
        difference_count: differences.len(),
    }
}

/// Keeps what a comparison has found. One that ran beside a batch, or in the host's read-only mode,
/// is not kept.
pub fn keep_readings(work: &Work, readings: Vec<Reading>) -> Result<(), Halt> {
    let project = work.project();
    if project.caller.read_only || is_running(project) {
        return Ok(());
    }
    let _lock = lock_batches(project)?;
    let mut run = work.load_run()?;
    for reading in readings {
        run.note_reading(reading);
    }
    Ok(run.save(project)?)
}

/// What is wrong with a batch. `None` if it has not run on this target.
pub fn problems_of(work: &Work, batch: &Batch) -> Result<Option<Vec<String>>> {
    let findings = check_batch(work, batch, &work.load_run()?)?;
    Ok(findings.map(|findings| findings.problems))
}

fn check_all(work: &Work, run: &mut Run) -> Result<Verified> {
    let mut batches = Vec::new();
    for batch in work.plan.all() {
        if !batch.is_read_only() && batch.scope != Scope::Compensate {
            let findings = check_batch(work, &batch, run)?;
            if let Some(findings) = &findings {
                run.note_reading(reading(work, &batch, &findings.problems));
            }
            batches.push(Checked { batch, findings });
        }
    }
    rights::note_first_seen(work, run)?;
    let verification = Verification {
        warnings: go_live::warnings(work, run)?,
        ..sum_up(work, run, &batches)
    };
    Ok(Verified {
        batches,
        verification,
    })
}

/// Whether the batches, given by id and digest, are still planned so, and are still so in Odoo.
pub fn still_hold(cx: &Context, spec: &str, batches: &[(String, Digest)]) -> Result<bool> {
    let work = Work::open(cx, spec, &Unsupervised).map_err(|halt| halt.error)?;
    let run = work.load_run()?;
    for (id, digest) in batches {
        let batch = match work.plan.batch(id) {
            Ok(batch) if batch.digest() == *digest => batch,
            _ => return Ok(false),
        };
        let holds =
            check_batch(&work, &batch, &run)?.is_some_and(|found| found.problems.is_empty());
        if !holds {
            return Ok(false);
        }
    }
    Ok(true)
}

/// For a check that only reads, outside any call of `odoo_functional`.
struct Unsupervised;

impl Supervisor for Unsupervised {
    fn documents(&self) -> Result<Documents> {
        refuse!("A check approves nothing.")
    }

    fn report_progress(&self, _: &str) {}
}

fn sum_up(work: &Work, run: &Run, batches: &[Checked]) -> Verification {
    let mut lines: Vec<_> = batches.iter().flat_map(describe).collect();
    let mut holds = batches
        .iter()
        .flat_map(|checked| &checked.findings)
        .all(|findings| findings.problems.is_empty());
    if let Some(record) = run.unsettled_on(work.target()).next() {
        holds = false;
        lines.push(format!(
            "Batch {}: an outcome is unknown; call operation=reconcile.",
            record.batch_id
        ));
    }
    if batches.iter().all(|checked| checked.findings.is_none()) {
        holds = false;
        lines.push("No batch is applied on this target, so nothing is verified.".to_owned());
    }
    let redactor = &work.cx.redactor;
    Verification {
        at: clock::now(),
        target: work.client.target().to_string(),
        holds,
        warnings: Vec::new(),
        lines: lines
            .iter()
            .map(|line| redactor.known(line).into_owned())
            .collect(),
    }
}

fn describe(Checked { batch, findings }: &Checked) -> Vec<String> {
    let id = &batch.id;
    let Some(Findings { problems, replaced }) = findings else {
        return vec![format!(
            "Batch {id}: not applied on this target, so not checked."
        )];
    };
    if !problems.is_empty() {
        let shown = problems.iter().take(PROBLEMS_SHOWN);
        let mut lines: Vec<_> = shown
            .map(|problem| format!("Batch {id}: FAILS. {problem}"))
            .collect();
        if problems.len() > PROBLEMS_SHOWN {
            let more = problems.len() - PROBLEMS_SHOWN;
            lines.push(format!("Batch {id}: and {more} more problems."));
        }
        return lines;
    }
    let line = if !replaced.is_empty() {
        let replaced = text::list(replaced, PROBLEMS_SHOWN);
        format!("Batch {id}: is so, but for what a later batch has replaced: {replaced}.")
    } else if batch.is_import() {
        format!("Batch {id}: holds; each row of the file has its record, with its values.")
    } else {
        let operations = text::count(batch.operations.len(), "operation");
        format!("Batch {id}: holds; {operations} read back.")
    };
    vec![line]
}

/// What is wrong with the batch. `None` if it has not run on this target, or was taken back.
fn check_batch(work: &Work, batch: &Batch, run: &Run) -> Result<Option<Findings>> {
    let known = run.records(batch, work.target());
    if !has_reached_target(work, batch, &known)? {
        return Ok(None);
    }
    let is_applied = |index: &usize| known.get(index).is_some_and(Record::is_in_effect);
    if let Some(index) = batch.indexes().find(|index| !is_applied(index)) {
        let title = batch.operation_title(index);
        let problem = format!("{title} is not applied. Finish the batch, or take it back.");
        return Ok(Some(Findings {
            problems: vec![problem],
            ..Findings::default()
        }));
    }

    let history = History::of(run, work.target());
    let input = DiffInput {
        work,
        images: &Images::new(&work.client, &batch.context),
        batch,
        known: &known,
    };
    let mut differ = Differ::new(input, batch.indexes(), KnownIds::Trusted)?;
    let mut findings = Findings {
        problems: rights::gained(work, input.images, &known)?,
        replaced: Vec::new(),
    };
    let planned = OnceCell::new();
    for record in known.values() {
        let title = batch.operation_title(record.index);
        let Differences {
            problems,
            overwritten,
        } = operation::check(input, &mut differ, &history, record)?;
        findings.problems.extend(problems);
        for Overwritten { by, what } in overwritten {
            let all = planned.get_or_init(|| work.plan.all());
            let lost = criteria_lost(batch, all.iter().find(|later| later.id == by));
            if lost.is_empty() {
                findings
                    .replaced
                    .push(format!("batch {by} has {what} ({title})"));
            } else {
                findings.problems.push(format!(
                    "{title} is no longer so: batch {by} has {what}. Take that batch back. Or, if \
                     it now delivers {}, plan it again with that in its acceptance.",
                    text::list(lost, 10)
                ));
            }
        }
    }
    Ok(Some(findings))
}

/// The criteria of a batch that nothing delivers any more, once `later` has replaced its values.
fn criteria_lost<'b>(batch: &'b Batch, later: Option<&Batch>) -> Vec<&'b String> {
    let kept = later
        .map(|later| later.acceptance.as_slice())
        .unwrap_or_default();
    let is_lost = |id: &&String| !kept.iter().any(|other| other.eq_ignore_ascii_case(id));
    batch.acceptance.iter().filter(is_lost).collect()
}

/// A batch that failed half way, or was planned again, may show only in the journal.
fn has_reached_target(work: &Work, batch: &Batch, known: &Records) -> Result<bool> {
    if known.values().any(Record::is_in_effect) {
        return Ok(true);
    }
    let here = BatchOnTarget {
        batch: batch.id.clone(),
        target: Some(work.target().to_string()),
    };
    Ok(run::journaled_batches(work.project(), &work.plan.spec_id)?.contains(&here))
}
