//! Undoes journaled calls, newest first.
//!
//! Progress is journaled step by step, so a second run finishes the first. Each step can be run
//! again after a crash, and each reads back what it did.
//!
//! From the top down:
//!
//! - `plan` picks the calls, and words the question to the person.
//! - `run` goes through the calls, and `rounds` through the steps of one call.
//! - `task` lists the steps that a call needs, `steps` tries those of one kind together, and
//!   `step_log` journals how far each has got.
//! - `restore`, `recreate` and `remove` are the steps, for changed, deleted and created records.
//!   `old_plugin` prepares the values of the TypeScript plugin for them.
//! - `write_back` writes old values to many records at once, and reads them back.
//! - `replay` is what all steps share, `new_ids` follows the records that were made again, and
//!   `untouched` tells the undo's own side effects from someone's edit.
//! - `contacts` takes back, at the end, what Odoo has copied between contacts meanwhile.

mod contacts;
mod new_ids;
mod old_plugin;
mod plan;
mod recreate;
mod remove;
mod replay;
mod restore;
mod rounds;
mod run;
mod step_log;
mod steps;
mod task;
mod untouched;
mod write_back;

pub use plan::Undo;
pub use run::Undone;
