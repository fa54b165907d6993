//! The shapes in a JavaScript syntax tree that the scan looks at.

use std::iter;

use tree_sitter::Node;

/// Anything that gives a value to a name: a declaration, `=`, `+=`, a property or a class's field.
#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    pub target: Node<'a>,
    pub value: Node<'a>,
}

impl<'a> Assignment<'a> {
    pub fn of(node: Node<'a>) -> Option<Self> {
        let (target, value) = match node.kind() {
            "variable_declarator" => ("name", "value"),
            "assignment_expression" | "augmented_assignment_expression" => ("left", "right"),
            "pair" => ("key", "value"),
            "field_definition" => ("property", "value"),
            _ => return None,
        };
        Some(Self {
            target: node.child_by_field_name(target)?,
            value: node.child_by_field_name(value)?,
        })
    }
}

/// A call, with or without `new`.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub callee: Node<'a>,
    /// The list in brackets, or the string of a tagged template.
    pub arguments: Node<'a>,
}

impl<'a> Call<'a> {
    pub fn of(node: Node<'a>) -> Option<Self> {
        let function = node.child_by_field_name("function");
        Some(Self {
            callee: function.or(node.child_by_field_name("constructor"))?,
            arguments: node.child_by_field_name("arguments")?,
        })
    }
}

/// The node and all below it, in the order of the source.
pub fn descendants(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut cursor = root.walk();
    let mut is_done = false;
    iter::from_fn(move || {
        if is_done {
            return None;
        }
        let node = cursor.node();
        if !cursor.goto_first_child() {
            while !is_done && !cursor.goto_next_sibling() {
                is_done = !cursor.goto_parent();
            }
        }
        Some(node)
    })
}

/// The nodes directly below, without punctuation and comments.
pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk())
        .filter(|child| child.kind() != "comment")
        .collect()
}

/// The function, class or file that the node is in.
pub fn scope_of(node: Node<'_>) -> Option<Node<'_>> {
    iter::successors(node.parent(), Node::parent).find(|above| {
        let kind = above.kind();
        matches!(kind, "program" | "class_body" | "method_definition") || kind.contains("function")
    })
}

/// Whether it may put text together from parts.
pub fn is_built_text(node: Node) -> bool {
    matches!(node.kind(), "template_string" | "binary_expression")
}
