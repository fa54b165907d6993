//! One file on its way through the passes.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::edits::{Edit, Edits, Mark, Rewrite};
use super::outcome::{NewFile, Note, Port};
use crate::addons::file::{self, Broken, Language, Text};
use crate::addons::{python, xml};

/// A file's text as the passes so far have left it. It always parses.
pub struct Draft<'p> {
    pub path: &'p str,
    pub language: Language,
    original: Vec<u8>,
    text: Text,
    /// The module is for the wanted version already, so a change is only suggested.
    is_frozen: bool,
    changes: Vec<Mark>,
    left: Vec<Mark>,
}

impl<'p> Draft<'p> {
    pub fn read(dir: &Path, path: &'p str, language: Language) -> Result<Self, Note> {
        let not_ported = |broken: Broken| {
            let advice = format!("This file is not ported: {}.", broken.why);
            Note::new(path, broken.line, advice)
        };
        let original = read_bytes(&dir.join(path), language).map_err(not_ported)?;
        let text = Text::decode(&original, language).map_err(not_ported)?;
        require_syntax(&text, language).map_err(not_ported)?;
        Ok(Self {
            path,
            language,
            original,
            text,
            is_frozen: false,
            changes: Vec::new(),
            left: Vec::new(),
        })
    }

    /// From now on, what a pass would change is listed as left.
    pub fn freeze(&mut self) {
        self.is_frozen = true;
    }

    pub fn text(&self) -> &Text {
        &self.text
    }

    /// Runs one pass, and makes its edits.
    pub fn pass(&mut self, run: impl FnOnce(&Text, &mut Edits)) {
        let mut edits = Edits::new(&self.text.content);
        run(&self.text, &mut edits);
        self.left.extend(edits.left);
        let (accepted, clashing) = without_clashes(edits.rewrites);
        self.suggest(clashing);
        if accepted.is_empty() {
            return;
        }
        let parts = self.sorted_parts(&accepted);
        let new = Text::new(spliced(&self.text.content, &parts));
        if self.is_frozen || require_syntax(&new, self.language).is_err() {
            self.suggest(accepted);
            return;
        }
        self.changes.extend(accepted.into_iter().map(mark_of));
        move_marks(self.changes.iter_mut().chain(&mut self.left), &parts);
        self.text = new;
    }

    fn suggest(&mut self, rewrites: Vec<Rewrite>) {
        for mut mark in rewrites.into_iter().map(mark_of) {
            mark.words = format!("Change this yourself: {}", mark.words);
            self.left.push(mark);
        }
    }

    /// The edits in the order of the text, with the file's own line breaks.
    fn sorted_parts(&self, rewrites: &[Rewrite]) -> Vec<Edit> {
        let has_crlf = self.text.on_line(1).ends_with('\r');
        let mut parts = Vec::new();
        for (span, new) in rewrites.iter().flat_map(|rewrite| &rewrite.parts) {
            let mut new = new.clone();
            if has_crlf {
                new = new.replace("\r\n", "\n").replace('\n', "\r\n");
            }
            parts.push((span.clone(), new));
        }
        parts.sort_by_key(|(span, _)| (span.start, span.end));
        parts
    }

    /// Adds the new file and the notes on it to the result.
    pub fn finish(self, port: &mut Port) {
        let note = |mark: &Mark| Note::new(self.path, self.text.line(mark.at), &mark.words);
        port.left.extend(self.left.iter().map(note));
        if self.changes.is_empty() {
            return;
        }
        let Some(bytes) = file::encode_like(&self.original, &self.text.content) else {
            let advice =
                "This file is not ported: its encoding lacks a character. Save it as UTF-8.";
            port.left.push(Note::new(self.path, 1, advice));
            return;
        };
        port.changes.extend(self.changes.iter().map(note));
        let path = self.path.to_owned();
        port.files.push(NewFile { path, bytes });
    }
}

fn read_bytes(path: &Path, language: Language) -> Result<Vec<u8>, Broken> {
    let unreadable = |error: std::io::Error| Broken::skipped(format!("it cannot be read: {error}"));
    let metadata = fs::symlink_metadata(path).map_err(unreadable)?;
    // A link may lead out of the module.
    if !metadata.is_file() {
        return Err(Broken::skipped("it is a link, or not an ordinary file"));
    }
    Text::require_size(metadata.len(), language)?;
    fs::read(path).map_err(unreadable)
}

fn require_syntax(text: &Text, language: Language) -> Result<(), Broken> {
    match language {
        Language::Python => python::tree(text).map(drop),
        Language::Xml => xml::Document::parse(text).map(drop),
        Language::Other => Ok(()),
    }
}

fn mark_of(rewrite: Rewrite) -> Mark {
    Mark {
        at: rewrite.parts.first().map_or(0, |(span, _)| span.start),
        words: rewrite.words,
    }
}

/// The rewrites that can all be made, and those that touch the text of an earlier one. One that
/// only repeats an earlier one is dropped.
fn without_clashes(rewrites: Vec<Rewrite>) -> (Vec<Rewrite>, Vec<Rewrite>) {
    // The new text, by the start and the end of each span that is taken.
    let mut taken: BTreeMap<(usize, usize), String> = BTreeMap::new();
    let mut accepted = Vec::new();
    let mut clashing = Vec::new();
    for rewrite in rewrites {
        let is_made = |(span, new): &Edit| taken.get(&(span.start, span.end)) == Some(new);
        let clashes = |(span, _): &Edit| {
            let last_before = taken.range(..(span.end, 0)).next_back();
            last_before.is_some_and(|((_, end), _)| *end > span.start)
        };
        if rewrite.parts.iter().all(is_made) {
            continue;
        }
        if rewrite.parts.iter().any(clashes) {
            clashing.push(rewrite);
            continue;
        }
        for (span, new) in &rewrite.parts {
            taken.insert((span.start, span.end), new.clone());
        }
        accepted.push(rewrite);
    }
    (accepted, clashing)
}

fn spliced(source: &str, sorted_parts: &[Edit]) -> String {
    let mut result = String::with_capacity(source.len());
    let mut copied = 0;
    for (span, new) in sorted_parts {
        result.push_str(&source[copied..span.start.max(copied)]);
        result.push_str(new);
        copied = span.end.max(copied);
    }
    result + &source[copied..]
}

/// Keeps each mark on its text. One inside a span that is replaced goes to the start of that.
fn move_marks<'m>(marks: impl Iterator<Item = &'m mut Mark>, sorted_parts: &[Edit]) {
    // How much the text has grown before each part, and after the last.
    let mut growth = vec![0];
    for (index, (span, new)) in sorted_parts.iter().enumerate() {
        growth.push(growth[index] + new.len() as isize - span.len() as isize);
    }
    for mark in marks {
        let passed = sorted_parts.partition_point(|(span, _)| span.end <= mark.at);
        let next = sorted_parts.get(passed);
        let at = next.map_or(mark.at, |(span, _)| span.start.min(mark.at));
        mark.at = at.saturating_add_signed(growth[passed]);
    }
}
