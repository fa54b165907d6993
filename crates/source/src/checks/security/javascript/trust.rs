//! How far the value of a JavaScript expression can be trusted.

use sdd_base::text::regex;
use tree_sitter::Node;

use super::script::Script;
use super::syntax::{Call, children, descendants};

/// How many names and calls are followed, one behind the other.
const MAX_HOPS: usize = 12;
/// How many nodes are looked at for one value.
const MAX_STEPS: usize = 200_000;

/// The best comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// It is written in the source, is a number, or has been escaped.
    Fixed,
    Unknown,
    /// It comes from the page's address or from a message, which a link can set.
    Hostile,
}

pub fn of<'a>(script: &Script<'a>, value: Node<'a>) -> Trust {
    Trace { script, steps: 0 }.trust(value, MAX_HOPS)
}

/// The search for the sources of one value.
struct Trace<'s, 'a> {
    script: &'s Script<'a>,
    steps: usize,
}

impl<'a> Trace<'_, 'a> {
    fn trust(&mut self, node: Node<'a>, hops_left: usize) -> Trust {
        if hops_left == 0 || self.steps >= MAX_STEPS {
            return Trust::Unknown;
        }
        self.steps += 1;
        let hops = hops_left - 1;
        match node.kind() {
            "string" | "number" | "true" | "false" | "null" | "undefined" | "unary_expression"
            | "string_fragment" | "escape_sequence" | "regex" => Trust::Fixed,
            // To look at the parts of one expression costs no hop.
            "template_string"
            | "template_substitution"
            | "parenthesized_expression"
            | "array"
            | "await_expression" => self.worst(children(node), hops_left),
            "binary_expression" => match self.script.field_code(node, "operator") {
                "+" | "||" | "??" | "&&" => self.worst(children(node), hops_left),
                _ => Trust::Fixed,
            },
            "ternary_expression" => {
                let sides =
                    ["consequence", "alternative"].map(|side| node.child_by_field_name(side));
                self.worst(sides.into_iter().flatten(), hops)
            }
            "arrow_function"
            | "function_expression"
            | "function_declaration"
            | "method_definition" => self.of_returned(node, hops),
            "identifier" => match self.script.values_of(self.script.code(node), node) {
                Some(values) => self.worst(values, hops),
                None => Trust::Unknown,
            },
            "member_expression" | "subscript_expression" => self.of_member(node, hops),
            "call_expression" | "new_expression" => self.of_call(node, hops),
            _ => Trust::Unknown,
        }
    }

    fn worst(&mut self, nodes: impl IntoIterator<Item = Node<'a>>, hops: usize) -> Trust {
        let trusts = nodes.into_iter().map(|node| self.trust(node, hops));
        trusts.max().unwrap_or(Trust::Fixed)
    }

    fn of_returned(&mut self, function: Node<'a>, hops: usize) -> Trust {
        match function.child_by_field_name("body") {
            Some(body) if body.kind() == "statement_block" => {
                let returns = descendants(body).filter(|node| node.kind() == "return_statement");
                self.worst(returns.flat_map(children), hops)
            }
            expression => self.worst(expression, hops),
        }
    }

    fn of_member(&mut self, node: Node<'a>, hops: usize) -> Trust {
        let code = self.script.code(node);
        let set_by_link =
            regex!(r"(^|\.)(location\.(hash|search)|document\.(referrer|cookie))$|^window\.name$");
        if set_by_link.is_match(code) {
            return Trust::Hostile;
        }
        if matches!(
            self.script.last_name(node),
            "length" | "id" | "innerHTML" | "outerHTML"
        ) {
            return Trust::Fixed;
        }
        match self.script.values_of(code, node) {
            Some(values) => self.worst(values, hops),
            None => self.of_part(node.child_by_field_name("object"), hops),
        }
    }

    fn of_call(&mut self, node: Node<'a>, hops: usize) -> Trust {
        let Some(Call { callee, arguments }) = Call::of(node) else {
            return Trust::Unknown;
        };
        let name = self.script.last_name(callee);
        let is_tagged_template = arguments.kind() == "template_string";
        if is_tagged_template || gives_safe_text(name) {
            return Trust::Fixed;
        }
        let receiver = callee.child_by_field_name("object");
        match name {
            "map" | "_t" | "sprintf" | "String" | "decodeURIComponent" | "URLSearchParams"
            | "URL" | "atob" => self.worst(children(arguments), hops),
            "replace" | "replaceAll" | "concat" => {
                self.worst(receiver.into_iter().chain(children(arguments)), hops)
            }
            "join" | "trim" | "slice" | "substring" | "toString" | "toUpperCase"
            | "toLowerCase" | "split" => self.worst(receiver, hops),
            _ => {
                let may_be_own = receiver.is_none_or(|receiver| receiver.kind() == "this");
                if may_be_own && let Some(functions) = self.script.values_of(name, node) {
                    return self.worst(functions, hops);
                }
                self.of_part(receiver, hops)
            }
        }
    }

    /// An unknown part of an object is hostile if the object is, and is never fixed.
    fn of_part(&mut self, object: Option<Node<'a>>, hops: usize) -> Trust {
        self.worst(object, hops).max(Trust::Unknown)
    }
}

fn gives_safe_text(function: &str) -> bool {
    let safe = regex!(concat!(
        r"(?i)escape|sanitize|^render|^encodeURI",
        r"|^(parseInt|parseFloat|Number|toFixed|markup|htmlJoin|format[A-Z]\w*)$",
    ));
    safe.is_match(function)
}
