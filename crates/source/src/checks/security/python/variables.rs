//! How the variables of one path change: by an assignment, or by a test that proves something.

use ruff_python_ast::{BoolOp, CmpOp, Expr, ExprAttribute, ExprCall, ExprCompare, UnaryOp};

use super::expressions::evaluate;
use super::harm::{self, Harms};
use super::run::{Frame, Run};
use super::syntax::{holder_of, name_of, text_of};
use super::value::Value;
use super::{guards, sinks, tokens, traits};
use crate::addons::python::last_name;

/// Follows `target = expr`.
pub fn assign_expression<'a>(
    run: &mut Run<'a>,
    frame: &mut Frame<'a>,
    target: &'a Expr,
    expr: &'a Expr,
) {
    if let Expr::Tuple(targets) = target
        && let Expr::Tuple(exprs) = expr
        && targets.len() == exprs.len()
    {
        for (target, expr) in targets.iter().zip(exprs) {
            assign_expression(run, frame, target, expr);
        }
        return;
    }
    let value = evaluate(run, frame, expr);
    frame.assigned.insert(frame.code(target), expr);
    assign(run, frame, target, value);
}

pub fn assign<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, target: &'a Expr, value: Value<'a>) {
    tokens::check_guessable(run, frame, name_of(target), value);
    match target {
        Expr::Tuple(targets) => {
            let member = value.without(traits::CONTAINER);
            for (position, target) in targets.iter().enumerate() {
                // As in `query, params = …`.
                let member = if position == 0 {
                    member.query()
                } else {
                    member
                };
                assign(run, frame, target, member);
            }
        }
        Expr::List(targets) => {
            for target in targets {
                assign(run, frame, target, value.without(traits::CONTAINER));
            }
        }
        Expr::Starred(rest) => assign(run, frame, &rest.value, value),
        Expr::Subscript(item) => {
            let key = evaluate(run, frame, &item.slice);
            run.add_to(frame, &item.value, value.part().with(key.traits_as_key()));
        }
        Expr::Attribute(attribute) => {
            assign_attribute(run, frame, attribute, value);
            run.store_in_object(frame, target, value);
        }
        _ => {
            frame.variables.insert(frame.code(target), value);
        }
    }
}

fn assign_attribute<'a>(
    run: &mut Run<'a>,
    frame: &mut Frame<'a>,
    target: &'a ExprAttribute,
    value: Value<'a>,
) {
    let holder = evaluate(run, frame, &target.value);
    if holder.is(traits::RECORDS) && last_name(&target.value) != "self" {
        run.has_written = true;
    }
    sinks::check_assigned_attribute(run, frame, target);
    frame.variables.insert(frame.code(target), value);
}

/// How a test has come out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    True,
    False,
}

impl Outcome {
    fn opposite(self) -> Self {
        match self {
            Self::True => Self::False,
            Self::False => Self::True,
        }
    }
}

/// Goes on along the path on which the test has this outcome.
pub fn assume<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, test: &'a Expr, outcome: Outcome) {
    match test {
        Expr::UnaryOp(not) if not.op == UnaryOp::Not => {
            assume(run, frame, &not.operand, outcome.opposite());
        }
        // A true `or` does not tell which of its parts is true.
        Expr::BoolOp(parts) if parts.op == BoolOp::Or && outcome == Outcome::True => {}
        // A false `and` is taken to be false in each part, because
        // `if x and x not in ALLOWED: raise` leaves an allowed or an empty x.
        Expr::BoolOp(parts) => {
            for part in &parts.values {
                assume(run, frame, part, outcome);
            }
        }
        Expr::Compare(comparison) => assume_comparison(run, frame, comparison, outcome),
        Expr::Call(call) if outcome == Outcome::True => assume_true_call(run, frame, call),
        _ => {}
    }
}

fn assume_comparison<'a>(
    run: &mut Run<'a>,
    frame: &mut Frame<'a>,
    comparison: &'a ExprCompare,
    outcome: Outcome,
) {
    let left = &*comparison.left;
    let right = &comparison.comparators[0];
    let true_operator = match outcome {
        Outcome::True => comparison.ops[0],
        Outcome::False => comparison.ops[0].negate(),
    };
    match true_operator {
        // It is one of some values, and the caller did not choose those.
        CmpOp::In | CmpOp::Eq if !evaluate(run, frame, right).is_callers_text() => {
            mark_checked(run, frame, left, harm::ALL);
        }
        CmpOp::NotIn if matches!(text_of(left), Some(".." | "/")) => {
            mark_checked(run, frame, right, harm::PATH);
        }
        _ => {}
    }
}

fn assume_true_call<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, call: &'a ExprCall) {
    let arguments = &call.arguments.args;
    match (last_name(&call.func), holder_of(&call.func)) {
        (
            "isdigit" | "isdecimal" | "isnumeric" | "isalnum" | "isalpha" | "isidentifier",
            Some(text),
        ) => mark_checked(run, frame, text, harm::TEXT),
        ("startswith" | "is_relative_to", Some(text)) => {
            let value = evaluate(run, frame, text);
            let harms = guards::prevented_by_prefix(frame, value, arguments.first());
            mark_checked(run, frame, text, harms);
        }
        ("isinstance", _) if arguments.last().is_some_and(guards::is_safe_type) => {
            mark_checked(run, frame, &arguments[0], harm::TEXT);
        }
        (name, _) if guards::approves_argument(name) => {
            for argument in arguments {
                mark_checked(run, frame, argument, harm::TEXT);
            }
        }
        _ => {}
    }
}

/// From here on, the expression cannot do these harms.
pub fn mark_checked<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, checked: &'a Expr, harms: Harms) {
    let value = evaluate(run, frame, checked);
    let safe = value.safe_for(harms).without(traits::OPEN_KEYS);
    frame.variables.insert(frame.code(checked), safe);
    guards::extend_to_whole(frame, checked, harms);
}
