//! Tools that the guard does not know. Their names and arguments tell which files they may change.

use sdd_base::regex;
use serde_json::Value;

use super::project_view::View;

/// The guard runs on the host's thread, so it looks at only this many texts. The disk shows
/// the rest afterwards.
const MAX_TEXTS: usize = 300;
const MAX_PATH_BYTES: usize = 1024;

const READING_WORDS: &[&str] = &[
    "analyze",
    "blame",
    "cat",
    "check",
    "count",
    "definition",
    "describe",
    "diagnostics",
    "diff",
    "explain",
    "fetch",
    "find",
    "get",
    "grep",
    "history",
    "hover",
    "info",
    "inspect",
    "lint",
    "list",
    "log",
    "lookup",
    "open",
    "outline",
    "preview",
    "query",
    "read",
    "references",
    "search",
    "show",
    "stat",
    "status",
    "summarize",
    "symbols",
    "tree",
    "validate",
    "view",
];
const WRITING_WORDS: &[&str] = &[
    "append", "apply", "copy", "create", "edit", "fix", "format", "insert", "patch", "put",
    "replace", "save", "set", "update", "write",
];
const REMOVING_WORDS: &[&str] = &[
    "delete", "move", "mv", "remove", "rename", "rm", "rmdir", "trash", "unlink",
];

/// What a tool does to the paths that it is given, as far as its name tells.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// As `mcp__files__read_file`.
    Reads,
    /// As `delete_directory`. It may take a whole folder away.
    Removes,
    /// Any other name.
    Writes,
}

impl Purpose {
    pub fn of(tool: &str) -> Self {
        let own_name = tool.rsplit("__").next().unwrap_or(tool);
        let words: Vec<_> = regex!("[A-Z]?[a-z]+|[A-Z]+")
            .find_iter(own_name)
            .map(|word| word.as_str().to_ascii_lowercase())
            .collect();
        let has_any = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
        if has_any(REMOVING_WORDS) {
            Self::Removes
        } else if has_any(READING_WORDS) && !has_any(WRITING_WORDS) {
            Self::Reads
        } else {
            Self::Writes
        }
    }
}

/// The texts in a call's arguments, at any depth.
pub fn texts(arguments: &Value) -> Vec<&str> {
    let mut texts = Vec::new();
    let mut unread = vec![arguments];
    while let Some(value) = unread.pop() {
        match value {
            Value::String(text) => texts.push(text.as_str()),
            Value::Array(items) => unread.extend(items.iter().rev()),
            Value::Object(fields) => unread.extend(fields.values().rev()),
            _ => {}
        }
    }
    texts.truncate(MAX_TEXTS);
    texts
}

/// The text as a path, if it is written like one or names a file or a folder that exists.
pub fn as_path<'a>(view: &View, text: &'a str) -> Option<&'a str> {
    let text = text.strip_prefix("file://").unwrap_or(text);
    if text.is_empty() || text.len() > MAX_PATH_BYTES || text.contains("://") {
        return None;
    }
    let is_written_as_path = text.contains(['/', '\\']) && !text.contains(char::is_whitespace);
    (is_written_as_path || view.as_typed(text).exists()).then_some(text)
}
