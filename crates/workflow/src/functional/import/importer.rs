//! Handing rows to Odoo's importer: for its suggestions, as a dry run, and as chunks to import.

use std::iter;

use odoo_client::importer::{self, Answer, Message, Mode, Preview};
use odoo_client::{Call, Client, Fault, Object};
use sdd_base::{refuse, text};

use super::cell::Cell;
use super::file_records::FileRecord;
use super::job::ImportJob;
use super::mapping::{MappedColumn, XML_ID};
use super::parents::Parents;
use super::table::Table;
use crate::data::image::Images;
use crate::error::{Result, refusal};
use crate::functional::batch::Batch;
use crate::functional::work::Work;

/// Records in one call. Odoo Online ends a request after some minutes.
const CHUNK_SIZE: usize = 500;
const MESSAGES_SHOWN: usize = 20;
const ROWS_PREVIEWED: usize = 10;

/// What Odoo makes of the header and the first rows.
pub fn suggest_fields(client: &Client, model: &str, table: &Table) -> Result<Preview> {
    let first_rows = table.rows.iter().take(ROWS_PREVIEWED);
    let texts = first_rows.map(|row| row.cells.iter().map(Cell::text).collect());
    let file = iter::once(table.headers.clone()).chain(texts);
    let id = importer::create(client, model, file, &Object::new())?;
    Ok(importer::preview(client, id)?)
}

/// How many records a chunk may hold.
#[derive(Clone, Copy)]
pub struct ChunkSize(usize);

impl ChunkSize {
    pub const USUAL: Self = Self(CHUNK_SIZE);
    const WHOLE_FILE: Self = Self(usize::MAX);
}

/// The records that go to the importer in one call, which is one transaction.
pub struct Chunk<'a> {
    job: &'a ImportJob<'a>,
    mode: Mode,
    /// Empty if none of the job's remaining records must be sent.
    pub records: Vec<&'a FileRecord>,
    /// The place in the job at which the next chunk starts.
    pub end: usize,
}

impl<'a> Chunk<'a> {
    /// The next records that must be sent, from the place `start` on.
    pub fn starting_at(job: &'a ImportJob<'a>, start: usize, mode: Mode, size: ChunkSize) -> Self {
        // An empty line column deletes a record's lines, so updates go apart, without those
        // columns.
        let keeps_updates_apart =
            mode == Mode::Import && job.table.columns.iter().any(|column| column.is_line);

        let mut records: Vec<&FileRecord> = Vec::new();
        let mut end = job.records.len();
        for (place, record) in job.records.iter().enumerate().skip(start) {
            if !record.must_be_sent() {
                continue;
            }
            let is_of_other_kind = records
                .first()
                .is_some_and(|first| first.existing.is_some() != record.existing.is_some());
            if records.len() == size.0 || (keeps_updates_apart && is_of_other_kind) {
                end = place;
                break;
            }
            records.push(record);
        }
        Self {
            job,
            mode,
            records,
            end,
        }
    }

    /// The size to go on with, after a web server has refused this chunk for its size. `None` if it
    /// cannot be halved.
    pub fn halved(&self) -> Option<ChunkSize> {
        let half = self.records.len() / 2;
        (half > 0).then_some(ChunkSize(half.min(CHUNK_SIZE)))
    }

    /// The same chunk, after the new records of earlier chunks that its own records name. A dry run
    /// keeps nothing, so a row finds another one only within the same call.
    fn with_ancestors(&self, start: usize, parents: &Parents) -> Self {
        let all = parents.with_ancestors((start..self.end).collect());
        let earlier = all.range(..start).map(|place| &self.job.records[*place]);
        let new = earlier.filter(|record| record.existing.is_none());
        Self {
            records: new.chain(self.records.iter().copied()).collect(),
            ..*self
        }
    }

    /// The ids of the records that it updates.
    pub fn existing_ids(&self) -> Vec<i64> {
        self.records
            .iter()
            .filter_map(|record| record.existing)
            .collect()
    }

    /// Makes an importer that holds the records, and returns the call that runs it.
    pub fn upload(&self, context: &Object) -> Result<Call, Fault> {
        let job = self.job;
        let creates = self.records.iter().any(|record| record.existing.is_none());
        let columns: Vec<_> = job
            .table
            .columns
            .iter()
            .filter(|column| column.path != XML_ID && (creates || !column.is_line))
            .collect();
        let mut fields = vec![XML_ID.to_owned()];
        fields.extend(columns.iter().map(|column| column.path.clone()));

        let rows = self
            .records
            .iter()
            .flat_map(|record| rows_for_importer(record, &columns));
        let file = iter::once(fields.clone()).chain(rows);
        let client = job.images.client;
        let id = importer::create(client, job.model, file, context)?;
        let mut call = importer::import_call(client, id, &fields, self.mode)?.under(context);
        if let Some(zone) = &job.table.time_zone {
            call.context.insert("tz".to_owned(), zone.as_str().into());
        }
        Ok(call)
    }

