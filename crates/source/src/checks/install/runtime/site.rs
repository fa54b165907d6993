//! Where a piece of Python stands, for the rules that read it.

use std::ops::Deref;

use ruff_text_size::Ranged;

use crate::addons::file::Text;
use crate::addons::python::Class;
use crate::checks::install::check::{At, Check};

/// It dereferences to the check.
#[derive(Clone, Copy)]
pub struct Site<'s, 'a> {
    check: &'s Check<'a>,
    text: &'s Text,
    /// Where the first line of `text` stands.
    start: At<'s>,
    /// The model's class, for code in one.
    pub class: Option<&'a Class>,
    /// A test may call what is deprecated, to test it.
    pub is_test: bool,
    /// The code has counted its records, or has made them itself as a test does.
    pub knows_counts: bool,
}

impl<'a> Deref for Site<'_, 'a> {
    type Target = Check<'a>;

    fn deref(&self) -> &Check<'a> {
        self.check
    }
}

impl<'s, 'a> Site<'s, 'a> {
    pub fn file(check: &'s Check<'a>, text: &'s Text, path: &'s str) -> Self {
        Self {
            is_test: path.starts_with("tests/"),
            knows_counts: path.starts_with("tests/"),
            ..Self::embedded(check, text, At::new(path, 1))
        }
    }

    /// Code inside a data file.
    pub fn embedded(check: &'s Check<'a>, text: &'s Text, start: At<'s>) -> Self {
        Self {
            check,
            text,
            start,
            class: None,
            is_test: false,
            knows_counts: false,
        }
    }

    /// No fault in this code stops the install.
    pub fn at(&self, node: impl Ranged) -> At<'s> {
        let line = self.start.line + self.text.line(node.start()) - 1;
        self.start.line(line).tolerated()
    }

    pub fn source(&self, node: impl Ranged) -> &'s str {
        &self.text.content[node.range()]
    }
}
