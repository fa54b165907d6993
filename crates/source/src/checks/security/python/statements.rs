//! The paths through a function's statements, and what its variables may hold where paths meet.

use std::mem;

use ruff_python_ast::{
    ExceptHandler, Expr, Stmt, StmtFunctionDef, StmtIf, StmtMatch, StmtTry, StmtWith,
};

use super::expressions::evaluate;
use super::paths::{PathEnds, Variables, join};
use super::run::{Frame, Invocation, Role, Run};
use super::syntax::is_self;
use super::value::{Origin, Value};
use super::variables::{Outcome, assign, assign_expression, assume, mark_checked};
use super::{guards, harm, sinks, tokens, traits};
use crate::addons::python::last_name;
use crate::addons::with_room;

const MAX_CALL_DEPTH: usize = 6;
/// How many calls are followed from one entry point.
const MAX_CALLS: usize = 2000;
/// A loop that is nested deeper is followed once. Each level would double the work.
const MAX_REPEATED_LOOP_DEPTH: usize = 2;

/// Whether any path goes on to the code after a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Next {
    Reached,
    Unreachable,
}

/// Follows a function, and gives what it may return.
pub fn follow_function<'a>(run: &mut Run<'a>, invocation: Invocation<'a>, role: Role) -> Value<'a> {
    let id = invocation.function;
    let is_over_limit = run.stack.len() > MAX_CALL_DEPTH || run.results.len() > MAX_CALLS;
    if is_over_limit || run.stack.contains(&id) {
        // The result is taken to carry the arguments.
        return Value::any(invocation.arguments).part();
    }
    if let Some(known) = run.results.get(&invocation) {
        return *known;
    }
    let function = run.program.functions[id];
    let mut frame = Frame::of_function(run.program, function, role);
    for (parameter, &argument) in function
        .definition
        .parameters
        .iter()
        .zip(&invocation.arguments)
    {
        let name = parameter.name().as_str();
        let value = if is_self(name) {
            value_of_self(&frame, argument)
        } else {
            argument
        };
        frame.variables.insert(name, value);
    }
    run.reached.insert(id);
    run.stack.push(id);
    block(run, &mut frame, &function.definition.body);
    run.stack.pop();
    run.results.insert(invocation, frame.returned);
    frame.returned
}

/// `self` is never text, but it keeps the rights with which the method was called.
fn value_of_self<'a>(frame: &Frame, receiver: Value) -> Value<'a> {
    let value = Value::of(receiver.traits_among(traits::SUDO | traits::PICKED));
    if frame.is_in_model() {
        return value.with(traits::RECORDS);
    }
    value
}

pub fn block<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, body: &'a [Stmt]) -> Next {
    for stmt in body {
        if let Some(raises) = &mut frame.raises {
            raises.add(Some(frame.variables.clone()));
        }
        if with_room(|| statement(run, frame, stmt)) == Next::Unreachable {
            return Next::Unreachable;
        }
    }
    Next::Reached
}

fn statement<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, stmt: &'a Stmt) -> Next {
    match stmt {
        Stmt::Expr(alone) => return expression_statement(run, frame, &alone.value),
        Stmt::If(choice) => return if_statement(run, frame, choice),
        Stmt::With(with) => return with_statement(run, frame, with),
        Stmt::Try(attempt) => return try_statement(run, frame, attempt),
        Stmt::Continue(_) => {
            frame.continues.add(Some(frame.variables.clone()));
            return Next::Unreachable;
        }
        Stmt::Break(_) => {
            frame.breaks.add(Some(frame.variables.clone()));
            return Next::Unreachable;
        }
        Stmt::Return(result) => {
            if let Some(expr) = &result.value {
                return_value(run, frame, expr);
            }
            return Next::Unreachable;
        }
        Stmt::Raise(raise) => {
            if let Some(exception) = &raise.exc {
                evaluate(run, frame, exception);
            }
            return Next::Unreachable;
        }
        Stmt::Assign(assignment) => {
            for target in &assignment.targets {
                assign_expression(run, frame, target, &assignment.value);
            }
        }
        Stmt::AnnAssign(assignment) => {
            if let Some(expr) = &assignment.value {
                assign_expression(run, frame, &assignment.target, expr);
            }
        }
        Stmt::AugAssign(assignment) => {
            let old = evaluate(run, frame, &assignment.target);
            let added = evaluate(run, frame, &assignment.value);
            assign(run, frame, &assignment.target, old.joined(added));
        }
        Stmt::Assert(assertion) => {
            evaluate(run, frame, &assertion.test);
            assume(run, frame, &assertion.test, Outcome::True);
        }
        Stmt::For(each) => {
            let item = evaluate(run, frame, &each.iter).item();
            assign(run, frame, &each.target, item);
            loop_body(run, frame, &each.body, &each.orelse);
        }
        Stmt::While(each) => {
            evaluate(run, frame, &each.test);
            loop_body(run, frame, &each.body, &each.orelse);
        }
        Stmt::Match(choice) => match_statement(run, frame, choice),
        Stmt::FunctionDef(inner) if frame.function.is_some() => inner_function(run, frame, inner),
        Stmt::ClassDef(class) => {
            branch(run, frame, None, &class.body);
        }
        _ => {}
    }
    Next::Reached
}

fn expression_statement<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, expr: &'a Expr) -> Next {
    evaluate(run, frame, expr);
    let Expr::Call(call) = expr else {
        return Next::Reached;
    };
    let name = last_name(&call.func);
    if name == "abort" {
        return Next::Unreachable;
    }
    if guards::raises_on_bad_argument(name) {
        for argument in &call.arguments.args {
            mark_checked(run, frame, argument, harm::ALL);
        }
    }
    Next::Reached
}

