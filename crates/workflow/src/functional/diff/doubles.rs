//! New rows of a file that look like records which Odoo has.

use std::collections::{BTreeMap, BTreeSet};

use odoo_facts::FieldKind;
use serde_json::Value;

use crate::error::Result;
use crate::functional::change::compare::as_text;
use crate::functional::import::{FileRecord, ImportJob, matching};
use crate::phrase::{Phrase, say};

/// Two records with the same value in one of these are likely to be one.
const TELLING_FIELDS: [&str; 6] = ["ref", "default_code", "vat", "email", "barcode", "name"];
const DOUBLES_SHOWN: usize = 5;

/// A warning for each field in which new rows have the value of an existing record.
pub fn warnings(job: &ImportJob, new: &[&FileRecord]) -> Result<Vec<Phrase>> {
    let mut warnings = Vec::new();
    // A row is named once, under its most telling field.
    let mut named_rows = BTreeSet::new();
    for field in TELLING_FIELDS {
        let Some(column) = job.table.column_for(field) else {
            continue;
        };
        if column.target.kind() != FieldKind::Char {
            continue;
        }
        let mut spellings = BTreeSet::new();
        for cell in new.iter().map(|record| &column.values[record.own_row()]) {
            spellings.extend([cell.clone(), cell.to_lowercase(), cell.to_uppercase()]);
        }
        spellings.remove("");
        let values: Vec<_> = spellings.into_iter().map(Value::from).collect();
        let rows = matching::candidates(job, &values, &[field, "name"])?;
        let by_value: BTreeMap<_, _> = rows
            .iter()
            .map(|(id, row)| (as_text(&row[field]).to_lowercase(), (id, row)))
            .collect();

        let mut doubles = Vec::new();
        for record in new {
            let number = job.row_number(record);
            if let Some((id, row)) = by_value.get(&column.values[record.own_row()].to_lowercase())
                && named_rows.insert(number)
            {
                let name = Phrase::quote(&row.get("name").map(as_text).unwrap_or_default(), 60);
                doubles.push(say!("import.double", name, id = **id, row = number));
            }
        }
        if !doubles.is_empty() {
            let count = doubles.len();
            let examples = Phrase::list(doubles, DOUBLES_SHOWN);
            warnings.push(say!("import.doubles", field, count, examples));
        }
    }
    Ok(warnings)
}
