//! Terms without a translation, translations that break, and entries that Odoo would not load.

mod export;
mod formatting;
mod language;
mod loading;
mod review;
mod rules;

pub use self::language::Counts;
pub use self::review::{Progress, Review, review};
pub use self::rules::{OUTDATED, PENDING, RULES, SYNTAX};
