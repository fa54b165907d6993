//! Approving a batch, and sending it. Each operation is on disk before it is sent, and after.
//!
//! `ask` puts the `question` to the person and stores an `approval`. `apply` checks that approval, and
//! then runs the batch `one_by_one` or as one `atomic` transaction. Both ways keep their books
//! through a `sender`. `rehearse` runs the same transaction, and rolls it back.

mod access;
mod apply;
mod approval;
mod ask;
pub(super) mod atomic;
mod import;
mod journaled;
mod languages;
mod one_by_one;
mod question;
mod read;
mod rehearse;
mod report;
mod sender;
pub(super) mod server_action;
mod transaction;
mod undo;

pub use apply::apply;
pub use approval::Approval;
pub use ask::ask_for_approval;
pub use rehearse::rehearse;
pub use report::{OperationResult, Report};
