//! What Odoo is going to store otherwise than the file says.

use odoo_facts::FieldKind;

use crate::data::relatives::{self, ADDRESS, PARENT};
use crate::error::Result;
use crate::functional::import::{FileRecord, ImportJob};
use crate::phrase::{Phrase, say};

const ROWS_NAMED: usize = 10;

/// `sent` are the records that the import creates or updates.
pub fn warnings(job: &ImportJob, sent: &[&FileRecord]) -> Result<Vec<Phrase>> {
    let mut warnings = rounded_numbers(job, sent);
    if job.model == relatives::MODEL {
        warnings.extend(shared_addresses(job, sent)?);
    }
    Ok(warnings)
}

fn rounded_numbers(job: &ImportJob, sent: &[&FileRecord]) -> Vec<Phrase> {
    let mut warnings = Vec::new();
    for (_, column) in job.table.value_columns() {
        let field = &column.target.field;
        let Some(decimals) = field.digits[1]
            .as_u64()
            .filter(|_| field.kind() == FieldKind::Float)
        else {
            continue;
        };
        let is_longer = |row: &&usize| {
            column.values[**row]
                .split_once('.')
                .is_some_and(|(_, digits)| digits.len() as u64 > decimals)
        };
        let rows = sent
            .iter()
            .flat_map(|record| record.rows_to_send())
            .filter(is_longer);
        let cells: Vec<_> = rows
            .map(|row| {
                let value = &column.values[*row];
                say!("import.cell", value, row = job.table.row_numbers[*row])
            })
            .collect();
        if !cells.is_empty() {
            let cells = Phrase::list(cells, 3);
            warnings.push(say!(
                "import.rounds",
                decimals,
                column = column.title(),
                cells
            ));
        }
    }
    warnings
}

fn shared_addresses(job: &ImportJob, sent: &[&FileRecord]) -> Result<Option<Phrase>> {
    let is_address = |place: usize| ADDRESS.contains(&job.table.columns[place].own_field());
    let is_filled = |field: &str, record: &FileRecord| {
        job.table
            .column_for(field)
            .is_some_and(|column| !column.values[record.own_row()].is_empty())
    };
    let mut rows = Vec::new();
    let mut moved = Vec::new();
    for record in sent {
        if let Some(id) = record.existing {
            if record
                .difference
                .changes
                .iter()
                .any(|change| is_address(change.column))
            {
                moved.push((id, job.row_number(record)));
            }
        } else if is_filled(PARENT, record)
            && !is_filled("type", record)
            && ADDRESS.iter().any(|field| is_filled(field, record))
        {
            rows.push(job.row_number(record));
        }
    }
    let ids: Vec<_> = moved.iter().map(|(id, _)| *id).collect();
    let contacts = job.images.read_many(job.model, &ids, &[PARENT, "type"])?;
    moved.retain(|(id, _)| contacts.get(id).is_some_and(relatives::shares_address));
    rows.extend(moved.into_iter().map(|(_, row)| row));
    Ok((!rows.is_empty()).then(|| {
        let rows = Phrase::list(rows, ROWS_NAMED);
        say!(
            "import.shared_address",
            rows,
            why = say!("risk.shared_address")
        )
    }))
}
