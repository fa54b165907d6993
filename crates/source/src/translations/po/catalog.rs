//! A whole `.po` file or template.

use std::fs;
use std::path::Path;

use rustc_hash::FxHashMap;
use sdd_base::disk;
use sdd_base::text::regex;

use super::entry::Entry;
use super::parser;
use crate::addons::file::Broken;

const MAX_MEBIBYTES: u64 = 32;
/// Each line becomes a string of its own. The longest of Odoo's own files have about 66,000.
const MAX_LINES: usize = 500_000;

/// One line of the header, such as `Language: es`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HeaderField<'a> {
    pub name: &'a str,
    pub value: &'a str,
}

/// The terms of one file, in its order.
///
/// In a catalog that was parsed, no two live entries have the same key. It remembers its line ends
/// and its last comments, so that a merge changes only the lines that it must.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Catalog {
    pub header: Option<Entry>,
    pub entries: Vec<Entry>,
    /// Comments after the last entry.
    pub tail: Vec<String>,
    pub is_crlf: bool,
}

impl Catalog {
    /// `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Self>, Broken> {
        let unreadable = |error| Broken::refused(0, format!("it cannot be read: {error}"));
        let Some(file) = disk::found(fs::metadata(path)).map_err(unreadable)? else {
            return Ok(None);
        };
        if !file.is_file() || file.len() > MAX_MEBIBYTES << 20 {
            let why = format!("it is no ordinary file of at most {MAX_MEBIBYTES} MiB");
            return Err(Broken::refused(0, why));
        }
        let bytes = fs::read(path).map_err(unreadable)?;
        Self::parse(&bytes).map(Some)
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, Broken> {
        if memchr::memchr_iter(b'\n', bytes).count() > MAX_LINES {
            return Err(Broken::skipped(format!("it has over {MAX_LINES} lines")));
        }
        let parsed = parser::parse(bytes)?;
        let mut catalog = Self {
            header: None,
            entries: parsed.entries,
            tail: parsed.tail,
            is_crlf: parsed.is_crlf,
        };
        catalog.require_distinct_terms()?;
        if let Some(position) = catalog.entries.iter().position(Entry::is_header) {
            catalog.header = Some(catalog.entries.remove(position));
        }
        Ok(catalog)
    }

    fn require_distinct_terms(&self) -> Result<(), Broken> {
        let mut lines = FxHashMap::default();
        for entry in self.live() {
            if let Some(first) = lines.insert(entry.key(), entry.line) {
                let why = format!("this msgid is also at line {first}");
                return Err(Broken::refused(entry.line, why));
            }
        }
        Ok(())
    }

    /// The entries that are not obsolete.
    pub fn live(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.is_obsolete)
    }

    /// The header's fields, in order.
    pub fn header_fields(&self) -> Vec<HeaderField<'_>> {
        let Some(header) = &self.header else {
            return Vec::new();
        };
        let lines = header.translations.iter().flat_map(|text| text.lines());
        lines
            .filter_map(|line| line.split_once(':'))
            .map(|(name, value)| HeaderField {
                name: name.trim(),
                value: value.trim(),
            })
            .collect()
    }

    pub fn set_header(&mut self, comments: Vec<String>, fields: &[HeaderField]) {
        let mut body = vec!["msgid \"\"".to_owned(), "msgstr \"\"".to_owned()];
        let mut lines = Vec::new();
        for HeaderField { name, value } in fields {
            let line = format!("{name}: {value}");
            let escaped = regex!(r#"["\\]"#).replace_all(&line, r"\$0");
            body.push(format!("\"{escaped}\\n\""));
            lines.push(line);
        }
        self.header = Some(Entry {
            comments,
            body,
            translations: vec![lines.join("\n") + "\n"],
            ..Entry::default()
        });
    }

    /// The text of its file.
    pub fn text(&self) -> String {
        let entries = self.header.iter().chain(&self.entries);
        let mut paragraphs: Vec<_> = entries.map(Entry::text).collect();
        if !self.tail.is_empty() {
            paragraphs.push(self.tail.join("\n") + "\n");
        }
        let text = paragraphs.join("\n");
        if self.is_crlf {
            return text.replace('\n', "\r\n");
        }
        text
    }
}
