//! What Odoo is going to store otherwise than the file says.

use odoo_facts::FieldKind;
use sdd_base::text;

use crate::data::relatives::{self, ADDRESS, PARENT, SHARED_ADDRESS};
use crate::error::Result;
use crate::functional::import::{FileRecord, ImportJob};

const ROWS_NAMED: usize = 10;

/// `sent` are the records that the import creates or updates.
pub fn warnings(job: &ImportJob, sent: &[&FileRecord]) -> Result<Vec<String>> {
    let mut warnings = rounded_numbers(job, sent);
    if job.model == relatives::MODEL {
        warnings.extend(shared_addresses(job, sent)?);
    }
    Ok(warnings)
}

fn rounded_numbers(job: &ImportJob, sent: &[&FileRecord]) -> Vec<String> {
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
                format!(
                    "{} (row {})",
                    column.values[*row], job.table.row_numbers[*row]
                )
            })
            .collect();
        if !cells.is_empty() {
            warnings.push(format!(
                "WARNING: Odoo keeps {decimals} decimals of column {}, and rounds {}.",
                column.title(),
                text::list(cells, 3)
            ));
        }
    }
    warnings
}

fn shared_addresses(job: &ImportJob, sent: &[&FileRecord]) -> Result<Option<String>> {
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
        format!(
            "WARNING: row {} gives an address to a contact of a company. {SHARED_ADDRESS} For an \
             address of its own, it needs another type.",
            text::list(rows, ROWS_NAMED)
        )
    }))
}
