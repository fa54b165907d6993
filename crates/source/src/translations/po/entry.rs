//! One term of a catalog, with its translation and its comments.

use sdd_base::text::regex;

/// What tells the entries of a catalog apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key<'a> {
    context: Option<&'a str>,
    id: &'a str,
}

/// One term, both as the lines of its file and as the texts that those lines mean.
///
/// Only `comments` and `body` are written back, so the translator's wrapping and escapes stay.
/// Whatever changes one of the texts must change `body` to match.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    /// The line of its `msgid`.
    pub line: u32,
    /// Whole lines, each with its `#`.
    pub comments: Vec<String>,
    /// The lines from `msgctxt` or `msgid` on, without `#~`.
    pub body: Vec<String>,
    pub context: Option<String>,
    pub id: String,
    pub plural: Option<String>,
    /// There is one, unless the term has a plural.
    pub translations: Vec<String>,
    /// Its lines start with `#~`. Odoo does not read it.
    pub is_obsolete: bool,
}

impl Entry {
    pub fn key(&self) -> Key<'_> {
        Key {
            context: self.context.as_deref(),
            id: &self.id,
        }
    }

    /// The text of its comments that start with this mark.
    pub fn comments_after(&self, mark: &'static str) -> impl Iterator<Item = &str> {
        self.comments
            .iter()
            .filter_map(move |comment| comment.strip_prefix(mark))
            .map(str::trim)
    }

    /// What the exporter has noted in `#.` lines, such as `module: library`.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.comments_after("#.")
    }

    /// Without this first note, Odoo fails on the whole file.
    pub fn names_its_module(&self) -> bool {
        let first_note = self.notes().next().unwrap_or_default();
        regex!(r"^modules?: \w").is_match(first_note)
    }

    /// The `#:` lines, which say where the term is used.
    pub fn reference_lines(&self) -> impl Iterator<Item = &str> {
        self.comments_after("#:")
    }

    /// Each place where the term is used. One line may name several.
    pub fn references(&self) -> impl Iterator<Item = &str> {
        self.reference_lines().flat_map(str::split_whitespace)
    }

    pub fn is_fuzzy(&self) -> bool {
        let mut flags = self.comments_after("#,").flat_map(|line| line.split(','));
        flags.any(|flag| flag.trim() == "fuzzy")
    }

    pub fn is_blank(&self) -> bool {
        self.translations.iter().all(|text| text.trim().is_empty())
    }

    pub fn is_translated(&self) -> bool {
        !self.is_fuzzy() && self.translations.iter().all(|text| !text.trim().is_empty())
    }

    /// Whether it is the entry without a term, which holds the header's fields.
    pub(super) fn is_header(&self) -> bool {
        self.id.is_empty() && self.context.is_none() && !self.is_obsolete
    }

    /// Leaves it with one empty translation.
    pub fn clear_translation(&mut self) {
        if let Some(start) = self.body.iter().position(|line| line.starts_with("msgstr")) {
            self.body.truncate(start);
        }
        self.body.push("msgstr \"\"".to_owned());
        self.translations = vec![String::new()];
    }

    /// Its lines, each with an LF.
    pub(super) fn text(&self) -> String {
        let prefix = if self.is_obsolete { "#~ " } else { "" };
        let comments = self.comments.iter().map(|comment| format!("{comment}\n"));
        let body = self.body.iter().map(|line| format!("{prefix}{line}\n"));
        comments.chain(body).collect()
    }
}