fn return_value<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, expr: &'a Expr) {
    let value = evaluate(run, frame, expr);
    sinks::check_returned(run, frame, expr, value);
    if let Some(function) = frame.function {
        tokens::check_guessable(run, frame, &function.definition.name, value);
    }
    frame.returned = frame.returned.or(value);
}

fn if_statement<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, choice: &'a StmtIf) -> Next {
    let mut ends = PathEnds::default();
    ends.add(tested_branch(run, frame, &choice.test, &choice.body));
    for clause in &choice.elif_else_clauses {
        let Some(test) = &clause.test else {
            ends.add(branch(run, frame, None, &clause.body));
            return go_on_from(ends, frame);
        };
        ends.add(tested_branch(run, frame, test, &clause.body));
    }
    // Without an `else`, there is also the path on which each test has failed.
    ends.add(Some(mem::take(&mut frame.variables)));
    go_on_from(ends, frame)
}

/// Follows an `if` or an `elif`, and leaves the frame on the path where the test has failed.
fn tested_branch<'a>(
    run: &mut Run<'a>,
    frame: &mut Frame<'a>,
    test: &'a Expr,
    body: &'a [Stmt],
) -> Option<Variables<'a>> {
    evaluate(run, frame, test);
    let end = branch(run, frame, Some(test), body);
    assume(run, frame, test, Outcome::False);
    end
}

/// Follows `body` on a copy of the variables, given a test that has passed. It gives the variables
/// at the end of the body, or `None` if no path gets there.
fn branch<'a>(
    run: &mut Run<'a>,
    frame: &mut Frame<'a>,
    passed: Option<&'a Expr>,
    body: &'a [Stmt],
) -> Option<Variables<'a>> {
    let before = frame.variables.clone();
    if let Some(test) = passed {
        assume(run, frame, test, Outcome::True);
    }
    let next = block(run, frame, body);
    let after = mem::replace(&mut frame.variables, before);
    (next == Next::Reached).then_some(after)
}

fn with_statement<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, with: &'a StmtWith) -> Next {
    for item in &with.items {
        let value = evaluate(run, frame, &item.context_expr);
        if let Some(target) = &item.optional_vars {
            assign(run, frame, target, value);
        }
    }
    block(run, frame, &with.body)
}

fn try_statement<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, attempt: &'a StmtTry) -> Next {
    let outer_raises = frame.raises.replace(PathEnds::default());
    let after_body = block(run, frame, &attempt.body);
    let raises = mem::replace(&mut frame.raises, outer_raises);
    let mut ends = PathEnds::default();
    if after_body == Next::Reached {
        ends.add(branch(run, frame, None, &attempt.orelse));
    }

    // A handler may start with what any statement of the body has met.
    if let Some(raised_with) = raises.and_then(PathEnds::into_variables) {
        join(&mut frame.variables, raised_with);
    }
    if let Some(outer) = &mut frame.raises {
        outer.add(Some(frame.variables.clone()));
    }
    for ExceptHandler::ExceptHandler(handler) in &attempt.handlers {
        ends.add(branch(run, frame, None, &handler.body));
    }
    if !attempt.finalbody.is_empty() {
        // It also runs on the way out, after an exception that nothing catches.
        branch(run, frame, None, &attempt.finalbody);
    }
    let next = go_on_from(ends, frame);
    match block(run, frame, &attempt.finalbody) {
        Next::Reached => next,
        Next::Unreachable => Next::Unreachable,
    }
}

fn match_statement<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, choice: &'a StmtMatch) {
    evaluate(run, frame, &choice.subject);
    // It may be that no case matches.
    let mut joined = frame.variables.clone();
    for case in &choice.cases {
        if let Some(end) = branch(run, frame, None, &case.body) {
            join(&mut joined, end);
        }
    }
    frame.variables = joined;
}

fn loop_body<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, body: &'a [Stmt], orelse: &'a [Stmt]) {
    frame.loop_depth += 1;
    // Twice, so that what one round assigns reaches the start of the next.
    let rounds = if frame.loop_depth > MAX_REPEATED_LOOP_DEPTH {
        1
    } else {
        2
    };
    let outer_breaks = mem::take(&mut frame.breaks);
    let outer_continues = mem::take(&mut frame.continues);
    for _ in 0..rounds {
        let at_end = branch(run, frame, None, body);
        let mut ends = mem::take(&mut frame.continues);
        ends.add(at_end);
        if let Some(after) = ends.into_variables() {
            join(&mut frame.variables, after);
        }
    }
    frame.loop_depth -= 1;
    frame.continues = outer_continues;
    // A `break` passes over the `else`.
    let mut ends = mem::replace(&mut frame.breaks, outer_breaks);
    ends.add(branch(run, frame, None, orelse));
    go_on_from(ends, frame);
}

/// An inner function sees all that the outer one has, and may be called with anything.
fn inner_function<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, inner: &'a StmtFunctionDef) {
    let outer_variables = frame.variables.clone();
    let outer_returned = mem::take(&mut frame.returned);
    let outer_raises = frame.raises.take();
    let outer_role = mem::replace(&mut frame.role, Role::Helper);
    for parameter in &inner.parameters {
        let name = parameter.name().as_str();
        frame
            .variables
            .insert(name, Value::from(Origin::Unknown, name));
    }
    block(run, frame, &inner.body);
    frame.variables = outer_variables;
    frame.returned = outer_returned;
    frame.raises = outer_raises;
    frame.role = outer_role;
}

/// Puts the frame where these paths meet.
fn go_on_from<'a>(ends: PathEnds<'a>, frame: &mut Frame<'a>) -> Next {
    let Some(joined) = ends.into_variables() else {
        return Next::Unreachable;
    };
    frame.variables = joined;
    Next::Reached
}
