//! Reads, before a call, all that it may change.
//!
//! `reader` follows the call's values. It keeps the existing records in a `watchlist`, and what the
//! person should know in `consequences`. It leaves deleted records to `deletion`, and new ones to
//! `creation`.

mod consequences;
mod creation;
mod deletion;
mod reader;
pub mod relatives;
mod watchlist;

pub use consequences::Consequences;
pub use reader::Preimage;
