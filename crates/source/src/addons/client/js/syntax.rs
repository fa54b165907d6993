//! Whether a browser can parse a file.

use sdd_base::text::quote;
use tree_sitter::{Node, Parser};

use crate::addons::file::{Broken, Text};

/// The first syntax error.
pub fn first_fault(text: &Text) -> Option<Broken> {
    let mut parser = Parser::new();
    parser
        .set_language(&tree_sitter_javascript::LANGUAGE.into())
        .expect("the grammar fits the library");
    let tree = parser.parse(&text.content, None)?;
    if !tree.root_node().has_error() {
        return None;
    }
    let fault = innermost_fault(tree.root_node());
    let line = text.line(fault.start_byte());
    let why = if fault.is_missing() {
        format!("`{}` is missing", fault.kind())
    } else {
        let code = text.content.get(fault.byte_range()).unwrap_or_default();
        format!("the code at {} cannot be parsed", quote(code, 40))
    };
    Some(Broken::refused(line, why))
}

fn innermost_fault(mut node: Node<'_>) -> Node<'_> {
    while let Some(child) = node.children(&mut node.walk()).find(Node::has_error) {
        node = child;
    }
    node
}
