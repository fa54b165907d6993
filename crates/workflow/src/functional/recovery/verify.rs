//! Reading Odoo again: is each applied batch still so?

use std::collections::HashMap;

use odoo_client::fields::Field;
use sdd_base::digest::Digest;
use sdd_base::{clock, refuse, text};

use crate::context::Context;
use crate::data::image::Images;
use crate::error::Result;
use crate::functional::batch::{Batch, Scope, Verb};
use crate::functional::change::{Change, ConditionKind};
use crate::functional::diff::{DiffInput, Differ, KnownIds, read_back, words};
use crate::functional::folder::lock_batches;
use crate::functional::halt::Halt;
use crate::functional::run::{self, BatchOnTarget, Record, Records, Run, Verification};
use crate::functional::work::{Documents, Supervisor, Work};

const PROBLEMS_SHOWN: usize = 20;

/// One batch, and what is wrong with it in Odoo.
pub struct Checked {
    pub batch: Batch,
    /// `None` if it has not run on this target, or was taken back.
    pub problems: Option<Vec<String>>,
}

pub struct Verified {
    pub batches: Vec<Checked>,
    pub verification: Verification,
}

/// Checks every batch that changes something, and keeps the outcome for the runbook.
pub fn verify(work: &Work) -> Result<Verified, Halt> {
    let _lock = lock_batches(work.project())?;
    let mut run = work.load_run()?;
    let mut batches = Vec::new();
    for batch in work.plan.all() {
        if !batch.is_read_only() && batch.scope != Scope::Compensate {
            let problems = find_problems(work, &batch, &run)?;
            batches.push(Checked { batch, problems });
        }
    }
    let verification = sum_up(work, &run, &batches);
    run.verified = Some(verification.clone());
    run.save(work.project())?;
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
        let holds = find_problems(&work, &batch, &run)?.is_some_and(|problems| problems.is_empty());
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
        .flat_map(|checked| &checked.problems)
        .all(Vec::is_empty);
    if let Some(record) = run.unsettled_on(work.target()).next() {
        holds = false;
        lines.push(format!(
            "Batch {}: an outcome is unknown; call operation=reconcile.",
            record.batch_id
        ));
    }
    if batches.iter().all(|checked| checked.problems.is_none()) {
        holds = false;
        lines.push("No batch is applied on this target, so nothing is verified.".to_owned());
    }
    let redactor = &work.cx.redactor;
    Verification {
        at: clock::now(),
        target: work.client.target().to_string(),
        holds,
        lines: lines
            .iter()
            .map(|line| redactor.known(line).into_owned())
            .collect(),
    }
}

fn describe(Checked { batch, problems }: &Checked) -> Vec<String> {
    let id = &batch.id;
    match problems.as_deref() {
        None => vec![format!(
            "Batch {id}: not applied on this target, so not checked."
        )],
        Some([]) if batch.is_import() => {
            vec![format!(
                "Batch {id}: holds; each row of the file has its record."
            )]
        }
        Some([]) => {
            let operations = text::count(batch.operations.len(), "operation");
            vec![format!("Batch {id}: holds; {operations} read back.")]
        }
        Some(problems) => problems
            .iter()
            .take(PROBLEMS_SHOWN)
            .map(|problem| format!("Batch {id}: FAILS. {problem}"))
            .collect(),
    }
}

