//! The pages that `sdd_handoff` writes for people.

pub mod handoff;
mod procedure;
mod recovery;
pub mod runbook;
