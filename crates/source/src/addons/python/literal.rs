//! Python values, as far as they can be known without running anything.

use ruff_python_ast::{Expr, ExprDict, Number, Operator, UnaryOp};

use super::syntax::expression;

const MAX_DEPTH: usize = 32;
/// Nothing is added to a list of this length.
const MAX_ITEMS: usize = 10_000;
/// See [`Literal::is_small`].
const MAX_WEIGHT: usize = 2000;
/// So much text weighs as much as one item.
const BYTES_PER_WEIGHT: usize = 64;

/// Gives the value of a name, where that is known.
type Constants<'a> = &'a dyn Fn(&str) -> Option<Literal>;

/// The value of an expression. A part that would have to be run is `Name` or `Unknown`, and a
/// check must then assume that it is right.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Text(Box<str>),
    Int(i64),
    /// Any other number.
    Float,
    Bool(bool),
    None,
    /// A list or a set.
    List(Vec<Literal>),
    Tuple(Vec<Literal>),
    Dict(Vec<(Literal, Literal)>),
    /// Something that can be called.
    Lambda,
    /// A name whose value is not known.
    Name(Box<str>),
    Unknown,
}

impl Literal {
    /// `constant` gives the value of a name.
    pub fn of(expr: &Expr, constant: Constants) -> Self {
        evaluate(expr, constant, MAX_DEPTH)
    }

    /// The value of an expression in which no name is known.
    pub fn plain(expr: &Expr) -> Self {
        Self::of(expr, &|_| None)
    }

    pub fn parse(text: &str) -> Self {
        expression(text).map_or(Self::Unknown, |expr| Self::plain(&expr))
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn items(&self) -> Option<&[Self]> {
        match self {
            Self::List(items) | Self::Tuple(items) => Some(items),
            _ => None,
        }
    }

    /// The strings in a sequence, or this one string.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let items = self.items().unwrap_or(std::slice::from_ref(self));
        items.iter().filter_map(Self::text)
    }

    /// The keys and values of a dictionary. Empty for any other value.
    pub fn pairs(&self) -> &[(Self, Self)] {
        match self {
            Self::Dict(pairs) => pairs,
            _ => &[],
        }
    }

    /// The value of a key. As in Python, the last of two equal keys counts.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let mut pairs = self.pairs().iter();
        let (_, value) = pairs.rfind(|(own, _)| own.text() == Some(key))?;
        Some(value)
    }

    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Name(_) | Self::Unknown)
    }

    /// Whether Python takes it for true. `None` if that cannot be told.
    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Text(text) => Some(!text.is_empty()),
            Self::Int(value) => Some(*value != 0),
            Self::Bool(value) => Some(*value),
            Self::None => Some(false),
            Self::List(items) | Self::Tuple(items) => Some(!items.is_empty()),
            Self::Dict(pairs) => Some(!pairs.is_empty()),
            Self::Lambda => Some(true),
            Self::Float | Self::Name(_) | Self::Unknown => None,
        }
    }

    /// Only a small value is copied into another one, so that constants that are built from each
    /// other cannot grow without bound.
    pub(super) fn is_small(&self) -> bool {
        self.weight() < MAX_WEIGHT
    }

    fn weight(&self) -> usize {
        let content = match self {
            Self::Text(text) => text.len() / BYTES_PER_WEIGHT,
            Self::List(items) | Self::Tuple(items) => items.iter().map(Self::weight).sum(),
            Self::Dict(pairs) => pairs
                .iter()
                .map(|(key, value)| key.weight() + value.weight())
                .sum(),
            _ => 0,
        };
        1 + content
    }
}

impl From<&str> for Literal {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// `depth` is how many more levels may be entered.
fn evaluate(expr: &Expr, constant: Constants, depth: usize) -> Literal {
    let Some(depth) = depth.checked_sub(1) else {
        return Literal::Unknown;
    };
    let inner = |expr: &Expr| evaluate(expr, constant, depth);
    match expr {
        Expr::StringLiteral(text) => text.value.to_str().into(),
        Expr::NumberLiteral(number) => match &number.value {
            Number::Int(value) => value.as_i64().map_or(Literal::Float, Literal::Int),
            _ => Literal::Float,
        },
        Expr::BooleanLiteral(value) => Literal::Bool(value.value),
        Expr::NoneLiteral(_) => Literal::None,
        Expr::List(list) => sequence(&list.elts, inner, Literal::List),
        Expr::Set(set) => sequence(&set.elts, inner, Literal::List),
        Expr::Tuple(tuple) => sequence(&tuple.elts, inner, Literal::Tuple),
        Expr::Dict(dict) => dictionary(dict, inner),
        Expr::UnaryOp(unary) if unary.op == UnaryOp::USub => match inner(&unary.operand) {
            Literal::Int(value) => Literal::Int(-value),
            Literal::Float => Literal::Float,
            _ => Literal::Unknown,
        },
        Expr::BinOp(sum) if sum.op == Operator::Add => add(inner(&sum.left), inner(&sum.right)),
        Expr::Lambda(_) => Literal::Lambda,
        Expr::Name(name) => {
            constant(&name.id).unwrap_or_else(|| Literal::Name(name.id.as_str().into()))
        }
        _ => Literal::Unknown,
    }
}

fn sequence(
    items: &[Expr],
    value_of: impl Fn(&Expr) -> Literal,
    make: fn(Vec<Literal>) -> Literal,
) -> Literal {
    if items.iter().any(Expr::is_starred_expr) {
        return Literal::Unknown;
    }
    make(items.iter().map(value_of).collect())
}

fn dictionary(dict: &ExprDict, value_of: impl Fn(&Expr) -> Literal) -> Literal {
    let mut pairs = Vec::with_capacity(dict.items.len());
    for item in &dict.items {
        // `**other` has no key.
        let Some(key) = &item.key else {
            return Literal::Unknown;
        };
        pairs.push((value_of(key), value_of(&item.value)));
    }
    Literal::Dict(pairs)
}

fn add(left: Literal, right: Literal) -> Literal {
    match (left, right) {
        (Literal::List(mut left), Literal::List(right)) if left.len() < MAX_ITEMS => {
            left.extend(right);
            Literal::List(left)
        }
        _ => Literal::Unknown,
    }
}
