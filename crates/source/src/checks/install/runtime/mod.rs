//! What installs, and then fails when somebody uses it.
//!
//! These rules read what the module's code and templates do with records, as `addons::typing` has
//! followed them. None of their findings is worse than a WARN.

pub mod arguments;
pub mod arithmetic;
pub mod computes;
pub mod deprecations;
mod documents;
mod files;
mod helpers;
pub mod hooks;
pub mod members;
pub mod needs;
mod readings;
mod report_values;
mod returned_actions;
pub mod several;
pub mod signatures;
mod site;
pub mod strings;
mod templates;

use self::needs::Needs;
pub use self::readings::check_reading;
pub use self::site::Site;
use super::check::Check;
use super::names::fields::UNKNOWN_FIELD;
use super::names::models::UNKNOWN_MODEL;
use super::values::forms::VALUE;
use crate::checks::Finding;

/// Gives what the module's methods need of their caller's rights.
///
/// Of its Python files, only those are read whose path `is_wanted` takes.
pub fn check_runtime<'a>(check: &Check<'a>, is_wanted: &dyn Fn(&str) -> bool) -> Needs<'a> {
    documents::check_reports(check);
    documents::check_mail_templates(check);
    files::check_code(check, is_wanted)
}

/// Whether the finding is about something that one more module could bring.
pub fn may_be_mended_by_module(finding: &Finding) -> bool {
    let rules = [
        members::UNKNOWN_MEMBER,
        signatures::CALL,
        UNKNOWN_FIELD,
        UNKNOWN_MODEL,
        VALUE,
    ];
    rules.iter().any(|rule| rule.id == finding.rule)
}
