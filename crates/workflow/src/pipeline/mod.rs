//! A spec's way from CLARIFY to DONE.
//!
//! It has these rooms. Each imports only from those before it, and none from this file.
//!
//! 1. `phase`: the phases and modes, and which phase may follow which.
//! 2. `documents`: the text of a spec. It reads the Markdown, the criteria, the test plan and the
//!    requirements, and says what a document still lacks.
//! 3. `spec`: what the plugin keeps in a spec's folder, and how that is read and saved: the state,
//!    the logbook, and the records of checks and reviews.
//! 4. `evidence`: the spec set against the code and the server. It finds the change, knows which
//!    code Odoo runs, records checks, and says what they prove now.
//! 5. `review`: the independent review, and the security report.
//! 6. `reports`: the handoff and the runbook.
//! 7. `gates`: the operations that move a spec, and who approves them. `gates/closing` holds all
//!    that DONE requires.

pub mod documents;
pub mod early_edits;
pub mod evidence;
pub mod final_checks;
pub mod gates;
mod phase;
pub mod reports;
pub mod restoring;
pub mod review;
pub mod spec;

pub use documents::Document;
pub use phase::{Mode, Phase};
pub use spec::{AUTHORITY_FILES, Position, Spec, VERDICT};
