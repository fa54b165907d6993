//! One JavaScript file, and what its names stand for.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::syntax::{Assignment, children, descendants, scope_of};
use crate::checks::security::file::File;

/// A parsed file, with an index of its names.
///
/// The order in which the code runs is not followed. A name may hold any of the values that are
/// assigned to it in a scope around its use.
pub struct Script<'a> {
    pub file: &'a File,
    root: Node<'a>,
    /// What is assigned to each name, and the functions of that name, anywhere in the file. It
    /// takes a walk through the whole tree, and a file with no sink never needs it.
    values: OnceCell<FxHashMap<&'a str, Vec<Node<'a>>>>,
    /// For `import { a as b }`, the name `a` under the key `b`.
    aliases: FxHashMap<&'a str, &'a str>,
}

impl<'a> Script<'a> {
    pub fn new(file: &'a File, root: Node<'a>) -> Self {
        let mut script = Self {
            file,
            root,
            values: OnceCell::new(),
            aliases: FxHashMap::default(),
        };
        for statement in children(root) {
            // After a syntax error, an import may be inside another node.
            if statement.kind() == "import_statement" || statement.has_error() {
                script.add_aliases(statement);
            }
        }
        script
    }

    fn add_aliases(&mut self, statement: Node<'a>) {
        for node in descendants(statement) {
            if node.kind() == "import_specifier" {
                let alias = self.field_code(node, "alias");
                self.aliases.insert(alias, self.field_code(node, "name"));
            }
        }
    }

    fn index_values(&self) -> FxHashMap<&'a str, Vec<Node<'a>>> {
        let mut values: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for node in descendants(self.root) {
            let (name, value) = match node.kind() {
                "function_declaration" | "method_definition" => {
                    (self.field_code(node, "name"), node)
                }
                // The key of an object is no variable.
                "pair" => continue,
                _ => match Assignment::of(node) {
                    Some(Assignment { target, value }) => (self.code(target), value),
                    None => continue,
                },
            };
            values.entry(name).or_default().push(value);
        }
        values
    }

    pub fn line(&self, node: Node) -> u32 {
        self.file.text.line(node.start_byte())
    }

    pub fn code(&self, node: Node) -> &'a str {
        &self.file.text.content[node.byte_range()]
    }

    /// The code of one part of a node. It is empty if the node has no such part.
    pub fn field_code(&self, node: Node, field: &str) -> &'a str {
        node.child_by_field_name(field)
            .map_or("", |part| self.code(part))
    }

    /// `b` of `a.b` or `a["b"]`, and `a` of `a`.
    pub fn last_name(&self, node: Node) -> &'a str {
        let name = match node.kind() {
            "member_expression" => self.field_code(node, "property"),
            "subscript_expression" => self.field_code(node, "index"),
            _ => self.code(node),
        };
        name.trim_matches(['"', '\''])
    }

    /// The last name of what is called. For an import, it is the name that was exported.
    pub fn function_name(&self, callee: Node) -> &'a str {
        match self.aliases.get(self.code(callee)) {
            Some(exported) => exported,
            None => self.last_name(callee),
        }
    }

    /// The values that a name may have where it is `used`. `None` if the file gives it none.
    pub fn values_of(&self, name: &str, used: Node) -> Option<Vec<Node<'a>>> {
        let holds_use = |node: Node| node.byte_range().contains(&used.start_byte());
        let mut values = Vec::new();
        let index = self.values.get_or_init(|| self.index_values());
        for &value in index.get(name)? {
            let is_in_scope = name.starts_with("this.") || scope_of(value).is_none_or(holds_use);
            // In `a = a + b`, the sum is not a value of the `a` that is inside it.
            if is_in_scope && !holds_use(value) {
                values.push(value);
            }
        }
        (!values.is_empty()).then_some(values)
    }
}
