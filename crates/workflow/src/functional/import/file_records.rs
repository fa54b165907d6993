//! Grouping a table's rows into records, as Odoo's importer will, and giving each an XML id.

use std::collections::HashMap;

use sdd_base::digest::Digest;
use sdd_base::refuse;

use super::mapping::{DATABASE_ID, MappedColumn, MappedTable, XML_ID};
use crate::error::Result;
use crate::functional::batch::digest_of;

/// The module under which Odoo's importer keeps an id without a dot.
const MODULE: &str = "__import__";

/// One record of a file: its own row, and the rows below it that only add lines.
///
/// A record that the file gives no id gets an XML id from its content. So the same row is never
/// imported twice, and Odoo can be asked whether a chunk has arrived.
pub struct FileRecord {
    /// Places in the table. There is at least one.
    pub rows: Vec<usize>,
    /// Empty for a row that names its record by database id.
    pub xml_id: String,
    /// Whether the file gives the record an id, and so means to update it.
    pub is_named: bool,
    /// Its id in Odoo, if it is there.
    pub existing: Option<i64>,
    /// What it changes in the existing record, in words. `None` if it is new, or already so.
    pub update: Option<String>,
}

impl FileRecord {
    pub fn own_row(&self) -> usize {
        self.rows[0]
    }

    pub fn must_be_sent(&self) -> bool {
        self.existing.is_none() || self.update.is_some()
    }
}

/// An id from a file as a whole XML id.
pub fn qualified(id: &str) -> String {
    odoo_source::addons::data::qualified(MODULE, id).into_owned()
}

/// The table's records, not yet compared with Odoo's.
pub fn of(model: &str, table: &MappedTable) -> Result<Vec<FileRecord>> {
    let mut content_ids = ContentIds::new(model, table);
    let mut records = Vec::new();
    for rows in group_rows(table)? {
        let given_xml_id = table.cell(XML_ID, rows[0]);
        let is_named = !given_xml_id.is_empty() || !table.cell(DATABASE_ID, rows[0]).is_empty();
        if given_xml_id.contains(char::is_whitespace) {
            refuse!(
                "Row {}: an id cannot hold a space. Correct it, or map the column to a field.",
                table.row_numbers[rows[0]]
            );
        }
        let xml_id = if !is_named {
            content_ids.next_for(&rows)
        } else if given_xml_id.is_empty() {
            String::new()
        } else {
            qualified(given_xml_id)
        };
        records.push(FileRecord {
            rows,
            xml_id,
            is_named,
            existing: None,
            update: None,
        });
    }
    if records.is_empty() {
        refuse!("Every mapped column is empty. Check the mapping against use=preview.");
    }
    Ok(records)
}

/// The rows of each record. A row that fills only line columns belongs to the record above it.
fn group_rows(table: &MappedTable) -> Result<Vec<Vec<usize>>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (row, number) in table.row_numbers.iter().enumerate() {
        let is_filled = |column: &MappedColumn| !column.values[row].is_empty();
        if table
            .columns
            .iter()
            .any(|column| !column.is_line && is_filled(column))
        {
            groups.push(vec![row]);
        } else if table.columns.iter().any(is_filled) {
            let Some(record_above) = groups.last_mut() else {
                refuse!("Row {number} has lines, and no record above it that they could belong to.")
            };
            record_above.push(row);
        }
    }
    Ok(groups)
}

/// Makes XML ids from the content of records. Databases hold these ids, so the way in which they
/// are made must stay.
struct ContentIds<'a> {
    model: &'a str,
    /// Sorted by path, so that the order of the file's columns does not count.
    columns: Vec<&'a MappedColumn>,
    /// How often each content has been seen.
    counts: HashMap<Digest, usize>,
}

impl<'a> ContentIds<'a> {
    fn new(model: &'a str, table: &'a MappedTable) -> Self {
        let mut columns: Vec<_> = table.columns.iter().collect();
        columns.sort_by_key(|column| &column.path);
        Self {
            model,
            columns,
            counts: HashMap::new(),
        }
    }

    fn next_for(&mut self, rows: &[usize]) -> String {
        let content: Vec<_> = rows.iter().map(|row| self.filled_cells(*row)).collect();
        let digest = digest_of(&(self.model, content));
        // Equal rows are as many records.
        let count = self.counts.entry(digest).or_default();
        *count += 1;
        format!("{MODULE}.sdd_{}_{count}", &digest.to_string()[..24])
    }

    /// Each as its path and its value.
    fn filled_cells(&self, row: usize) -> Vec<[&'a str; 2]> {
        self.columns
            .iter()
            .filter(|column| !column.values[row].is_empty())
            .map(|column| [column.path.as_str(), column.values[row].as_str()])
            .collect()
    }
}
