//! Letting Odoo try an import's rows, and keep nothing.

use odoo_client::importer::{Answer, Mode};
use odoo_client::{Call, Fault, Object};
use sdd_base::{refuse, text};

use super::file_records::FileRecord;
use super::importer::{Chunk, ChunkSize, MESSAGES_SHOWN, Part, list_complaints};
use super::job::ImportJob;
use super::parents::Parents;
use crate::data::image::Images;
use crate::error::{Error, Result, refusal};
use crate::functional::batch::Batch;
use crate::functional::work::Work;
use crate::phrase::{Phrase, say};

/// What the person must know of how an import will run.
pub struct Outlook {
    pub terms: Phrase,
    /// Whether the dry run must wait for another import.
    pub is_postponed: bool,
}

/// Refuses with the bad rows, if there are any.
pub fn before_approval(work: &Work, batch: &Batch, context: &Object) -> Result<Outlook> {
    let images = Images::in_one_language(&work.client, context);
    let known = work.load_records(batch)?;
    let job = ImportJob::open(work, &images, batch, known.get(&0))?;
    let awaited = job.awaited_batches();
    if !awaited.is_empty() {
        let terms = say!("import.dry_run_later", batches = Phrase::list(awaited, 10));
        return Ok(Outlook {
            terms,
            is_postponed: true,
        });
    }
    let size = try_all(work, &job, context)?;
    let accepted = describe_dry_run(&job);
    let chunks = say!("import.chunks", size = size.for_import());
    let terms = Phrase::sentences([accepted, chunks]);
    Ok(Outlook {
        terms,
        is_postponed: false,
    })
}

/// Says which rows Odoo has tried, after a dry run that found no bad one.
fn describe_dry_run(job: &ImportJob) -> Phrase {
    let is_untried = |record: &&FileRecord| {
        let is_update = record.must_be_sent() && record.existing.is_some();
        record.awaits_variant() || (is_update && job.names_new_row(record))
    };
    let untried: Vec<_> = job.records.iter().filter(is_untried).collect();
    if untried.is_empty() {
        return say!("import.dry_run_passed");
    }
    let rows = untried.iter().map(|record| job.row_number(record));
    let rows = Phrase::list(rows, 10);
    say!("import.dry_run_in_part", count = untried.len(), rows)
}

/// Lets Odoo try every row that is left to send. Returns the size of chunk that went through.
pub fn try_all(work: &Work, job: &ImportJob, context: &Object) -> Result<ChunkSize> {
    let context = job.context(context);
    let mut complaints = Vec::new();
    let mut start = job.start;
    let parents = Parents::of(&job.table, &job.records);
    // Only Odoo knows for certain which row a name stands for.
    let mut size = if job.table.is_recursive() {
        ChunkSize::WHOLE_FILE
    } else {
        ChunkSize::USUAL
    };
    while start < job.records.len() && complaints.len() <= MESSAGES_SHOWN {
        work.cx.cancel().check()?;
        work.supervisor.require_not_stopped()?;
        let mut chunk = Chunk::starting_at(job, start, Mode::DryRun, size);
        let half = chunk.halved();
        chunk.add_ancestors(start, &parents);
        let calls = match (chunk.upload(&context), half) {
            (Err(Fault::TooLarge), Some(half)) => {
                size = half;
                continue;
            }
            (upload, _) => upload.map_err(|fault| explain(&chunk.parts[0], &fault))?,
        };
        for (part, call) in chunk.parts.iter().zip(&calls) {
            complaints.extend(try_part(work, part, call)?);
        }
        start = chunk.end;
    }
    if !complaints.is_empty() {
        refuse!(
            "The dry run found bad rows, so nothing was imported. Correct the mapping, or leave \
             them out with options.skip_rows, or have the file corrected:{}",
            list_complaints(complaints)
        );
    }
    Ok(size)
}

fn explain(part: &Part, fault: &Fault) -> Error {
    if fault.is_unanswered() {
        let row = part.job.row_number(part.records[0]);
        return refusal!("The dry run failed from row {row} on: {fault}");
    }
    refusal!(
        "The dry run failed: {fault}\nCheck that this user may import {}, and that the app \
         base_import is installed.",
        part.job.model
    )
}

/// Returns Odoo's complaints.
fn try_part(work: &Work, part: &Part, call: &Call) -> Result<Vec<String>> {
    let answer: Answer = work
        .client
        .fetch(call)
        .map_err(|fault| explain(part, &fault))?;
    let made = answer.ids().len();
    if answer.messages.is_empty() && made != part.records.len() {
        refuse!(
            "Odoo's importer made {made} of {} in the dry run, so it does not read the rows as \
             expected on this version. Import the file in Odoo itself.",
            text::count(part.records.len(), "record")
        );
    }
    Ok(part.complaints(&answer.messages))
}
