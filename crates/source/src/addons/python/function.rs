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

#[derive(Debug)]
pub struct Parameter {
    pub name: Box<str>,
    pub kind: ParameterKind,
    pub has_default: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParameterKind {
    PositionOnly,
    Ordinary,
    /// `*args`
    MorePositions,
    KeywordOnly,
    /// `**options`
    MoreKeywords,
}

impl Parameter {
    pub fn is_positional(&self) -> bool {
        matches!(
            self.kind,
            ParameterKind::PositionOnly | ParameterKind::Ordinary
        )
    }

    pub fn is_named(&self) -> bool {
        matches!(
            self.kind,
            ParameterKind::Ordinary | ParameterKind::KeywordOnly
        )
    }
}

/// The signature of a function. Its body is kept only as a range of the file's text.
#[derive(Debug, Default)]
pub struct Function {
    pub line: u32,
    /// How many positional arguments it needs, `self` included.
    pub needs: usize,
    /// How many it takes at most.
    pub takes: usize,
    pub parameters: Box<[Parameter]>,
    /// What it says, if it warns on every call that it is deprecated.
    pub deprecation: Option<Box<str>>,
    pub decorators: Vec<Decorator>,
    pub has_docstring: bool,
    pub(super) range: Range<usize>,
}

impl Function {
    pub fn has(&self, kind: ParameterKind) -> bool {
        self.parameters
            .iter()
            .any(|parameter| parameter.kind == kind)
    }

    /// Whether a call may give an argument by this name.
    pub fn takes_keyword(&self, name: &str) -> bool {
        let is_it = |parameter: &Parameter| parameter.is_named() && *parameter.name == *name;
        self.has(ParameterKind::MoreKeywords) || self.parameters.iter().any(is_it)
    }

    /// Such as `(self, domain, limit=…, **options)`.
    pub fn signature(&self) -> String {
        let mut parts = Vec::new();
        let mut has_star = false;
        for Parameter {
            name,
            kind,
            has_default,
        } in &self.parameters
        {
            if *kind == ParameterKind::KeywordOnly && !has_star {
                parts.push("*".to_owned());
            }
            has_star |= matches!(
                kind,
                ParameterKind::KeywordOnly | ParameterKind::MorePositions
            );
            parts.push(match kind {
                ParameterKind::MorePositions => format!("*{name}"),
                ParameterKind::MoreKeywords => format!("**{name}"),
                _ if *has_default => format!("{name}=…"),
                _ => name.to_string(),
            });
        }
        format!("({})", parts.join(", "))
    }

    pub fn decorator(&self, name: &str) -> Option<&Decorator> {
        self.decorators
            .iter()
            .find(|decorator| *decorator.name == *name)
    }
}
