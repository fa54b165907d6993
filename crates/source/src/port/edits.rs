//! What one pass wants changed in a text, by position.

use std::ops::Range;

/// Byte offsets in the text.
pub type Span = Range<usize>;

/// A span and what takes its place.
pub type Edit = (Span, String);

/// Edits that are made together or not at all. The first one is where the change is reported.
pub struct Rewrite {
    pub parts: Vec<Edit>,
    pub words: String,
}

/// Words on a place in the text.
pub struct Mark {
    pub at: usize,
    pub words: String,
}

pub struct Edits<'s> {
    pub source: &'s str,
    pub rewrites: Vec<Rewrite>,
    pub left: Vec<Mark>,
}

impl<'s> Edits<'s> {
    pub fn new(source: &'s str) -> Self {
        Self {
            source,
            rewrites: Vec::new(),
            left: Vec::new(),
        }
    }

    pub fn rewrite(&mut self, parts: Vec<Edit>, words: impl Into<String>) {
        let words = words.into();
        self.rewrites.push(Rewrite { parts, words });
    }

    pub fn replace(&mut self, span: Span, new: impl Into<String>, words: impl Into<String>) {
        self.rewrite(vec![(span, new.into())], words);
    }

    /// A replacement that says all there is to say about it.
    pub fn rename(&mut self, span: Span, new: &str) {
        let words = format!("{} → {new}", &self.source[span.clone()]);
        self.replace(span, new, words);
    }

    pub fn leave(&mut self, at: usize, advice: impl Into<String>) {
        let words = advice.into();
        self.left.push(Mark { at, words });
    }

    /// Takes over the edits of a text that stands inside this one.
    pub fn absorb(&mut self, inner: Edits, outer_offset: impl Fn(usize) -> usize) {
        for mut rewrite in inner.rewrites {
            for (span, _) in &mut rewrite.parts {
                *span = outer_offset(span.start)..outer_offset(span.end);
            }
            self.rewrites.push(rewrite);
        }
        for mark in inner.left {
            self.leave(outer_offset(mark.at), mark.words);
        }
    }

    pub fn line_start(&self, at: usize) -> usize {
        self.source[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    /// Where the line ends, before its line break.
    pub fn line_end(&self, at: usize) -> usize {
        let rest = &self.source[at..];
        at + rest.find(['\r', '\n']).unwrap_or(rest.len())
    }

    /// The blanks with which the line of this offset starts.
    pub fn indent(&self, at: usize) -> &'s str {
        let line = &self.source[self.line_start(at)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    pub fn starts_line(&self, at: usize) -> bool {
        self.source[self.line_start(at)..at].trim().is_empty()
    }

    /// The edit that takes a span out, with its lines if nothing else is on them.
    pub fn removal(&self, span: Span) -> Edit {
        let rest = &self.source[span.end..];
        let line_length = rest.find('\n').map_or(rest.len(), |end| end + 1);
        if self.starts_line(span.start) && rest[..line_length].trim().is_empty() {
            let lines = self.line_start(span.start)..span.end + line_length;
            return (lines, String::new());
        }
        (span, String::new())
    }

    /// The edit that takes an item out of a list, with the comma that belongs to it.
    pub fn item_removal(&self, item: Span) -> Edit {
        let after = self.source[item.end..].trim_start();
        if let Some(rest) = after.strip_prefix(',') {
            let end = self.source.len() - rest.trim_start_matches(' ').len();
            return self.removal(item.start..end);
        }
        let before = self.source[..item.start].trim_end_matches(' ');
        match before.strip_suffix(',') {
            Some(kept) => (kept.len()..item.end, String::new()),
            None => self.removal(item),
        }
    }
}

pub fn insertion(at: usize, text: impl Into<String>) -> Edit {
    (at..at, text.into())
}

/// The parts of a list such as `tree, form`, each with its span if the list starts at `offset`.
pub fn split(list: &str, separator: char, offset: usize) -> Vec<(Span, &str)> {
    let mut parts = Vec::new();
    let mut start = offset;
    for padded in list.split(separator) {
        let part = padded.trim();
        let at = start + padded.len() - padded.trim_start().len();
        parts.push((at..at + part.len(), part));
        start += padded.len() + 1;
    }
    parts
}
