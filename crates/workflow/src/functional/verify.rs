//! Reading Odoo again: is each applied batch still so?

use std::collections::HashMap;

use sdd_base::digest::Digest;
use sdd_base::{clock, text};

use super::batch::{Batch, Scope, Verb};
use super::change::{Change, Step};
use super::diff::Differ;
use super::run::{Record, Run, Verification};
use super::{Frame, Halt, Work, read_back, words};
use crate::context::Context;
use crate::data::image::Images;
use crate::error::Result;

pub struct Checked {
    pub batch: Batch,
    /// `None` if it has not run on this target, or was taken back.
    pub problems: Option<Vec<String>>,
}

/// What is wrong with the batch. A record that a later operation changed is that operation's to answer for.
fn problems(work: &Work, batch: &Batch, run: &Run) -> Result<Option<Vec<String>>> {
    let known = run.records(batch, work.target());
    let place = (batch.id.clone(), Some(work.target().to_string()));
    if !known.values().any(Record::stands)
        && !super::run::journaled(work.project(), &work.plan.spec_id)?.contains(&place)
    {
        return Ok(None);
    }
    let all = 0..batch.operations.len();
    if let Some(index) = all
        .clone()
        .find(|index| !known.get(index).is_some_and(Record::stands))
    {
        return Ok(Some(vec![format!(
            "{} is not applied. Finish the batch, or take it back.",
            batch.operations[index].title(index)
        )]));
    }
    let mut changers: HashMap<_, Vec<_>> = HashMap::new();
    for record in run
        .ops
        .iter()
        .filter(|record| record.stands() && record.is_on(work.target()) && !record.lines.is_empty())
    {
        record.ids.iter().for_each(|id| {
            changers
                .entry((&record.model, *id))
                .or_default()
                .push(record)
        });
    }
    let images = Images::new(&work.client, &batch.context);
    let (mut differ, mut problems) = (
        Differ::new(work, &images, batch, &known, all.clone(), true)?,
        Vec::new(),
    );
    for (index, own) in known.iter().map(|(index, own)| (*index, own)) {
        let op = &batch.operations[index];
        let is_later = |other: &Record| {
            if other.batch_id == own.batch_id && !other.is_replaced {
                other.index > index
            } else {
                other.result_at > own.result_at
            }
        };
        let later = |id: i64| {
            changers
                .get(&(&own.model, id))
                .into_iter()
                .flatten()
                .filter(|other| is_later(other))
        };
        let is_moved_on = own.ids.iter().any(|id| later(*id).next().is_some());
        let is_deleted = own
            .ids
            .iter()
            .any(|id| later(*id).any(|other| other.method == "unlink"));
        let mut step = match differ.step(index) {
            Ok(step) => step,
            Err(error) => {
                problems.extend((!is_deleted).then(|| error.to_string()));
                differ.note_result(index, &own.ids);
                continue;
            }
        };
        let fields = images.fields(&op.model)?;
        let overwrites = |other: &Record, name: &String| {
            let field = &fields.by_name[name];
            let is_per_company = field.company_dependent || op.verb() == Verb::Settings;
            other.fields.contains(name)
                && (!field.translate || other.lang == own.lang)
                && (!is_per_company || other.companies.first() == own.companies.first())
        };
        step.changes.retain_mut(|change| match change {
            Change::Update { id, to, .. } => {
                to.retain(|name, _| {
                    !later(*id).any(|other| other.fields.is_empty() || overwrites(other, name))
                });
                !to.is_empty()
            }
            // Odoo may keep an imported value in a form of its own.
            Change::Run { .. } | Change::Import { new: 0, .. } => false,
            _ => !is_deleted,
        });
        let broken = read_back::broken(
            work,
            &op.model,
            step.postcondition.as_ref().filter(|_| !is_moved_on),
            &step.context,
        )?;
        problems.extend(
            broken.map(|why| format!("{}: its postcondition fails: {why}.", op.title(index))),
        );
        if !step.changes.is_empty() {
            problems.push(format!(
                "{} is no longer so. To mend it: {}",
                op.title(index),
                left(&images, batch, index, step)?
            ));
        }
    }
    Ok(Some(problems))
}

fn left(images: &Images, batch: &Batch, index: usize, step: Step) -> Result<String> {
    Ok(text::clip(
        &words::of_one(images, &batch.operations[index], step)?,
        400,
    ))
}

/// Checks every batch that changes something, and keeps the outcome for the runbook.
pub fn verify(work: &Work) -> Result<(Vec<Checked>, Verification), Halt> {
    let _lock = work.lock()?;
    let mut run = Run::load(work.project(), &work.plan.spec_id)?;
    let (mut checked, mut lines) = (Vec::new(), Vec::new());
    let is_changing = |batch: &Batch| !batch.is_read_only() && batch.scope != Scope::Compensate;
    for batch in work.plan.all().into_iter().filter(is_changing) {
        let problems = problems(work, &batch, &run)?;
        match problems.as_deref() {
            None => lines.push(format!(
                "Batch {}: not applied on this target, so not checked.",
                batch.id
            )),
            Some([]) if batch.operations[0].verb() == Verb::Import => lines.push(format!(
                "Batch {}: holds; each row of the file has its record.",
                batch.id
            )),
            Some([]) => lines.push(format!(
                "Batch {}: holds; {} read back.",
                batch.id,
                text::count(batch.operations.len(), "operation")
            )),
            Some(problems) => lines.extend(
                problems
                    .iter()
                    .take(20)
                    .map(|problem| format!("Batch {}: FAILS. {problem}", batch.id)),
            ),
        }
        checked.push(Checked { batch, problems });
    }
    let unknown: Vec<_> = run
        .unsettled()
        .filter(|record| record.is_on(work.target()))
        .collect();
    lines.extend(unknown.first().map(|record| {
        format!(
            "Batch {}: an outcome is unknown; call operation=reconcile.",
            record.batch_id
        )
    }));
    let applied: Vec<_> = checked
        .iter()
        .filter_map(|checked| checked.problems.as_ref())
        .collect();
    lines.extend(
        applied
            .is_empty()
            .then(|| "No batch is applied on this target, so nothing is verified.".to_owned()),
    );
    let holds = unknown.is_empty()
        && !applied.is_empty()
        && applied.iter().all(|problems| problems.is_empty());
    let lines = lines
        .iter()
        .map(|line| work.cx.redactor.known(line).into_owned())
        .collect();
    let verification = Verification {
        at: clock::now(),
        target: work.client.target().to_string(),
        holds,
        lines,
    };
    run.verified = Some(verification.clone());
    run.save(work.project())?;
    Ok((checked, verification))
}

struct Unwatched;

impl Frame for Unwatched {
    fn documents(&self) -> Result<[Digest; 2]> {
        sdd_base::refuse!("A check approves nothing.")
    }

    fn progress(&self, _: &str) {}
}

/// Whether the batches are still planned with these digests, and still so in Odoo.
pub fn still_hold(cx: &Context, spec: &str, batches: &[(String, Digest)]) -> Result<bool> {
    let work = Work::open(cx, spec, &Unwatched).map_err(|halt| halt.error)?;
    let run = Run::load(&cx.project, spec)?;
    for (id, digest) in batches {
        let Some(batch) = work
            .plan
            .batch(id)
            .ok()
            .filter(|batch| batch.digest() == *digest)
        else {
            return Ok(false);
        };
        if problems(&work, &batch, &run)?.is_none_or(|problems| !problems.is_empty()) {
            return Ok(false);
        }
    }
    Ok(true)
}
