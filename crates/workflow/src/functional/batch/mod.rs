//! A batch as the agent writes it, and the rules that it must meet. Nothing here asks a server.

mod finding;
mod format;
pub(super) mod links;
mod operation_rules;
pub(super) mod rules;

pub use finding::Finding;
pub(super) use format::digest_of;
pub use format::{Batch, Column, Operation, Percent, Scope, Verb, Way};
