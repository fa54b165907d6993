//! Handing the rows to Odoo's importer: for its suggestions, as a dry run, and for good.

use odoo_client::importer::{
    Message, Preview, {self},
};
use odoo_client::{Call, Client, Fault, Object, xml_ids};
use sdd_base::{refuse, text};
use serde_json::json;

use super::job::{Item, Job};
use super::table::{Cell, Table};
use crate::checkpoint::journal::Entry;
use crate::data::image::Images;
use crate::data::{
    Action, Flight, Mutation, {self},
};
use crate::error::{Result, refusal};
use crate::functional::Work;
use crate::functional::apply::{Applying, Done, Stop};
use crate::functional::batch::Batch;
use crate::functional::change::Step;
use crate::functional::diff::images_under;
use crate::functional::reconcile::{Finding, is_unknown, traceless};
use crate::functional::run::{Imported, Record, Run, State};

/// Records in one call. Odoo Online ends a request after some minutes.
const CHUNK: usize = 500;
const MESSAGES_SHOWN: usize = 20;
const ROWS_PREVIEWED: usize = 10;

/// What Odoo makes of the header and the first rows.
pub fn suggest(client: &Client, model: &str, table: &Table) -> Result<Preview> {
    let rows = table
        .rows
        .iter()
        .take(ROWS_PREVIEWED)
        .map(|row| row.cells.iter().map(Cell::text).collect());
    let id = importer::create(
        client,
        model,
        [table.headers.clone()].into_iter().chain(rows),
        &Object::new(),
    )?;
    Ok(importer::preview(client, id)?)
}

/// The next records to send, from `start` on, and where they end.
fn chunk<'j>(job: &'j Job, start: usize, is_dry: bool) -> (Vec<&'j Item>, usize) {
    // A dry run keeps nothing, so a row finds an earlier one only within the same call.
    let size = if is_dry && job.mapped.is_recursive {
        job.items.len()
    } else {
        CHUNK
    };
    // An empty line column deletes a record's lines, so updates go apart, without those columns.
    let is_sorted = !is_dry && job.mapped.targets.iter().any(|target| target.is_line);
    let mut items: Vec<&Item> = Vec::new();
    for (place, item) in job
        .items
        .iter()
        .enumerate()
        .skip(start)
        .filter(|(_, item)| item.is_needed())
    {
        if items.len() == size
            || (is_sorted
                && items
                    .first()
                    .is_some_and(|first| first.existing.is_some() != item.existing.is_some()))
        {
            return (items, place);
        }
        items.push(item);
    }
    (items, job.items.len())
}

/// Makes an importer that holds the items, and returns the call that runs it.
fn load(job: &Job, items: &[&Item], context: &Object, is_dry: bool) -> Result<Call, Fault> {
    let creates = items.iter().any(|item| item.existing.is_none());
    let targets = || {
        job.mapped
            .targets
            .iter()
            .filter(|target| target.path != "id" && (creates || !target.is_line))
    };
    let fields: Vec<_> = ["id".to_owned()]
        .into_iter()
        .chain(targets().map(|target| target.path.clone()))
        .collect();
    let rows = items.iter().flat_map(|item| {
        item.rows.iter().map(|row| {
            let id = if *row == item.rows[0] {
                item.xml_id.clone()
            } else {
                String::new()
            };

            [id].into_iter()
                .chain(targets().map(|target| target.values[*row].clone()))
                .collect()
        })
    });
    let id = importer::create(
        job.images.client,
        &job.op.model,
        [fields.clone()].into_iter().chain(rows),
        context,
    )?;
    Ok(importer::execution(job.images.client, id, &fields, is_dry)?.under(context))
}

fn rows_of(message: &Message, numbers: &[usize]) -> String {
    match message
        .rows
        .as_ref()
        .and_then(|rows| Some((numbers.get(rows.from)?, numbers.get(rows.to)?)))
    {
        Some((from, to)) if from == to => format!("Row {from}"),
        Some((from, to)) => format!("Rows {from} to {to}"),
        None => format!(
            "Among rows {} to {}",
            numbers[0],
            numbers[numbers.len() - 1]
        ),
    }
}

