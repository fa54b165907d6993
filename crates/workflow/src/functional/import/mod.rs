//! Importing a file. The plugin reads it and decides what each cell means, and Odoo's own importer
//! makes the records.
//!
//! A `prepared` file is read by `text_file` or `workbook` into a `table`. Its `mapping` gives each
//! column a field, and `column` puts the cells into the form of that field. `file_records` groups
//! the rows into records, `job` compares those with Odoo's, and `importer` hands them over.

mod archive;
mod cell;
mod column;
mod file_records;
pub(super) mod importer;
mod job;
mod mapping;
mod options;
mod parents;
mod prepared;
mod table;
mod text_file;
mod time_zone;
mod workbook;
mod xls_texts;

pub use cell::Row;
pub(super) use file_records::FileRecord;
pub use importer::suggest_fields;
pub(super) use job::ImportJob;
pub use mapping::{MappedTable, Mapping};
pub use options::Options;
pub use prepared::{Prepared, read_importable_file};
pub use table::Table;
