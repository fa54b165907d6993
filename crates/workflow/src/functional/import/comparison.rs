//! How each row differs from the record that it has found.

use std::collections::{BTreeMap, BTreeSet};

use odoo_client::{Object, is_secret_name};
use odoo_facts::FieldKind;
use serde_json::{Value, json};

use super::file_records::{CellChange, Difference, FileRecord, Naming};
use super::job::ImportJob;
use super::mapping::MappedColumn;
use super::meaning::{Meaning, cell_of_stored};
use crate::data::image::{compact, ids_in};
use crate::data::report::masked;
use crate::error::Result;
use crate::functional::change::compare::{as_text, is_same};
use crate::functional::change::kept_forms;

const WRITE_DATE: &str = "write_date";

/// Whether this very file has been imported under this mapping.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// Any difference counts, since the file may correct only the case of a name.
    Before,
    /// Odoo may have tidied a text, or filled a field that the file leaves blank.
    After,
}

/// One for each record of the file.
pub fn differences(job: &ImportJob, stage: Stage) -> Result<Vec<Difference>> {
    // A row without an id or a key is not meant to change a record that it has not made.
    let compared_id = |record: &FileRecord| {
        record
            .existing
            .filter(|_| record.naming != Naming::Content || stage == Stage::After)
    };
    let ids: Vec<_> = job.records.iter().filter_map(compared_id).collect();
    let has_name = job.images.fields(job.model)?.by_name.contains_key("name");
    let name_field = if has_name { "name" } else { "display_name" };
    let mut names = vec![name_field, WRITE_DATE];
    for (_, column) in job.table.value_columns() {
        if column.is_line() || cell_of_stored(column, &Value::Null).is_some() {
            names.push(column.own_field());
        }
    }
    let rows = job.images.read_many(job.model, &ids, &names)?;
    let comparer = Comparer {
        job,
        stage,
        lines: read_lines(job, &rows)?,
    };
    let compare = |record: &FileRecord| {
        let live = rows.get(&compared_id(record)?)?;
        Some(Difference {
            name: as_text(&live[name_field]),
            changed_at: live.get(WRITE_DATE).map(as_text).unwrap_or_default(),
            missing_lines: comparer.missing_lines(record, live),
            ..comparer.own_cells(record, live)
        })
    };
    Ok(job
        .records
        .iter()
        .map(|record| compare(record).unwrap_or_default())
        .collect())
}

/// The lines of the records, by one2many and id.
type Lines<'a> = BTreeMap<&'a str, BTreeMap<i64, Object>>;

/// The columns that fill the record's own lines in this field, and not lines of those.
fn line_columns<'a>(
    job: &'a ImportJob,
    field: &'a str,
) -> impl Iterator<Item = (usize, &'a MappedColumn)> {
    let all = job.table.value_columns();
    all.filter(move |(_, column)| column.target.lines == [field])
}

fn read_lines<'a>(job: &'a ImportJob, owners: &BTreeMap<i64, Object>) -> Result<Lines<'a>> {
    let mut lines = Lines::new();
    for (_, column) in job.table.value_columns() {
        let field = column.own_field();
        if column.target.lines.len() != 1 || lines.contains_key(field) {
            continue;
        }
        let ids: Vec<_> = owners
            .values()
            .flat_map(|owner| ids_in(&owner[field]))
            .collect();
        let names: Vec<_> = line_columns(job, field)
            .map(|(_, column)| column.target.name.as_str())
            .collect();
        lines.insert(
            field,
            job.images.read_many(&column.target.model, &ids, &names)?,
        );
    }
    Ok(lines)
}

struct Comparer<'a> {
    job: &'a ImportJob<'a>,
    stage: Stage,
    lines: Lines<'a>,
}

