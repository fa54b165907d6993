//! The spec set against the code and the server: what has changed, which code Odoo runs, what the
//! checks prove, and what the plugin's own checks find in the change.

pub mod change;
pub mod claim;
pub mod coverage;
pub mod deployed;
pub mod flaws;
pub mod freshness;
pub mod inference;
pub mod manuals;
pub mod naming;
pub mod recheck;
pub mod recording;
mod standing;
pub mod words;

pub use standing::{Ending, Proof, Staleness, Standing, Unconfirmed};
