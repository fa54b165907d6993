//! A spec's way from CLARIFY to DONE.

pub mod access_report;
pub mod adoption;
pub mod advance;
pub mod amend;
pub mod change;
pub mod claim;
pub mod closing;
pub mod content;
pub mod coverage;
pub mod criteria;
pub mod deployed;
mod documents;
pub mod evidence;
mod flaws;
pub mod freshness;
pub mod handoff;
pub mod languages;
pub mod lint;
mod logbook;
pub mod manuals;
mod markdown;
pub mod naming;
mod phase;
mod position;
mod requirements;
pub mod runbook;
mod spec;
mod state;

pub use documents::Document;
pub use logbook::Kind;
pub use phase::{Mode, Phase};
pub use position::Position;
pub use spec::{AUTHORITY_FILES, Spec, VERDICT};
pub use state::Edition;
