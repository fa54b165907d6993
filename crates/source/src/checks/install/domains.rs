//! Domains, wherever they stand.

use std::rc::Rc;

use ruff_python_ast::Expr;
use sdd_base::text::quote;

use super::{At, Check};
use crate::addons::python;
use crate::addons::registry::Model;
use crate::checks::{Rule, rules};

rules! {
    pub(super) DOMAIN = Error "domain": "A domain that is malformed, or searches a field that cannot be searched.";
}

const OPERATORS: &str = "=,!=,<>,==,<,<=,>,>=,=?,in,not in,like,not like,ilike,not ilike,=like,=ilike,not =like,not =ilike,\
    child_of,parent_of,any,not any,any!,not any!";

fn string(expr: &Expr) -> Option<&str> {
    Some(expr.as_string_literal_expr()?.value.to_str())
}

pub(super) fn items(expr: &Expr) -> Option<&[Expr]> {
    match expr {
        Expr::List(list) => Some(&list.elts),
        Expr::Tuple(tuple) => Some(&tuple.elts),
        _ => None,
    }
}

impl<'a> Check<'a> {
    pub(super) fn expression(&self, rule: &Rule, code: &str, at: At, role: &str) -> Option<Expr> {
        match python::expression(code) {
            Ok(expr) => return Some(expr),
            Err(broken) if broken.is_refused => {
                self.report(
                    rule,
                    at,
                    format!(
                        "{role} is not a Python expression: {} ({}).",
                        quote(code, 100),
                        broken.why
                    ),
                    "Check its quotes, brackets and operators.",
                );
            }
            Err(broken) => self.findings.borrow_mut().push(crate::checks::Finding {
                line: at.line,
                ..crate::checks::Finding::not_read(at.file, &broken)
            }),
        }
        None
    }

    /// `is_run` is true where Odoo runs the domain while it loads, and not only reads its fields.
    pub(super) fn domain(
        &self,
        expr: &Expr,
        model: &Rc<Model<'a>>,
        at: At,
        role: &str,
        is_run: bool,
    ) {
        let malformed = |at, why: &str| {
            self.report(
                DOMAIN,
                at,
                format!("{role} is malformed: {why}."),
                "Write a list of (field, operator, value), with '&', '|' or '!' before their operands.",
            )
        };
        let terms = match expr {
            Expr::List(list) => &list.elts,
            Expr::If(choice) => {
                return [&choice.body, &choice.orelse]
                    .into_iter()
                    .for_each(|part| self.domain_part(part, model, at, role));
            }
            Expr::BoolOp(choice) => {
                return choice
                    .values
                    .iter()
                    .for_each(|part| self.domain_part(part, model, at, role));
            }
            Expr::BinOp(sum) => {
                return [&sum.left, &sum.right]
                    .into_iter()
                    .for_each(|part| self.domain_part(part, model, at, role));
            }
            Expr::Tuple(tuple) => &tuple.elts,
            Expr::Dict(_) | Expr::StringLiteral(_) => return malformed(at, "it is not a list"),
            _ => return,
        };
        let mut owed = 0;
        for term in terms {
            owed = match (string(term), items(term)) {
                (Some("&" | "|"), _) => owed.max(1) + 1,
                (Some("!"), _) => owed.max(1),
                (Some(other), _) => {
                    return malformed(
                        at,
                        &format!("{} stands where a condition belongs", quote(other, 40)),
                    );
                }
                (_, Some(parts)) if parts.len() != 3 => {
                    return malformed(at, "a condition does not have three parts");
                }
                _ => owed.max(1) - 1,
            };
            self.condition(term, model, at, role, is_run);
        }
        if owed > 0 {
            malformed(at.soft_unless(is_run), "an operator lacks a condition");
        }
    }

    /// A list that is only a piece of a domain.
    fn domain_part(&self, part: &Expr, model: &Rc<Model<'a>>, at: At, role: &str) {
        match part {
            Expr::List(list) => list
                .elts
                .iter()
                .for_each(|term| self.condition(term, model, at, role, false)),
            Expr::If(_) | Expr::BoolOp(_) | Expr::BinOp(_) => {
                self.domain(part, model, at, role, false)
            }
            _ => {}
        }
    }

    fn condition(&self, term: &Expr, model: &Rc<Model<'a>>, at: At, role: &str, is_run: bool) {
        let Some([left, operator, value]) = items(term) else {
            return;
        };
        let operator = string(operator).map(str::to_lowercase);
        if let Some(operator) = operator
            .as_ref()
            .filter(|operator| OPERATORS.split(',').all(|known| known != *operator))
        {
            self.report(
                DOMAIN,
                at.soft_unless(is_run),
                format!("{role} has the operator {}.", quote(operator, 30)),
                "Write =, !=, <, >, in, not in, like, ilike or child_of.",
            );
        }
        let Some(path) = string(left).filter(|path| !path.starts_with("parent.")) else {
            return;
        };
        // A condition may go on into a date's part or a property.
        let first = self.optional_field(model, path.split('.').next().unwrap_or_default());
        if is_run
            && first.is_some_and(|field| {
                matches!(field.kind(), Some("date" | "datetime" | "properties"))
            })
            && path.contains('.')
        {
            return;
        }
        let Some(steps) = self.need_path(model, path, at, role) else {
            return;
        };
        if let Some(((model, _), name)) = steps
            .iter()
            .zip(path.split('.'))
            .find(|((model, field), _)| self.is_unsearchable(model, field))
        {
            let at =
                at.soft_unless(!is_run || odoo_facts::changes::STRICT_FIELDS.has(self.version));
            self.report(
                DOMAIN,
                at,
                format!(
                    "{role} searches `{name}` of {}, which is computed and not stored.",
                    model.name
                ),
                "Give the field store=True, or a `search` method.",
            );
        }
        if let Some(comodel) = steps
            .last()
            .filter(|_| operator.is_some_and(|operator| operator.contains("any")))
            .and_then(|(model, field)| self.comodel(model, field))
        {
            self.domain(value, &comodel, at.soft_unless(is_run), role, is_run);
        }
    }
}
