//! Python values, as far as they can be known without running anything.

use ruff_python_ast::{Expr, Number, Operator, UnaryOp};

const MAX_DEPTH: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Text(Box<str>),
    Int(i64),
    Float,
    Bool(bool),
    None,
    List(Vec<Literal>),
    Tuple(Vec<Literal>),
    Dict(Vec<(Literal, Literal)>),
    Lambda,
    /// A name whose value is not known.
    Name(Box<str>),
    Unknown,
}

impl Literal {
    /// `constant` gives the value of a name.
    pub fn of(expr: &Expr, constant: &dyn Fn(&str) -> Option<Self>) -> Self {
        Self::within(expr, constant, MAX_DEPTH)
    }

    pub fn plain(expr: &Expr) -> Self {
        Self::of(expr, &|_| None)
    }

    pub fn parse(text: &str) -> Self {
        super::expression(text).map_or(Self::Unknown, |expr| Self::plain(&expr))
    }

    fn within(expr: &Expr, constant: &dyn Fn(&str) -> Option<Self>, depth: usize) -> Self {
        let Some(depth) = depth.checked_sub(1) else {
            return Self::Unknown;
        };
        let inner = |expr: &Expr| Self::within(expr, constant, depth);
        let all = |items: &[Expr], make: fn(Vec<Self>) -> Self| match items
            .iter()
            .any(Expr::is_starred_expr)
        {
            true => Self::Unknown,
            false => make(items.iter().map(inner).collect()),
        };
        match expr {
            Expr::StringLiteral(text) => Self::Text(text.value.to_str().into()),
            Expr::NumberLiteral(number) => match &number.value {
                Number::Int(value) => value.as_i64().map_or(Self::Float, Self::Int),
                _ => Self::Float,
            },
            Expr::BooleanLiteral(value) => Self::Bool(value.value),
            Expr::NoneLiteral(_) => Self::None,
            Expr::List(list) => all(&list.elts, Self::List),
            Expr::Set(set) => all(&set.elts, Self::List),
            Expr::Tuple(tuple) => all(&tuple.elts, Self::Tuple),
            Expr::Dict(dict) => {
                let pairs = dict
                    .items
                    .iter()
                    .map(|item| Some((inner(item.key.as_ref()?), inner(&item.value))));
                pairs
                    .collect::<Option<_>>()
                    .map_or(Self::Unknown, Self::Dict)
            }
            Expr::UnaryOp(unary) if unary.op == UnaryOp::USub => match inner(&unary.operand) {
                Self::Int(value) => Self::Int(-value),
                Self::Float => Self::Float,
                _ => Self::Unknown,
            },
            Expr::BinOp(sum) if sum.op == Operator::Add => {
                match (inner(&sum.left), inner(&sum.right)) {
                    (Self::List(left), Self::List(right)) if left.len() < 10_000 => {
                        Self::List([left, right].concat())
                    }
                    _ => Self::Unknown,
                }
            }
            Expr::Lambda(_) => Self::Lambda,
            Expr::Name(name) => {
                constant(&name.id).unwrap_or_else(|| Self::Name(name.id.as_str().into()))
            }
            _ => Self::Unknown,
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self {
            Some(text)
        } else {
            None
        }
    }

    pub fn items(&self) -> Option<&[Self]> {
        if let Self::List(items) | Self::Tuple(items) = self {
            Some(items)
        } else {
            None
        }
    }

    /// The strings in a sequence, or this one string.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.items()
            .unwrap_or(std::slice::from_ref(self))
            .iter()
            .filter_map(Self::text)
    }

    pub fn pairs(&self) -> &[(Self, Self)] {
        if let Self::Dict(pairs) = self {
            pairs
        } else {
            &[]
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.pairs()
            .iter()
            .rev()
            .find(|(own, _)| own.text() == Some(key))
            .map(|(_, value)| value)
    }

    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Name(_) | Self::Unknown)
    }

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
}

impl From<&str> for Literal {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}
