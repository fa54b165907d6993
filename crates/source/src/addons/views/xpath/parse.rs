//! The grammar of XPath 1.0.

use sdd_base::text::regex;

use super::syntax::{Axis, Equality, Error, Expr, Numeric, Operator, Step, Test};

const MAX_DEPTH: usize = 64;
const MAX_TOKENS: usize = 2000;

/// By precedence, from the loosest to the tightest.
const OPERATORS: &[&[(&str, Operator)]] = &[
    &[("or", Operator::Or)],
    &[("and", Operator::And)],
    &[
        ("=", Operator::Equality(Equality::Equal)),
        ("!=", Operator::Equality(Equality::NotEqual)),
    ],
    &[
        ("<", Operator::Numeric(Numeric::Less)),
        ("<=", Operator::Numeric(Numeric::LessOrEqual)),
        (">", Operator::Numeric(Numeric::Greater)),
        (">=", Operator::Numeric(Numeric::GreaterOrEqual)),
    ],
    &[
        ("+", Operator::Numeric(Numeric::Add)),
        ("-", Operator::Numeric(Numeric::Subtract)),
    ],
    &[
        ("*", Operator::Numeric(Numeric::Multiply)),
        ("div", Operator::Numeric(Numeric::Divide)),
        ("mod", Operator::Numeric(Numeric::Remainder)),
    ],
    &[("|", Operator::Union)],
];

pub fn parse(source: &str) -> Result<Expr<'_>, Error> {
    let token = regex!(
        r#""[^"]*"|'[^']*'|[0-9]+\.?[0-9]*|\.[0-9]+|[\w&&[^0-9]][\w.-]*|//|::|\.\.|[!<>]=|\S"#
    );
    let tokens: Vec<_> = token.find_iter(source).map(|one| one.as_str()).collect();
    if tokens.len() > MAX_TOKENS {
        return Err(Error::Unsupported);
    }
    let mut parser = Parser {
        tokens,
        next: 0,
        depth: 0,
    };
    let expr = parser.binary(0)?;
    if parser.next < parser.tokens.len() {
        return Err(parser.unexpected());
    }
    Ok(expr)
}

fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

/// A string or a number.
fn literal(token: &str) -> Option<Expr<'_>> {
    if token.len() > 1 && token.starts_with(['"', '\'']) {
        return Some(Expr::Text(&token[1..token.len() - 1]));
    }
    // Rust would read the names `inf` and `nan` as numbers.
    if is_name(token) {
        return None;
    }
    token.parse().ok().map(Expr::Number)
}

struct Parser<'x> {
    tokens: Vec<&'x str>,
    /// The index of the first token that has not been taken.
    next: usize,
    /// How many brackets are open.
    depth: usize,
}

