//! XPath 1.0 with Odoo's `hasclass`, over a [`Tree`] that changes between two searches.

mod parse;

use std::borrow::Cow;
use std::cell::Cell;

pub use parse::Failure;
use parse::{Axis, Expr, Step, Test};

use super::tree::{Id, TOP, Tree};

/// Predicates inside predicates can take a power of the tree's size.
const MAX_WORK: usize = 5_000_000;

enum Value<'t> {
    /// In document order.
    Nodes(Vec<Id>),
    Attributes(Vec<&'t str>),
    Text(Cow<'t, str>),
    Number(f64),
    Truth(bool),
}

#[derive(Clone, Copy)]
struct Focus {
    node: Id,
    position: usize,
    size: usize,
}

struct Search<'t> {
    tree: &'t Tree<'t>,
    work: Cell<usize>,
}

/// The first node that the expression selects, from the root element.
pub fn first(tree: &Tree, source: &str) -> Result<Option<Id>, Failure> {
    let expr = parse::parse(source)?;
    match (Search {
        tree,
        work: Cell::new(0),
    })
    .value(
        &expr,
        Focus {
            node: tree.root(),
            position: 1,
            size: 1,
        },
    )? {
        Value::Nodes(nodes) => Ok(nodes.into_iter().find(|node| *node != TOP)),
        _ => Err(Failure::Invalid(
            "it selects a value, not an element".to_owned(),
        )),
    }
}

