//! Helpers that `tests/faults/limits` uses too.

use std::fs::File;

use serde_json::Value;

use crate::support::Chat;

/// Asserts that `text` holds a run of `letter` that was cut after `kept` characters.
#[track_caller]
pub fn assert_cut_at(text: &str, letter: &str, kept: usize) {
    let cut = format!("{}…", letter.repeat(kept));
    assert!(text.contains(&cut), "expected a cut at {kept} in {text}");
    let longer = letter.repeat(kept + 1);
    assert!(!text.contains(&longer), "over {kept} are left in {text}");
}

/// Makes the file this long. What is added is zeros, and takes no room on the disk.
pub fn grow(chat: &Chat, path: &str, bytes: u64) {
    if !chat.has(path) {
        chat.put(path, "");
    }
    let file = File::options().write(true).open(chat.root.join(path));
    file.unwrap().set_len(bytes).unwrap();
}

/// The text between `before` and the next `after`.
#[track_caller]
pub fn between<'a>(text: &'a str, before: &str, after: &str) -> &'a str {
    let Some((_, rest)) = text.split_once(before) else {
        panic!("expected {before:?} in {text}");
    };
    rest.split(after).next().unwrap()
}

pub fn length(list: &Value) -> usize {
    list.as_array().unwrap().len()
}
