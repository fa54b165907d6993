//! Comparing a batch with the live records, and saying the result in words. Nothing is changed.
//!
//! `differ` makes each operation's step. It follows links with `resolver`, and finds the
//! operation's records with `finder`. Both read through the cache in `lookup`. The same comparison
//! runs again after the calls, in `read_back`.

mod account;
mod batch_diff;
mod differ;
mod doubles;
mod finder;
pub(super) mod import;
mod import_account;
mod input;
mod lookup;
mod own_lines;
pub(super) mod read_back;
mod resolver;
mod surprises;
pub(super) mod undo;
pub(super) mod words;

pub use batch_diff::Diff;
pub(super) use differ::{Differ, all_steps, one_step};
pub(super) use input::{DiffInput, KnownIds};
pub(super) use resolver::Resolver;
