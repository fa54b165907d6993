//! What is wrong with a module, told from its source.

pub mod catalog;
mod finding;
mod gaps;
mod guarded;
pub mod install;
pub mod manual;
pub mod requirements;
pub mod rule;
pub mod security;
pub mod severity;
pub mod surroundings;
pub mod tests;
pub mod translations;
pub mod validation;

pub use self::finding::{Finding, tally};
pub use self::gaps::{CHECK_FAILED, NOT_READ};
use self::guarded::guarded;
pub use self::rule::Rule;
pub use self::severity::Severity;
pub use crate::rules;
