//! An import as the person is shown it: what it changes, its new rows and its columns.

use serde_json::Value;

use super::import::{ImportDiff, masked_cells};
use crate::data::account::{Account, Act, FieldChange, Old, RecordName, Shown};
use crate::functional::change::compare::as_text;
use crate::functional::import::{FileRecord, ImportJob};
use crate::phrase::{Phrase, say};
use crate::question::{Row, Table, Tone};

/// The imported file itself has the others.
const NEW_RECORDS_IN_TABLE: usize = 1000;

pub(super) fn of(diff: &ImportDiff) -> Account {
    let job = diff.job;
    let mut account = Account {
        unlisted_updates: diff.existing.len() - diff.listed,
        notes: vec![
            diff.summary(),
            say!("import.reading", options = &job.table.reading),
        ],
        further_tables: vec![new_rows(job, &diff.new), columns(job)],
        ..Account::default()
    };
    account.warnings.extend(diff.unlisted_warning());
    account.warnings.extend_from_slice(&diff.warnings);
    for sentence in &diff.preparations {
        account.add(job.model, Act::Other(sentence.into()));
    }
    for record in &diff.existing[..diff.listed] {
        account.add(job.model, update(diff, record));
    }
    for record in diff.examples() {
        account.add(job.model, example(job, record));
    }
    account
}

fn update(diff: &ImportDiff, record: &FileRecord) -> Act {
    let job = diff.job;
    let cells = masked_cells(job, record.own_row());
    let fields = record.difference.changes.iter().map(|change| {
        let old = match &change.old {
            Some(old) => Old::Value(diff.words.shown(change.column, old)),
            None => Old::NotKnown,
        };
        let cell = &cells[&job.table.columns[change.column].path];
        field_change(job, change.column, old, cell)
    });
    Act::Update {
        record: RecordName::Existing {
            id: record.existing.unwrap_or_default(),
            name: record.difference.name.clone(),
        },
        fields: fields.collect(),
        row: Some(job.row_number(record)),
    }
}

fn example(job: &ImportJob, record: &FileRecord) -> Act {
    let cells = masked_cells(job, record.own_row());
    let mut fields = Vec::new();
    for (place, column) in job.table.columns.iter().enumerate() {
        let cell = &cells[&column.path];
        if !as_text(cell).is_empty() {
            fields.push(field_change(job, place, Old::NotKnown, cell));
        }
    }
    let row = job.row_number(record);
    Act::NewRow { row, fields }
}

fn field_change(job: &ImportJob, place: usize, old: Old, cell: &Value) -> FieldChange {
    let column = &job.table.columns[place];
    let new = if as_text(cell).is_empty() {
        Shown::Empty
    } else {
        Shown::Plain(cell.clone())
    };
    FieldChange {
        label: label(job, place).to_owned(),
        name: column.path.clone(),
        kind: column.target.kind(),
        relation: column.target.relation().map(str::to_owned),
        old,
        new,
    }
}

/// A column that goes to no field of Odoo's goes by its header.
fn label<'j>(job: &'j ImportJob, place: usize) -> &'j str {
    let column = &job.table.columns[place];
    match column.target.field.label.as_str() {
        "" => &column.header,
        label => label,
    }
}

/// Laid out as in the file, under the labels of the fields.
fn new_rows(job: &ImportJob, records: &[&FileRecord]) -> Table {
    let places = 0..job.table.columns.len();
    let mut columns = vec![say!("import.row")];
    columns.extend(places.map(|place| label(job, place).into()));

    let mut rows = Vec::new();
    for record in records.iter().take(NEW_RECORDS_IN_TABLE) {
        for &row in &record.rows {
            let values = masked_cells(job, row);
            let mut cells = vec![Phrase::from(job.table.row_numbers[row])];
            for column in &job.table.columns {
                cells.push(as_text(&values[&column.path]).into());
            }
            let tone = Tone::Added;
            rows.push(Row { tone, cells });
        }
    }
    let title = if records.len() > NEW_RECORDS_IN_TABLE {
        let all = records.len();
        say!("import.first_new_rows", shown = NEW_RECORDS_IN_TABLE, all)
    } else {
        say!("import.new_rows")
    };
    Table {
        title,
        columns,
        rows,
    }
}

fn columns(job: &ImportJob) -> Table {
    let mut rows = Vec::new();
    for (place, column) in job.table.columns.iter().enumerate() {
        let label = label(job, place);
        let field = say!("value.labelled", label, name = &column.path);
        rows.push(Row {
            tone: Tone::Plain,
            cells: vec![Phrase::from(&column.header), field],
        });
    }
    Table {
        title: say!("import.columns"),
        columns: vec![say!("import.column"), say!("table.field")],
        rows,
    }
}
