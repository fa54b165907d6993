//! What a file's text would become through one of the host's editing tools.

use super::arguments::Arguments;

/// The ways of editing whose result the guard can work out before the call.
#[derive(Clone, Copy)]
pub enum Edit {
    /// The text under this key becomes the whole file.
    Whole(&'static str),
    /// The text under the key `old` is replaced with that under `new`.
    Replace {
        old: &'static str,
        new: &'static str,
    },
    Other,
}

impl Edit {
    pub const OF_WRITE: Self = Self::Whole("content");
    pub const OF_EDIT: Self = Self::Replace {
        old: "old_string",
        new: "new_string",
    };

    pub fn of_editor(command: &str) -> Self {
        match command {
            "create" => Self::Whole("file_text"),
            "str_replace" => Self::Replace {
                old: "old_str",
                new: "new_str",
            },
            _ => Self::Other,
        }
    }

    /// The file's text after the call, if that can be told.
    pub fn apply(self, text: &str, arguments: &dyn Arguments) -> Option<String> {
        match self {
            Self::Whole(key) => arguments.text(key),
            Self::Replace { old, new } => {
                let text = with_lf(text);
                let old = with_lf(&arguments.text(old)?);
                let new = with_lf(&arguments.text_or_empty(new));
                if arguments.is_true("replace_all") {
                    Some(text.replace(&old, &new))
                } else {
                    Some(text.replacen(&old, &new, 1))
                }
            }
            Self::Other => None,
        }
    }
}

/// The text that the call puts into the file.
pub fn new_text(arguments: &dyn Arguments) -> String {
    let keys = ["content", "new_string", "file_text", "new_str"];
    let given = keys.into_iter().find_map(|key| arguments.text(key));
    given.unwrap_or_default()
}

fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n")
}
