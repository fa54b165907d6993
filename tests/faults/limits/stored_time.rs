//! Lets time pass, by moving back the times that the plugin has stored.

use std::fs;
use std::path::Path;

use regex::Regex;
use sdd_base::clock;

use crate::support::Chat;

/// Sets the field `key` to so many minutes ago, in each file that the plugin has written. That
/// includes the trust record's copy of a file, so the file still counts as the plugin's own.
pub fn backdate(chat: &Chat, key: &str, minutes: i64) {
    // In the trust record, each quotation mark has a backslash before it.
    let field = Regex::new(&format!(r#"("{key}\\?": ?\\?")\d{{4}}-[-\d:.T]+Z"#)).unwrap();
    let replacement = format!("${{1}}{}", clock::in_minutes(-minutes));
    replace_under(&chat.environment.home, &field, &replacement);
}

fn replace_under(path: &Path, field: &Regex, replacement: &str) {
    if path.is_dir() {
        for entry in fs::read_dir(path).unwrap() {
            replace_under(&entry.unwrap().path(), field, replacement);
        }
    } else if let Ok(text) = fs::read_to_string(path)
        && field.is_match(&text)
    {
        fs::write(path, field.replace_all(&text, replacement).as_bytes()).unwrap();
    }
}
