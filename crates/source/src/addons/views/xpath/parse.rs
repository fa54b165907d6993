//! The grammar of XPath 1.0.

use sdd_base::text::regex;

const MAX_DEPTH: usize = 64;
const MAX_TOKENS: usize = 2000;

/// From the loosest to the tightest.
const OPERATORS: &[&[&str]] = &[
    &["or"],
    &["and"],
    &["=", "!="],
    &["<", "<=", ">", ">="],
    &["+", "-"],
    &["*", "div", "mod"],
    &["|"],
];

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

#[derive(Clone, Copy, PartialEq)]
pub enum Test<'x> {
    Name(&'x str),
    Element,
    Text,
    Node,
}

pub struct Step<'x> {
    pub axis: Axis,
    pub test: Test<'x>,
    pub predicates: Vec<Expr<'x>>,
}

pub enum Expr<'x> {
    Text(&'x str),
    Number(f64),
    Document,
    Context,
    Binary(&'x str, Box<Expr<'x>>, Box<Expr<'x>>),
    Call(&'x str, Vec<Expr<'x>>),
    Filter(Box<Expr<'x>>, Vec<Expr<'x>>),
    Path(Box<Expr<'x>>, Vec<Step<'x>>),
}

pub enum Failure {
    Invalid(String),
    /// It may be valid, but is beyond what is evaluated here.
    Unsupported,
}

impl Expr<'_> {
    /// Whether, as a predicate, it may depend on a node's position.
    fn counts(&self) -> bool {
        match self {
            Self::Binary("=" | "!=" | "and" | "or", ..)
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
}

struct Parser<'x> {
    tokens: Vec<&'x str>,
    at: usize,
    depth: usize,
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

pub fn parse(source: &str) -> Result<Expr<'_>, Failure> {
    let pattern = regex!(
        r#""[^"]*"|'[^']*'|[0-9]+\.?[0-9]*|\.[0-9]+|[\w&&[^0-9]][\w.-]*|//|::|\.\.|[!<>]=|\S"#
    );
    let mut parser = Parser {
        tokens: pattern
            .find_iter(source)
            .map(|found| found.as_str())
            .collect(),
        at: 0,
        depth: 0,
    };
    if parser.tokens.len() > MAX_TOKENS {
        return Err(Failure::Unsupported);
    }
    let expr = parser.binary(0)?;
    if parser.at < parser.tokens.len() {
        Err(parser.unexpected())
    } else {
        Ok(expr)
    }
}

impl<'x> Parser<'x> {
    fn peek(&self, ahead: usize) -> &'x str {
        self.tokens
            .get(self.at + ahead)
            .copied()
            .unwrap_or_default()
    }

    fn take(&mut self) -> &'x str {
        self.at += 1;
        self.tokens.get(self.at - 1).copied().unwrap_or_default()
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.peek(0) == token;
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, token: &str) -> Result<(), Failure> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.unexpected())
        }
    }

    fn unexpected(&self) -> Failure {
        Failure::Invalid(match self.peek(0) {
            "" => "it ends too early".to_owned(),
            token => format!("`{token}` is out of place"),
        })
    }

    fn inner(&mut self) -> Result<Expr<'x>, Failure> {
        self.depth += 1;
        let expr = if self.depth > MAX_DEPTH {
            Err(Failure::Unsupported)
        } else {
            self.binary(0)
        };
        self.depth -= 1;
        expr
    }

    fn binary(&mut self, level: usize) -> Result<Expr<'x>, Failure> {
        let Some(operators) = OPERATORS.get(level) else {
            return self.path();
        };
        let mut left = self.binary(level + 1)?;
        while operators.contains(&self.peek(0)) {
            left = Expr::Binary(self.take(), left.into(), self.binary(level + 1)?.into());
        }
        Ok(left)
    }

    fn predicates(&mut self) -> Result<Vec<Expr<'x>>, Failure> {
        let mut predicates = Vec::new();
        while self.eat("[") {
            predicates.push(self.inner()?);
            self.expect("]")?;
        }
        Ok(predicates)
    }

    fn primary(&mut self) -> Result<Option<Expr<'x>>, Failure> {
        let token = self.peek(0);
        let expr = if token.len() > 1 && token.starts_with(['"', '\'']) {
            Expr::Text(&self.take()[1..token.len() - 1])
        } else if let (false, Ok(number)) = (is_name(token), token.parse()) {
            self.take();
            Expr::Number(number)
        } else if self.eat("-") {
            Expr::Binary("-", Expr::Number(0.0).into(), self.path()?.into())
        } else if self.eat("(") {
            let inner = self.inner()?;
            self.expect(")")?;
            inner
        } else if is_name(token) && self.peek(1) == "(" && !matches!(token, "text" | "node") {
            self.at += 2;
            let mut arguments = Vec::new();
            while !self.eat(")") {
                if !arguments.is_empty() {
                    self.expect(",")?;
                }
                arguments.push(self.inner()?);
            }
            Expr::Call(token, arguments)
        } else {
            return Ok(None);
        };
        let predicates = self.predicates()?;
        Ok(Some(if predicates.is_empty() {
            expr
        } else {
            Expr::Filter(expr.into(), predicates)
        }))
    }

    fn path(&mut self) -> Result<Expr<'x>, Failure> {
        let mut steps = Vec::new();
        let start = match self.primary()? {
            Some(primary) => primary,
            None if matches!(self.peek(0), "/" | "//") => Expr::Document,
            None => {
                steps.push(self.step()?);
                Expr::Context
            }
        };
        while matches!(self.peek(0), "/" | "//") {
            let is_deep = self.take() == "//";
            // libxml2 takes more slashes for the same.
            while is_deep && (self.eat("//") || self.eat("/")) {}
            let mut step = self.step()?;
            if is_deep && step.axis == Axis::Child && !step.predicates.iter().any(Expr::counts) {
                step.axis = Axis::Descendant;
            } else if is_deep {
                steps.push(Step {
                    axis: Axis::DescendantOrSelf,
                    test: Test::Node,
                    predicates: Vec::new(),
                });
            }
            steps.push(step);
        }
        Ok(if steps.is_empty() {
            start
        } else {
            Expr::Path(start.into(), steps)
        })
    }

    fn axis(&mut self) -> Result<Axis, Failure> {
        if self.peek(1) != "::" {
            return Ok(if self.eat("@") {
                Axis::Attribute
            } else {
                Axis::Child
            });
        }
        let axis = match self.peek(0) {
            "child" => Axis::Child,
            "descendant" => Axis::Descendant,
            "descendant-or-self" => Axis::DescendantOrSelf,
            "parent" => Axis::Parent,
            "ancestor" => Axis::Ancestor,
            "ancestor-or-self" => Axis::AncestorOrSelf,
            "following-sibling" => Axis::FollowingSibling,
            "preceding-sibling" => Axis::PrecedingSibling,
            "following" => Axis::Following,
            "preceding" => Axis::Preceding,
            "self" => Axis::Itself,
            "attribute" => Axis::Attribute,
            _ => return Err(self.unexpected()),
        };
        self.at += 2;
        Ok(axis)
    }

    fn step(&mut self) -> Result<Step<'x>, Failure> {
        let (axis, test) = if self.eat(".") {
            (Axis::Itself, Test::Node)
        } else if self.eat("..") {
            (Axis::Parent, Test::Node)
        } else {
            let axis = self.axis()?;
            let test = match (self.peek(0), self.peek(1), self.peek(2)) {
                ("text", "(", ")") => Test::Text,
                ("node", "(", ")") => Test::Node,
                ("*", ..) => Test::Element,
                (_, ":" | "(", _) => return Err(Failure::Unsupported),
                (name, ..) if is_name(name) => Test::Name(name),
                _ => return Err(self.unexpected()),
            };
            self.at += if matches!(test, Test::Text | Test::Node) {
                3
            } else {
                1
            };
            (axis, test)
        };
        Ok(Step {
            axis,
            test,
            predicates: self.predicates()?,
        })
    }
}
