//! The browser's half: values that become HTML or code, within one file.

use rustc_hash::FxHashMap;
use sdd_base::text::regex;
use tree_sitter::Node;

use super::python::sinks::{CODE, HTML, REDIRECT};
use super::{DEBUG, File, secrets};
use crate::addons::file::Broken;
use crate::checks::{Finding, Rule, Severity};

const MAX_HOPS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trust {
    Fixed,
    Unknown,
    /// It comes from the page's address or from a message, which a link can set.
    Hostile,
}

struct Script<'a> {
    file: &'a File,
    /// What is assigned to each name, and what each function returns, anywhere in the file.
    values: FxHashMap<&'a str, Vec<Node<'a>>>,
    /// The names under which imports were taken.
    aliases: FxHashMap<&'a str, &'a str>,
    steps: std::cell::Cell<usize>,
}

fn descendants(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let (mut cursor, mut is_done) = (root.walk(), false);
    std::iter::from_fn(move || {
        let node = Some(cursor.node()).filter(|_| !is_done)?;
        if !cursor.goto_first_child() {
            while !is_done && !cursor.goto_next_sibling() {
                is_done = !cursor.goto_parent();
            }
        }
        Some(node)
    })
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk())
        .filter(|child| child.kind() != "comment")
        .collect()
}

pub(super) fn scan(file: &File) -> Vec<Finding> {
    let may_matter = match file.is_test {
        true => regex!(r"_live_|AKIA|ghp_|PRIVATE KEY"),
        false => regex!(
            r#"(?i)html|markup|eval|new Function|document\.write|srcdoc|location|debugger|\$\(|append\(|set(Timeout|Interval)\(\s*["'`]|(pass\w*|pwd|secret|token|key|authorization)["']?\s*[:=]\s*["'`]|Bearer |_live_|AKIA|PRIVATE KEY"#
        ),
    };
    if !may_matter.is_match(&file.text.content) {
        return Vec::new();
    }
    let mut parser = tree_sitter::Parser::new();
    parser
        .set_language(&tree_sitter_javascript::LANGUAGE.into())
        .expect("the grammar fits the library");
    let tree = parser
        .parse(&file.text.content, None)
        .expect("nothing cancels the parser");
    let mut script = Script {
        file,
        values: FxHashMap::default(),
        aliases: FxHashMap::default(),
        steps: 0.into(),
    };
    descendants(tree.root_node()).for_each(|node| script.remember(node));
    let mut findings: Vec<_> = descendants(tree.root_node())
        .filter(Node::is_named)
        .filter_map(|node| script.check(node))
        .collect();
    if let Some(error) = tree
        .root_node()
        .has_error()
        .then(|| descendants(tree.root_node()).find(|node| node.is_error() || node.is_missing()))
        .flatten()
    {
        findings.push(Finding::not_read(
            &file.path,
            &Broken::refused(
                file.text.line(error.start_byte()),
                "it has a syntax error, and only the code around that was read",
            ),
        ));
    }
    findings
}

