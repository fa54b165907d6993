//! A compute method that leaves its field without a value.

use ruff_python_ast::{CmpOp, Expr, Stmt, StmtFunctionDef, StmtIf};

use super::site::Site;
use crate::addons::python::{Class, Literal, blocks, each_in_body, last_name};
use crate::addons::registry::{Field, Model};
use crate::addons::typing::{Manner, Reading};
use crate::checks::install::queries::is_abstract;
use crate::checks::rules;

rules! {
    /// A computed field that is not stored has no earlier value to keep. If its method passes over
    /// a record, Odoo raises "Compute method failed to assign" when that record is shown.
    ///
    /// # Example
    ///
    /// ```python
    /// def _compute_note(self):
    ///     for loan in self:
    ///         if loan.is_late:
    ///             loan.note = "Late"
    /// ```
    ///
    /// # Fix
    ///
    /// Add an `else`, or start the method with `self.note = False`.
    UNASSIGNED = Warn "compute-unassigned":
        "A compute method that does not give every record a value.";
}

pub fn check_compute<'a>(
    site: &Site<'_, 'a>,
    model: &Model<'a>,
    class: &Class,
    function: &StmtFunctionDef,
    reading: &Reading,
) {
    // A mixin may leave the method to the models that take it.
    if is_abstract(model) {
        return;
    }
    for (name, own) in &class.fields {
        if own.get("compute").and_then(Literal::text) == Some(&function.name)
            && let Some(field) = site.optional_field(model, name)
            && must_be_assigned(&field)
            && is_plainly_assigned(reading, name)
            && !may_assign_elsewhere(site, function)
            && flow(&function.body, name) != Flow::Assigned
        {
            let message = format!(
                "`{}` does not give `{name}` a value for every record.",
                function.name
            );
            let hint = format!("Add an `else`, or start the method with `self.{name} = False`.");
            site.report(UNASSIGNED, site.at(&function.name), message, hint);
        }
    }
}

/// Odoo gives a field that is stored, or that the user can edit, an empty value by itself.
fn must_be_assigned(field: &Field) -> bool {
    field.is_stored() == Some(false)
        && field.flag("inverse") == Some(false)
        && field
            .get("readonly")
            .is_none_or(|readonly| readonly.truth() == Some(true))
}

/// False if the method reads the field to see what is left, or assigns it to chosen records.
fn is_plainly_assigned(reading: &Reading, field: &str) -> bool {
    let mut accesses = reading.accesses.iter().filter(|one| one.name() == field);
    let has_chosen = reading
        .accesses
        .iter()
        .any(|one| one.records.is_self && one.name().starts_with("filtered"));
    !has_chosen && accesses.all(|one| matches!(one.manner, Manner::Assign(_)))
}

/// Whether the method hands its records to code that may assign the field.
fn may_assign_elsewhere(site: &Site, function: &StmtFunctionDef) -> bool {
    let mut is_dynamic = site.source(function).contains("cache");
    each_in_body(&function.body, |expr| {
        is_dynamic |= match expr {
            Expr::Subscript(item) => item.ctx.is_store(),
            Expr::Call(call) => last_name(&call.func) == "super",
            _ => false,
        };
    });
    is_dynamic || calls_for_effect(&function.body)
}

/// Whether a statement is a call whose result is not used.
fn calls_for_effect(body: &[Stmt]) -> bool {
    body.iter().any(|stmt| match stmt {
        Stmt::Expr(only) => only.value.as_call_expr().is_some_and(|call| {
            !matches!(
                last_name(&call.func),
                "append" | "add" | "ensure_one" | "debug" | "info" | "warning"
            )
        }),
        Stmt::Return(leave) => leave.value.is_some(),
        other => blocks(other).into_iter().any(calls_for_effect),
    })
}

/// What a block does about the field. Where that cannot be told, it counts as assigned.
#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Assigned,
    /// Some path runs on to the next statement without a value.
    Open,
    /// Some path leaves the record without a value.
    Left,
}

fn flow(body: &[Stmt], field: &str) -> Flow {
    // Two conditions, or two loops, may well complete each other.
    let assigning = body.iter().filter(|stmt| assigns(stmt, field));
    if assigning.count() > 1 && !body.iter().any(may_skip) {
        return Flow::Assigned;
    }
    for stmt in body {
        let of_statement = match stmt {
            Stmt::Continue(_) | Stmt::Return(_) => Flow::Left,
            Stmt::Raise(_) => Flow::Assigned,
            Stmt::For(each) if last_name(&each.iter) == "self" => match flow(&each.body, field) {
                Flow::Assigned => Flow::Assigned,
                Flow::Open | Flow::Left => Flow::Open,
            },
            Stmt::If(branch) if is_about_empty_self(&branch.test) => Flow::Open,
            Stmt::If(branch) => {
                let clauses = &branch.elif_else_clauses;
                let mut flows = vec![flow(&branch.body, field)];
                flows.extend(clauses.iter().map(|clause| flow(&clause.body, field)));
                if leaves_cases_out(branch) {
                    flows.push(Flow::Open);
                }
                let worst = [Flow::Left, Flow::Open]
                    .into_iter()
                    .find(|one| flows.contains(one));
                worst.unwrap_or(Flow::Assigned)
            }
            other if assigns(other, field) => Flow::Assigned,
            _ => Flow::Open,
        };
        if of_statement != Flow::Open {
            return of_statement;
        }
    }
    Flow::Open
}

fn may_skip(stmt: &Stmt) -> bool {
    let branch = stmt.as_if_stmt();
    branch.is_some_and(|branch| matches!(branch.body.last(), Some(Stmt::Continue(_))))
}

/// A chain of `elif` may well cover every case, unless all its tests are limits on one side.
fn leaves_cases_out(branch: &StmtIf) -> bool {
    let clauses = branch.elif_else_clauses.iter();
    let tests: Vec<_> = clauses
        .map(|clause| clause.test.as_ref())
        .chain([Some(&*branch.test)])
        .collect();
    let all_are = |operators: [CmpOp; 2]| {
        tests.iter().all(|test| {
            let comparison = test.and_then(Expr::as_compare_expr);
            comparison.is_some_and(|one| {
                operators.contains(&one.ops[0]) && one.comparators[0].is_number_literal_expr()
            })
        })
    };
    tests.len() == 1 || all_are([CmpOp::Gt, CmpOp::GtE]) || all_are([CmpOp::Lt, CmpOp::LtE])
}

/// `if not self`
fn is_about_empty_self(test: &Expr) -> bool {
    let negation = test.as_unary_op_expr();
    negation.is_some_and(|negation| last_name(&negation.operand) == "self")
}

fn assigns(stmt: &Stmt, field: &str) -> bool {
    let mut is_assigned = false;
    each_in_body(std::slice::from_ref(stmt), |expr| {
        is_assigned |=
            matches!(expr, Expr::Attribute(one) if one.ctx.is_store() && one.attr == *field);
    });
    is_assigned
}
