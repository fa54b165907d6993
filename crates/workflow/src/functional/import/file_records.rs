//! A table's rows as records, each with an XML id.

use std::collections::HashMap;

use sdd_base::digest::Digest;
use sdd_base::refuse;

use super::grouping;
use super::mapping::{MappedColumn, MappedTable};
use super::target_field::{DATABASE_ID, XML_ID};
use crate::error::Result;
use crate::functional::batch::digest_of;

/// The module under which Odoo's importer keeps an id without a dot.
const MODULE: &str = "__import__";

/// How a row finds its record in Odoo.
#[derive(Clone, Copy, PartialEq)]
pub enum Naming {
    /// By all that it holds, so it finds only what the same row has made before.
    Content,
    /// By an id or an XML id that the file gives.
    Id,
    /// By the mapping's key.
    Key,
    /// By its product and its attribute values.
    Variant,
}

/// One record of a file: its own row, and the rows that only add lines.
///
/// A record that the file gives no id gets an XML id from its content. So the same row is never
/// imported twice, and Odoo can be asked whether a chunk has arrived.
pub struct FileRecord {
    /// Places in the table. There is at least one.
    pub rows: Vec<usize>,
    /// Empty for a row that names its record by database id.
    pub xml_id: String,
    pub naming: Naming,
    /// Its id in Odoo, if it is there.
    pub existing: Option<i64>,
    pub difference: Difference,
}

/// How a row differs from the record that it has found. Columns are named by their place.
#[derive(Default)]
pub struct Difference {
    /// The record's name in Odoo.
    pub name: String,
    /// When it was last changed there.
    pub changed_at: String,
    pub changes: Vec<CellChange>,
    /// What to send for a cell that must leave its field as it is.
    pub kept: Vec<(usize, String)>,
    /// The columns that cannot be sent for this record, because any cell would change it.
    pub barred: Vec<usize>,
    /// The rows whose line the record does not have.
    pub missing_lines: Vec<usize>,
}

pub struct CellChange {
    pub column: usize,
    /// The field's present value, masked. `None` if it cannot be compared.
    pub old: Option<serde_json::Value>,
}

impl FileRecord {
    pub fn own_row(&self) -> usize {
        self.rows[0]
    }

    pub fn must_be_sent(&self) -> bool {
        self.existing.is_none() || !self.difference.changes.is_empty()
    }

    /// Whether Odoo has yet to make it, as one of the variants of its product.
    pub fn awaits_variant(&self) -> bool {
        self.naming == Naming::Variant && self.existing.is_none()
    }

    /// The rows that go to the importer. An existing record gets no lines, since they would be
    /// added to those that it has.
    pub fn rows_to_send(&self) -> &[usize] {
        match self.existing {
            Some(_) => &self.rows[..1],
            None => &self.rows,
        }
    }
}

/// An id from a file as a whole XML id.
pub fn qualified(id: &str) -> String {
    odoo_source::addons::data::qualified(MODULE, id).into_owned()
}

/// The table's records, not yet compared with Odoo's.
pub fn of(model: &str, table: &MappedTable) -> Result<Vec<FileRecord>> {
    let key_places = table.key_places();
    let mut content_ids = ContentIds::new(model, table);
    let mut records = Vec::new();
    for rows in grouping::rows_of_records(table)? {
        let row = rows[0];
        let given_xml_id = table.cell(XML_ID, row);
        if given_xml_id.contains(char::is_whitespace) {
            refuse!(
                "Row {}: an id cannot hold a space. Correct it, or map the column to a field.",
                table.row_numbers[row]
            );
        }
        let has_key = |place: &usize| !table.columns[*place].values[row].is_empty();
        let (naming, xml_id) = if !given_xml_id.is_empty() {
            (Naming::Id, qualified(given_xml_id))
        } else if !table.cell(DATABASE_ID, row).is_empty() {
            (Naming::Id, String::new())
        } else if key_places.iter().any(has_key) {
            (Naming::Key, content_ids.next_for(&rows))
        } else {
            (Naming::Content, content_ids.next_for(&rows))
        };
        records.push(FileRecord {
            rows,
            xml_id,
            naming,
            existing: None,
            difference: Difference::default(),
        });
    }
    if records.is_empty() {
        refuse!("Every mapped column is empty. Check the mapping against use=preview.");
    }
    Ok(records)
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
        let content: Vec<_> = rows
            .iter()
            .map(|row| self.filled_cells(*row, rows[0]))
            .collect();
        let digest = digest_of(&(self.model, content));
        // Equal rows are as many records.
        let count = self.counts.entry(digest).or_default();
        *count += 1;
        format!("{MODULE}.sdd_{}_{count}", &digest.to_string()[..24])
    }

    /// Each as its path and its value. What a later row repeats of the record's own does not count.
    fn filled_cells(&self, row: usize, own_row: usize) -> Vec<[&'a str; 2]> {
        self.columns
            .iter()
            .filter(|column| row == own_row || column.is_line())
            .filter(|column| !column.values[row].is_empty())
            .map(|column| [column.path.as_str(), column.values[row].as_str()])
            .collect()
    }
}