/// Odoo's complaints, each under the row number that the user sees.
fn complaints(job: &Job, items: &[&Item], messages: &[Message]) -> Vec<String> {
    let numbers: Vec<_> = items
        .iter()
        .flat_map(|item| &item.rows)
        .map(|row| job.mapped.numbers[*row])
        .collect();
    let line = |message: &Message| {
        let place = rows_of(message, &numbers);
        let target = job
            .mapped
            .targets
            .iter()
            .find(|target| target.path.split('/').next() == message.field.as_str());
        let column = target
            .map(|target| format!(", column {}", text::quote(&target.header, 60)))
            .unwrap_or_default();
        format!(
            "{place}{column}: {}",
            text::clip(&text::one_line(&message.message), 250)
        )
    };
    messages.iter().map(line).collect()
}

fn listed(mut lines: Vec<String>) -> String {
    let more = lines.len().saturating_sub(MESSAGES_SHOWN);
    lines.truncate(MESSAGES_SHOWN);
    lines.extend((more > 0).then(|| format!("and {more} more")));
    format!("\n- {}", lines.join("\n- "))
}

/// Refuses with the bad rows. Otherwise, a sentence for the person.
pub fn dry_run(work: &Work, batch: &Batch, context: &Object) -> Result<String> {
    let images = Images::in_one_language(&work.client, context);
    let known = Run::load(work.project(), &work.plan.spec_id)?.records(batch, work.target());
    let job = Job::open(work, &images, batch, known.get(&0))?;
    let (mut start, mut bad) = (job.start, Vec::new());
    while start < job.items.len() && bad.len() <= MESSAGES_SHOWN {
        work.cx.cancel().check()?;
        work.frame.documents()?;
        let (items, end) = chunk(&job, start, true);
        if !items.is_empty() {
            let answer = load(&job, &items, context, true).and_then(|call| work.client.fetch::<importer::Answer>(&call)).map_err(|fault| {
                refusal!("The dry run failed: {fault}\nCheck that this user may import {}, and that the app base_import is installed.", job.op.model)
            })?;
            bad.extend(complaints(&job, &items, &answer.messages));
            if answer.messages.is_empty() && answer.ids().len() != items.len() {
                refuse!(
                    "Odoo's importer made {} of {} in the dry run, so it does not read the rows as expected on this version. Import the file in Odoo itself.",
                    answer.ids().len(),
                    text::count(items.len(), "record")
                );
            }
        }
        start = end;
    }
    if !bad.is_empty() {
        refuse!(
            "The dry run found bad rows, so the person was not asked and nothing was imported. Correct the file and prepare it again:{}",
            listed(bad)
        );
    }
    Ok(format!(
        "Odoo's dry run accepted every row. They go in chunks of {CHUNK}; if one fails, those before it stay. compensate removes the created records."
    ))
}

fn advance(import: &mut Imported, created: usize, updated: usize) {
    (import.done, import.created, import.updated) = (
        import.sending,
        import.created + created,
        import.updated + updated,
    );
}

pub fn apply(applying: &mut Applying, step: &Step) -> Result<Done, Stop> {
    let (work, batch) = (applying.work, applying.batch);
    let images = images_under(&applying.images, &step.context);
    let job = Job::open(work, &images, batch, applying.records.get(&0))?;
    let mut start = job.start;
    if start == 0 {
        let import = &mut applying.record(0).import;
        let was_whole = import.was_whole && import.rows == Some(job.digest);
        *import = Imported {
            rows: Some(job.digest),
            source: Some(job.source()),
            was_whole,
            ..Imported::default()
        };
    }
    while start < job.items.len() {
        applying.gate(&format!(
            "Imported {start} of {}",
            text::count(job.items.len(), "record")
        ))?;
        let (items, end) = chunk(&job, start, false);
        let record = applying.record(0);
        (record.import.sending, record.attempted_at) = (end, sdd_base::clock::now());
        let existing: Vec<_> = items.iter().filter_map(|item| item.existing).collect();
        if !items.is_empty() {
            applying.save()?;
            send(applying, &job, &items, &existing, &step.context).inspect_err(|stop| {
                if !matches!(stop, Stop::Unknown(_)) {
                    applying.record(0).import.sending = start;
                }
            })?;
        }
        advance(
            &mut applying.record(0).import,
            items.len() - existing.len(),
            existing.len(),
        );
        start = end;
    }
    let Imported {
        created, updated, ..
    } = applying.record(0).import;
    let value = json!({ "created": created, "updated": updated, "partial": false, "messages": [] });
    Ok(Done {
        index: 0,
        state: State::Applied,
        value,
        detail: format!("created {created}, updated {updated}"),
    })
}

