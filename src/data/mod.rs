//! Changing Odoo's data so that the change can be undone. There is one way to send a mutation, and it journals first.

mod effects;
mod image;
mod mutation;
mod new_ids;
mod preimage;
mod references;
mod replay;
pub mod report;
mod undo;
mod values;

pub use mutation::{Action, Mutation, Sent, require_allowed};
pub use undo::{Undo, Undone, entries_since};
