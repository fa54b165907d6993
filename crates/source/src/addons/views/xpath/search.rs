//! Evaluates a parsed expression over a tree.

use std::borrow::Cow;
use std::cell::Cell;

use super::axes::{along, in_document_order, keeps_document_order};
use super::syntax::{Axis, Equality, Error, Expr, Operator, Step, Test};
use super::value::{Value, calculate, compare, text_in};
use crate::addons::views::tree::{Id, TOP, Tree};

/// Predicates inside predicates can take a power of the tree's size.
const MAX_WORK: usize = 5_000_000;

/// Functions that people try, and that Odoo's XPath does not have.
const NO_SUCH_FUNCTIONS: [&str; 6] = [
    "hasClass",
    "has-class",
    "has_class",
    "ends-with",
    "matches",
    "lower-case",
];

/// The value of an expression, seen from the root element.
pub fn evaluate<'t>(tree: &'t Tree<'t>, expr: &Expr<'t>) -> Result<Value<'t>, Error> {
    let search = Search {
        tree,
        work: Cell::new(0),
    };
    let focus = Focus {
        node: tree.root(),
        position: 1,
        size: 1,
    };
    search.value(expr, focus)
}

/// The node from which an expression is seen, and its place among the nodes that are filtered.
#[derive(Clone, Copy)]
struct Focus {
    node: Id,
    /// Counted from 1.
    position: usize,
    size: usize,
}

struct Search<'t> {
    tree: &'t Tree<'t>,
    /// How many expressions have been evaluated.
    work: Cell<usize>,
}

