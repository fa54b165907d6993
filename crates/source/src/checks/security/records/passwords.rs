//! Passwords and other secrets in the fields of a record.

use super::rules::DEMO_PASSWORD;
use crate::addons::data::{Record, Value};
use crate::checks::Finding;
use crate::checks::security::file::File;
use crate::checks::security::secrets;

pub fn check(file: &File, record: Record, value: Value) -> Option<Finding> {
    // The key of a system parameter says what its value is.
    let name = if value.field == "value" && record.model() == "ir.config_parameter" {
        record.text("key")?
    } else {
        value.field
    };
    if !secrets::is_secret_name(name) {
        return None;
    }
    let text = record.text(value.field)?.trim();
    if !record.file.is_demo {
        return secrets::by_name(file, value.line, name, text);
    }
    if !name.contains("passw") || text.is_empty() {
        return None;
    }
    let message = "Demo data sets a password, which anyone who reads the module knows.";
    Some(file.finding(
        DEMO_PASSWORD,
        value.line,
        message,
        "Leave the password out.",
    ))
}
