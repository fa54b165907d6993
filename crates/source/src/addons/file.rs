//! A source file as text, decoded as Odoo decodes it.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use regex::bytes::Regex;

/// A file declares its encoding within this many bytes of its start.
const DECLARATION_BYTES: usize = 300;

/// Decides how large a file may be, and how it may name its encoding.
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
    /// Odoo would refuse the file too.
    pub fn refused(line: u32, why: impl Into<String>) -> Self {
        Self {
            line,
            why: why.into(),
            is_refused: true,
        }
    }

    /// The plugin gave up on the file.
    pub fn skipped(why: impl Into<String>) -> Self {
        Self {
            line: 1,
            why: why.into(),
            is_refused: false,
        }
    }
}

/// A decoded file that can tell the line of a byte offset.
///
/// The lines are indexed once, so `content` must not change afterwards.
#[derive(Default)]
pub struct Text {
    /// Without the byte order mark.
    pub content: String,
    pub has_bom: bool,
    /// The offset of each `\n`.
    line_ends: Vec<u32>,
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
        let bytes = fs::read(path).map_err(unreadable)?;
        Self::decode(&bytes, language)
    }

    pub fn require_size(bytes: u64, language: Language) -> Result<(), Broken> {
        let mebibytes = match language {
            Language::Python => 2,
            Language::Xml | Language::Other => 16,
        };
        if bytes > mebibytes << 20 {
            let why = format!("it is over the limit of {mebibytes} MiB");
            return Err(Broken::skipped(why));
        }
        Ok(())
    }

    pub fn decode(bytes: &[u8], language: Language) -> Result<Self, Broken> {
        let declared = match language {
            Language::Python | Language::Xml => declared_encoding(bytes),
            Language::Other => None,
        };
        // A byte order mark outranks the declaration, so `used` may be another encoding.
        let (content, used, is_malformed) = declared.unwrap_or(UTF_8).decode(bytes);
        let mut text = Self::new(content.into_owned());
        text.has_bom = Encoding::for_bom(bytes).is_some();
        if is_malformed {
            let first_fault = text.content.find('\u{fffd}').unwrap_or(0);
            let why = format!("it is not valid {}", used.name());
            return Err(Broken::refused(text.line(first_fault), why));
        }
        if text.has_bom && used != UTF_8 && language != Language::Xml {
            let why = format!("it is saved as {}, not as UTF-8", used.name());
            return Err(Broken::refused(1, why));
        }
        Ok(text)
    }

    /// The line of a byte offset, counted from 1.
    pub fn line(&self, offset: impl Into<usize>) -> u32 {
        let offset = offset.into();
        let lines_before = self
            .line_ends
            .partition_point(|end| (*end as usize) < offset);
        lines_before as u32 + 1
    }

    /// The text of a line, without its `\n`.
    pub fn on_line(&self, line: u32) -> &str {
        let start = if line > 1 {
            self.end_of(line - 1) + 1
        } else {
            0
        };
        let end = self.end_of(line.max(1));
        self.content.get(start..end).unwrap_or_default()
    }

    fn end_of(&self, line: u32) -> usize {
        let end = self.line_ends.get(line as usize - 1);
        end.map_or(self.content.len(), |end| *end as usize)
    }
}

/// `content` in the encoding of the file `original`, and with its byte order mark. `None` if that
/// encoding lacks one of the characters.
pub fn encode_like(original: &[u8], content: &str) -> Option<Vec<u8>> {
    let declared = (declared_encoding(original).unwrap_or(UTF_8), 0);
    let (encoding, mark_bytes) = Encoding::for_bom(original).unwrap_or(declared);
    let mut bytes = original[..mark_bytes].to_vec();
    if encoding == UTF_16LE {
        bytes.extend(content.encode_utf16().flat_map(u16::to_le_bytes));
    } else if encoding == UTF_16BE {
        bytes.extend(content.encode_utf16().flat_map(u16::to_be_bytes));
    } else {
        let (encoded, _, lacks_character) = encoding.encode(content);
        if lacks_character {
            return None;
        }
        bytes.extend_from_slice(&encoded);
    }
    Some(bytes)
}

/// The encoding in an XML declaration, or in a `coding:` comment on one of the first two lines.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = concat!(
            r#"(?-u)\A(?:<\?xml[^>]*encoding\s*=\s*["']"#,
            r"|(?:[^\n]*\n)??[ \t]*#[^\n]*?coding[:=][ \t]*)([-\w.]+)",
        );
        Regex::new(pattern).expect("a literal pattern is valid")
    });
    let start = &bytes[..bytes.len().min(DECLARATION_BYTES)];
    let found = DECLARATION.captures(start)?;
    let label = String::from_utf8_lossy(&found[1]).replace("latin-", "latin");
    Encoding::for_label(label.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8], language: Language) -> Result<String, Broken> {
        Text::decode(bytes, language).map(|text| text.content)
    }

    #[test]
    fn a_declared_encoding_is_followed_and_an_undeclared_one_refused_with_its_line() {
        let python = b"#!/bin/x\n# coding: latin-1\nx = '\xe9'";
        assert!(read(python, Language::Python).unwrap().ends_with("'é'"));

        let xml = b"<?xml version='1.0' encoding='ISO-8859-1'?><a>\xe9</a>";
        assert!(read(xml, Language::Xml).unwrap().contains('é'));

        let too_late = b"\n\n# coding: latin-1\nx = '\xe9'";
        assert_eq!(read(too_late, Language::Python).unwrap_err().line, 4);

        let utf16 = read(b"\xff\xfex\0", Language::Other).unwrap_err();
        assert_eq!(utf16.why, "it is saved as UTF-16LE, not as UTF-8");
    }
}
