//! Importing a file. The plugin reads it and settles what each cell means; Odoo's own importer makes the records.

mod cells;
mod job;
pub mod mapping;
pub mod options;
pub mod prepared;
mod send;
pub mod table;
mod workbook;

pub(super) use job::Job;
pub use send::suggest;
pub(super) use send::{apply, dry_run, reconcile};
