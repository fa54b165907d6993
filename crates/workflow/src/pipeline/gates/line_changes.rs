//! How two versions of a document differ, in the part that the person approves.

use similar::{ChangeTag, TextDiff};

use crate::phrase::{Phrase, say};
use crate::pipeline::documents::Document;

/// More removed lines than this would leave a prompt no room for the new ones.
const FEW_LINES: usize = 3;

pub struct LineChanges {
    pub document: Document,
    pub removed: Vec<String>,
    pub added: Vec<String>,
    hunks: String,
}

impl LineChanges {
    pub fn between(document: Document, old: &str, new: &str) -> Self {
        let old = document.essence(old);
        let new = document.essence(new);
        let diff = TextDiff::from_lines(&old, &new);
        let lines_with = |tag| {
            let lines = diff.iter_all_changes().filter(|line| line.tag() == tag);
            lines.map(|line| line.value().trim().to_owned()).collect()
        };
        Self {
            document,
            removed: lines_with(ChangeTag::Delete),
            added: lines_with(ChangeTag::Insert),
            hunks: diff.unified_diff().to_string(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.hunks.is_empty()
    }

    /// `old_name` says what the old version is, such as `approved`.
    pub fn unified(&self, old_name: &str) -> String {
        let Self {
            document, hunks, ..
        } = self;
        format!("--- {old_name}/{document}\n+++ proposed/{document}\n{hunks}")
    }

    /// One item of a list for each line.
    pub fn items(&self) -> Vec<Phrase> {
        let quote = |line: &String| Phrase::quote(line, usize::MAX);
        let removed = self.removed.iter().map(quote);
        let removed = removed.map(|line| say!("amend.removed", line));
        let added = self.added.iter().map(quote);
        let added = added.map(|line| say!("amend.added", line));
        if self.removed.len() > FEW_LINES {
            return added.chain(removed).collect();
        }
        removed.chain(added).collect()
    }
}