impl<'x> Parser<'x> {
    /// Empty after the end.
    fn peek(&self, ahead: usize) -> &'x str {
        let token = self.tokens.get(self.next + ahead);
        token.copied().unwrap_or_default()
    }

    fn skip(&mut self, tokens: usize) {
        self.next += tokens;
    }

    /// Takes the next token if it is this one.
    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.peek(0) == token;
        if is_next {
            self.skip(1);
        }
        is_next
    }

    fn expect(&mut self, token: &str) -> Result<(), Error> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.unexpected())
        }
    }

    fn unexpected(&self) -> Error {
        Error::Invalid(match self.peek(0) {
            "" => "it ends too early".to_owned(),
            token => format!("`{token}` is out of place"),
        })
    }

    /// A whole expression inside brackets.
    fn nested(&mut self) -> Result<Expr<'x>, Error> {
        if self.depth >= MAX_DEPTH {
            return Err(Error::Unsupported);
        }
        self.depth += 1;
        let expr = self.binary(0);
        self.depth -= 1;
        expr
    }

    /// An expression whose operators are of this level of [`OPERATORS`], or tighter.
    fn binary(&mut self, level: usize) -> Result<Expr<'x>, Error> {
        let Some(operators) = OPERATORS.get(level) else {
            return self.path();
        };
        let mut left = self.binary(level + 1)?;
        while let Some((_, operator)) = operators.iter().find(|(token, _)| *token == self.peek(0)) {
            self.skip(1);
            let right = self.binary(level + 1)?;
            left = Expr::Binary(*operator, left.into(), right.into());
        }
        Ok(left)
    }

    fn path(&mut self) -> Result<Expr<'x>, Error> {
        let mut steps = Vec::new();
        let start = match self.primary()? {
            Some(primary) => self.with_predicates(primary)?,
            None if matches!(self.peek(0), "/" | "//") => Expr::Document,
            None => {
                steps.push(self.step()?);
                Expr::Context
            }
        };
        loop {
            if self.eat("/") {
                steps.push(self.step()?);
            } else if self.eat("//") {
                // libxml2 takes more slashes for the same.
                while self.eat("//") || self.eat("/") {}
                push_at_any_depth(&mut steps, self.step()?);
            } else {
                break;
            }
        }
        if steps.is_empty() {
            return Ok(start);
        }
        Ok(Expr::Path(start.into(), steps))
    }

    /// A literal, a negation, brackets or a call. `None` if none of these comes next.
    fn primary(&mut self) -> Result<Option<Expr<'x>>, Error> {
        let token = self.peek(0);
        let expr = if let Some(literal) = literal(token) {
            self.skip(1);
            literal
        } else if self.eat("-") {
            let subtract = Operator::Numeric(Numeric::Subtract);
            Expr::Binary(subtract, Expr::Number(0.0).into(), self.path()?.into())
        } else if self.eat("(") {
            let inner = self.nested()?;
            self.expect(")")?;
            inner
        } else if is_name(token) && self.peek(1) == "(" && !matches!(token, "text" | "node") {
            self.skip(2);
            Expr::Call(token, self.arguments()?)
        } else {
            return Ok(None);
        };
        Ok(Some(expr))
    }

    /// Those of a call, with the closing bracket.
    fn arguments(&mut self) -> Result<Vec<Expr<'x>>, Error> {
        let mut arguments = Vec::new();
        while !self.eat(")") {
            if !arguments.is_empty() {
                self.expect(",")?;
            }
            arguments.push(self.nested()?);
        }
        Ok(arguments)
    }

    fn with_predicates(&mut self, expr: Expr<'x>) -> Result<Expr<'x>, Error> {
        let predicates = self.predicates()?;
        if predicates.is_empty() {
            return Ok(expr);
        }
        Ok(Expr::Filter(expr.into(), predicates))
    }

    fn predicates(&mut self) -> Result<Vec<Expr<'x>>, Error> {
        let mut predicates = Vec::new();
        while self.eat("[") {
            predicates.push(self.nested()?);
            self.expect("]")?;
        }
        Ok(predicates)
    }

    fn step(&mut self) -> Result<Step<'x>, Error> {
        let (axis, test) = if self.eat(".") {
            (Axis::Itself, Test::Node)
        } else if self.eat("..") {
            (Axis::Parent, Test::Node)
        } else {
            (self.axis()?, self.test()?)
        };
        Ok(Step {
            axis,
            test,
            predicates: self.predicates()?,
        })
    }

    fn axis(&mut self) -> Result<Axis, Error> {
        if self.peek(1) == "::" {
            let axis = Axis::named(self.peek(0)).ok_or_else(|| self.unexpected())?;
            self.skip(2);
            Ok(axis)
        } else if self.eat("@") {
            Ok(Axis::Attribute)
        } else {
            Ok(Axis::Child)
        }
    }

    fn test(&mut self) -> Result<Test<'x>, Error> {
        let (test, tokens) = match [self.peek(0), self.peek(1), self.peek(2)] {
            ["text", "(", ")"] => (Test::Text, 3),
            ["node", "(", ")"] => (Test::Node, 3),
            ["*", ..] => (Test::Element, 1),
            // A namespace, or a test such as `comment()`.
            [_, ":" | "(", _] => return Err(Error::Unsupported),
            [name, ..] if is_name(name) => (Test::Name(name), 1),
            _ => return Err(self.unexpected()),
        };
        self.skip(tokens);
        Ok(test)
    }
}

/// Adds the step after a `//`. One walk over the descendants is faster than two steps, and gives
/// the same nodes unless a predicate counts positions.
fn push_at_any_depth<'x>(steps: &mut Vec<Step<'x>>, mut step: Step<'x>) {
    if step.axis == Axis::Child && !step.predicates.iter().any(Expr::may_depend_on_position) {
        step.axis = Axis::Descendant;
    } else {
        steps.push(Step {
            axis: Axis::DescendantOrSelf,
            test: Test::Node,
            predicates: Vec::new(),
        });
    }
    steps.push(step);
}
