//! Changing Odoo's data so that the change can be undone. There is one way to send a mutation, and it journals first.

mod effects;
mod flight;
pub mod image;
mod mutation;
mod new_ids;
mod preimage;
mod references;
mod replay;
pub mod report;
pub mod unborn;
mod undo;
mod values;

pub use effects::made_by_us;
pub use flight::{Flight, look_again};
pub use mutation::{Action, Mutation, Sent, governs_access, require_allowed};
pub use preimage::MAX_RECORDS;
pub use undo::{Undo, Undone, entries_since, entries_where};
pub use values::Values;
