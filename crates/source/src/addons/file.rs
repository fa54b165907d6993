//! A source file as text, decoded as Odoo decodes it.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_8};
use regex::bytes::Regex;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Python,
    Xml,
    Other,
}

/// Why a file has no content.
#[derive(Clone, Debug)]
pub struct Broken {
    pub line: u32,
    pub why: String,
    /// False where the plugin gave up on a file that Odoo may well accept.
    pub is_refused: bool,
}

impl Broken {
    pub fn refused(line: u32, why: impl Into<String>) -> Self {
        Self {
            line,
            why: why.into(),
            is_refused: true,
        }
    }

    pub fn skipped(why: impl Into<String>) -> Self {
        Self {
            line: 1,
            why: why.into(),
            is_refused: false,
        }
    }
}

#[derive(Default)]
pub struct Text {
    pub content: String,
    pub has_bom: bool,
    pub(super) line_ends: Vec<u32>,
}

impl Text {
    pub fn new(content: String) -> Self {
        let line_ends = memchr::memchr_iter(b'\n', content.as_bytes())
            .map(|at| at as u32)
            .collect();
        Self {
            content,
            has_bom: false,
            line_ends,
        }
    }

    pub fn read(path: &Path, language: Language) -> Result<Self, Broken> {
        let unreadable =
            |error: std::io::Error| Broken::skipped(format!("it cannot be read: {error}"));
        let metadata = fs::metadata(path).map_err(unreadable)?;
        // Opening a named pipe would block for ever.
        if !metadata.is_file() {
            return Err(Broken::refused(1, "it is not an ordinary file"));
        }
        Self::require_size(metadata.len(), language)?;
        Self::decode(&fs::read(path).map_err(unreadable)?, language)
    }

    pub fn require_size(bytes: u64, language: Language) -> Result<(), Broken> {
        let mebibytes = if language == Language::Python { 2 } else { 16 };
        if bytes > mebibytes << 20 {
            return Err(Broken::skipped(format!(
                "it is over the limit of {mebibytes} MiB"
            )));
        }
        Ok(())
    }

    pub fn decode(bytes: &[u8], language: Language) -> Result<Self, Broken> {
        static DECLARED: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r#"(?-u)\A(?:<\?xml[^>]*encoding\s*=\s*["']|(?:[^\n]*\n)??[ \t]*#[^\n]*?coding[:=][ \t]*)([-\w.]+)"#;
            Regex::new(pattern).expect("a literal pattern is valid")
        });
        let declared = DECLARED
            .captures(&bytes[..bytes.len().min(300)])
            .filter(|_| language != Language::Other);
        let label =
            declared.map(|found| String::from_utf8_lossy(&found[1]).replace("latin-", "latin"));
        let encoding = label
            .and_then(|label| Encoding::for_label(label.as_bytes()))
            .unwrap_or(UTF_8);
        let (content, used, is_malformed) = encoding.decode(bytes);
        let text = Self {
            has_bom: Encoding::for_bom(bytes).is_some(),
            ..Self::new(content.into_owned())
        };
        if is_malformed {
            let line = text.line(text.content.find('\u{fffd}').unwrap_or(0));
            return Err(Broken::refused(
                line,
                format!("it is not valid {}", used.name()),
            ));
        }
        if text.has_bom && used != UTF_8 && language != Language::Xml {
            return Err(Broken::refused(
                1,
                format!("it is saved as {}, not as UTF-8", used.name()),
            ));
        }
        Ok(text)
    }

    /// Counted from 1.
    pub fn line(&self, offset: impl Into<usize>) -> u32 {
        let offset = offset.into();
        self.line_ends
            .partition_point(|end| (*end as usize) < offset) as u32
            + 1
    }

    pub fn on_line(&self, line: u32) -> &str {
        let end = |line: u32| {
            self.line_ends
                .get(line as usize - 1)
                .map_or(self.content.len(), |end| *end as usize)
        };
        let start = if line > 1 { end(line - 1) + 1 } else { 0 };
        self.content
            .get(start..end(line.max(1)))
            .unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_declared_encoding_is_followed_and_an_undeclared_one_refused_with_its_line() {
        let read = |bytes: &[u8], language| Text::decode(bytes, language).map(|text| text.content);
        assert!(
            read(b"#!/bin/x\n# coding: latin-1\nx = '\xe9'", Language::Python)
                .unwrap()
                .ends_with("'é'")
        );
        assert!(
            read(
                b"<?xml version='1.0' encoding='ISO-8859-1'?><a>\xe9</a>",
                Language::Xml
            )
            .unwrap()
            .contains('é')
        );
        assert_eq!(
            read(b"\n\n# coding: latin-1\nx = '\xe9'", Language::Python)
                .unwrap_err()
                .line,
            4
        );
        assert_eq!(
            read(b"\xff\xfex\0", Language::Other).unwrap_err().why,
            "it is saved as UTF-16LE, not as UTF-8"
        );
    }
}
