//! XPath's values, their conversions, and the operators on them.

use std::borrow::Cow;

use super::syntax::{Equality, Numeric};
use crate::addons::views::tree::{Id, Tree};

pub enum Value<'t> {
    /// In document order.
    Nodes(Vec<Id>),
    /// The values of some attributes.
    Attributes(Vec<&'t str>),
    Text(Cow<'t, str>),
    Number(f64),
    Truth(bool),
}

impl<'t> Value<'t> {
    pub fn is_true(&self) -> bool {
        match self {
            Self::Nodes(nodes) => !nodes.is_empty(),
            Self::Attributes(values) => !values.is_empty(),
            Self::Text(text) => !text.is_empty(),
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::Truth(truth) => *truth,
        }
    }

    /// One text for each node or attribute, or else the one text of the value.
    pub fn into_texts(self, tree: &Tree) -> Vec<Cow<'t, str>> {
        match self {
            Self::Nodes(nodes) => nodes
                .iter()
                .map(|node| text_in(tree, *node).into())
                .collect(),
            Self::Attributes(values) => values.into_iter().map(Cow::from).collect(),
            Self::Text(text) => vec![text],
            Self::Number(number) => vec![number.to_string().into()],
            Self::Truth(truth) => vec![truth.to_string().into()],
        }
    }

    pub fn into_text(self, tree: &Tree) -> Cow<'t, str> {
        self.into_texts(tree).into_iter().next().unwrap_or_default()
    }

    pub fn into_number(self, tree: &Tree) -> f64 {
        match self {
            Self::Number(number) => number,
            Self::Truth(true) => 1.0,
            Self::Truth(false) => 0.0,
            other => other.into_text(tree).trim().parse().unwrap_or(f64::NAN),
        }
    }
}

/// All the text inside a node.
pub fn text_in(tree: &Tree, node: Id) -> String {
    let inside = tree.subtree(node);
    inside.filter_map(|inner| tree.text(inner)).collect()
}

/// Sets of nodes are compared pair by pair, and one pair for which the operator holds is enough.
pub fn compare(operator: Equality, left: Value, right: Value, tree: &Tree) -> bool {
    match (&left, &right) {
        (Value::Truth(_), _) | (_, Value::Truth(_)) => {
            holds(operator, left.is_true(), right.is_true())
        }
        (Value::Number(_), _) | (_, Value::Number(_)) => {
            holds(operator, left.into_number(tree), right.into_number(tree))
        }
        _ => {
            let lefts = left.into_texts(tree);
            let rights = right.into_texts(tree);
            lefts
                .iter()
                .any(|left| rights.iter().any(|right| holds(operator, left, right)))
        }
    }
}

fn holds<T: PartialEq>(operator: Equality, left: T, right: T) -> bool {
    match operator {
        Equality::Equal => left == right,
        Equality::NotEqual => left != right,
    }
}

pub fn calculate(operator: Numeric, left: f64, right: f64) -> Value<'static> {
    match operator {
        Numeric::Less => Value::Truth(left < right),
        Numeric::LessOrEqual => Value::Truth(left <= right),
        Numeric::Greater => Value::Truth(left > right),
        Numeric::GreaterOrEqual => Value::Truth(left >= right),
        Numeric::Add => Value::Number(left + right),
        Numeric::Subtract => Value::Number(left - right),
        Numeric::Multiply => Value::Number(left * right),
        Numeric::Divide => Value::Number(left / right),
        Numeric::Remainder => Value::Number(left % right),
    }
}
