//! The diff of an import: how many records are new, which are updated, and some rows to look at.

use std::collections::BTreeMap;

use odoo_client::Object;
use odoo_facts::FieldKind;
use sdd_base::{refuse, text};
use serde_json::{Value, json};

use super::{doubles, surprises};
use crate::data::account::{RecordName, Shown};
use crate::data::image::{ids_in, is_digest};
use crate::data::report::masked;
use crate::error::Result;
use crate::functional::batch::digest_of;
use crate::functional::change::Change;
use crate::functional::change::compare::as_text;
use crate::functional::import::{CellChange, FileRecord, ImportJob};
use crate::phrase::{Phrase, say};

/// The diff shows this many of the first rows, and the last row.
const FIRST_ROWS_SHOWN: usize = 2;
/// Of the lines on updates. The file of an approval holds them twice, and may have 8 MiB.
const MAX_LISTED_BYTES: usize = 1_500_000;

/// What an import has left to do.
pub(super) struct ImportDiff<'a> {
    pub job: &'a ImportJob<'a>,
    pub new: Vec<&'a FileRecord>,
    pub existing: Vec<&'a FileRecord>,
    /// How many of `existing` an approval has room to list.
    pub listed: usize,
    pub warnings: Vec<Phrase>,
    /// Sentences on what is made before the rows.
    pub preparations: Vec<String>,
    pub words: ChangeWords<'a>,
    /// A sentence for each of `existing`.
    changes: Vec<String>,
}

impl<'a> ImportDiff<'a> {
    /// `None` if it is already so.
    pub fn of(job: &'a ImportJob<'a>) -> Result<Option<Self>> {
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

        let mut warnings = doubles::warnings(job, &new)?;
        warnings.extend(surprises::warnings(job, &left)?);
        warnings.extend(missing_lines(job).map(|rows| say!("import.warning", warning = rows)));
        if job.table.options.send_mail == Some(true) {
            warnings.push(say!("import.sends_mail"));
        }
        let words = ChangeWords::of(job)?;
        let describe =
            |record: &&FileRecord| words.describe(record, record.difference.changes.iter());
        let changes: Vec<_> = existing.iter().map(describe).collect();
        Ok(Some(Self {
            job,
            new,
            existing,
            listed: count_fitting(&changes),
            warnings,
            preparations: preparations.into_iter().map(|step| step.sentence).collect(),
            words,
            changes,
        }))
    }

    pub fn change(&self) -> Change {
        let existing = self.existing.iter();
        let mut updated: Vec<_> = existing.filter_map(|record| record.existing).collect();
        updated.sort_unstable();
        let last_changes: Vec<_> = self
            .existing
            .iter()
            .map(|record| &record.difference.changed_at)
            .collect();
        Change::Import {
            file: self.job.digest,
            new: self.new.len(),
            stamp: digest_of(&(last_changes, &self.changes)),
            updated,
            lines: self.lines(),
        }
    }

    fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.summary().to_string()];
        lines.extend(self.unlisted_warning().iter().map(Phrase::to_string));
        lines.extend(self.warnings.iter().map(Phrase::to_string));
        lines.extend_from_slice(&self.preparations);
        lines.push(describe_columns(self.job));
        lines.extend(self.examples().map(|record| describe_row(self.job, record)));
        lines.extend_from_slice(&self.changes[..self.listed]);
        lines
    }

    /// The first of the new records, and the last.
    pub fn examples(&self) -> impl Iterator<Item = &'a FileRecord> {
        let (first, rest) = self.new.split_at(self.new.len().min(FIRST_ROWS_SHOWN));
        first.iter().chain(rest.last()).copied()
    }

    pub fn summary(&self) -> Phrase {
        let job = self.job;
        let count = self.new.len();
        let updated = self.existing.len();
        let mut sentences = vec![say!(
            "import.summary",
            file = Phrase::quote(&job.prepared.file_name, 120),
            model = job.model,
            count,
            updated,
            left_alone = job.records.len() - count - updated
        )];
        if updated > 0 {
            sentences.push(say!("import.old_values_kept"));
        }
        Phrase::sentences(sentences)
    }

    pub fn unlisted_warning(&self) -> Option<Phrase> {
        let records = &self.existing[self.listed..];
        if records.is_empty() {
            return None;
        }
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for change in records.iter().flat_map(|record| &record.difference.changes) {
            let path = &self.job.table.columns[change.column].path;
            *counts.entry(path).or_default() += 1;
        }
        let parts = counts.into_iter();
        let parts = parts.map(|(field, number)| say!("import.field_in", field, number));
        let fields = Phrase::list(parts, usize::MAX);
        Some(say!("import.unlisted", count = records.len(), fields))
    }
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

/// A sentence, if the file has lines that its existing records lack.
pub fn missing_lines(job: &ImportJob) -> Option<Phrase> {
    let rows = job
        .records
        .iter()
        .flat_map(|record| &record.difference.missing_lines);
    let numbers: Vec<_> = rows.map(|row| job.table.row_numbers[*row]).collect();
    (!numbers.is_empty()).then(|| say!("import.missing_lines", rows = Phrase::list(numbers, 10)))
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
pub(super) fn masked_cells(job: &ImportJob, row: usize) -> Object {
    let mut values = Object::new();
    for column in &job.table.columns {
        values.insert(column.path.clone(), column.values[row].as_str().into());
    }
    masked(job.model, &values, &values)
}

fn describe_row(job: &ImportJob, record: &FileRecord) -> String {
    let mut cells = masked_cells(job, record.own_row());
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
        let cells = masked_cells(self.job, record.own_row());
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

    /// An old value of the column's field, for the person.
    pub(super) fn shown(&self, place: usize, old: &Value) -> Shown {
        let ids = ids_in(old);
        match self.names.get(&place) {
            Some(names) if !ids.is_empty() => {
                let named = |id| RecordName::Existing {
                    id,
                    name: names.get(&id).cloned().unwrap_or_default(),
                };
                Shown::Link(ids.into_iter().map(named).collect())
            }
            Some(_) => Shown::Empty,
            None => Shown::without_links(&self.job.table.columns[place].target.field, old),
        }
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
