//! Methods that Odoo calls, and that do not fit the way in which it calls them.

use odoo_facts::changes;
use ruff_python_ast::{Stmt, StmtFunctionDef};
use ruff_text_size::Ranged;
use sdd_base::text::regex;

use super::site::Site;
use crate::addons::python::{blocks, each_in_body, last_name};
use crate::addons::typing::{Access, Manner, Reading};
use crate::checks::rules;

rules! {
    /// To assign a field of a saved record is to call `write`. If `write` itself does that with no
    /// condition, it calls itself until Python gives up, and no record can be saved.
    ///
    /// # Example
    ///
    /// ```python
    /// def write(self, vals):
    ///     self.edited_on = fields.Datetime.now()
    ///     return super().write(vals)
    /// ```
    ///
    /// # Fix
    ///
    /// Put the value into `vals`, before the call of `super()`.
    ENDLESS = Warn "endless-write": "A `write` that always calls itself again.";

    /// From Odoo 19 on, a field's `search` method is given `in` and `not in` with a set of values,
    /// where it was given `=` and `!=`. A method that tests for the old operators, and does not
    /// refuse the new ones, finds the wrong records.
    ///
    /// # Example
    ///
    /// ```python
    /// def _search_is_late(self, operator, value):
    ///     if operator == "=" and value:
    ///         return [("due", "<", fields.Date.today())]
    ///     return [("due", ">=", fields.Date.today())]
    /// ```
    ///
    /// # Fix
    ///
    /// Handle `in`, and return `NotImplemented` for the other operators.
    SEARCH = Warn "search-method":
        "A field's `search` method that waits for an operator which Odoo no longer gives.";
}

pub fn check_write(site: &Site, function: &StmtFunctionDef, reading: &Reading) {
    let mut always = Vec::new();
    always_run(&function.body, &mut always);
    for access in &reading.accesses {
        let is_always_run = |stmt: &&Stmt| stmt.range().contains_range(access.attribute.range());
        if writes_again(access) && always.iter().any(is_always_run) {
            let message = "This line calls `write` again, without end.";
            let hint = "Put the value into the dictionary that goes to super().write.";
            site.report(ENDLESS, site.at(access.attribute), message, hint);
        }
    }
}

fn writes_again(access: &Access) -> bool {
    let writes = match access.manner {
        Manner::Assign(_) => true,
        Manner::Call(_) => access.name() == "write" && !access.is_super,
        Manner::Read => false,
    };
    writes && access.records.is_self && access.attribute.value.is_name_expr()
}

/// Collects the simple statements that run for any records.
fn always_run<'e>(body: &'e [Stmt], found: &mut Vec<&'e Stmt>) {
    for stmt in body {
        match stmt {
            Stmt::For(each) if last_name(&each.iter) == "self" => {
                always_run(&each.body, found);
            }
            Stmt::Assign(assign) if last_name(&assign.targets[0]) == "self" => return,
            Stmt::Assign(_) | Stmt::Expr(_) => found.push(stmt),
            other if may_leave(other) => return,
            _ => {}
        }
    }
}

fn may_leave(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::Return(_) | Stmt::Continue(_) | Stmt::Break(_))
        || blocks(stmt).into_iter().flatten().any(may_leave)
}

pub fn check_search_method(site: &Site, function: &StmtFunctionDef) {
    let Some(operator) = function.parameters.iter().nth(1) else {
        return;
    };
    // If the method refuses `in`, Odoo tries again with `=`.
    let source = site.source(function);
    let may_refuse = source.contains("return NotImplemented")
        || (source.contains("raise ")
            && !regex!(r#"['"]not in['"],\s*[)\]]|['"]in['"],\s*['"]not in"#).is_match(source));
    if may_refuse || !changes::SEARCH_METHODS_GET_IN.has(site.version) {
        return;
    }
    let mut tests = Vec::new();
    each_in_body(&function.body, |expr| {
        let tested = expr.as_compare_expr().map(|test| last_name(&test.left));
        if tested == Some(operator.name()) {
            tests.push(expr);
        }
    });
    let naming = |operators: [&str; 2]| {
        let mut all = tests.iter().copied();
        all.find(|test| {
            site.source(*test)
                .split(['"', '\''])
                .any(|part| operators.contains(&part))
        })
    };
    if let Some(test) = naming(["=", "!="])
        && naming(["in", "not in"]).is_none()
    {
        let message = format!(
            "Odoo {} gives this method `in` or `not in`, in place of `=` or `!=`.",
            site.version
        );
        let hint = "Handle `in`, whose value is a set, and return NotImplemented for the rest.";
        site.report(SEARCH, site.at(test), message, hint);
    }
}
