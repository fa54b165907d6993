//! A checkpoint's `journal.jsonl`: each change to Odoo, with what it takes to undo it.
//!
//! The intent and the pre-image are on disk before the call is sent, and the outcome after. Undo
//! adds its progress. This module only stores these; `data` says what goes into them.
//!
//! `record` is the stored format, `old_plugin` reads the format of the TypeScript plugin, and
//! `file` appends records and folds them into one entry for each call.

mod file;
mod old_plugin;
mod record;

pub use file::{Entry, Journal};
pub use record::{
    Belongings, CompanyValues, Creation, DeletedRecord, Effect, Intent, NewRecord, Origin, Outcome,
    OwnerField, Progress, Record, State, UpdatedRecord, Watched, XmlId,
};
