//! Turns the domain of an `attrs` into the Python expression that says the same.

use ruff_python_ast::Expr;

use crate::port::python::syntax::{items, span, text_of};

/// How tightly an expression binds, the loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Or,
    And,
    Comparison,
    Name,
}

pub struct Condition {
    pub code: String,
    binding: Binding,
}

/// An operator or a condition, in the order of a domain.
enum Term<'t> {
    Operator(&'t str),
    Condition(Condition),
}

impl Condition {
    fn new(code: String, binding: Binding) -> Self {
        Self { code, binding }
    }

    fn within(self, outer: Binding) -> String {
        if self.binding < outer {
            return format!("({})", self.code);
        }
        self.code
    }

    fn joined(self, binding: Binding, other: Self) -> Self {
        let word = if binding == Binding::Or { "or" } else { "and" };
        // An `and` inside an `or` needs no brackets, but reads better with them.
        let part = |one: Self| match one.binding {
            own if own == binding => one.code,
            _ => one.within(Binding::Comparison),
        };
        Self::new(format!("{} {word} {}", part(self), part(other)), binding)
    }

    fn negated(self) -> Self {
        let code = format!("not {}", self.within(Binding::Name));
        Self::new(code, Binding::Comparison)
    }

    /// The condition under which `states="draft,sent"` hides an element.
    pub fn of_states(states: &str) -> Self {
        let quoted: Vec<_> = states
            .split(',')
            .map(|one| format!("'{}'", one.trim()))
            .collect();
        let code = match quoted.as_slice() {
            [only] => format!("state != {only}"),
            all => format!("state not in ({})", all.join(", ")),
        };
        Self::new(code, Binding::Comparison)
    }
}

/// What a translation needs to know beside the domain.
pub struct Translator<'t> {
    /// The text in which the domain stands.
    pub code: &'t str,
    pub is_to_many: &'t dyn Fn(&str) -> bool,
}

impl Translator<'_> {
    /// `None` if the domain is not plain. Odoo put the condition of `states` at the domain's end,
    /// where it may also be the last operand of a `|`.
    pub fn condition(&self, domain: &Expr, states: Option<Condition>) -> Option<Condition> {
        if !matches!(domain, Expr::List(_) | Expr::Tuple(_)) {
            let code = if truth(domain)? { "True" } else { "False" };
            return Some(states.unwrap_or(Condition::new(code.to_owned(), Binding::Name)));
        }
        let mut terms = Vec::new();
        for item in items(domain) {
            terms.push(match text_of(item) {
                Some(operator) => Term::Operator(operator),
                None => Term::Condition(self.leaf(item)?),
            });
        }
        terms.extend(states.map(Term::Condition));
        let mut stack: Vec<Condition> = Vec::new();
        for term in terms.into_iter().rev() {
            let condition = match term {
                Term::Condition(condition) => condition,
                Term::Operator("!") => stack.pop()?.negated(),
                Term::Operator("&") => stack.pop()?.joined(Binding::And, stack.pop()?),
                Term::Operator("|") => stack.pop()?.joined(Binding::Or, stack.pop()?),
                Term::Operator(_) => return None,
            };
            stack.push(condition);
        }
        let all = stack
            .into_iter()
            .rev()
            .reduce(|all, next| all.joined(Binding::And, next));
        Some(all.unwrap_or(Condition::new("False".to_owned(), Binding::Name)))
    }

    fn leaf(&self, leaf: &Expr) -> Option<Condition> {
        let [left, operator, right] = items(leaf) else {
            return None;
        };
        let number = left
            .is_number_literal_expr()
            .then(|| &self.code[span(left)]);
        let field = text_of(left).or(number)?;
        let value = self.on_one_line(right);
        let is_set = Condition::new(field.to_owned(), Binding::Name);
        let compared = |code| Some(Condition::new(code, Binding::Comparison));
        match (text_of(operator)?, as_flag(right)) {
            ("=" | "==", Some(true)) | ("!=" | "<>", Some(false)) => Some(is_set),
            ("=" | "==", Some(false)) | ("!=" | "<>", Some(true)) => Some(is_set.negated()),
            ("in", _) if (self.is_to_many)(field) => self.has_one_of(field, right),
            ("not in", _) if (self.is_to_many)(field) => {
                self.has_one_of(field, right).map(Condition::negated)
            }
            ("=" | "==" | "!=" | "<>", _) if (self.is_to_many)(field) => None,
            ("=" | "==", _) => compared(format!("{field} == {value}")),
            ("!=" | "<>", _) => compared(format!("{field} != {value}")),
            (sign @ ("in" | "not in"), _) if right.is_literal_expr() || right.is_name_expr() => {
                compared(format!("{field} {sign} [{value}]"))
            }
            (sign @ ("in" | "not in" | "<" | "<=" | ">" | ">="), _) => {
                compared(format!("{field} {sign} {value}"))
            }
            (sign @ ("like" | "not like" | "ilike" | "not ilike"), _) => {
                text_of(right).filter(|pattern| !pattern.contains('%'))?;
                let not = if sign.starts_with("not") { "not " } else { "" };
                let lower = if sign.ends_with("ilike") {
                    ".lower()"
                } else {
                    ""
                };
                compared(format!("{value}{lower} {not}in ({field} or ''){lower}"))
            }
            _ => None,
        }
    }

    /// For a field that holds many records, `in` asks whether it has one of these.
    fn has_one_of(&self, field: &str, value: &Expr) -> Option<Condition> {
        let mut ids = items(value);
        if !matches!(value, Expr::List(_) | Expr::Tuple(_)) {
            ids = std::slice::from_ref(value);
        }
        if ids.iter().any(|id| as_flag(id).is_some()) {
            return None;
        }
        let tests = ids
            .iter()
            .map(|id| format!("{} in {field}", self.on_one_line(id)));
        tests
            .map(|code| Condition::new(code, Binding::Comparison))
            .reduce(|any, next| any.joined(Binding::Or, next))
    }

    fn on_one_line(&self, expr: &Expr) -> String {
        let lines: Vec<_> = self.code[span(expr)].lines().map(str::trim).collect();
        lines.join(" ")
    }
}

/// A value that only asks whether a field is set.
fn as_flag(value: &Expr) -> Option<bool> {
    match value {
        Expr::BooleanLiteral(flag) => Some(flag.value),
        Expr::NoneLiteral(_) => Some(false),
        Expr::List(list) if list.is_empty() => Some(false),
        _ => None,
    }
}

fn truth(value: &Expr) -> Option<bool> {
    match value {
        Expr::NumberLiteral(number) => Some(number.value.as_int()?.as_u8() != Some(0)),
        _ => as_flag(value),
    }
}
