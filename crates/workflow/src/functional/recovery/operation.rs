//! Whether one applied operation is still so, and if not, whether a later one is the cause.

use std::collections::HashMap;

use odoo_client::fields::Field;
use sdd_base::digest::Digest;
use sdd_base::text;

use crate::error::Result;
use crate::functional::batch::Verb;
use crate::functional::change::companies::images_under;
use crate::functional::change::{Change, ConditionKind, Step};
use crate::functional::diff::import::{self, ChangeWords};
use crate::functional::diff::{DiffInput, Differ, read_back, words};
use crate::functional::import::ImportJob;
use crate::functional::run::{Record, Run};

/// How Odoo differs from an operation. What a later operation of the same batch has changed is in
/// neither list, because the batch as a whole asks for it.
#[derive(Default)]
pub struct Differences {
    pub problems: Vec<String>,
    pub overwritten: Vec<Overwritten>,
}

/// Something that another batch has changed since.
pub struct Overwritten {
    pub by: String,
    /// It follows "batch X has".
    pub what: String,
}

impl Differences {
    fn put_down_to(&mut self, later: &Record, own: &Record, what: String) {
        if later.batch_id != own.batch_id {
            let by = later.batch_id.clone();
            self.overwritten.push(Overwritten { by, what });
        }
    }
}

pub fn check(
    input: DiffInput,
    differ: &mut Differ,
    history: &History,
    own: &Record,
) -> Result<Differences> {
    let op = &input.batch.operations[own.index];
    let later: Vec<_> = own
        .ids
        .iter()
        .flat_map(|id| history.after(own, *id))
        .collect();
    let deleter = later.iter().find(|other| other.method == "unlink");
    let mut found = Differences::default();
    let mut step = match differ.step(own.index) {
        Ok(step) => step,
        Err(error) if error.is_unanswered() => return Err(error),
        Err(error) => {
            differ.resolver.note_records(own.index, &own.ids);
            match deleter {
                Some(deleter) => found.put_down_to(deleter, own, "deleted its record".to_owned()),
                None => found.problems.push(error.to_string()),
            }
            return Ok(found);
        }
    };

    if input.batch.is_import() {
        check_import(input, &step, history, own, &mut found)?;
    }
    take_out_overwritten_values(input, history, own, &mut step, &mut found)?;
    step.changes.retain(|change| match (change, deleter) {
        (Change::Update { to, .. }, _) => !to.is_empty(),
        // A business method is judged by its postcondition alone, and an import has been.
        (Change::Run { .. } | Change::Import { .. }, _) => false,
        (_, Some(deleter)) => {
            found.put_down_to(deleter, own, "deleted its record".to_owned());
            false
        }
        (_, None) => true,
    });

    let title = input.batch.operation_title(own.index);
    let postcondition = ConditionKind::Postcondition;
    if let Some(why) = read_back::why_condition_fails(input.work, op, &step, postcondition)? {
        match later.last() {
            Some(last) => {
                let what = format!("changed its records, and its postcondition fails: {why}");
                found.put_down_to(last, own, what);
            }
            None => found
                .problems
                .push(format!("{title}: its postcondition fails: {why}.")),
        }
    }
    if !step.is_already_so() {
        let repair = text::clip(&words::describe_step(input.images, op, &step)?, 400);
        found
            .problems
            .push(format!("{title} is no longer so. To mend it: {repair}"));
    }
    Ok(found)
}

/// Compares each cell of an import with its record.
fn check_import(
    input: DiffInput,
    step: &Step,
    history: &History,
    own: &Record,
    found: &mut Differences,
) -> Result<()> {
    let images = images_under(input.images, &step.context);
    let job = ImportJob::open(input.work, &images, input.batch, Some(own))?;
    let words = ChangeWords::of(&job)?;
    let mut problems = Vec::new();
    let mut gone = Vec::new();
    for row in &job.records {
        let Some(id) = row.existing else {
            gone.push(job.row_number(row));
            continue;
        };
        let mut unexplained = Vec::new();
        for change in row
            .difference
            .changes
            .iter()
            .filter(|change| change.old.is_some())
        {
            let target = &job.table.columns[change.column].target;
            let later = history.after(own, id);
            let setters = later
                .filter(|other| overwrites(other, own, Verb::Import, &target.name, &target.field));
            match setters.last() {
                Some(last) => found.put_down_to(
                    last,
                    own,
                    format!("set another {} on {} {id}", target.name, own.model),
                ),
                None => unexplained.push(change),
            }
        }
        if !unexplained.is_empty() {
            problems.push(words.describe(row, unexplained.into_iter()));
        }
    }
    if !gone.is_empty() {
        let count = text::count(gone.len(), "record");
        problems.insert(
            0,
            format!(
                "There is {count} to create, for row {}.",
                text::list(gone, 10)
            ),
        );
    }
    problems.extend(import::missing_lines(&job).map(|rows| rows.to_string()));
    problems.extend(
        job.preparations(&step.context)
            .into_iter()
            .map(|step| step.sentence),
    );
    let title = input.batch.operation_title(own.index);
    for problem in problems {
        let repair = text::clip(&problem, 400);
        found
            .problems
            .push(format!("{title} is no longer so. To mend it: {repair}"));
    }
    Ok(())
}

fn take_out_overwritten_values(
    input: DiffInput,
    history: &History,
    own: &Record,
    step: &mut Step,
    found: &mut Differences,
) -> Result<()> {
    let op = &input.batch.operations[own.index];
    let fields = input.images.fields(&op.model)?;
    for change in &mut step.changes {
        let Change::Update { id, to, .. } = change else {
            continue;
        };
        to.retain(|name, _| {
            let field = &fields.by_name[name];
            let later = history.after(own, *id);
            let setters = later.filter(|other| overwrites(other, own, op.verb(), name, field));
            let Some(last) = setters.last() else {
                return true;
            };
            found.put_down_to(
                last,
                own,
                format!("set another {name} on {} {id}", op.model),
            );
            false
        });
    }
    Ok(())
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
pub struct History<'a> {
    by_model_and_id: HashMap<(&'a str, i64), Vec<&'a Record>>,
}

impl<'a> History<'a> {
    pub fn of(run: &'a Run, target: Digest) -> Self {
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