fn send(
    applying: &Applying,
    job: &Job,
    items: &[&Item],
    existing: &[i64],
    context: &Object,
) -> Result<(), Stop> {
    let (work, execution) = (applying.work, load(job, items, context, false)?);
    let call = Call::new(&job.op.model, "import")
        .on(existing)
        .under(context);
    let action = Action::Import {
        shape: job.mapped.shape.clone(),
        new: items.len() - existing.len(),
    };
    let flight = applying.take_off(applying.foresee(&Mutation { call, action })?)?;
    let answer = match work.client.fetch::<importer::Answer>(&execution) {
        Ok(answer) if answer.ids().is_empty() => {
            flight.call_off(work.project())?;
            let bad = listed(complaints(job, items, &answer.messages));
            refuse!(
                "Odoo refused the chunk from row {} on, and kept nothing of it. The rows before it are imported.{bad}",
                job.number(items[0])
            )
        }
        answer => answer,
    };
    let created = answer.as_ref().map(|answer| {
        answer
            .ids()
            .into_iter()
            .filter(|id| !existing.contains(id))
            .collect()
    });
    flight.land(work.project(), &applying.images_for(context), created);
    match answer {
        Ok(answer) if answer.messages.is_empty() && answer.ids().len() == items.len() => Ok(()),
        Ok(answer) => refuse!(
            "Odoo imported {} of the {} from row {} on, or had remarks. Look at them; compensate takes them back.{}",
            answer.ids().len(),
            text::count(items.len(), "record"),
            job.number(items[0]),
            listed(complaints(job, items, &answer.messages))
        ),
        Err(Fault::Unknown(why)) => Err(Stop::Unknown(why)),
        Err(fault) => Err(fault.into()),
    }
}

/// A chunk is one transaction, and its new records have XML ids, so those tell whether it landed.
pub fn reconcile(
    work: &Work,
    batch: &Batch,
    record: &mut Record,
    entries: Vec<Entry>,
) -> Result<Finding> {
    let Some(entry) = entries
        .into_iter()
        .next_back()
        .filter(|_| record.import.sending > record.import.done)
    else {
        record.import.sending = record.import.done;
        return Ok(Finding::Open);
    };
    let (images, updated) = (
        Images::new(&work.client, &entry.intent.context),
        entry.intent.ids.len(),
    );
    let birth = entry
        .intent
        .births
        .iter()
        .find(|birth| birth.under.is_none())
        .cloned();
    if is_unknown(&entry) {
        let mut created = Vec::new();
        if let Some(birth) = &birth {
            let job = match Job::open(work, &images, batch, Some(record)) {
                Ok(job) if Some(job.digest) == record.import.rows => job,
                _ => {
                    return Ok(Finding::Undecidable(
                        "its file is no longer the one that was being sent. Put that file back"
                            .to_owned(),
                    ));
                }
            };
            let names: Vec<_> = job.items[record.import.done..record.import.sending]
                .iter()
                .map(|item| item.xml_id.clone())
                .collect();
            created.extend(
                xml_ids::find_all(&work.client, &names)?
                    .into_values()
                    .map(|(_, id)| id)
                    .filter(|id| *id > birth.floor),
            );
        }
        if created.is_empty()
            && data::look_again(&images, &entry.intent)?
                .effects
                .is_none_or(|effects| effects.is_empty())
        {
            let finding = if entry.intent.births.is_empty() {
                Finding::Open
            } else {
                traceless(&entry)
            };
            if matches!(finding, Finding::Open) {
                record.import.sending = record.import.done;
            }
            return Ok(finding);
        }
        created.sort_unstable();
        Flight::resume(entry).land_late(work.project(), &images, created)?;
    }
    advance(
        &mut record.import,
        birth.map_or(0, |birth| birth.count),
        updated,
    );
    Ok(Finding::Open)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fuzz_import_answers() {
        let samples = [
            r#"{"ids":false,"messages":[{"message":"No é","field":"name","rows":{"from":0,"to":1}},{"message":"x","rows":{"from":2,"to":2}}]}"#,
            r#"{"ids":[1,2],"messages":[]}"#,
        ];
        sdd_base::fuzz::run(&samples, |json| {
            let Ok(answer) = serde_json::from_str::<importer::Answer>(json) else {
                return;
            };
            answer.ids();
            for message in &answer.messages {
                // Whatever Odoo counts, only rows of the user's file are named.
                assert!(
                    text::regex!(r"^(Row [457]|(Rows|Among rows) [457] to [457])$")
                        .is_match(&rows_of(message, &[4, 5, 7]))
                );
            }
        });
    }
}
