//! A parsed XPath expression, which borrows from its source.

/// Why an expression selects nothing.
pub enum Error {
    /// Why lxml refuses it.
    Invalid(String),
    /// It may be valid, but is beyond what is evaluated here.
    Unsupported,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Axis {
    Child,
    Descendant,
    DescendantOrSelf,
    Parent,
    Ancestor,
    AncestorOrSelf,
    FollowingSibling,
    PrecedingSibling,
    Following,
    Preceding,
    Itself,
    Attribute,
}

impl Axis {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "child" => Self::Child,
            "descendant" => Self::Descendant,
            "descendant-or-self" => Self::DescendantOrSelf,
            "parent" => Self::Parent,
            "ancestor" => Self::Ancestor,
            "ancestor-or-self" => Self::AncestorOrSelf,
            "following-sibling" => Self::FollowingSibling,
            "preceding-sibling" => Self::PrecedingSibling,
            "following" => Self::Following,
            "preceding" => Self::Preceding,
            "self" => Self::Itself,
            "attribute" => Self::Attribute,
            _ => return None,
        })
    }
}

/// Which nodes along an axis a step takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Test<'x> {
    Name(&'x str),
    /// `*`
    Element,
    /// `text()`
    Text,
    /// `node()`
    Node,
}

pub struct Step<'x> {
    pub axis: Axis,
    pub test: Test<'x>,
    pub predicates: Vec<Expr<'x>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Or,
    And,
    Equality(Equality),
    Numeric(Numeric),
    Union,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Equality {
    Equal,
    NotEqual,
}

/// An operator that takes both its sides as numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Numeric {
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

pub enum Expr<'x> {
    Text(&'x str),
    Number(f64),
    /// The start of an absolute path.
    Document,
    /// The start of a relative path.
    Context,
    Binary(Operator, Box<Expr<'x>>, Box<Expr<'x>>),
    /// A function's name and its arguments.
    Call(&'x str, Vec<Expr<'x>>),
    /// An expression and its predicates, as in `(//field)[2]`.
    Filter(Box<Expr<'x>>, Vec<Expr<'x>>),
    /// A start and the steps from it.
    Path(Box<Expr<'x>>, Vec<Step<'x>>),
}

impl Expr<'_> {
    /// Whether, as a predicate, it may depend on a node's position. Any that may be a number does.
    pub fn may_depend_on_position(&self) -> bool {
        match self {
            Self::Binary(Operator::Equality(_) | Operator::And | Operator::Or, ..)
            | Self::Call("not" | "hasclass" | "contains" | "starts-with", _)
            | Self::Path(..) => self.asks_position(),
            _ => true,
        }
    }

    fn asks_position(&self) -> bool {
        match self {
            Self::Call("position" | "last", _) => true,
            Self::Call(_, arguments) => arguments.iter().any(Self::asks_position),
            Self::Binary(_, left, right) => left.asks_position() || right.asks_position(),
            _ => false,
        }
    }

    /// The name, if the expression is just `@name`.
    pub fn attribute_name(&self) -> Option<&str> {
        if let Self::Path(start, steps) = self
            && let Self::Context = **start
            && let [step] = steps.as_slice()
            && let Test::Name(name) = step.test
            && step.axis == Axis::Attribute
            && step.predicates.is_empty()
        {
            return Some(name);
        }
        None
    }
}