impl<'t> Search<'t> {
    fn text_of(&self, node: Id) -> Cow<'t, str> {
        self.tree
            .subtree(node)
            .filter_map(|inner| self.tree.text(inner))
            .collect::<String>()
            .into()
    }

    fn texts(&self, value: Value<'t>) -> Vec<Cow<'t, str>> {
        match value {
            Value::Nodes(nodes) => nodes.into_iter().map(|node| self.text_of(node)).collect(),
            Value::Attributes(values) => values.into_iter().map(Cow::from).collect(),
            Value::Text(text) => vec![text],
            Value::Number(number) => vec![number.to_string().into()],
            Value::Truth(truth) => vec![truth.to_string().into()],
        }
    }

    fn text(&self, value: Value<'t>) -> Cow<'t, str> {
        self.texts(value).into_iter().next().unwrap_or_default()
    }

    fn number(&self, value: Value<'t>) -> f64 {
        match value {
            Value::Number(number) => number,
            Value::Truth(truth) => u8::from(truth).into(),
            other => self.text(other).trim().parse().unwrap_or(f64::NAN),
        }
    }

    fn truth(value: &Value) -> bool {
        match value {
            Value::Nodes(nodes) => !nodes.is_empty(),
            Value::Attributes(values) => !values.is_empty(),
            Value::Text(text) => !text.is_empty(),
            Value::Number(number) => *number != 0.0 && !number.is_nan(),
            Value::Truth(truth) => *truth,
        }
    }

    fn nodes(&self, expr: &Expr<'t>, focus: Focus) -> Result<Vec<Id>, Failure> {
        if let Value::Nodes(nodes) = self.value(expr, focus)? {
            Ok(nodes)
        } else {
            Err(Failure::Unsupported)
        }
    }

    fn in_order(&self, nodes: Vec<Id>) -> Vec<Id> {
        if nodes.len() < 2 {
            return nodes;
        }
        let mut is_chosen = vec![false; self.tree.size()];
        nodes
            .iter()
            .for_each(|node| is_chosen[*node as usize] = true);
        self.tree
            .subtree(TOP)
            .filter(|node| is_chosen[*node as usize])
            .collect()
    }

    fn value(&self, expr: &Expr<'t>, focus: Focus) -> Result<Value<'t>, Failure> {
        if self.work.replace(self.work.get() + 1) > MAX_WORK {
            return Err(Failure::Unsupported);
        }
        Ok(match expr {
            Expr::Text(text) => Value::Text((*text).into()),
            Expr::Number(number) => Value::Number(*number),
            Expr::Document => Value::Nodes(vec![TOP]),
            Expr::Context => Value::Nodes(vec![focus.node]),
            Expr::Binary(operator, left, right) => self.binary(operator, left, right, focus)?,
            Expr::Call(name, arguments) => self.call(name, arguments, focus)?,
            Expr::Filter(inner, predicates) => {
                Value::Nodes(self.filter(self.nodes(inner, focus)?, predicates)?)
            }
            Expr::Path(start, steps) => self.path(self.nodes(start, focus)?, steps)?,
        })
    }

    fn binary(
        &self,
        operator: &str,
        left: &Expr<'t>,
        right: &Expr<'t>,
        focus: Focus,
    ) -> Result<Value<'t>, Failure> {
        // Nearly every predicate is `@name = 'text'`.
        if let ("=", Expr::Path(start, steps), Expr::Text(text)) = (operator, left, right)
            && let (
                Expr::Context,
                [
                    Step {
                        axis: Axis::Attribute,
                        test: Test::Name(name),
                        predicates,
                    },
                ],
            ) = (&**start, steps.as_slice())
            && predicates.is_empty()
        {
            return Ok(Value::Truth(self.tree.get(focus.node, name) == Some(text)));
        }
        if operator == "|" {
            return Ok(Value::Nodes(self.in_order(
                [self.nodes(left, focus)?, self.nodes(right, focus)?].concat(),
            )));
        }
        let (left, right) = (self.value(left, focus)?, self.value(right, focus)?);
        Ok(match (operator, &left, &right) {
            ("or", ..) => Value::Truth(Self::truth(&left) || Self::truth(&right)),
            ("and", ..) => Value::Truth(Self::truth(&left) && Self::truth(&right)),
            ("=" | "!=", Value::Truth(_), _) | ("=" | "!=", _, Value::Truth(_)) => {
                Value::Truth((Self::truth(&left) == Self::truth(&right)) == (operator == "="))
            }
            ("=" | "!=", Value::Number(_), _) | ("=" | "!=", _, Value::Number(_)) => {
                Value::Truth((self.number(left) == self.number(right)) == (operator == "="))
            }
            ("=" | "!=", ..) => {
                let (left, right) = (self.texts(left), self.texts(right));
                Value::Truth(left.iter().any(|left| {
                    right
                        .iter()
                        .any(|right| (left == right) == (operator == "="))
                }))
            }
            _ => {
                let (left, right) = (self.number(left), self.number(right));
                match operator {
                    "<" => Value::Truth(left < right),
                    "<=" => Value::Truth(left <= right),
                    ">" => Value::Truth(left > right),
                    ">=" => Value::Truth(left >= right),
                    "+" => Value::Number(left + right),
                    "-" => Value::Number(left - right),
                    "*" => Value::Number(left * right),
                    "div" => Value::Number(left / right),
                    _ => Value::Number(left % right),
                }
            }
        })
    }

    fn call(&self, name: &str, arguments: &[Expr<'t>], focus: Focus) -> Result<Value<'t>, Failure> {
        let text = |expr| Ok(self.text(self.value(expr, focus)?));
        let subject = || {
            arguments
                .first()
                .map_or_else(|| Ok(self.text_of(focus.node)), text)
        };
        Ok(match (name, arguments) {
            ("hasclass", _) => {
                let classes = self.tree.get(focus.node, "class").unwrap_or_default();
                let mut has_all = true;
                for wanted in arguments {
                    let wanted = text(wanted)?;
                    has_all &= classes.split_whitespace().any(|class| class == wanted);
                }
                Value::Truth(has_all)
            }
            ("last", []) => Value::Number(focus.size as f64),
            ("position", []) => Value::Number(focus.position as f64),
            ("count", [nodes]) => Value::Number(self.texts(self.value(nodes, focus)?).len() as f64),
            ("not", [inner]) => Value::Truth(!Self::truth(&self.value(inner, focus)?)),
            ("true" | "false", []) => Value::Truth(name == "true"),
            ("contains", [whole, part]) => Value::Truth(text(whole)?.contains(&*text(part)?)),
            ("starts-with", [whole, part]) => Value::Truth(text(whole)?.starts_with(&*text(part)?)),
            ("concat", _) => Value::Text(
                arguments
                    .iter()
                    .map(text)
                    .collect::<Result<String, _>>()?
                    .into(),
            ),
            ("string", [] | [_]) => Value::Text(subject()?),
            ("normalize-space", [] | [_]) => Value::Text(
                subject()?
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" ")
                    .into(),
            ),
            ("name" | "local-name", []) => Value::Text(self.tree.tag(focus.node).into()),
            (
                "hasClass" | "has-class" | "has_class" | "ends-with" | "matches" | "lower-case",
                _,
            ) => {
                return Err(Failure::Invalid(format!("there is no function {name}()")));
            }
            _ => return Err(Failure::Unsupported),
        })
    }

    fn filter(&self, mut nodes: Vec<Id>, predicates: &[Expr<'t>]) -> Result<Vec<Id>, Failure> {
        for predicate in predicates {
            let (size, mut kept) = (nodes.len(), 0);
            for at in 0..size {
                let holds = match self.value(
                    predicate,
                    Focus {
                        node: nodes[at],
                        position: at + 1,
                        size,
                    },
                )? {
                    Value::Number(number) => number == (at + 1) as f64,
                    other => Self::truth(&other),
                };
                nodes[kept] = nodes[at];
                kept += usize::from(holds);
            }
            nodes.truncate(kept);
        }
        Ok(nodes)
    }

    fn path(&self, mut nodes: Vec<Id>, steps: &[Step<'t>]) -> Result<Value<'t>, Failure> {
        for (at, step) in steps.iter().enumerate() {
            if step.axis == Axis::Attribute {
                if at + 1 < steps.len() || !step.predicates.is_empty() {
                    return Err(Failure::Unsupported);
                }
                let all = nodes.iter().flat_map(|node| self.tree.attributes(*node));
                let named = all.filter(|(name, ..)| {
                    step.test == Test::Name(name) || step.test == Test::Element
                });
                return Ok(Value::Attributes(
                    named.map(|(_, value, _)| value).collect(),
                ));
            }
            let mut next = Vec::new();
            for node in &nodes {
                next.append(&mut self.filter(self.along(*node, step), &step.predicates)?);
            }
            let is_forward = matches!(
                step.axis,
                Axis::Child | Axis::Descendant | Axis::DescendantOrSelf | Axis::FollowingSibling
            );
            nodes = if nodes.len() == 1 && is_forward {
                next
            } else {
                self.in_order(next)
            };
        }
        Ok(Value::Nodes(nodes))
    }

    /// Nearest first.
    fn along(&self, node: Id, step: &Step) -> Vec<Id> {
        let tree = self.tree;
        let passes = |node: &Id| match step.test {
            Test::Name(name) => tree.tag(*node) == name,
            Test::Element => !tree.tag(*node).is_empty(),
            Test::Text => tree.text(*node).is_some(),
            Test::Node => true,
        };
        let siblings = |node: Id, next: fn(&Tree<'t>, Id) -> Option<Id>| {
            std::iter::successors(next(tree, node), move |at| next(tree, *at))
        };
        let upwards = || std::iter::once(node).chain(tree.ancestors(node));
        match step.axis {
            Axis::Child => tree.content(node).filter(passes).collect(),
            Axis::Descendant => tree.subtree(node).skip(1).filter(passes).collect(),
            Axis::DescendantOrSelf => tree.subtree(node).filter(passes).collect(),
            Axis::Parent => tree.parent(node).filter(passes).into_iter().collect(),
            Axis::Ancestor => tree.ancestors(node).filter(passes).collect(),
            Axis::AncestorOrSelf => upwards().filter(passes).collect(),
            Axis::FollowingSibling => siblings(node, Tree::next).filter(passes).collect(),
            Axis::PrecedingSibling => siblings(node, Tree::previous).filter(passes).collect(),
            Axis::Following => upwards()
                .flat_map(|at| siblings(at, Tree::next))
                .flat_map(|at| tree.subtree(at))
                .filter(passes)
                .collect(),
            Axis::Preceding => {
                let backwards = |at| tree.subtree(at).collect::<Vec<_>>().into_iter().rev();
                upwards()
                    .flat_map(|at| siblings(at, Tree::previous))
                    .flat_map(backwards)
                    .filter(passes)
                    .collect()
            }
            Axis::Itself | Axis::Attribute => Some(node).filter(passes).into_iter().collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::addons::file::Text;
    use crate::addons::xml::Document;

    #[test]
    fn expressions_select_the_first_node_in_document_order() {
        let source = r#"<form id="0"><div id="1" class="a b"><f id="2" name="x"/><f id="3" name="y">Hi  there</f></div>
            <div id="4" class="ab"><div id="5"><f id="6" name="x"/></div><f id="7"/></div></form>"#;
        let document = Document::parse(&Text::new(source.to_owned())).unwrap();
        let mut tree = Tree::empty();
        let root = tree.import(document.root(), Default::default());
        tree.insert(root, TOP, None);
        let found = |source| match first(&tree, source) {
            Ok(node) => node.map_or("none", |node| tree.get(node, "id").unwrap()),
            Err(Failure::Invalid(_)) => "invalid",
            Err(Failure::Unsupported) => "unsupported",
        };
        for (source, id) in [
            (".", "0"),
            ("/form", "0"),
            ("form", "none"),
            ("div[2]/f", "7"),
            ("//f[@name='x']", "2"),
            ("(//f[@name='x'])[2]", "6"),
            ("//f[@name='x'][2]", "none"),
            ("//f[last()]", "3"),
            ("(//f)[last() - 1]", "6"),
            ("//div[hasclass('b', 'a')]", "1"),
            ("//div[contains(@class, 'ab')]//f", "6"),
            ("//f[not(@name)]/preceding::f[1]", "6"),
            ("//f[@id=6]/ancestor::div", "4"),
            ("//f[@id=6]/ancestor::div[1]", "5"),
            ("//div[f[@name='y']]/following-sibling::*", "4"),
            ("//f[normalize-space()='Hi there']/..", "1"),
            ("//f[@id='7'] | //div[div]", "4"),
            ("//f[@name='x'", "invalid"),
            ("//f/", "invalid"),
            ("//f/@name", "invalid"),
            ("//f[translate(@name, 'x', 'y')]", "unsupported"),
        ] {
            assert_eq!(found(source), id, "{source}");
        }
    }
}
