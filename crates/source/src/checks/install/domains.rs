//! Domains, wherever they stand.

use std::fmt::Display;
use std::rc::Rc;

use odoo_facts::{FieldKind, changes};
use ruff_python_ast::Expr;
use sdd_base::text::quote;

use super::check::{At, Check};
use super::expressions::{items, string};
use super::names::require_path;
use crate::addons::registry::Model;
use crate::checks::rules;

rules! {
    /// Odoo reads the domains of views while it installs the module, and runs those of record rules
    /// and of `search` attributes. This rule reports:
    ///
    /// - a domain that is not Python, or not a list;
    /// - a condition that does not have three parts, or has an unknown operator;
    /// - a `'&'`, `'|'` or `'!'` that lacks a condition after it;
    /// - a condition on a computed field that is neither stored nor has a `search` method.
    ///
    /// Where Odoo meets the fault only when a user opens the view or the action, it is a warning.
    ///
    /// # Example
    ///
    /// ```xml
    /// <filter name="lent" domain="[('state', 'lent')]"/>
    /// ```
    ///
    /// # Fix
    ///
    /// Write a list of `(field, operator, value)`, with `'&'`, `'|'` or `'!'` before their
    /// operands:
    ///
    /// ```xml
    /// <filter name="lent" domain="[('state', '=', 'lent')]"/>
    /// ```
    pub DOMAIN = Error "domain":
        "A domain that is malformed, or searches a field that cannot be searched.";
}

const OPERATORS: [&str; 25] = [
    "=",
    "!=",
    "<>",
    "==",
    "<",
    "<=",
    ">",
    ">=",
    "=?",
    "in",
    "not in",
    "like",
    "not like",
    "ilike",
    "not ilike",
    "=like",
    "=ilike",
    "not =like",
    "not =ilike",
    "child_of",
    "parent_of",
    "any",
    "not any",
    "any!",
    "not any!",
];

/// What Odoo does with a domain.
#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    /// It searches with it.
    Run,
    /// It only looks up the fields, as when it saves a view.
    Read,
}

/// Where a domain stands, and what it searches.
#[derive(Clone, Copy)]
pub struct DomainSite<'d, 'a> {
    pub model: &'d Rc<Model<'a>>,
    /// The subject of the messages.
    pub role: &'d dyn Display,
    pub usage: Usage,
    pub at: At<'d>,
}

impl<'d> DomainSite<'d, '_> {
    /// The place of a fault that shows only when the domain is run.
    fn at_run(&self) -> At<'d> {
        match self.usage {
            Usage::Run => self.at,
            Usage::Read => self.at.tolerated(),
        }
    }
}

pub fn check_domain<'a>(check: &Check<'a>, domain: &Expr, site: DomainSite<'_, 'a>) {
    match domain {
        Expr::List(list) => check_terms(check, &list.elts, site),
        Expr::Tuple(tuple) => check_terms(check, &tuple.elts, site),
        Expr::Dict(_) | Expr::StringLiteral(_) => report_malformed(check, site, "it is not a list"),
        Expr::If(_) | Expr::BoolOp(_) | Expr::BinOp(_) => {
            let usage = Usage::Read;
            check_pieces(check, domain, DomainSite { usage, ..site });
        }
        _ => {}
    }
}

/// A domain that is chosen or added up from lists. Such a list need not be a whole domain, so only
/// its conditions are checked.
fn check_pieces<'a>(check: &Check<'a>, expr: &Expr, site: DomainSite<'_, 'a>) {
    match expr {
        Expr::List(list) => {
            for term in &list.elts {
                check_condition(check, term, site);
            }
        }
        Expr::If(choice) => {
            check_pieces(check, &choice.body, site);
            check_pieces(check, &choice.orelse, site);
        }
        Expr::BoolOp(choice) => {
            for value in &choice.values {
                check_pieces(check, value, site);
            }
        }
        Expr::BinOp(sum) => {
            check_pieces(check, &sum.left, site);
            check_pieces(check, &sum.right, site);
        }
        _ => {}
    }
}

