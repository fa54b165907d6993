//! The pages that `sdd_handoff` writes for people.

mod guide;
pub mod handoff;
mod procedure;
mod recovery;
pub mod runbook;
