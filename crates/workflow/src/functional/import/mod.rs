//! Importing a file. The plugin reads it and decides what each cell means, and Odoo's own importer
//! makes the records.
//!
//! | Step | Parts |
//! |---|---|
//! | A `prepared` file becomes a `table` | `text_file`, `workbook`, `doubts` |
//! | Its `mapping` gives each column a field and one form | `target_field`, `selection`, `rewriting`, `column`, `percent`, `time_zone` |
//! | The rows become `file_records` | `grouping`, `parents` |
//! | The `job` holds those against Odoo's | `opening`, `meaning`, `names`, `matching`, `missing`, `variants`, `comparison` |
//! | They are handed over | `preparation`, `dry_run`, `importer` |

mod cell;
mod column;
mod comparison;
mod doubts;
pub(super) mod dry_run;
mod file_records;
mod grouping;
pub(super) mod importer;
mod job;
mod mapping;
pub(super) mod matching;
mod meaning;
mod missing;
mod names;
mod opening;
mod options;
mod parents;
mod percent;
mod preparation;
mod prepared;
mod rewriting;
mod selection;
mod stored_mapping;
pub mod suggestions;
mod table;
mod target_field;
mod text_file;
pub mod time_zone;
mod variants;
mod workbook;

pub use cell::{Cell, Row};
pub(super) use file_records::{CellChange, FileRecord};
pub(super) use job::ImportJob;
pub use mapping::{ATTRIBUTE_VALUES, MappedTable};
pub use options::Options;
pub use prepared::{Prepared, read_importable_file};
pub use stored_mapping::Mapping;
pub use table::{Source, Table};
pub use target_field::DATABASE_ID;