/// What is wrong with the batch. `None` if it has not run on this target, or was taken back.
fn find_problems(work: &Work, batch: &Batch, run: &Run) -> Result<Option<Vec<String>>> {
    let known = run.records(batch, work.target());
    if !has_reached_target(work, batch, &known)? {
        return Ok(None);
    }
    let is_applied = |index: &usize| known.get(index).is_some_and(Record::is_in_effect);
    if let Some(index) = batch.indexes().find(|index| !is_applied(index)) {
        let title = batch.operation_title(index);
        let problem = format!("{title} is not applied. Finish the batch, or take it back.");
        return Ok(Some(vec![problem]));
    }

    let history = History::of(run, work.target());
    let input = DiffInput {
        work,
        images: &Images::new(&work.client, &batch.context),
        batch,
        known: &known,
    };
    let mut differ = Differ::new(input, batch.indexes(), KnownIds::Trusted)?;
    let mut problems = Vec::new();
    for record in known.values() {
        problems.extend(check_operation(input, &mut differ, &history, record)?);
    }
    Ok(Some(problems))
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

/// What is wrong with one applied operation. What a later operation has changed is checked with
/// that operation, and is no problem of this one.
fn check_operation(
    input: DiffInput,
    differ: &mut Differ,
    history: &History,
    own: &Record,
) -> Result<Vec<String>> {
    let op = &input.batch.operations[own.index];
    let later: Vec<_> = own
        .ids
        .iter()
        .flat_map(|id| history.after(own, *id))
        .collect();
    let is_deleted_later = later.iter().any(|other| other.method == "unlink");
    let mut step = match differ.step(own.index) {
        Ok(step) => step,
        Err(error) => {
            differ.resolver.note_records(own.index, &own.ids);
            return Ok(if is_deleted_later {
                Vec::new()
            } else {
                vec![error.to_string()]
            });
        }
    };

    let fields = input.images.fields(&op.model)?;
    step.changes.retain_mut(|change| match change {
        Change::Update { id, to, .. } => {
            to.retain(|name, _| {
                let mut later = history.after(own, *id);
                !later.any(|other| overwrites(other, own, op.verb(), name, &fields.by_name[name]))
            });
            !to.is_empty()
        }
        // A business method is judged by its postcondition alone.
        Change::Run { .. } => false,
        // Odoo may keep an imported value in a form of its own.
        Change::Import { new: 0, .. } => false,
        _ => !is_deleted_later,
    });

    let title = input.batch.operation_title(own.index);
    let mut problems = Vec::new();
    let postcondition = ConditionKind::Postcondition;
    if later.is_empty()
        && let Some(why) = read_back::why_condition_fails(input.work, op, &step, postcondition)?
    {
        problems.push(format!("{title}: its postcondition fails: {why}."));
    }
    if !step.is_already_so() {
        let repair = text::clip(&words::describe_step(input.images, op, &step)?, 400);
        problems.push(format!("{title} is no longer so. To mend it: {repair}"));
    }
    Ok(problems)
}

/// Whether `later` may have replaced the value that `own` gave a field. A field has a value of its
/// own in each language if it is translated, and in each company if it is a setting or depends on
/// the company.
fn overwrites(later: &Record, own: &Record, own_verb: Verb, name: &str, field: &Field) -> bool {
    let may_change_any_field = later.fields.is_empty();
    if may_change_any_field {
        return true;
    }
    let is_per_company = field.company_dependent || own_verb == Verb::Settings;
    later.fields.contains(name)
        && (!field.translate || later.lang == own.lang)
        && (!is_per_company || later.companies.first() == own.companies.first())
}

/// The operations in effect that have changed each record on one target.
struct History<'a> {
    by_model_and_id: HashMap<(&'a str, i64), Vec<&'a Record>>,
}

impl<'a> History<'a> {
    fn of(run: &'a Run, target: Digest) -> Self {
        let mut by_model_and_id: HashMap<_, Vec<_>> = HashMap::new();
        for record in &run.ops {
            // An operation that was already so has no lines.
            if !record.is_in_effect() || !record.is_on(target) || record.lines.is_empty() {
                continue;
            }
            for id in &record.ids {
                let key = (record.model.as_str(), *id);
                by_model_and_id.entry(key).or_default().push(record);
            }
        }
        Self { by_model_and_id }
    }

    /// The operations that changed one of the records of `own` after it.
    fn after(&'a self, own: &'a Record, id: i64) -> impl Iterator<Item = &'a Record> {
        let all = self.by_model_and_id.get(&(own.model.as_str(), id));
        all.into_iter()
            .flatten()
            .copied()
            .filter(move |other| is_later(other, own))
    }
}

/// Within a batch the order of its operations counts, and between batches the time.
fn is_later(other: &Record, own: &Record) -> bool {
    if other.batch_id == own.batch_id && !other.is_replaced {
        other.index > own.index
    } else {
        other.result_at > own.result_at
    }
}
