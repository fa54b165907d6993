//! Undoes journaled calls, newest first.
//!
//! Progress is journaled step by step, so a second run finishes the first. Each step can be run
//! again after a crash, and each reads back what it did.
//!
//! From the top down:
//!
//! - `plan` picks the calls, and words the question to the person.
//! - `run` goes through the calls, and `rounds` through the steps of one call.
//! - `task` lists the steps that a call needs, `steps` tries one, and `step_log` journals how far
//!   each has got.
//! - `restore`, `recreate` and `remove` are the steps, for changed, deleted and created records.
//!   `old_plugin` prepares the values of the TypeScript plugin for them.
//! - `replay` is what all steps share, and `new_ids` follows the records that were made again.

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

pub use plan::Undo;
pub use run::Undone;
