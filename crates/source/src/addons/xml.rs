//! An XML document that owns its text and knows the line of each element and attribute.

use std::ops::Range;

use super::file::{Broken, Text};

/// libxml2, which Odoo reads with, refuses more.
const MAX_DEPTH: usize = 256;
/// Also bounds the parser's recursion.
const MAX_NODES: u32 = 500_000;

type Span = Range<u32>;

struct Node {
    /// The tag, or the text of a text node.
    content: Span,
    is_text: bool,
    line: u32,
    attributes: Span,
    /// The index after its last descendant.
    end: u32,
}

/// Nodes are in document order. Comments, and blanks between elements, are left out.
#[derive(Default)]
pub struct Document {
    strings: String,
    nodes: Vec<Node>,
    attributes: Vec<(Span, Span, u32)>,
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    document: &'a Document,
    pub index: u32,
}

impl Document {
    pub fn parse(text: &Text) -> Result<Self, Broken> {
        let options = roxmltree::ParsingOptions {
            allow_dtd: true,
            nodes_limit: MAX_NODES,
            ..Default::default()
        };
        let parsed =
            roxmltree::Document::parse_with_options(&text.content, options).map_err(|error| {
                match error {
                    roxmltree::Error::NodesLimitReached => {
                        Broken::skipped(format!("it has over {MAX_NODES} nodes"))
                    }
                    roxmltree::Error::UnclosedRootNode
                    | roxmltree::Error::UnexpectedEndOfStream => {
                        Broken::refused(text.line(text.content.trim_end().len()), error.to_string())
                    }
                    _ => Broken::refused(error.pos().row, error.to_string()),
                }
            })?;
        let mut document = Self {
            strings: String::with_capacity(text.content.len() / 2),
            ..Self::default()
        };
        document.add(parsed.root_element(), text, 0)?;
        document.strings.shrink_to_fit();
        document.nodes.shrink_to_fit();
        document.attributes.shrink_to_fit();
        Ok(document)
    }

    /// A name in a namespace is written as lxml writes it: `{uri}name`.
    fn keep(&mut self, namespace: Option<&str>, text: &str) -> Span {
        let start = self.strings.len() as u32;
        if let Some(uri) = namespace.filter(|uri| !uri.is_empty()) {
            self.strings.extend(["{", uri, "}"]);
        }
        self.strings.push_str(text);
        start..self.strings.len() as u32
    }

    fn add(&mut self, node: roxmltree::Node, text: &Text, depth: usize) -> Result<(), Broken> {
        let (index, line, first) = (
            self.nodes.len(),
            text.line(node.range().start),
            self.attributes.len() as u32,
        );
        if depth > MAX_DEPTH {
            return Err(Broken::refused(
                line,
                format!("its elements are nested over {MAX_DEPTH} deep"),
            ));
        }
        for attribute in node.attributes() {
            let (name, value) = (
                self.keep(attribute.namespace(), attribute.name()),
                self.keep(None, attribute.value()),
            );
            self.attributes
                .push((name, value, text.line(attribute.range().start)));
        }
        let content = match node.is_text() {
            true => self.keep(None, node.text().unwrap_or_default()),
            false => self.keep(node.tag_name().namespace(), node.tag_name().name()),
        };
        let attributes = first..self.attributes.len() as u32;
        self.nodes.push(Node {
            content,
            is_text: node.is_text(),
            line,
            attributes,
            end: 0,
        });
        for child in node.children() {
            let says_something = || {
                !child.has_siblings() || !child.text().unwrap_or_default().trim_ascii().is_empty()
            };
            if child.is_element() || (child.is_text() && says_something()) {
                self.add(child, text, depth + 1)?;
            }
        }
        self.nodes[index].end = self.nodes.len() as u32;
        Ok(())
    }

    pub fn root(&self) -> Element<'_> {
        self.at(0)
    }

    pub fn at(&self, index: u32) -> Element<'_> {
        Element {
            document: self,
            index,
        }
    }

    fn string(&self, span: &Span) -> &str {
        &self.strings[span.start as usize..span.end as usize]
    }
}

impl<'a> Element<'a> {
    fn node(self) -> &'a Node {
        &self.document.nodes[self.index as usize]
    }

    pub fn document(self) -> &'a Document {
        self.document
    }

    pub fn is_text(self) -> bool {
        self.node().is_text
    }

    /// Empty for text.
    pub fn tag(self) -> &'a str {
        if self.is_text() {
            ""
        } else {
            self.document.string(&self.node().content)
        }
    }

    pub fn line(self) -> u32 {
        self.node().line
    }

    /// Each with its value and its line.
    pub fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str, u32)> {
        let (document, span) = (self.document, &self.node().attributes);
        let all = document.attributes[span.start as usize..span.end as usize].iter();
        all.map(|(name, value, line)| (document.string(name), document.string(value), *line))
    }

    pub fn get(self, name: &str) -> Option<&'a str> {
        let (document, span) = (self.document, &self.node().attributes);
        let mut all = document.attributes[span.start as usize..span.end as usize].iter();
        let found =
            all.find(|(own, ..)| own.len() == name.len() && document.string(own) == name)?;
        Some(document.string(&found.1))
    }

    /// The attribute, unless it is empty, which Odoo mostly takes for absent.
    pub fn given(self, name: &str) -> Option<&'a str> {
        self.get(name).filter(|value| !value.is_empty())
    }

    /// Child elements and text.
    pub fn content(self) -> impl Iterator<Item = Self> {
        let (mut next, end) = (self.index + 1, self.node().end);
        std::iter::from_fn(move || {
            let child = (next < end).then(|| self.document.at(next))?;
            next = child.node().end;
            Some(child)
        })
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.content().filter(|child| !child.is_text())
    }

    /// This node and all that is inside it, text included.
    pub fn subtree(self) -> impl Iterator<Item = Self> {
        (self.index..self.node().end).map(|index| self.document.at(index))
    }

    /// A text node's text, or the text with which an element starts.
    pub fn text(self) -> &'a str {
        match self.is_text() {
            true => self.document.string(&self.node().content),
            false => self
                .content()
                .next()
                .filter(|first| first.is_text())
                .map_or("", Self::text),
        }
    }
}
