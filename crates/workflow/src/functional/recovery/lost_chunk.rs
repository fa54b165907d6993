//! An interrupted import. A chunk is one transaction, and its new records have XML ids, so those
//! tell whether it has arrived.

use odoo_client::xml_ids;

use super::trace::{Conclusion, is_unanswered, why_too_early};
use crate::checkpoint::journal::{Creation, Entry};
use crate::data::image::Images;
use crate::data::{self, JournaledCall};
use crate::error::{Result, answered};
use crate::functional::batch::Batch;
use crate::functional::change::companies::images_under;
use crate::functional::import::ImportJob;
use crate::functional::run::Record;
use crate::functional::work::Work;

/// Sets the import's progress by what became of its last chunk. `calls` are those of the last
/// attempt. It never finds the import applied, because `apply` must still go through the rest.
pub fn examine(
    work: &Work,
    batch: &Batch,
    record: &mut Record,
    mut calls: Vec<Entry>,
) -> Result<Conclusion> {
    let call = match calls.pop() {
        Some(call) if record.import.is_chunk_on_its_way() => call,
        _ => {
            record.import.give_up_chunk();
            return Ok(Conclusion::Unfinished);
        }
    };
    let creation = call
        .intent
        .births
        .iter()
        .find(|creation| creation.under.is_none());
    let created_count = creation.map_or(0, |creation| creation.count);
    let updated_count = call.intent.ids.len();

    if is_unanswered(&call) {
        let images = Images::new(&work.client, &call.intent.context);
        let for_file = images_under(&images, &call.intent.context);
        let mut created = Vec::new();
        if let Some(creation) = creation {
            let Some(job) = reopen(work, &for_file, batch, record)? else {
                return Ok(Conclusion::Undecidable(
                    "its file is no longer the one that was being sent. Put that file back"
                        .to_owned(),
                ));
            };
            created = find_created(work, &job, record, creation)?;
        }
        if created.is_empty() && !has_effects(&images, &call)? {
            return Ok(judge_missing(record, &call));
        }
        JournaledCall::resume(call).record_late_success(work.project(), &images, created)?;
    }
    record.import.count(created_count, updated_count);
    record.import.finish_chunk();
    Ok(Conclusion::Unfinished)
}

/// The import's job, if its file and its mapping are still those that were being sent.
fn reopen<'a>(
    work: &Work,
    images: &'a Images<'a>,
    batch: &'a Batch,
    record: &Record,
) -> Result<Option<ImportJob<'a>>> {
    let job = answered(ImportJob::open(work, images, batch, Some(record)))?;
    Ok(job.filter(|job| record.import.rows == Some(job.digest)))
}

/// The ids, in order, of the chunk's records that are newer than the call.
fn find_created(
    work: &Work,
    job: &ImportJob,
    record: &Record,
    creation: &Creation,
) -> Result<Vec<i64>> {
    let chunk = &job.records[record.import.done..record.import.sending];
    let names: Vec<_> = chunk.iter().map(|record| record.xml_id.clone()).collect();
    let mut created: Vec<_> = xml_ids::existing(&work.client, &names)?
        .into_values()
        .map(|found| found.id)
        .filter(|id| *id > creation.floor)
        .collect();
    created.sort_unstable();
    Ok(created)
}

fn has_effects(images: &Images, call: &Entry) -> Result<bool> {
    let outcome = data::look_again(images, &call.intent)?;
    Ok(outcome.effects.is_some_and(|effects| !effects.is_empty()))
}

/// A chunk that only updates can be sent again at once. One that creates must not run twice.
fn judge_missing(record: &mut Record, call: &Entry) -> Conclusion {
    let creates_records = !call.intent.births.is_empty();
    if creates_records && let Some(why) = why_too_early(call) {
        return Conclusion::Undecidable(why);
    }
    record.import.give_up_chunk();
    Conclusion::Unfinished
}
