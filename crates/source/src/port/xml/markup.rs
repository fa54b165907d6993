//! Small questions about XML elements, and the edits of their parts.

use roxmltree::Node;

use crate::port::edits::{Edit, Edits, Span};

pub fn tag<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

pub fn children<'a, 'i>(node: Node<'a, 'i>) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(Node::is_element)
}

pub fn with_tag<'a, 'i>(root: Node<'a, 'i>, name: &str) -> impl Iterator<Item = Node<'a, 'i>> {
    root.descendants().filter(move |node| tag(*node) == name)
}

/// The `<field>` of a `<record>`.
pub fn field<'a, 'i>(record: Node<'a, 'i>, name: &str) -> Option<Node<'a, 'i>> {
    children(record).find(|field| field.attribute("name") == Some(name))
}

pub fn field_text<'a>(record: Node<'a, '_>, name: &str) -> Option<&'a str> {
    Some(field(record, name)?.text()?.trim())
}

pub fn has_class(node: Node, class: &str) -> bool {
    let classes = node.attribute("class").unwrap_or_default();
    classes.split_whitespace().any(|own| own == class)
}

/// From an attribute's name to its closing quote.
pub fn attribute_span(node: Node, name: &str) -> Option<Span> {
    Some(node.attribute_node(name)?.range())
}

/// What is between the quotes of an attribute.
pub fn value_span(node: Node, name: &str) -> Option<Span> {
    let whole = attribute_span(node, name)?;
    let text = &node.document().input_text()[whole.clone()];
    Some(whole.start + text.find(['"', '\''])? + 1..whole.end - 1)
}

/// What is between the tags of an element that holds only text, without the blanks around it.
pub fn text_span(node: Node) -> Option<Span> {
    let whole = content_span(node).filter(|_| node.children().all(|child| child.is_text()))?;
    let text = &node.document().input_text()[whole.clone()];
    let start = whole.start + text.len() - text.trim_start().len();
    Some(start..start + text.trim().len())
}

/// All that is between an element's tags. `None` for `<tag/>`.
pub fn content_span(node: Node) -> Option<Span> {
    let source = node.document().input_text();
    let whole = node.range();
    if source[whole.clone()].ends_with("/>") {
        return None;
    }
    let last_attribute = node.attributes().next_back();
    let after = last_attribute.map_or(whole.start, |attribute| attribute.range().end);
    let start = after + source[after..].find('>')? + 1;
    Some(start..source[..whole.end].rfind("</")?)
}

/// The edits that give an element another tag.
pub fn new_tag(node: Node, new: &str) -> Vec<Edit> {
    let length = tag(node).len();
    let mut starts = vec![node.range().start + 1];
    starts.extend(content_span(node).map(|content| content.end + 2));
    let renamed = starts
        .into_iter()
        .map(|at| (at..at + length, new.to_owned()));
    renamed.collect()
}

/// The edit that takes an attribute out, with the blanks before it.
pub fn without_attribute(whole: Span, edits: &Edits) -> Edit {
    let start = edits.source[..whole.start].trim_end().len();
    (start..whole.end, String::new())
}

/// The blanks that set an attribute or an element apart from a new one beside it.
pub fn gap_before(at: usize, edits: &Edits) -> String {
    if edits.starts_line(at) {
        return format!("\n{}", edits.indent(at));
    }
    " ".to_owned()
}

/// One level of indentation, as an element's children show it.
pub fn step_in<'s>(node: Node, edits: &Edits<'s>) -> &'s str {
    let outer = edits.indent(node.range().start);
    let inner = children(node)
        .next()
        .map(|child| edits.indent(child.range().start));
    let step = inner.and_then(|inner| inner.strip_prefix(outer));
    step.filter(|step| !step.is_empty()).unwrap_or("    ")
}

pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

/// `name="value"`, in the quotes that need no escape if there are such.
pub fn attribute(name: &str, value: &str) -> String {
    let value = escaped(value);
    if value.contains('"') && !value.contains('\'') {
        return format!("{name}='{value}'");
    }
    format!("{name}=\"{}\"", value.replace('"', "&quot;"))
}
