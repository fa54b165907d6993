//! Reading the module's files. To these checks, one that cannot be read is not there.

use std::path::Path;

use crate::addons::file::{Language, Text};

pub fn read(dir: &Path, path: &str) -> Option<Text> {
    Text::read(&dir.join(path), Language::Other).ok()
}

pub fn read_or_empty(dir: &Path, path: &str) -> String {
    read(dir, path).map(|text| text.content).unwrap_or_default()
}