fn check_terms<'a>(check: &Check<'a>, terms: &[Expr], site: DomainSite<'_, 'a>) {
    // How many operands the operators so far still need.
    let mut needed: usize = 0;
    for term in terms {
        // Each term is an operand itself. One that no operator needs is joined with "and".
        needed = needed.saturating_sub(1);
        match string(term) {
            Some("&" | "|") => needed += 2,
            Some("!") => needed += 1,
            Some(other) => {
                let fault = format!("{} stands where a condition belongs", quote(other, 40));
                report_malformed(check, site, &fault);
                return;
            }
            None if items(term).is_some_and(|parts| parts.len() != 3) => {
                report_malformed(check, site, "a condition does not have three parts");
                return;
            }
            None => check_condition(check, term, site),
        }
    }
    if needed > 0 {
        let site = DomainSite {
            at: site.at_run(),
            ..site
        };
        report_malformed(check, site, "an operator lacks a condition");
    }
}

fn report_malformed(check: &Check, site: DomainSite, fault: &str) {
    let message = format!("{} is malformed: {fault}.", site.role);
    let hint =
        "Write a list of (field, operator, value), with '&', '|' or '!' before their operands.";
    check.report(DOMAIN, site.at, message, hint);
}

fn check_condition<'a>(check: &Check<'a>, term: &Expr, site: DomainSite<'_, 'a>) {
    let Some([left, operator, value]) = items(term) else {
        return;
    };
    let operator = string(operator).map(str::to_lowercase);
    if let Some(operator) = &operator {
        check_operator(check, operator, site);
    }
    let Some(path) = string(left) else {
        return;
    };
    if path.starts_with("parent.") || is_part_of_field(check, path, site) {
        return;
    }
    let Some(steps) = require_path(check, site.model, path, site.at, site.role) else {
        return;
    };
    for (step, name) in steps.iter().zip(path.split('.')) {
        if check.is_unsearchable(&step.model, &step.field) {
            report_unsearchable(check, &step.model, name, site);
            break;
        }
    }
    // The value of `any` is a domain on the other model.
    if operator.is_some_and(|operator| operator.contains("any"))
        && let Some(last) = steps.last()
        && let Some(comodel) = check.comodel(&last.model, &last.field)
    {
        let inner = DomainSite {
            model: &comodel,
            at: site.at_run(),
            ..site
        };
        check_domain(check, value, inner);
    }
}

pub fn check_operator(check: &Check, operator: &str, site: DomainSite) {
    if !OPERATORS.contains(&operator) {
        let message = format!("{} has the operator {}.", site.role, quote(operator, 30));
        let hint = "Write =, !=, <, >, in, not in, like, ilike or child_of.";
        check.report(DOMAIN, site.at_run(), message, hint);
    }
}

/// In a domain that is run, a path may go on into a date's part or a property.
fn is_part_of_field<'a>(check: &Check<'a>, path: &str, site: DomainSite<'_, 'a>) -> bool {
    if site.usage == Usage::Run
        && let Some((first, _)) = path.split_once('.')
        && let Some(field) = check.optional_field(site.model, first)
    {
        return matches!(
            field.kind(),
            Some(FieldKind::Date | FieldKind::Datetime | FieldKind::Properties)
        );
    }
    false
}

pub fn report_unsearchable(check: &Check, model: &Model, name: &str, site: DomainSite) {
    // Every version refuses it in a view, but older ones run such a search without an error.
    let at = match site.usage {
        Usage::Read => site.at,
        Usage::Run => check.refused_in(changes::STRICT_FIELDS, site.at),
    };
    let message = format!(
        "{} searches `{name}` of {}, which is computed and not stored.",
        site.role, model.name
    );
    let hint = "Give the field store=True, or a `search` method.";
    check.report(DOMAIN, at, message, hint);
}
