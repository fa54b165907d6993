//! An XML document that owns its text and knows the line of each element and attribute.

use std::ops::Range;

use quick_xml::events::Event;

use super::file::{Broken, Text};

/// libxml2, which Odoo reads with, refuses more.
const MAX_DEPTH: usize = 256;
const MAX_NODES: u32 = 500_000;
/// The parser recurses. With fewer tags than this, it cannot go too deep for the stack.
const HARMLESS_TAGS: usize = 4000;
/// What a file's entities may stand for, at worst.
const MAX_EXPANDED_BYTES: usize = 16 << 20;

/// A part of the document's strings or of its attributes.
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

struct StoredAttribute {
    name: Span,
    value: Span,
    line: u32,
}

/// A parsed XML file, in three flat buffers so that it is small in the cache.
///
/// Nodes are in document order, so a node's descendants follow it without a gap. Comments, and
/// blanks between elements, are left out.
#[derive(Default)]
pub struct Document {
    strings: String,
    nodes: Vec<Node>,
    attributes: Vec<StoredAttribute>,
}

/// An element or a text node of a [`Document`].
#[derive(Clone, Copy)]
pub struct Element<'a> {
    document: &'a Document,
    pub index: u32,
}

#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    pub name: &'a str,
    pub value: &'a str,
    pub line: u32,
}

