//! Handing records to Odoo's importer, in chunks.

use std::collections::BTreeSet;
use std::iter;

use odoo_client::importer::{self, Message, Mode};
use odoo_client::users::UTC;
use odoo_client::{Call, Fault, Object};
use sdd_base::text;

use super::file_records::FileRecord;
use super::job::ImportJob;
use super::parents::Parents;
use super::target_field::{DATABASE_ID, XML_ID};

/// Records in one call. Odoo Online ends a request after some minutes.
const CHUNK_SIZE: usize = 500;
pub(super) const MESSAGES_SHOWN: usize = 20;

/// How many records a chunk may hold.
#[derive(Clone, Copy)]
pub struct ChunkSize(usize);

impl ChunkSize {
    pub const USUAL: Self = Self(CHUNK_SIZE);
    pub(super) const WHOLE_FILE: Self = Self(usize::MAX);

    /// How many records the import itself sends at a time, after a dry run of this size.
    pub(super) fn for_import(self) -> usize {
        self.0.min(CHUNK_SIZE)
    }
}

/// The next records of a job. The new ones go to the importer in one call, and the updates in
/// another, because Odoo 14 cannot read a file in which only some rows have an id.
pub struct Chunk<'a> {
    /// Those of the two calls that have any record, the creation first.
    pub parts: Vec<Part<'a>>,
    /// The place in the job at which the next chunk starts.
    pub end: usize,
}

/// The records of one call, which is one transaction. All are new, or none is.
pub struct Part<'a> {
    pub(super) job: &'a ImportJob<'a>,
    mode: Mode,
    pub records: Vec<&'a FileRecord>,
    /// The places of the columns that any of them needs. The others are not sent.
    columns: BTreeSet<usize>,
}

/// A new record needs every column, and an existing one those that change it.
fn needed_columns(job: &ImportJob, record: &FileRecord) -> Vec<usize> {
    match record.existing {
        Some(_) => record
            .difference
            .changes
            .iter()
            .map(|change| change.column)
            .collect(),
        None => job.table.value_columns().map(|(place, _)| place).collect(),
    }
}

impl<'a> Chunk<'a> {
    /// The next records that must be sent, from the place `start` on.
    pub fn starting_at(job: &'a ImportJob<'a>, start: usize, mode: Mode, size: ChunkSize) -> Self {
        let mut creations = Part::empty(job, mode);
        let mut updates = Part::empty(job, mode);
        let mut barred: BTreeSet<usize> = BTreeSet::new();
        let mut end = job.records.len();
        for (place, record) in job.records.iter().enumerate().skip(start) {
            if !record.must_be_sent() || record.awaits_variant() {
                continue;
            }
            let difference = &record.difference;
            let would_harm = difference
                .changes
                .iter()
                .any(|change| barred.contains(&change.column))
                || difference
                    .barred
                    .iter()
                    .any(|column| updates.columns.contains(column));
            if creations.records.len() + updates.records.len() == size.0 || would_harm {
                end = place;
                break;
            }
            if record.existing.is_none() {
                creations.add(record);
            } else if mode == Mode::Import || !job.names_new_row(record) {
                barred.extend(&difference.barred);
                updates.add(record);
            }
        }
        let mut parts = vec![creations, updates];
        parts.retain(|part| !part.records.is_empty());
        Self { parts, end }
    }

    /// The size to go on with, after a web server has refused this chunk for its size. `None` if it
    /// cannot be halved.
    pub fn halved(&self) -> Option<ChunkSize> {
        let count: usize = self.parts.iter().map(|part| part.records.len()).sum();
        (count > 1).then_some(ChunkSize((count / 2).min(CHUNK_SIZE)))
    }

    /// Puts the new records of earlier chunks that its own records name before those. A dry run
    /// keeps nothing, so a row finds another one only within the same call.
    pub(super) fn add_ancestors(&mut self, start: usize, parents: &Parents) {
        let all = parents.with_ancestors((start..self.end).collect());
        if let Some(part) = self.parts.iter_mut().find(|part| part.creates()) {
            let job = part.job;
            let earlier = all.range(..start).map(|place| &job.records[*place]);
            part.records
                .splice(..0, earlier.filter(|record| record.existing.is_none()));
        }
    }

