//! What comes after a run. Nothing here sends an operation.
//!
//! - `reconcile` finds out what became of an operation whose answer never came. It looks at a
//!   `lost_transaction`, a `lost_operation` or a `lost_chunk` of an import.
//! - `decide` asks the person where that is not enough.
//! - `verify` reads the applied batches again.
//! - `compensate` writes the batch that takes others back.

mod compensate;
mod decide;
mod go_live;
mod lost_chunk;
mod lost_operation;
mod lost_transaction;
mod operation;
mod reconcile;
mod trace;
pub mod verify;

pub use compensate::compensating_batch;
pub use decide::{Decision, decide};
pub use reconcile::{Reconciled, reconcile};
