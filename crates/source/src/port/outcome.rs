//! What a port comes to, and how that is told.

use sdd_base::text;

/// The result of a port. Nothing is written yet: the caller writes `files`.
///
/// Paths start inside the module's folder, and lines are those of the new text.
#[derive(Debug)]
pub struct Port {
    pub module: String,
    /// `None` if the manifest names no version of Odoo.
    pub from: Option<u32>,
    pub to: u32,
    /// Whether the source of the version `to` was at hand.
    pub used_source: bool,
    /// Write them in this order. The manifest comes last, since its version says that all is done.
    pub files: Vec<NewFile>,
    pub changes: Vec<Note>,
    /// What is not mechanical, with advice.
    pub left: Vec<Note>,
}

#[derive(Debug)]
pub struct NewFile {
    pub path: String,
    /// The whole file, in the encoding that it had.
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    pub file: String,
    pub line: u32,
    pub text: String,
}

/// Whether the caller has written the files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Written,
    DryRun,
}

impl Note {
    pub(super) fn new(file: &str, line: u32, text: impl Into<String>) -> Self {
        Self {
            file: file.to_owned(),
            line,
            text: text.into(),
        }
    }
}

impl Port {
    pub(super) fn new(module: &str, from: Option<u32>, to: u32) -> Self {
        Self {
            module: module.to_owned(),
            from,
            to,
            used_source: false,
            files: Vec::new(),
            changes: Vec::new(),
            left: Vec::new(),
        }
    }

    pub(super) fn sort(&mut self) {
        for notes in [&mut self.changes, &mut self.left] {
            notes.sort();
            notes.dedup();
        }
    }

    /// The text for a person or a model. It has at most `limit` changes, and all that is left,
    /// since a second port no longer knows some of that.
    pub fn render(&self, mode: Mode, limit: usize) -> String {
        let mut lines = vec![self.headline(mode)];
        if !self.changes.is_empty() {
            let title = match mode {
                Mode::Written => "\nChanged:",
                Mode::DryRun => "\nTo be changed:",
            };
            lines.push(title.to_owned());
            lines.extend(entries(&self.changes, limit));
        }
        if !self.left.is_empty() {
            lines.push("\nLeft for you:".to_owned());
            lines.extend(entries(&self.left, usize::MAX));
        }
        lines.push(String::new());
        if !self.used_source {
            lines.push(format!(
                "The source of Odoo {} was not at hand, so fewer models were certain.",
                self.to
            ));
        }
        lines.push(format!(
            "A port knows only the usual changes. Check the module against Odoo {}, and run its \
             tests.\n",
            self.to
        ));
        lines.join("\n")
    }

    fn headline(&self, mode: Mode) -> String {
        let Self { module, to, .. } = self;
        let left = self.left.len();
        let way = match self.from {
            Some(from) if from == *to => {
                return format!(
                    "{module} is for Odoo {to} already, by its manifest, so nothing is changed. \
                     {left} left for you."
                );
            }
            Some(from) => format!("from Odoo {from} to {to}"),
            None => format!("to Odoo {to}"),
        };
        let changes = text::count(self.changes.len(), "change");
        let files = text::count(self.files.len(), "file");
        let counts = format!("{changes} in {files}, and {left} left for you");
        match mode {
            Mode::Written => format!("Ported {module} {way}: {counts}."),
            Mode::DryRun => format!("Nothing is written. A port of {module} {way} has {counts}."),
        }
    }
}

/// One line for each thing that is said of a file, with all the lines of which it is said.
fn entries(notes: &[Note], limit: usize) -> Vec<String> {
    let mut groups: Vec<(&Note, Vec<u32>)> = Vec::new();
    for note in notes {
        let of_file = groups.iter_mut().rev();
        let mut of_file = of_file.take_while(|(first, _)| first.file == note.file);
        match of_file.find(|(first, _)| first.text == note.text) {
            Some((_, lines)) => lines.push(note.line),
            None => groups.push((note, vec![note.line])),
        }
    }
    let mut entries = Vec::new();
    for (note, lines) in groups.iter().take(limit) {
        let file = text::one_line(&note.file);
        let lines = text::list(lines, limit);
        let words = text::clip(&text::one_line(&note.text), 400);
        entries.push(format!("  {file}:{lines}: {words}"));
    }
    if groups.len() > limit {
        entries.push(format!("  and {} more", groups.len() - limit));
    }
    entries
}
