//! A function or a method, as its callers see it.

use std::ops::Range;

use super::literal::Literal;

#[derive(Debug)]
pub struct Decorator {
    pub line: u32,
    /// Without its path: `depends`, `route`.
    pub name: Box<str>,
    pub arguments: Vec<Literal>,
    /// `**options` is listed under the name `**`.
    pub keywords: Vec<(Box<str>, Literal)>,
}

/// The signature of a function. Its body is kept only as a range of the file's text.
#[derive(Debug, Default)]
pub struct Function {
    pub line: u32,
    /// How many positional arguments it needs, `self` included.
    pub needs: usize,
    /// How many it takes at most.
    pub takes: usize,
    pub decorators: Vec<Decorator>,
    pub has_docstring: bool,
    pub(super) range: Range<usize>,
}

impl Function {
    pub fn decorator(&self, name: &str) -> Option<&Decorator> {
        self.decorators
            .iter()
            .find(|decorator| *decorator.name == *name)
    }
}
