//! A data file, parsed according to its extension.

use std::path::Path;

use super::table::Table;
use crate::addons::file::{Broken, Language, Text};
use crate::addons::xml::Document;

pub enum Content {
    Xml(Document),
    Csv(Table),
    /// SQL, or a kind that Odoo does not load.
    Other,
    Broken(Broken),
}

impl Content {
    /// `read` gives the file's text. It is called only for XML and CSV.
    pub fn parse(path: &str, read: impl FnOnce(Language) -> Result<Text, Broken>) -> Self {
        let parsed = match extension(path).as_str() {
            "xml" => read(Language::Xml)
                .and_then(|text| Document::parse(&text))
                .map(Self::Xml),
            "csv" => read(Language::Other)
                .and_then(|text| Table::parse(&text))
                .map(Self::Csv),
            _ => Ok(Self::Other),
        };
        parsed.unwrap_or_else(Self::Broken)
    }
}

/// In lower case, and without the dot.
pub fn extension(path: &str) -> String {
    Path::new(path)
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}