impl Document {
    pub fn parse(text: &Text) -> Result<Self, Broken> {
        refuse_deep_nesting(text)?;
        refuse_big_entities(&text.content)?;
        let options = roxmltree::ParsingOptions {
            allow_dtd: true,
            nodes_limit: MAX_NODES,
            ..Default::default()
        };
        let parsed = roxmltree::Document::parse_with_options(&text.content, options)
            .map_err(|error| why_broken(&error, text))?;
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

    /// Adds a node and all that is inside it.
    fn add(&mut self, node: roxmltree::Node, text: &Text, depth: usize) -> Result<(), Broken> {
        let line = text.line(node.range().start);
        if depth > MAX_DEPTH {
            return Err(too_deep(line));
        }
        let attributes = self.add_attributes(node, text);
        let content = if node.is_text() {
            self.add_string(None, node.text().unwrap_or_default())
        } else {
            self.add_string(node.tag_name().namespace(), node.tag_name().name())
        };
        let index = self.nodes.len();
        self.nodes.push(Node {
            content,
            is_text: node.is_text(),
            line,
            attributes,
            end: 0,
        });
        for child in node.children() {
            if child.is_element() || (child.is_text() && !is_blank_between_nodes(child)) {
                self.add(child, text, depth + 1)?;
            }
        }
        self.nodes[index].end = self.nodes.len() as u32;
        Ok(())
    }

    fn add_attributes(&mut self, node: roxmltree::Node, text: &Text) -> Span {
        let first = self.attributes.len() as u32;
        for attribute in node.attributes() {
            let name = self.add_string(attribute.namespace(), attribute.name());
            let value = self.add_string(None, attribute.value());
            let line = text.line(attribute.range().start);
            self.attributes.push(StoredAttribute { name, value, line });
        }
        first..self.attributes.len() as u32
    }

    /// A name in a namespace is written as lxml writes it: `{uri}name`.
    fn add_string(&mut self, namespace: Option<&str>, text: &str) -> Span {
        let start = self.strings.len() as u32;
        if let Some(uri) = namespace
            && !uri.is_empty()
        {
            self.strings.extend(["{", uri, "}"]);
        }
        self.strings.push_str(text);
        start..self.strings.len() as u32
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

fn too_deep(line: u32) -> Broken {
    Broken::refused(
        line,
        format!("its elements are nested over {MAX_DEPTH} deep"),
    )
}

/// It reads without recursion. Any other fault of the file is for the parser to name.
fn refuse_deep_nesting(text: &Text) -> Result<(), Broken> {
    if memchr::memchr_iter(b'<', text.content.as_bytes()).count() < HARMLESS_TAGS {
        return Ok(());
    }
    let mut reader = quick_xml::Reader::from_str(&text.content);
    let mut depth = 0_usize;
    while depth <= MAX_DEPTH + 1 {
        match reader.read_event() {
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(Event::Eof) | Err(_) => return Ok(()),
            Ok(_) => {}
        }
    }
    Err(too_deep(text.line(reader.buffer_position() as usize)))
}

/// Each `&` is taken to stand for all of the file's declarations.
fn refuse_big_entities(content: &str) -> Result<(), Broken> {
    if memchr::memmem::find(content.as_bytes(), b"<!ENTITY").is_none() {
        return Ok(());
    }
    let declarations = &content[..content.find("]>").unwrap_or(content.len())];
    let uses = content.matches('&').count();
    let uses_in_declarations = declarations.matches('&').count();
    let at_worst = declarations.len().saturating_mul(uses);
    if at_worst.saturating_mul(uses_in_declarations + 1) > MAX_EXPANDED_BYTES {
        let limit = MAX_EXPANDED_BYTES >> 20;
        return Err(Broken::skipped(format!(
            "its entities may stand for over {limit} MiB"
        )));
    }
    Ok(())
}

fn why_broken(error: &roxmltree::Error, text: &Text) -> Broken {
    match error {
        roxmltree::Error::NodesLimitReached => {
            Broken::skipped(format!("it has over {MAX_NODES} nodes"))
        }
        roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => {
            let last_line = text.line(text.content.trim_end().len());
            Broken::refused(last_line, error.to_string())
        }
        _ => Broken::refused(error.pos().row, error.to_string()),
    }
}

fn is_blank_between_nodes(text: roxmltree::Node) -> bool {
    text.has_siblings() && text.text().unwrap_or_default().trim_ascii().is_empty()
}

impl<'a> Element<'a> {
    fn node(self) -> &'a Node {
        &self.document.nodes[self.index as usize]
    }

    fn stored_attributes(self) -> &'a [StoredAttribute] {
        let span = &self.node().attributes;
        &self.document.attributes[span.start as usize..span.end as usize]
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

    pub fn attributes(self) -> impl Iterator<Item = Attribute<'a>> {
        self.stored_attributes().iter().map(|stored| Attribute {
            name: self.document.string(&stored.name),
            value: self.document.string(&stored.value),
            line: stored.line,
        })
    }

    /// The value of an attribute.
    pub fn get(self, name: &str) -> Option<&'a str> {
        // The lengths are compared first, because that needs no look at the strings.
        let found = self.stored_attributes().iter().find(|stored| {
            stored.name.len() == name.len() && self.document.string(&stored.name) == name
        })?;
        Some(self.document.string(&found.value))
    }

    /// The attribute, unless it is empty, which Odoo mostly takes for absent.
    pub fn given(self, name: &str) -> Option<&'a str> {
        self.get(name).filter(|value| !value.is_empty())
    }

    /// Child elements and text.
    pub fn content(self) -> impl Iterator<Item = Self> {
        let mut next = self.index + 1;
        let end = self.node().end;
        std::iter::from_fn(move || {
            if next >= end {
                return None;
            }
            let child = self.document.at(next);
            next = child.node().end;
            Some(child)
        })
    }

    /// Child elements, without text.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.content().filter(|child| !child.is_text())
    }

    /// This node and all that is inside it, text included.
    pub fn subtree(self) -> impl Iterator<Item = Self> {
        (self.index..self.node().end).map(|index| self.document.at(index))
    }

    /// A text node's text, or the text with which an element starts.
    pub fn text(self) -> &'a str {
        if self.is_text() {
            return self.document.string(&self.node().content);
        }
        match self.content().next() {
            Some(first) if first.is_text() => first.text(),
            _ => "",
        }
    }
}
