//! Independent review: the plugin starts a reviewer, records what it found, and decides what
//! follows. This room also writes `security-report.md`.

pub mod access_report;
mod decision;
mod diff;
mod material;
mod operation;
pub mod report;
mod reviewer;
pub mod wording;

pub use diff::{Diff, changed_files, other_changed_files};
pub use material::subject;
pub use operation::{review, reviewable_change};