    /// Makes an importer for each part, and returns the calls that run them.
    pub fn upload(&self, context: &Object) -> Result<Vec<Call>, Fault> {
        self.parts.iter().map(|part| part.upload(context)).collect()
    }
}

impl<'a> Part<'a> {
    fn empty(job: &'a ImportJob<'a>, mode: Mode) -> Self {
        Self {
            job,
            mode,
            records: Vec::new(),
            columns: BTreeSet::new(),
        }
    }

    fn add(&mut self, record: &'a FileRecord) {
        self.columns.extend(needed_columns(self.job, record));
        self.records.push(record);
    }

    fn creates(&self) -> bool {
        self.records[0].existing.is_none()
    }

    /// The ids of the records that it updates.
    pub fn existing_ids(&self) -> Vec<i64> {
        self.records
            .iter()
            .filter_map(|record| record.existing)
            .collect()
    }

    /// Values with the fields that it sets. They stand for each row's values in the journal.
    pub fn shape(&self) -> Object {
        let mut shape = Object::new();
        for place in &self.columns {
            self.job.table.columns[*place]
                .target
                .add_to_shape(&mut shape);
        }
        shape
    }

    fn upload(&self, context: &Object) -> Result<Call, Fault> {
        let job = self.job;
        let id_field = if self.creates() { XML_ID } else { DATABASE_ID };
        let mut fields = vec![id_field.to_owned()];
        // A dry run comes before the missing records are created, so it makes them by itself.
        let mut creatable = Vec::new();
        for &place in &self.columns {
            let column = &job.table.columns[place];
            let is_as_written = job.sent_as_written.contains(&place);
            fields.push(match column.target.relation() {
                Some(_) if !is_as_written => format!("{}/{DATABASE_ID}", column.target.path()),
                _ => column.path.clone(),
            });
            if column.creates_missing && self.mode == Mode::DryRun {
                creatable.push(column.path.as_str());
            }
        }
        let rows = self
            .records
            .iter()
            .flat_map(|record| self.rows_for_importer(record));
        let client = job.images.client;
        let id = importer::create(
            client,
            job.model,
            iter::once(fields.clone()).chain(rows),
            context,
        )?;
        let mut call =
            importer::import_call(client, id, &fields, &creatable, self.mode)?.under(context);
        call.context.insert("tz".to_owned(), UTC.into());
        // The importer looks each id up, and would not find an archived record.
        if !self.creates() {
            call.context.insert("active_test".to_owned(), false.into());
        }
        Ok(call)
    }

    fn rows_for_importer(&self, record: &FileRecord) -> Vec<Vec<String>> {
        let mut rows = Vec::new();
        for &row in record.rows_to_send() {
            let id = match record.existing {
                Some(id) => id.to_string(),
                None if row == record.own_row() => record.xml_id.clone(),
                None => String::new(),
            };
            let mut cells = vec![id];
            cells.extend(
                self.columns
                    .iter()
                    .map(|place| self.cell(record, row, *place)),
            );
            rows.push(cells);
        }
        rows
    }

    fn cell(&self, record: &FileRecord, row: usize, place: usize) -> String {
        let column = &self.job.table.columns[place];
        let difference = &record.difference;
        if let Some((_, kept)) = difference.kept.iter().find(|(own, _)| *own == place) {
            return kept.clone();
        }
        if row != record.own_row() && !column.is_line() {
            return String::new();
        }
        if self.job.sent_as_written.contains(&place) {
            return column.names(row).join(",");
        }
        let meant = self.job.meanings[place][row].as_cell();
        meant.unwrap_or_else(|| column.values[row].clone())
    }

    /// Odoo's complaints, each under the row number and the header that the user sees.
    pub fn complaints(&self, messages: &[Message]) -> Vec<String> {
        let table = &self.job.table;
        let rows = self.records.iter().flat_map(|record| record.rows_to_send());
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

#[cfg(test)]
mod tests {
    use odoo_client::importer::Answer;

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