impl<'a> Script<'a> {
    fn code(&self, node: Node) -> &'a str {
        &self.file.text.content[node.byte_range()]
    }

    fn part(&self, node: Node, field: &str) -> &'a str {
        node.child_by_field_name(field)
            .map_or("", |part| self.code(part))
    }

    /// `b` of `a.b`, and `a` of `a`.
    fn last_name(&self, node: Node) -> &'a str {
        match node.kind() {
            "member_expression" => self.part(node, "property"),
            "subscript_expression" => self.part(node, "index"),
            _ => self.code(node),
        }
        .trim_matches(['"', '\''])
    }

    fn assignment(&self, node: Node<'a>) -> Option<(Node<'a>, Node<'a>)> {
        let (name, value) = match node.kind() {
            "variable_declarator" => ("name", "value"),
            "assignment_expression" | "augmented_assignment_expression" => ("left", "right"),
            "pair" => ("key", "value"),
            "field_definition" => ("property", "value"),
            _ => return None,
        };
        node.child_by_field_name(name)
            .zip(node.child_by_field_name(value))
    }

    fn remember(&mut self, node: Node<'a>) {
        let named = match node.kind() {
            "function_declaration" | "method_definition" => Some((self.part(node, "name"), node)),
            "pair" => None,
            "import_specifier" => {
                self.aliases
                    .insert(self.part(node, "alias"), self.part(node, "name"));
                None
            }
            _ => self
                .assignment(node)
                .map(|(name, value)| (self.code(name), value)),
        };
        named
            .into_iter()
            .for_each(|(name, value)| self.values.entry(name).or_default().push(value));
    }

    fn worst(&self, nodes: impl IntoIterator<Item = Node<'a>>, hops: usize) -> Trust {
        nodes
            .into_iter()
            .map(|node| self.trust(node, hops))
            .max()
            .unwrap_or(Trust::Fixed)
    }

    /// The values of a name that are in scope at `node`.
    fn known(&self, name: &str, node: Node) -> Option<Vec<Node<'a>>> {
        let reaches = |value: &Node| {
            let block = std::iter::successors(value.parent(), Node::parent).find(|above| {
                matches!(above.kind(), "program" | "class_body")
                    || above.kind().contains("function")
                    || above.kind() == "method_definition"
            });
            name.starts_with("this.")
                || block.is_none_or(|block| block.byte_range().contains(&node.start_byte()))
        };
        let values: Vec<_> = self
            .values
            .get(name)?
            .iter()
            .copied()
            .filter(|value| reaches(value) && !value.byte_range().contains(&node.start_byte()))
            .collect();
        Some(values).filter(|values| !values.is_empty())
    }

    fn trust(&self, node: Node<'a>, hops: usize) -> Trust {
        let Some(hops) = hops
            .checked_sub(1)
            .filter(|_| self.steps.replace(self.steps.get() + 1) < 200_000)
        else {
            return Trust::Unknown;
        };
        let (code, field) = (self.code(node), |name| node.child_by_field_name(name));
        match node.kind() {
            "string" | "number" | "true" | "false" | "null" | "undefined" | "unary_expression"
            | "string_fragment" | "escape_sequence" | "regex" => Trust::Fixed,
            "template_string"
            | "template_substitution"
            | "parenthesized_expression"
            | "array"
            | "await_expression" => self.worst(children(node), hops + 1),
            "binary_expression"
                if matches!(self.part(node, "operator"), "+" | "||" | "??" | "&&") =>
            {
                self.worst(children(node), hops + 1)
            }
            "binary_expression" => Trust::Fixed,
            "ternary_expression" => self.worst(
                field("consequence").into_iter().chain(field("alternative")),
                hops,
            ),
            "arrow_function"
            | "function_expression"
            | "function_declaration"
            | "method_definition" => match field("body") {
                Some(body) if body.kind() == "statement_block" => self.worst(
                    descendants(body)
                        .filter(|inner| inner.kind() == "return_statement")
                        .flat_map(children),
                    hops,
                ),
                body => self.worst(body, hops),
            },
            "identifier" => self
                .known(code, node)
                .map_or(Trust::Unknown, |values| self.worst(values, hops)),
            "member_expression" | "subscript_expression" => match self.last_name(node) {
                _ if regex!(
                    r"(^|\.)(location\.(hash|search)|document\.(referrer|cookie))$|^window\.name$"
                )
                .is_match(code) =>
                {
                    Trust::Hostile
                }
                "length" | "id" | "innerHTML" | "outerHTML" => Trust::Fixed,
                _ => self.known(code, node).map_or_else(
                    || self.worst(field("object"), hops).max(Trust::Unknown),
                    |values| self.worst(values, hops),
                ),
            },
            "call_expression" | "new_expression" => {
                let (Some(callee), Some(arguments)) = (
                    field("function").or(field("constructor")),
                    field("arguments"),
                ) else {
                    return Trust::Unknown;
                };
                let (name, receiver) =
                    (self.last_name(callee), callee.child_by_field_name("object"));
                match name {
                    _ if arguments.kind() == "template_string" || regex!(r"(?i)escape|sanitize|^render|^encodeURI|^(parseInt|parseFloat|Number|toFixed|markup|htmlJoin|format[A-Z]\w*)$").is_match(name) => Trust::Fixed,
                    "map" => self.worst(children(arguments), hops),
                    "_t" | "sprintf" | "String" | "decodeURIComponent" | "URLSearchParams" | "URL" | "atob" => self.worst(children(arguments), hops),
                    "join" | "trim" | "slice" | "substring" | "replace" | "replaceAll" | "concat" | "toString" | "toUpperCase" | "toLowerCase" | "split" => {
                        self.worst(receiver.into_iter().chain(children(arguments).into_iter().filter(|_| name.starts_with("re") || name == "concat")), hops)
                    }
                    _ => match self.known(name, node).filter(|_| receiver.is_none_or(|receiver| receiver.kind() == "this")) {
                        Some(functions) => self.worst(functions, hops),
                        None => self.worst(receiver, hops).max(Trust::Unknown),
                    },
                }
            }
            _ => Trust::Unknown,
        }
    }

    /// Whether it is text with tags in it, which jQuery takes for HTML.
    fn has_tags(&self, node: Node<'a>) -> bool {
        let is_html = |node: &Node| {
            matches!(node.kind(), "template_string" | "binary_expression")
                && regex!(r"<[a-z/]").is_match(self.code(*node))
        };
        is_html(&node)
            || self
                .known(self.code(node), node)
                .is_some_and(|values| values.iter().any(is_html))
    }

    fn sink(&self, rule: &Rule, node: Node, value: Node<'a>, what: &str) -> Option<Finding> {
        self.steps.set(0);
        let (source, severity) = match self.trust(value, MAX_HOPS) {
            Trust::Hostile => ("Text from the page's address", Severity::Error),
            Trust::Unknown if rule.id != REDIRECT.id => (
                "A value",
                if what == "eval()" {
                    Severity::Error
                } else {
                    Severity::Warn
                },
            ),
            _ => return None,
        };
        let hint = match rule.id {
            id if id == HTML.id => {
                "Set textContent, render a template with t-out, or write markup`<b>${value}</b>`."
            }
            id if id == CODE.id => "Use JSON.parse, or Odoo's evaluateExpr.",
            _ => "Go only to a path of this site.",
        };
        Some(
            self.file
                .finding(
                    rule,
                    self.file.text.line(node.start_byte()),
                    format!("{source} reaches {what} unchecked."),
                    hint,
                )
                .at_most(severity),
        )
    }

    fn check(&self, node: Node<'a>) -> Option<Finding> {
        let line = || self.file.text.line(node.start_byte());
        let literal = |node: Node| {
            Some(self.code(node))
                .filter(|_| {
                    node.kind() == "string"
                        || (node.kind() == "template_string" && node.named_child_count() < 2)
                })
                .map(|code| code.trim_matches(['"', '\'', '`']))
        };
        if let Some((target, value)) = self.assignment(node) {
            return match self.last_name(target) {
                name if let Some(text) = literal(value) => {
                    secrets::named(self.file, line(), name, text)
                }
                name @ ("innerHTML" | "outerHTML" | "srcdoc")
                    if node.kind() != "variable_declarator" =>
                {
                    self.sink(HTML, node, value, name)
                }
                "location" | "href"
                    if self.code(target).contains("location")
                        && node.kind() == "assignment_expression"
                        && !self.code(value).starts_with(['`', '"', '\'']) =>
                {
                    self.sink(REDIRECT, node, value, "the browser's location")
                }
                _ => None,
            };
        }
        match node.kind() {
            "debugger_statement" => Some(self.file.finding(
                DEBUG,
                line(),
                "A debugger statement is left in.",
                "Remove it.",
            )),
            "string" => secrets::by_form(self.file, line(), literal(node)?),
            "call_expression" | "new_expression" => {
                let callee = node
                    .child_by_field_name("function")
                    .or(node.child_by_field_name("constructor"))?;
                let arguments = children(
                    node.child_by_field_name("arguments")
                        .filter(|list| list.kind() == "arguments")?,
                );
                let (first, last, whole) =
                    (*arguments.first()?, *arguments.last()?, self.code(callee));
                match self
                    .aliases
                    .get(whole)
                    .copied()
                    .unwrap_or(self.last_name(callee))
                {
                    name @ ("markup" | "Markup" | "html" | "createContextualFragment") => {
                        self.sink(HTML, node, first, &format!("{name}()"))
                    }
                    "insertAdjacentHTML" => self.sink(HTML, node, last, "insertAdjacentHTML()"),
                    "write" | "writeln" if whole.contains("document.") => {
                        self.sink(HTML, node, first, "document.write()")
                    }
                    name @ ("$" | "append" | "prepend" | "after" | "before" | "replaceWith")
                        if self.has_tags(first) =>
                    {
                        self.sink(HTML, node, first, &format!("{name}()"))
                    }
                    name @ ("eval" | "Function")
                        if whole == name || whole.starts_with("window.") =>
                    {
                        self.sink(CODE, node, last, &format!("{name}()"))
                    }
                    name @ ("setTimeout" | "setInterval")
                        if matches!(first.kind(), "template_string" | "binary_expression") =>
                    {
                        self.sink(CODE, node, first, &format!("{name}()"))
                    }
                    "assign" | "replace"
                        if whole.contains("location.")
                            && !self.code(first).starts_with(['`', '"', '\'']) =>
                    {
                        self.sink(REDIRECT, node, first, "the browser's location")
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }
}
