//! The diff of an import: how many records are new, which are updated, and some rows to look at.

use std::collections::BTreeMap;

use odoo_client::Object;
use odoo_facts::FieldKind;
use sdd_base::{refuse, text};
use serde_json::{Value, json};

use super::{doubles, surprises};
use crate::data::image::{ids_in, is_digest};
use crate::data::report::masked;
use crate::error::Result;
use crate::functional::batch::digest_of;
use crate::functional::change::Change;
use crate::functional::change::compare::as_text;
use crate::functional::import::{CellChange, FileRecord, ImportJob};

/// The diff shows this many of the first rows, and the last row.
const FIRST_ROWS_SHOWN: usize = 2;
/// Of the lines on updates. The file of an approval holds them twice, and may have 8 MiB.
const MAX_LISTED_BYTES: usize = 1_500_000;

pub fn change_left(job: &ImportJob) -> Result<Option<Change>> {
    let left: Vec<_> = job.records[job.start..]
        .iter()
        .filter(|record| record.must_be_sent())
        .collect();
    let preparations = job.preparations(&Object::new());
    if left.is_empty() && preparations.is_empty() {
        // Otherwise it would pass for already so.
        if let Some(rows) = missing_lines(job) {
            refuse!("{rows}");
        }
        return Ok(None);
    }
    let (existing, new): (Vec<_>, Vec<_>) = left
        .iter()
        .copied()
        .partition(|record| record.existing.is_some());

    let mut lines = vec![summary(job, new.len(), existing.len())];
    lines.extend(doubles::warnings(job, &new)?);
    lines.extend(surprises::warnings(job, &left)?);
    lines.extend(missing_lines(job).map(|rows| format!("WARNING: {rows}")));
    if job.table.options.send_mail == Some(true) {
        lines.push("Odoo may send mail for each row, such as to its salesperson.".to_owned());
    }
    lines.extend(preparations.into_iter().map(|step| step.sentence));
    lines.push(describe_columns(job));
    let (first, rest) = new.split_at(new.len().min(FIRST_ROWS_SHOWN));
    for record in first.iter().chain(rest.last()) {
        lines.push(describe_row(job, record));
    }
    let words = ChangeWords::of(job)?;
    let describe = |record: &&FileRecord| words.describe(record, record.difference.changes.iter());
    let changes: Vec<_> = existing.iter().map(describe).collect();
    let listed = count_fitting(&changes);
    lines.extend_from_slice(&changes[..listed]);
    if listed < changes.len() {
        lines.insert(1, describe_unlisted(job, &existing[listed..]));
    }

    let mut updated: Vec<_> = existing
        .iter()
        .filter_map(|record| record.existing)
        .collect();
    updated.sort_unstable();
    let last_changes: Vec<_> = existing
        .iter()
        .map(|record| &record.difference.changed_at)
        .collect();
    Ok(Some(Change::Import {
        file: job.digest,
        new: new.len(),
        stamp: digest_of(&(last_changes, changes)),
        updated,
        lines,
    }))
}

/// How many of the first lines an approval has room for.
fn count_fitting(lines: &[String]) -> usize {
    let mut bytes = 0;
    let fits = |line: &&String| {
        bytes += line.len();
        bytes <= MAX_LISTED_BYTES
    };
    lines.iter().take_while(fits).count()
}

fn describe_unlisted(job: &ImportJob, records: &[&FileRecord]) -> String {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for change in records.iter().flat_map(|record| &record.difference.changes) {
        *counts
            .entry(&job.table.columns[change.column].path)
            .or_default() += 1;
    }
    let parts = counts
        .iter()
        .map(|(path, count)| format!("{path} in {count}"));
    format!(
        "WARNING: the changes are too many to list. The last {} are not shown, and they change {}.",
        text::count(records.len(), "update"),
        text::list(parts, usize::MAX)
    )
}

fn summary(job: &ImportJob, new: usize, updated: usize) -> String {
    let left_alone = job.records.len() - new - updated;
    let undo = if updated == 0 {
        ""
    } else {
        " Their old values are journaled, so compensate can put them back."
    };
    format!(
        "Import {} into {}: {} to create, {updated} existing to update, {left_alone} left alone, \
         as imported before or already so.{undo}",
        text::quote(&job.prepared.file_name, 120),
        job.model,
        text::count(new, "record")
    )
}

