//! The whole of a question in one language, with the secrets masked.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::content::{Attachment, Question, Tone};
use super::rich_text::{self, Node};
use crate::phrase::{Language, Mask, Phrase};

/// What the browser gets of one table, and of one diff or piece of code. The file has the rest.
const MAX_ROWS_SENT: usize = 1000;
const MAX_CHARS_SENT: usize = 200_000;

#[derive(Serialize)]
pub struct Review {
    #[serde(skip)]
    pub(super) language: Language,
    pub(super) risks: Vec<String>,
    pub(super) ask: String,
    pub(super) notes: Vec<String>,
    pub(super) lists: Vec<List>,
    pub(super) sections: Vec<Section>,
    /// The file that has the same, if one was written.
    file: Option<String>,
}

#[derive(Serialize)]
pub(super) struct List {
    pub title: String,
    pub items: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct Section {
    pub title: String,
    #[serde(flatten)]
    pub body: Body,
    /// How many rows or lines only the file has.
    pub omitted: usize,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(super) enum Body {
    Document {
        #[serde(skip)]
        markdown: String,
        nodes: Vec<Node>,
    },
    Table {
        columns: Vec<String>,
        rows: Vec<ShownRow>,
    },
    Diff {
        text: String,
    },
    Code {
        text: String,
    },
    Picture {
        #[serde(skip)]
        path: PathBuf,
    },
}

#[derive(Serialize)]
pub(super) struct ShownRow {
    pub tone: Tone,
    pub cells: Vec<String>,
}

struct Wording<'a> {
    language: Language,
    mask: Mask<'a>,
}

impl Wording<'_> {
    /// A short secret is known only by the words before it, so the whole line is masked too.
    fn line(&self, phrase: &Phrase) -> String {
        (self.mask)(&phrase.render(self.language, self.mask))
    }

    fn lines(&self, phrases: &[Phrase]) -> Vec<String> {
        phrases.iter().map(|phrase| self.line(phrase)).collect()
    }

    fn body(&self, attachment: &Attachment) -> Body {
        match attachment {
            Attachment::Document(source) => {
                let markdown = (self.mask)(source);
                let nodes = rich_text::parse(&markdown);
                Body::Document { markdown, nodes }
            }
            Attachment::Table { columns, rows } => {
                let rows = rows.iter().map(|row| ShownRow {
                    tone: row.tone,
                    cells: self.lines(&row.cells),
                });
                Body::Table {
                    columns: self.lines(columns),
                    rows: rows.collect(),
                }
            }
            Attachment::Diff(source) => Body::Diff {
                text: (self.mask)(source),
            },
            Attachment::Code(source) => Body::Code {
                text: (self.mask)(source),
            },
            Attachment::Picture(path) => Body::Picture { path: path.clone() },
        }
    }
}

impl Review {
    pub fn of(question: &Question, language: Language, mask: Mask) -> Self {
        let wording = Wording { language, mask };
        let lists = question.lists.iter().map(|(title, items)| List {
            title: wording.line(title),
            items: wording.lines(items),
        });
        let sections = question.attachments.iter().map(|(title, body)| Section {
            title: wording.line(title),
            body: wording.body(body),
            omitted: 0,
        });
        let mut notes = wording.lines(&question.notes);
        notes.retain(|note| !note.is_empty());
        Self {
            language,
            risks: wording.lines(&question.risks),
            ask: wording.line(&question.ask),
            notes,
            lists: lists.collect(),
            sections: sections.collect(),
            file: None,
        }
    }

    /// Leaves to `file` the part of each section that is too large to send at each poll.
    pub fn for_browser(mut self, file: Option<&str>) -> Self {
        self.file = file.map(str::to_owned);
        for section in &mut self.sections {
            section.omitted = section.body.shorten();
        }
        self
    }

    /// The file of the section with this index, if it is a picture.
    pub fn picture(&self, index: usize) -> Option<&Path> {
        match &self.sections.get(index)?.body {
            Body::Picture { path } => Some(path),
            _ => None,
        }
    }
}

impl Body {
    /// Returns how many rows or lines it took away.
    fn shorten(&mut self) -> usize {
        match self {
            Self::Table { rows, .. } => {
                let before = rows.len();
                rows.truncate(MAX_ROWS_SENT);
                before - rows.len()
            }
            Self::Diff { text } | Self::Code { text } => {
                let before = text.lines().count();
                if let Some((limit, _)) = text.char_indices().nth(MAX_CHARS_SENT) {
                    // Only whole lines, so that the count is true.
                    text.truncate(text[..limit].rfind('\n').map_or(0, |end| end + 1));
                }
                before - text.lines().count()
            }
            Self::Document { .. } | Self::Picture { .. } => 0,
        }
    }
}
