//! Which of a spec's batches can go to another instance, and in which order.

use std::collections::BTreeSet;

use sdd_base::digest::Digest;
use sdd_base::text;
use serde_json::{Value, json};

use super::batch::{Batch, Scope};
use super::halt::{Halt, Status, halt};
use super::import::DATABASE_ID;
use super::run::{Record, Run};
use super::work::Work;
use crate::data::image::{Images, each};
use crate::error::Result;

/// The first company has this id in every database.
const MAIN_COMPANY: i64 = 1;

/// The plan's batches that are applied somewhere as they are planned now, in the order in which
/// they first were. `only` limits them to these ids.
pub fn applied_batches(work: &Work, only: &[&str]) -> Result<Vec<Batch>, Halt> {
    let run = work.load_run()?;
    let mut batches = work.plan.all();
    batches.retain(|batch| batch.scope == Scope::Apply && !batch.is_read_only());
    batches.retain(|batch| first_applied(&run, batch).is_some());
    for id in only {
        work.plan.batch(id)?;
        if !batches.iter().any(|batch| batch.id == *id) {
            halt!(
                Status::Rejected,
                "Batch {id} is not applied on any instance as it is planned now. Apply it where the \
                 plan is for first."
            );
        }
    }
    batches.retain(|batch| only.is_empty() || only.contains(&batch.id.as_str()));
    if batches.is_empty() {
        halt!(
            Status::Rejected,
            "No batch of this spec is applied on any instance yet."
        );
    }
    batches.sort_by_cached_key(|batch| first_applied(&run, batch));
    Ok(batches)
}

/// When a batch with this id first ran, if the batch is whole on some target.
fn first_applied(run: &Run, batch: &Batch) -> Option<String> {
    let own = || run.ops.iter().filter(|record| record.batch_id == batch.id);
    let targets: BTreeSet<_> = own().filter_map(|record| record.target).collect();
    let is_whole_on = |target| {
        let records = run.records(batch, target);
        records.len() == batch.operations.len() && records.values().all(Record::is_in_effect)
    };
    if !targets.into_iter().any(is_whole_on) {
        return None;
    }
    let done = own().filter(|record| record.is_in_effect());
    done.map(|record| record.result_at.clone()).min()
}

/// The order in which the batches last changed the instance that they were made on. It differs from
/// their first order where one was corrected later.
pub fn in_order_of_last_change<'b>(work: &Work, batches: &'b [Batch]) -> Result<Vec<&'b Batch>> {
    let run = work.load_run()?;
    let mut ordered: Vec<_> = batches.iter().collect();
    ordered.sort_by_cached_key(|batch| last_change(&run, batch, home_of(&run, batch)));
    Ok(ordered)
}

/// Whether one of the `earlier` batches has changed this target after the batch, and so may have
/// replaced a value that the batch had replaced at home.
pub fn is_overtaken(work: &Work, batch: &Batch, earlier: &[&Batch]) -> Result<bool> {
    let run = work.load_run()?;
    let here = Some(work.target());
    let own = last_change(&run, batch, here);
    Ok(earlier
        .iter()
        .any(|other| last_change(&run, other, here) > own))
}

/// The target on which a batch with this id first ran.
fn home_of(run: &Run, batch: &Batch) -> Option<Digest> {
    let own = run
        .ops
        .iter()
        .filter(|record| record.batch_id == batch.id && record.is_in_effect());
    own.min_by_key(|record| &record.result_at)?.target
}

fn last_change(run: &Run, batch: &Batch, target: Option<Digest>) -> Option<String> {
    let records = run.records(batch, target?).into_values();
    let changes = records.filter(|record| record.is_in_effect() && !record.lines.is_empty());
    changes.map(|record| record.result_at).max()
}

/// Refuses a batch that gives a record by its id, which means another record in another database.
pub fn require_portable(work: &Work, batch: &Batch) -> Result<(), Halt> {
    if work.load_records(batch)?.values().any(Record::is_in_effect) {
        return Ok(());
    }
    let images = Images::new(&work.client, &batch.context);
    for (index, op) in batch.operations.iter().enumerate() {
        let mut places = Vec::new();
        if op.listed_records().iter().any(Value::is_u64) {
            places.push("args".to_owned());
        }
        if batch
            .companies
            .iter()
            .any(|company| is_id(company) && *company != MAIN_COMPANY)
        {
            places.push("companies".to_owned());
        }
        let identity: Vec<_> = op
            .identity
            .iter()
            .map(|part| json!([part.field, "=", part.value]))
            .collect();
        if has_term_with_id(&json!([identity, op, batch.companies])) {
            places.push("an identity or a domain".to_owned());
        }
        let columns = op.import.iter().flat_map(|import| &import.columns);
        let paths = columns.filter_map(|column| column.field.clone());
        places.extend(paths.filter(|path| path.ends_with(DATABASE_ID)));
        for values in op.value_sets() {
            add_fields_with_ids(&images, &op.model, values, &mut places)?;
        }
        if !places.is_empty() {
            halt!(
                Status::Rejected,
                "{} of batch {} gives an id in {}, and ids differ between databases. Plan and apply \
                 it again with xmlId, identity, $ref or $find, or with a key for an import.",
                batch.operation_title(index),
                batch.id,
                text::list(places, 10)
            );
        }
    }
    Ok(())
}

fn add_fields_with_ids(
    images: &Images,
    model: &str,
    values: &Value,
    places: &mut Vec<String>,
) -> Result<()> {
    let fields = images.fields(model)?;
    for (name, value) in values.as_object().into_iter().flatten() {
        let Some(related) = fields
            .by_name
            .get(name)
            .and_then(|field| field.relation.as_deref())
        else {
            continue;
        };
        let mut has_id = false;
        for item in each(value) {
            // A command is its number, an id or 0, and values or ids.
            has_id |= is_id(item) || is_id(&item[1]) || each(&item[2]).iter().any(is_id);
            if item[2].is_object() {
                add_fields_with_ids(images, related, &item[2], places)?;
            }
        }
        if has_id {
            places.push(name.clone());
        }
    }
    Ok(())
}

/// Whether a domain anywhere in the value has a term such as `["country_id", "=", 68]`.
fn has_term_with_id(value: &Value) -> bool {
    match value {
        Value::Array(items) => match &items[..] {
            [Value::String(field), Value::String(_), ids]
                if text::regex!(r"(^|[._])ids?$").is_match(field) =>
            {
                each(ids).iter().any(is_id) || has_term_with_id(ids)
            }
            _ => items.iter().any(has_term_with_id),
        },
        Value::Object(parts) => parts.values().any(has_term_with_id),
        _ => false,
    }
}

fn is_id(value: &Value) -> bool {
    value.as_u64().is_some_and(|id| id > 0)
}