/// A sentence, if the file has lines that its existing records lack.
pub fn missing_lines(job: &ImportJob) -> Option<String> {
    let rows = job
        .records
        .iter()
        .flat_map(|record| &record.difference.missing_lines);
    let numbers: Vec<_> = rows.map(|row| job.table.row_numbers[*row]).collect();
    (!numbers.is_empty()).then(|| {
        format!(
            "Odoo has no line like that of row {}. An import leaves the lines of an existing record \
             as they are, so import those lines as records of their own model.",
            text::list(numbers, 10)
        )
    })
}

fn describe_columns(job: &ImportJob) -> String {
    let columns = job.table.columns.iter();
    let pairs = columns.map(|column| format!("{} to {}", column.title(), column.path));
    format!(
        "Columns: {}. Read with {}.",
        text::list(pairs, usize::MAX),
        job.table.reading
    )
}

/// The row's cells by path, without secrets.
fn masked_cells(job: &ImportJob, record: &FileRecord) -> Object {
    let mut values = Object::new();
    for column in &job.table.columns {
        values.insert(
            column.path.clone(),
            column.values[record.own_row()].as_str().into(),
        );
    }
    masked(job.model, &values, &values)
}

fn describe_row(job: &ImportJob, record: &FileRecord) -> String {
    let mut cells = masked_cells(job, record);
    for cell in cells.values_mut() {
        *cell = text::clip(&as_text(cell), 60).into();
    }
    let more = match record.rows.len() {
        1 => String::new(),
        count => format!(", with the lines of {count} rows"),
    };
    format!("Row {}: {}{more}.", job.row_number(record), json!(cells))
}

/// Puts what rows change into words.
pub struct ChangeWords<'a> {
    job: &'a ImportJob<'a>,
    /// The names of the records that changed fields link to now, by column and id.
    names: BTreeMap<usize, BTreeMap<i64, String>>,
}

impl<'a> ChangeWords<'a> {
    pub fn of(job: &'a ImportJob<'a>) -> Result<Self> {
        let mut names = BTreeMap::new();
        for (place, column) in job.table.value_columns() {
            let Some(model) = column.target.relation() else {
                continue;
            };
            let changes = job
                .records
                .iter()
                .flat_map(|record| &record.difference.changes);
            let own = changes.filter(|change| change.column == place);
            let mut ids: Vec<_> = own
                .flat_map(|change| &change.old)
                .flat_map(ids_in)
                .collect();
            ids.sort_unstable();
            ids.dedup();
            names.insert(place, job.images.display_names(model, &ids)?);
        }
        Ok(Self { job, names })
    }

    pub fn describe<'c>(
        &self,
        record: &FileRecord,
        changes: impl Iterator<Item = &'c CellChange>,
    ) -> String {
        let cells = masked_cells(self.job, record);
        let parts = changes.map(|change| {
            let path = &self.job.table.columns[change.column].path;
            match &change.old {
                Some(old) => format!(
                    "{path} from {} to {}",
                    self.old_value(change.column, old),
                    cells[path]
                ),
                None => format!("{path} to {}", cells[path]),
            }
        });
        format!(
            "Row {} changes {} (id {}): {}.",
            self.job.row_number(record),
            text::quote(&record.difference.name, 120),
            record.existing.unwrap_or_default(),
            text::list(parts, usize::MAX)
        )
    }

    fn old_value(&self, place: usize, old: &Value) -> String {
        if let Some(names) = self.names.get(&place) {
            let name_of = |id: i64| {
                names
                    .get(&id)
                    .map_or(format!("id {id}"), |name| text::quote(name, 80))
            };
            return text::list(ids_in(old).into_iter().map(name_of), 20);
        }
        match self.job.table.columns[place].target.kind() {
            FieldKind::Boolean => old.to_string(),
            _ if *old == false => "empty".to_owned(),
            _ if is_digest(old) => "a long value".to_owned(),
            FieldKind::Datetime => format!("{old} (UTC)"),
            _ => old.to_string(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_as_many_updates_are_listed_as_an_approval_can_hold() {
        let line = "x".repeat(100);
        assert_eq!(count_fitting(&vec![line.clone(); 10_000]), 10_000);
        assert_eq!(count_fitting(&vec![line; 100_000]), 15_000);
    }
}