impl<'t> Search<'t> {
    fn value(&self, expr: &Expr<'t>, focus: Focus) -> Result<Value<'t>, Error> {
        let work = self.work.get();
        if work > MAX_WORK {
            return Err(Error::Unsupported);
        }
        self.work.set(work + 1);
        Ok(match expr {
            Expr::Text(text) => Value::Text((*text).into()),
            Expr::Number(number) => Value::Number(*number),
            Expr::Document => Value::Nodes(vec![TOP]),
            Expr::Context => Value::Nodes(vec![focus.node]),
            Expr::Binary(operator, left, right) => self.binary(*operator, left, right, focus)?,
            Expr::Call(name, arguments) => self.call(name, arguments, focus)?,
            Expr::Filter(inner, predicates) => {
                let nodes = self.nodes(inner, focus)?;
                Value::Nodes(self.filter(nodes, predicates)?)
            }
            Expr::Path(start, steps) => self.path(self.nodes(start, focus)?, steps)?,
        })
    }

    fn nodes(&self, expr: &Expr<'t>, focus: Focus) -> Result<Vec<Id>, Error> {
        match self.value(expr, focus)? {
            Value::Nodes(nodes) => Ok(nodes),
            _ => Err(Error::Unsupported),
        }
    }

    fn text(&self, expr: &Expr<'t>, focus: Focus) -> Result<Cow<'t, str>, Error> {
        Ok(self.value(expr, focus)?.into_text(self.tree))
    }

    fn number(&self, expr: &Expr<'t>, focus: Focus) -> Result<f64, Error> {
        Ok(self.value(expr, focus)?.into_number(self.tree))
    }

    fn truth(&self, expr: &Expr<'t>, focus: Focus) -> Result<bool, Error> {
        Ok(self.value(expr, focus)?.is_true())
    }

    /// Both sides are always evaluated, so an error in either one is found.
    fn binary(
        &self,
        operator: Operator,
        left: &Expr<'t>,
        right: &Expr<'t>,
        focus: Focus,
    ) -> Result<Value<'t>, Error> {
        // Nearly every predicate is `@name = 'text'`, so that has a way that allocates nothing.
        if operator == Operator::Equality(Equality::Equal)
            && let Expr::Text(text) = right
            && let Some(name) = left.attribute_name()
        {
            return Ok(Value::Truth(self.tree.get(focus.node, name) == Some(text)));
        }
        Ok(match operator {
            Operator::Or => {
                let left = self.truth(left, focus)?;
                let right = self.truth(right, focus)?;
                Value::Truth(left || right)
            }
            Operator::And => {
                let left = self.truth(left, focus)?;
                let right = self.truth(right, focus)?;
                Value::Truth(left && right)
            }
            Operator::Equality(equality) => {
                let left = self.value(left, focus)?;
                let right = self.value(right, focus)?;
                Value::Truth(compare(equality, left, right, self.tree))
            }
            Operator::Numeric(numeric) => {
                let left = self.number(left, focus)?;
                let right = self.number(right, focus)?;
                calculate(numeric, left, right)
            }
            Operator::Union => {
                let mut nodes = self.nodes(left, focus)?;
                nodes.extend(self.nodes(right, focus)?);
                Value::Nodes(in_document_order(self.tree, nodes))
            }
        })
    }

    fn call(&self, name: &str, arguments: &[Expr<'t>], focus: Focus) -> Result<Value<'t>, Error> {
        let text = |expr| self.text(expr, focus);
        Ok(match (name, arguments) {
            ("hasclass", _) => Value::Truth(self.has_classes(arguments, focus)?),
            ("last", []) => Value::Number(focus.size as f64),
            ("position", []) => Value::Number(focus.position as f64),
            ("count", [nodes]) => {
                let texts = self.value(nodes, focus)?.into_texts(self.tree);
                Value::Number(texts.len() as f64)
            }
            ("not", [inner]) => Value::Truth(!self.truth(inner, focus)?),
            ("true", []) => Value::Truth(true),
            ("false", []) => Value::Truth(false),
            ("contains", [whole, part]) => Value::Truth(text(whole)?.contains(&*text(part)?)),
            ("starts-with", [whole, part]) => Value::Truth(text(whole)?.starts_with(&*text(part)?)),
            ("concat", _) => {
                let joined: Result<String, _> = arguments.iter().map(text).collect();
                Value::Text(joined?.into())
            }
            ("string", [] | [_]) => Value::Text(self.text_or_focus(arguments.first(), focus)?),
            ("normalize-space", [] | [_]) => {
                let spaced = self.text_or_focus(arguments.first(), focus)?;
                let words: Vec<_> = spaced.split_whitespace().collect();
                Value::Text(words.join(" ").into())
            }
            ("local-name", []) => {
                // A name in a namespace is kept as `{uri}name`.
                let tag = self.tree.tag(focus.node);
                Value::Text(tag.rsplit('}').next().unwrap_or(tag).into())
            }
            // The prefix of such a name is not kept.
            ("name", []) if !self.tree.tag(focus.node).starts_with('{') => {
                Value::Text(self.tree.tag(focus.node).into())
            }
            _ if NO_SUCH_FUNCTIONS.contains(&name) => {
                return Err(Error::Invalid(format!("there is no function {name}()")));
            }
            _ => return Err(Error::Unsupported),
        })
    }

    fn text_or_focus(&self, expr: Option<&Expr<'t>>, focus: Focus) -> Result<Cow<'t, str>, Error> {
        match expr {
            Some(expr) => self.text(expr, focus),
            None => Ok(text_in(self.tree, focus.node).into()),
        }
    }

    fn has_classes(&self, arguments: &[Expr<'t>], focus: Focus) -> Result<bool, Error> {
        let classes = self.tree.get(focus.node, "class").unwrap_or_default();
        let mut has_all = true;
        for argument in arguments {
            let wanted = self.text(argument, focus)?;
            has_all &= classes.split_whitespace().any(|class| class == wanted);
        }
        Ok(has_all)
    }

    fn filter(&self, mut nodes: Vec<Id>, predicates: &[Expr<'t>]) -> Result<Vec<Id>, Error> {
        for predicate in predicates {
            // The nodes that pass move to the front, so that no second list is needed.
            let size = nodes.len();
            let mut kept = 0;
            for index in 0..size {
                let focus = Focus {
                    node: nodes[index],
                    position: index + 1,
                    size,
                };
                if self.passes(predicate, focus)? {
                    nodes[kept] = focus.node;
                    kept += 1;
                }
            }
            nodes.truncate(kept);
        }
        Ok(nodes)
    }

    /// A predicate that is a number selects the node at that position.
    fn passes(&self, predicate: &Expr<'t>, focus: Focus) -> Result<bool, Error> {
        Ok(match self.value(predicate, focus)? {
            Value::Number(number) => number == focus.position as f64,
            other => other.is_true(),
        })
    }

    fn path(&self, mut nodes: Vec<Id>, steps: &[Step<'t>]) -> Result<Value<'t>, Error> {
        for (index, step) in steps.iter().enumerate() {
            if step.axis != Axis::Attribute {
                nodes = self.step(&nodes, step)?;
                continue;
            }
            // Attributes are no nodes here, so nothing can follow them.
            let is_last = index + 1 == steps.len();
            if !is_last || !step.predicates.is_empty() {
                return Err(Error::Unsupported);
            }
            return Ok(Value::Attributes(self.attribute_values(&nodes, step.test)));
        }
        Ok(Value::Nodes(nodes))
    }

    fn step(&self, from: &[Id], step: &Step<'t>) -> Result<Vec<Id>, Error> {
        let mut reached = Vec::new();
        for node in from {
            let candidates = along(self.tree, *node, step.axis, step.test);
            reached.extend(self.filter(candidates, &step.predicates)?);
        }
        if from.len() == 1 && keeps_document_order(step.axis) {
            return Ok(reached);
        }
        Ok(in_document_order(self.tree, reached))
    }

    fn attribute_values(&self, nodes: &[Id], test: Test) -> Vec<&'t str> {
        nodes
            .iter()
            .flat_map(|node| self.tree.attributes(*node))
            .filter(|attribute| test == Test::Name(attribute.name) || test == Test::Element)
            .map(|attribute| attribute.value)
            .collect()
    }
}
