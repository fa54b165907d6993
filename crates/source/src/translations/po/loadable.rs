//! Whether Odoo's reader gets through a PO file.

use std::path::Path;

use super::parser;
use crate::addons::file::{Broken, Language, Text};

pub enum Loadable {
    Yes,
    /// The entry at this line lacks the comment that names its module.
    WithoutModule {
        line: u32,
    },
    No(Broken),
}

pub fn loadable(path: &Path) -> Loadable {
    let text = Text::read(path, Language::Other);
    let parsed = match text.and_then(|text| parser::parse(text.content.as_bytes())) {
        Ok(parsed) => parsed,
        Err(broken) => return Loadable::No(broken),
    };
    let entries = parsed.entries.iter();
    let mut terms = entries.filter(|entry| !entry.is_obsolete && !entry.is_header());
    match terms.find(|entry| !entry.names_its_module()) {
        Some(entry) => Loadable::WithoutModule { line: entry.line },
        None => Loadable::Yes,
    }
}