    /// Odoo's complaints, each under the row number and the header that the user sees.
    pub fn complaints(&self, messages: &[Message]) -> Vec<String> {
        let table = &self.job.table;
        let rows = self.records.iter().flat_map(|record| &record.rows);
        let row_numbers: Vec<_> = rows.map(|row| table.row_numbers[*row]).collect();

        let mut complaints = Vec::new();
        for message in messages {
            let rows = describe_rows(message, &row_numbers);
            let column = match message
                .field
                .as_str()
                .and_then(|field| table.column_for(field))
            {
                Some(column) => format!(", column {}", text::quote(&column.header, 60)),
                None => String::new(),
            };
            let words = text::clip(&text::one_line(&message.message), 250);
            complaints.push(format!("{rows}{column}: {words}"));
        }
        complaints
    }
}

/// The record's rows, with its XML id at the start of the first.
fn rows_for_importer(record: &FileRecord, columns: &[&MappedColumn]) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for &row in &record.rows {
        let xml_id = if row == record.own_row() {
            record.xml_id.as_str()
        } else {
            ""
        };
        let mut cells = vec![xml_id.to_owned()];
        cells.extend(columns.iter().map(|column| column.values[row].clone()));
        rows.push(cells);
    }
    rows
}

/// The rows that a message is about. Odoo counts the rows of the chunk, whose numbers in the
/// user's file are `row_numbers`.
fn describe_rows(message: &Message, row_numbers: &[usize]) -> String {
    if let Some(rows) = &message.rows
        && let Some(from) = row_numbers.get(rows.from)
        && let Some(to) = row_numbers.get(rows.to)
    {
        if from == to {
            return format!("Row {from}");
        }
        return format!("Rows {from} to {to}");
    }
    let first = row_numbers[0];
    let last = row_numbers[row_numbers.len() - 1];
    format!("Among rows {first} to {last}")
}

/// The first complaints, each on a new line.
pub fn list_complaints(mut complaints: Vec<String>) -> String {
    let more = complaints.len().saturating_sub(MESSAGES_SHOWN);
    if more > 0 {
        complaints.truncate(MESSAGES_SHOWN);
        complaints.push(format!("and {more} more"));
    }
    format!("\n- {}", complaints.join("\n- "))
}

/// Lets Odoo try every row that is left to send. Refuses with the bad rows, if there are any.
/// Otherwise it returns what the person must know of how the import will run.
pub fn dry_run(work: &Work, batch: &Batch, context: &Object) -> Result<String> {
    let images = Images::in_one_language(&work.client, context);
    let known = work.load_records(batch)?;
    let job = ImportJob::open(work, &images, batch, known.get(&0))?;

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
        let chunk = Chunk::starting_at(&job, start, Mode::DryRun, size);
        if !chunk.records.is_empty() {
            let tried = chunk.with_ancestors(start, &parents);
            match (tried.upload(context), chunk.halved()) {
                (Err(Fault::TooLarge), Some(half)) => {
                    size = half;
                    continue;
                }
                (upload, _) => complaints.extend(try_chunk(work, &tried, upload)?),
            }
        }
        start = chunk.end;
    }
    if !complaints.is_empty() {
        refuse!(
            "The dry run found bad rows, so the person was not asked and nothing was imported. \
             Correct the file and prepare it again:{}",
            list_complaints(complaints)
        );
    }
    Ok(format!(
        "Odoo's dry run accepted every row. They go in chunks of {}; if one fails, those \
         before it stay. compensate removes the created records.",
        size.0.min(CHUNK_SIZE)
    ))
}

/// The dry run of one chunk. Returns Odoo's complaints.
fn try_chunk(work: &Work, chunk: &Chunk, upload: Result<Call, Fault>) -> Result<Vec<String>> {
    let answer = upload.and_then(|call| work.client.fetch::<Answer>(&call));
    let answer = answer.map_err(|fault| {
        if fault.is_unanswered() {
            let row = chunk.job.row_number(chunk.records[0]);
            return refusal!("The dry run failed from row {row} on: {fault}");
        }
        refusal!(
            "The dry run failed: {fault}\nCheck that this user may import {}, and that the app \
             base_import is installed.",
            chunk.job.model
        )
    })?;
    let made = answer.ids().len();
    if answer.messages.is_empty() && made != chunk.records.len() {
        refuse!(
            "Odoo's importer made {made} of {} in the dry run, so it does not read the rows as \
             expected on this version. Import the file in Odoo itself.",
            text::count(chunk.records.len(), "record")
        );
    }
    Ok(chunk.complaints(&answer.messages))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fuzz_import_answers() {
        let samples = [
            concat!(
                r#"{"ids":false,"messages":["#,
                r#"{"message":"No é","field":"name","rows":{"from":0,"to":1}},"#,
                r#"{"message":"x","rows":{"from":2,"to":2}}]}"#,
            ),
            r#"{"ids":[1,2],"messages":[]}"#,
        ];
        sdd_base::fuzz::run(&samples, |json| {
            let Ok(answer) = serde_json::from_str::<Answer>(json) else {
                return;
            };
            answer.ids();
            // Whatever Odoo counts, only rows of the user's file are named.
            let own_rows = text::regex!(r"^(Row [457]|(Rows|Among rows) [457] to [457])$");
            for message in &answer.messages {
                assert!(own_rows.is_match(&describe_rows(message, &[4, 5, 7])));
            }
        });
    }
}