impl Comparer<'_> {
    fn own_cells(&self, record: &FileRecord, live: &Object) -> Difference {
        let mut difference = Difference::default();
        let mut unread = Vec::new();
        for (place, column) in self.job.table.value_columns() {
            // An empty line column would delete the record's lines.
            if column.is_line() {
                difference.barred.push(place);
                continue;
            }
            let mut meaning = &self.job.meanings[place][record.own_row()];
            let is_defaulted = column.defaulted.contains(&record.own_row());
            if is_defaulted && !self.blank_clears(record, column) {
                meaning = &Meaning::Blank;
            }
            let stored = live.get(column.own_field());
            let is_so = match meaning {
                Meaning::Masked => Some(true),
                Meaning::Blank if !self.blank_clears(record, column) => Some(true),
                _ => stored.and_then(|stored| self.holds(column, meaning, stored)),
            };
            match is_so {
                None => unread.push(CellChange {
                    column: place,
                    old: None,
                }),
                Some(false) => difference.changes.push(CellChange {
                    column: place,
                    old: shown_value(column, live),
                }),
                Some(true) => self.keep(place, meaning, stored, &mut difference),
            }
        }
        // What cannot be compared counts as a change, unless nothing speaks against an earlier import.
        if self.stage == Stage::Before || !difference.changes.is_empty() {
            difference.changes.extend(unread);
        }
        if difference.changes.is_empty() {
            return Difference::default();
        }
        difference
    }

    fn blank_clears(&self, record: &FileRecord, column: &MappedColumn) -> bool {
        let has_key = !self.job.table.options.key().is_empty();
        column.clears || (record.naming == Naming::Id && !has_key && self.stage == Stage::Before)
    }

    /// Other records of a chunk may change this column. Notes how this one then stays as it is.
    fn keep(
        &self,
        place: usize,
        meaning: &Meaning,
        stored: Option<&Value>,
        difference: &mut Difference,
    ) {
        let column = &self.job.table.columns[place];
        let cell = stored.and_then(|stored| cell_of_stored(column, stored));
        let is_by_name = self.job.sent_as_written.contains(&place);
        match cell {
            // The importer's file stays on the server for a while.
            _ if is_secret_name(&column.target.name) => difference.barred.push(place),
            Some(cell) if !is_by_name || cell.is_empty() => difference.kept.push((place, cell)),
            Some(_) if matches!(meaning, Meaning::Links(_)) && meaning.as_cell().is_some() => {}
            _ => difference.barred.push(place),
        }
    }

    /// Whether the stored value is what the cell means. `None` if that cannot be told.
    fn holds(&self, column: &MappedColumn, meaning: &Meaning, stored: &Value) -> Option<bool> {
        match meaning {
            Meaning::Unread | Meaning::Masked => None,
            Meaning::NoSuchChoice => Some(false),
            Meaning::Blank if column.target.relation().is_some() => Some(ids_in(stored).is_empty()),
            Meaning::Blank => Some(self.holds_value(column, "", stored)),
            Meaning::Value(value) => Some(self.holds_value(column, value, stored)),
            Meaning::Links(links) => {
                let ids = ids_in(stored);
                let has_all = links.iter().all(|link| ids.iter().any(|id| link.fits(*id)));
                Some(has_all && ids.iter().all(|id| links.iter().any(|link| link.fits(*id))))
            }
        }
    }

    fn holds_value(&self, column: &MappedColumn, cell: &str, stored: &Value) -> bool {
        let field = &column.target.field;
        let wanted = json!(cell);
        let is_after = self.stage == Stage::After;
        match field.kind() {
            FieldKind::Boolean => (cell == "1") == (*stored == true),
            FieldKind::Float => kept_forms::is_rounded_to_digits(field, &wanted, stored),
            FieldKind::Monetary if is_after => is_rounded_amount(cell, stored),
            FieldKind::Char | FieldKind::Text | FieldKind::Html => {
                // A cell has no space around it, and one kind of line break.
                let trimmed = json!(as_text(stored).trim().replace("\r\n", "\n"));
                is_same(field, &wanted, &trimmed)
                    || (is_after && kept_forms::is_tidied(field, &wanted, stored))
            }
            _ => is_same(field, &wanted, stored),
        }
    }

    /// The rows whose line cells fit none of the record's lines. Each line counts for one row.
    fn missing_lines(&self, record: &FileRecord, live: &Object) -> Vec<usize> {
        let mut missing = BTreeSet::new();
        for (field, lines) in &self.lines {
            let ids = ids_in(&live[*field]);
            let mut unmatched: Vec<_> = ids.iter().filter_map(|id| lines.get(id)).collect();
            for &row in &record.rows {
                let is_blank = |(_, column): (_, &MappedColumn)| column.values[row].is_empty();
                if line_columns(self.job, field).all(is_blank) {
                    continue;
                }
                if let Some(place) = unmatched
                    .iter()
                    .position(|line| self.is_line(field, row, line))
                {
                    unmatched.remove(place);
                } else {
                    missing.insert(row);
                }
            }
        }
        missing.into_iter().collect()
    }

    fn is_line(&self, field: &str, row: usize, line: &Object) -> bool {
        line_columns(self.job, field).all(|(place, column)| {
            let meaning = &self.job.meanings[place][row];
            let stored = &line[&column.target.name];
            *meaning == Meaning::Blank || self.holds(column, meaning, stored) != Some(false)
        })
    }
}

/// Whether the stored amount is the cell, rounded as some currency would round it.
fn is_rounded_amount(cell: &str, stored: &Value) -> bool {
    let wanted = cell.parse().unwrap_or(0.0_f64);
    let stored = stored.as_f64().unwrap_or(0.0);
    [1.0, 100.0, 1000.0, 1e6].into_iter().any(|scale: f64| {
        let is_in_such_units = (stored * scale - (stored * scale).round()).abs() < 1e-3;
        is_in_such_units && ((wanted - stored) * scale).abs() <= 0.500_001
    })
}

fn shown_value(column: &MappedColumn, live: &Object) -> Option<Value> {
    let name = column.own_field();
    let value = Object::from_iter([(name.to_owned(), compact(live.get(name)?))]);
    masked(&column.target.model, &value, live).remove(name)
}
