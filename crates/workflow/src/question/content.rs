//! What a question holds, in no language yet.

use std::path::PathBuf;

use serde::Serialize;

use crate::phrase::Phrase;

#[derive(Clone, Debug)]
pub struct Question {
    pub(super) risks: Vec<Phrase>,
    pub(super) ask: Phrase,
    pub(super) notes: Vec<Phrase>,
    pub(super) lists: Vec<(Phrase, Vec<Phrase>)>,
    /// Too large for a prompt, so only the file and the browser have them.
    pub(super) attachments: Vec<(Phrase, Attachment)>,
}

#[derive(Clone, Debug)]
pub(super) enum Attachment {
    Document(String),
    Table {
        columns: Vec<Phrase>,
        rows: Vec<Row>,
    },
    Diff(String),
    Code(String),
    Picture(PathBuf),
}

#[derive(Clone, Debug)]
pub struct Table {
    pub title: Phrase,
    pub columns: Vec<Phrase>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub tone: Tone,
    pub cells: Vec<Phrase>,
}

/// What a row stands for, which gives it its colour. Its cells must say the same in words.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Plain,
    Added,
    Changed,
    Removed,
    Good,
    Doubtful,
    Bad,
}

impl Question {
    pub fn new(ask: impl Into<Phrase>) -> Self {
        Self {
            risks: Vec::new(),
            ask: ask.into(),
            notes: Vec::new(),
            lists: Vec::new(),
            attachments: Vec::new(),
        }
    }

    /// Something that may be lost, that failed, or that rests on the person's word. It comes before
    /// the ask.
    pub fn risk(&mut self, risk: impl Into<Phrase>) {
        self.risks.push(risk.into());
    }

    /// A risk that comes before all others.
    pub fn lead_with(&mut self, risk: impl Into<Phrase>) {
        self.risks.insert(0, risk.into());
    }

    /// A sentence after the ask. It is never cut.
    pub fn note(&mut self, note: impl Into<Phrase>) {
        self.notes.push(note.into());
    }

    /// A list without items is left out.
    pub fn list(&mut self, title: impl Into<Phrase>, items: impl IntoIterator<Item: Into<Phrase>>) {
        let items: Vec<_> = items.into_iter().map(Into::into).collect();
        if !items.is_empty() {
            self.lists.push((title.into(), items));
        }
    }

    pub fn document(&mut self, title: impl Into<Phrase>, markdown: &str) {
        self.attach(title, Attachment::Document(markdown.to_owned()));
    }

    /// A table without rows is left out.
    pub fn table(&mut self, table: Table) {
        let Table {
            title,
            columns,
            rows,
        } = table;
        if !rows.is_empty() {
            self.attach(title, Attachment::Table { columns, rows });
        }
    }

    /// An empty diff is left out.
    pub fn diff(&mut self, title: impl Into<Phrase>, unified: &str) {
        if !unified.trim().is_empty() {
            self.attach(title, Attachment::Diff(unified.to_owned()));
        }
    }

    /// Text whose lines and spaces matter.
    pub fn code(&mut self, title: impl Into<Phrase>, code: &str) {
        self.attach(title, Attachment::Code(code.to_owned()));
    }

    /// A PNG file that the plugin has made.
    pub fn picture(&mut self, title: impl Into<Phrase>, path: impl Into<PathBuf>) {
        self.attach(title, Attachment::Picture(path.into()));
    }

    fn attach(&mut self, title: impl Into<Phrase>, attachment: Attachment) {
        self.attachments.push((title.into(), attachment));
    }
}

impl<T: Into<Phrase>> From<T> for Question {
    fn from(ask: T) -> Self {
        Self::new(ask)
    }
}

impl From<&Question> for Question {
    fn from(question: &Question) -> Self {
        question.clone()
    }
}
