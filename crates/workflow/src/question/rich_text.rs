//! Markdown as plain data, from which the browser builds its elements.
//!
//! Nothing in a document is hidden, run or loaded. Raw HTML, comments, and the addresses of links
//! and images all become text.

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};
use serde::Serialize;

use crate::markdown_events;

/// Deeper elements are dropped and their text is kept, so that no document overflows a stack.
const MAX_DEPTH: usize = 20;

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Node {
    Text(String),
    Element(Element),
}

#[derive(Debug, Serialize)]
pub struct Element {
    kind: Kind,
    /// A heading's level, or the first number of a numbered list.
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<u64>,
    children: Vec<Node>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
enum Kind {
    Paragraph,
    Heading,
    Quote,
    Preformatted,
    Bullets,
    Numbers,
    Item,
    Table,
    HeadRow,
    Row,
    Cell,
    Emphasis,
    Strong,
    Code,
    Rule,
    Break,
    Span,
}

impl Element {
    fn new(kind: Kind) -> Self {
        Self {
            kind,
            number: None,
            children: Vec::new(),
        }
    }

    fn of(tag: &Tag) -> Self {
        let (kind, number) = match tag {
            Tag::Paragraph => (Kind::Paragraph, None),
            Tag::Heading { level, .. } => (Kind::Heading, Some(*level as u64)),
            Tag::BlockQuote(_) => (Kind::Quote, None),
            Tag::CodeBlock(_) | Tag::HtmlBlock => (Kind::Preformatted, None),
            Tag::List(None) => (Kind::Bullets, None),
            Tag::List(first) => (Kind::Numbers, *first),
            Tag::Item => (Kind::Item, None),
            Tag::Table(_) => (Kind::Table, None),
            Tag::TableHead => (Kind::HeadRow, None),
            Tag::TableRow => (Kind::Row, None),
            Tag::TableCell => (Kind::Cell, None),
            Tag::Emphasis => (Kind::Emphasis, None),
            Tag::Strong => (Kind::Strong, None),
            _ => (Kind::Span, None),
        };
        Self {
            number,
            ..Self::new(kind)
        }
    }
}

/// The elements that have begun and not yet ended, outermost first.
#[derive(Default)]
struct Builder {
    done: Vec<Node>,
    open: Vec<Element>,
    too_deep: usize,
    /// What follows the text of each link or image that is open.
    addresses: Vec<String>,
}

impl Builder {
    fn add(&mut self, node: Node) {
        let siblings = match self.open.last_mut() {
            Some(parent) => &mut parent.children,
            None => &mut self.done,
        };
        match (siblings.last_mut(), node) {
            (Some(Node::Text(before)), Node::Text(more)) => before.push_str(&more),
            (_, node) => siblings.push(node),
        }
    }

    fn add_text(&mut self, text: &str) {
        self.add(Node::Text(text.to_owned()));
    }

    fn begin(&mut self, tag: &Tag) {
        if let Tag::Link {
            link_type,
            dest_url,
            title,
            ..
        }
        | Tag::Image {
            link_type,
            dest_url,
            title,
            ..
        } = tag
        {
            self.addresses.push(match link_type {
                LinkType::Autolink | LinkType::Email => String::new(),
                _ => format!(" ({})", format!("{dest_url} {title}").trim()),
            });
        }
        if self.open.len() < MAX_DEPTH {
            self.open.push(Element::of(tag));
        } else {
            self.too_deep += 1;
        }
    }

    fn end(&mut self, tag: TagEnd) {
        if matches!(tag, TagEnd::Link | TagEnd::Image)
            && let Some(address) = self.addresses.pop()
        {
            self.add_text(&address);
        }
        if self.too_deep > 0 {
            self.too_deep -= 1;
            self.add_text(" ");
        } else if let Some(element) = self.open.pop() {
            self.add(Node::Element(element));
        }
    }
}

pub fn parse(markdown: &str) -> Vec<Node> {
    let parser = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS);
    // The definition of a link gives no event, and a line of any words can pass for one.
    let definitions = parser.reference_definitions().iter();
    let mut definitions: Vec<_> = definitions.map(|(_, link)| link.span.clone()).collect();
    definitions.sort_by_key(|span| span.start);

    let mut builder = Builder::default();
    for event in markdown_events::whole(markdown, parser) {
        match event {
            Event::Start(tag) => builder.begin(&tag),
            Event::End(tag) => builder.end(tag),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                builder.add_text(&text);
            }
            Event::Code(code) => builder.add(with_text(Kind::Code, &code)),
            Event::TaskListMarker(true) => builder.add_text("☑ "),
            Event::TaskListMarker(false) => builder.add_text("☐ "),
            Event::SoftBreak => builder.add_text(" "),
            Event::HardBreak => builder.add(Node::Element(Element::new(Kind::Break))),
            Event::Rule => builder.add(Node::Element(Element::new(Kind::Rule))),
            // The options leave the other kinds of event off.
            _ => {}
        }
    }
    for span in definitions {
        builder.add(with_text(Kind::Preformatted, &markdown[span]));
    }
    builder.done
}

fn with_text(kind: Kind, text: &str) -> Node {
    let mut element = Element::new(kind);
    element.children.push(Node::Text(text.to_owned()));
    Node::Element(element)
}
