//! The files that the scan reads.

use std::io;

use crate::addons::data::extension;
use crate::addons::file::{Broken, Language, Text};
use crate::checks::{Finding, Rule};

/// One file of the module under scan, with its whole text.
pub struct File {
    /// From the module's folder.
    pub path: String,
    pub text: Text,
    /// It is under `tests/`, and nothing that runs in production takes files from there.
    pub is_test: bool,
}

impl File {
    pub fn is_python(&self) -> bool {
        self.path.ends_with(".py")
    }

    pub fn finding(
        &self,
        rule: &Rule,
        line: u32,
        message: impl AsRef<str>,
        hint: impl AsRef<str>,
    ) -> Finding {
        Finding::new(rule, &self.path, line, message, hint)
    }
}

/// Whether the scan reads a file of this name.
pub fn is_scanned(path: &str) -> bool {
    match extension(path).as_str() {
        // Bundled libraries are other people's code.
        "js" => !path.contains("static/lib/") && !path.ends_with(".min.js"),
        "py" | "xml" | "csv" | "yml" | "yaml" => true,
        _ => false,
    }
}

/// The text of a file that has this many `bytes`. `read` is not called if it is too big.
pub fn decode(
    path: &str,
    bytes: u64,
    read: impl FnOnce() -> io::Result<Vec<u8>>,
) -> Result<Text, Broken> {
    let language = match extension(path).as_str() {
        "py" => Language::Python,
        "xml" => Language::Xml,
        _ => Language::Other,
    };
    Text::require_size(bytes, language)?;
    let content = read().map_err(|error| Broken::skipped(format!("it cannot be read: {error}")))?;
    Text::decode(&content, language)
}
