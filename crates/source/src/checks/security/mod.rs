//! Whether a module is safe.
//!
//! The scan reads bytes, not the disk, so that a checkpoint can be scanned like the working files.
//! `scan` hands each file to the part for its language: `python`, `javascript`, `templates` for XML
//! as markup, and `records` for XML and CSV as data.

mod disk;
mod file;
mod flaw;
mod general_rules;
mod javascript;
mod python;
mod records;
mod scan;
mod secrets;
mod sink_rules;
mod suppression;
mod templates;

pub use self::disk::scan_path;
pub use self::file::{decode, is_scanned};
pub use self::flaw::Flaw;
pub use self::general_rules::NO_PATH;
pub use self::scan::{Scan, scan_files};
pub use self::secrets::{SECRET, may_hold_secret};
use super::Rule;

pub const ALL_RULES: &[&[&Rule]] = &[
    general_rules::RULES,
    sink_rules::RULES,
    python::RULES,
    secrets::RULES,
    templates::RULES,
    records::RULES,
];
