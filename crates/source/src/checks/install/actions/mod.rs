//! Menus, actions, reports, crons and mail templates.

pub mod code;
pub mod crons;
pub mod mail_templates;
pub mod menus;
mod names;
pub mod opening;
pub mod reports;
pub mod windows;

use sdd_base::text::regex;

use super::check::{At, Check};
use super::queries::text_of;
use super::values::forms::VALUE;
use crate::addons::data::Record;

/// The `path` that any kind of action can have in the browser's address.
pub fn check_url_path(check: &Check, record: Record, at: At) {
    let Some(path) = text_of(record, "path", at) else {
        return;
    };
    let is_well_formed = regex!(r"^[a-z][a-z0-9_-]*$").is_match(path.value);
    if !is_well_formed || regex!(r"^(m-|action-|new$)").is_match(path.value) {
        let message = format!("\"{}\" is no `path` for an action.", path.value);
        let hint = "Use lower-case letters, digits and dashes. It cannot be new, nor start with \
                    m- or action-.";
        check.report(VALUE, path.at, message, hint);
    }
}
