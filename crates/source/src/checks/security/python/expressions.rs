//! What an expression may evaluate to. To evaluate one also checks the calls in it.

use ruff_python_ast::{
    CmpOp, Comprehension, Expr, ExprAttribute, ExprCall, ExprCompare, ExprDict, ExprFString,
    ExprIf, ExprTuple, FStringPart, InterpolatedStringElement,
};

use super::call::{Call, Keyword};
use super::program::FunctionId;
use super::run::{Frame, Invocation, Role, Run};
use super::sinks::Danger;
use super::statements::follow_function;
use super::syntax::name_of;
use super::value::Value;
use super::variables::{Outcome, assign, assume};
use super::{
    attributes, guards, harm, operators, own_functions, recordsets, results, sinks, tokens, traits,
};
use crate::addons::with_room;

pub fn evaluate<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, expr: &'a Expr) -> Value<'a> {
    if let Some(known) = known_value(frame, expr) {
        return known;
    }
    with_room(|| evaluate_parts(run, frame, expr))
}

fn evaluate_parts<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, expr: &'a Expr) -> Value<'a> {
    match expr {
        Expr::Name(name) => global(run, frame, &name.id),
        Expr::StringLiteral(text) => Value::literal(text.value.to_str()),
        Expr::FString(text) => f_string(run, frame, text),
        Expr::BinOp(operation) => {
            let left = evaluate(run, frame, &operation.left);
            let right = evaluate(run, frame, &operation.right);
            operators::binary(frame, operation, left, right)
        }
        Expr::UnaryOp(operation) => {
            let operand = evaluate(run, frame, &operation.operand);
            operand.safe_for(harm::ALL).without_traits()
        }
        Expr::BoolOp(operation) => {
            tokens::check_optional(run, frame, operation);
            any_of(run, frame, &operation.values)
        }
        Expr::If(choice) => conditional(run, frame, choice),
        Expr::Named(named) => {
            let value = evaluate(run, frame, &named.value);
            assign(run, frame, &named.target, value);
            value
        }
        Expr::Attribute(node) => attribute(run, frame, node),
        Expr::Subscript(item) => {
            let whole = evaluate(run, frame, &item.value);
            let key = evaluate(run, frame, &item.slice);
            operators::subscript(run, frame, item, whole, key)
        }
        Expr::List(list) => operators::sequence(&list.elts, any_of(run, frame, &list.elts)),
        Expr::Set(set) => operators::sequence(&set.elts, any_of(run, frame, &set.elts)),
        Expr::Tuple(node) => tuple(run, frame, node),
        Expr::Dict(node) => dictionary(run, frame, node),
        Expr::ListComp(each) => comprehension(run, frame, &each.generators, None, &each.elt),
        Expr::SetComp(each) => comprehension(run, frame, &each.generators, None, &each.elt),
        Expr::Generator(each) => comprehension(run, frame, &each.generators, None, &each.elt),
        Expr::DictComp(each) => comprehension(
            run,
            frame,
            &each.generators,
            each.key.as_deref(),
            &each.value,
        ),
        Expr::Call(node) => call(run, frame, node),
        Expr::Compare(node) => comparison(run, frame, node),
        // A lambda is often the default of a field, such as a token.
        Expr::Lambda(lambda) => evaluate(run, frame, &lambda.body).only_guessable(),
        Expr::Starred(inner) => evaluate(run, frame, &inner.value),
        Expr::Await(inner) => evaluate(run, frame, &inner.value),
        Expr::Yield(inner) => any_of(run, frame, inner.value.as_deref()),
        _ => Value::default(),
    }
}

/// What an assignment or a test has told of an expression with this very text.
fn known_value<'a>(frame: &Frame<'a>, expr: &Expr) -> Option<Value<'a>> {
    match expr {
        Expr::Name(_) | Expr::Attribute(_) | Expr::Subscript(_) | Expr::Call(_) => {
            frame.variables.get(frame.code(expr)).copied()
        }
        _ => None,
    }
}

/// Evaluates each expression, and gives a value that may be any of them.
fn any_of<'a>(
    run: &mut Run<'a>,
    frame: &mut Frame<'a>,
    exprs: impl IntoIterator<Item = &'a Expr>,
) -> Value<'a> {
    Value::any(exprs.into_iter().map(|expr| evaluate(run, frame, expr)))
}

/// The value of a name that the frame has not assigned.
fn global<'a>(run: &Run<'a>, frame: &Frame, name: &str) -> Value<'a> {
    // Odoo gives these to the code of a server action.
    if frame.function.is_none() && matches!(name, "record" | "records" | "model" | "env") {
        return Value::of(traits::RECORDS);
    }
    let known = run
        .globals
        .get(frame.unit_id)
        .and_then(|globals| globals.get(name));
    known.copied().unwrap_or_default()
}

fn f_string<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, node: &'a ExprFString) -> Value<'a> {
    let mut parts = Vec::new();
    for string in &node.value {
        match string {
            FStringPart::Literal(text) => parts.push(Value::literal(text)),
            FStringPart::FString(text) => {
                for element in &text.elements {
                    parts.push(f_string_element(run, frame, element));
                }
            }
        }
    }
    operators::f_string(frame.code(node), &parts)
}

fn f_string_element<'a>(
    run: &mut Run<'a>,
    frame: &mut Frame<'a>,
    element: &'a InterpolatedStringElement,
) -> Value<'a> {
    match element {
        InterpolatedStringElement::Literal(text) => Value::literal(text),
        InterpolatedStringElement::Interpolation(slot) => {
            // Whatever it was, it becomes plain text.
            let value = evaluate(run, frame, &slot.expression);
            value.without(traits::MARKUP | traits::CONTAINER | traits::RECORDS)
        }
    }
}

fn conditional<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, choice: &'a ExprIf) -> Value<'a> {
    evaluate(run, frame, &choice.test);
    let before = frame.variables.clone();
    let mut result = Value::default();
    for (side, outcome) in [
        (&choice.body, Outcome::True),
        (&choice.orelse, Outcome::False),
    ] {
        assume(run, frame, &choice.test, outcome);
        result = result.or(evaluate(run, frame, side));
        frame.variables.clone_from(&before);
    }
    result
}

fn attribute<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, node: &'a ExprAttribute) -> Value<'a> {
    if let Some(value) = attributes::by_name(run, frame, node) {
        return value;
    }
    let holder = evaluate(run, frame, &node.value);
    attributes::by_holder(run.program, frame, node, holder)
}

fn tuple<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, node: &'a ExprTuple) -> Value<'a> {
    let first = any_of(run, frame, node.elts.first());
    let rest = any_of(run, frame, node.elts.iter().skip(1));
    let whole = operators::sequence(&node.elts, first.or(rest));
    whole.with_query(first).with_guessable_at(None)
}

fn dictionary<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, node: &'a ExprDict) -> Value<'a> {
    let mut whole = Value::of(traits::CONTAINER);
    let mut query = None;
    for item in &node.items {
        let value = evaluate(run, frame, &item.value);
        let Some(key) = &item.key else {
            // It is `**other`.
            whole = whole.or(value);
            continue;
        };
        tokens::check_guessable(run, frame, name_of(key), value);
        if query.is_none() && operators::is_query_key(frame.code(key)) {
            query = Some(value);
        }
        let from_key = evaluate(run, frame, key).traits_as_key();
        let member = value
            .part()
            .with(from_key | value.traits_among(traits::SUDO));
        // It has just been checked under its own name, and does not make the others guessable.
        whole = whole.or(member.with_guessable_at(None));
    }
    query.map_or(whole, |query| whole.with_query(query))
}

/// Only the comprehension of a dictionary has a `key`.
fn comprehension<'a>(
    run: &mut Run<'a>,
    frame: &mut Frame<'a>,
    generators: &'a [Comprehension],
    key: Option<&'a Expr>,
    item: &'a Expr,
) -> Value<'a> {
    let before = frame.variables.clone();
    for generator in generators {
        let each = evaluate(run, frame, &generator.iter).item();
        assign(run, frame, &generator.target, each);
        for test in &generator.ifs {
            evaluate(run, frame, test);
            // Being a field of the model does not make a key harmless.
            let allows_any_field = key.is_some() && frame.code(test).contains("_fields");
            if !allows_any_field {
                assume(run, frame, test, Outcome::True);
            }
        }
    }
    let from_key = any_of(run, frame, key).traits_as_key();
    let member = evaluate(run, frame, item).without(traits::OPEN_KEYS | traits::RECORDS);
    frame.variables = before;
    member.with(traits::CONTAINER | from_key)
}

fn comparison<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, node: &'a ExprCompare) -> Value<'a> {
    let sides = [&*node.left, &node.comparators[0]];
    let values = sides.map(|side| evaluate(run, frame, side));
    // As in `order.partner_id == request.env.user.partner_id`.
    if values.iter().any(|value| value.is(traits::SCOPED)) {
        run.has_checked_caller = true;
    }
    if matches!(node.ops[0], CmpOp::Eq | CmpOp::NotEq) {
        tokens::check_comparison(run, frame, sides, values);
    }
    Value::default()
}

fn call<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, node: &'a ExprCall) -> Value<'a> {
    let call = evaluate_operands(run, frame, node);
    for keyword in &call.keywords {
        tokens::check_guessable(run, frame, keyword.name.unwrap_or_default(), keyword.value);
    }
    if guards::checks_caller(&call.name) {
        run.has_checked_caller = true;
    }
    if let Some(function) = own_functions::called_by(run.program, frame, &call) {
        return call_own_function(run, frame, &call, function);
    }
    check_sinks(run, frame, &call);
    recordsets::result_of(run, frame, &call)
        .unwrap_or_else(|| results::of_other_call(run, frame, &call))
}

/// Evaluates the receiver and the arguments of a call, in Python's order.
fn evaluate_operands<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, node: &'a ExprCall) -> Call<'a> {
    let callee = match frame.behind_name(&node.func) {
        alias @ (Expr::Name(_) | Expr::Attribute(_)) => alias,
        _ => &node.func,
    };
    let receiver = match callee {
        Expr::Attribute(method) => evaluate(run, frame, &method.value),
        Expr::Name(_) => Value::default(),
        other => evaluate(run, frame, other),
    };
    let path = run.program.through_exports(frame.unit.path(callee));
    let mut call = Call::new(node, callee, path, receiver);
    for argument in &node.arguments.args {
        call.arguments.push(evaluate(run, frame, argument));
    }
    for keyword in &node.arguments.keywords {
        call.keywords.push(Keyword {
            name: keyword.arg.as_deref(),
            value: evaluate(run, frame, &keyword.value),
        });
    }
    call
}

fn call_own_function<'a>(
    run: &mut Run<'a>,
    frame: &Frame<'a>,
    call: &Call<'a>,
    id: FunctionId,
) -> Value<'a> {
    let function = run.program.functions[id];
    // A line number means nothing in another file. So none goes in, and one that comes out of
    // another file is replaced by the line of the call.
    let mut arguments = own_functions::bind_arguments(function, call);
    for argument in &mut arguments {
        argument.guessable_at = None;
    }
    let invocation = Invocation {
        function: id,
        arguments,
    };
    let mut result = follow_function(run, invocation, Role::Helper);
    if result.guessable_at.is_some() && function.unit != frame.unit_id {
        result.guessable_at = Some(frame.unit.line(call.node));
    }
    result
}

fn check_sinks<'a>(run: &mut Run<'a>, frame: &mut Frame<'a>, call: &Call<'a>) {
    match sinks::danger_of(run, frame, call) {
        Some(Danger::Always(finding)) => run.findings.push(finding),
        Some(Danger::Flow(flow)) => flow.check(run, frame, call.function_expr()),
        Some(Danger::Program(program)) => {
            let flow = sinks::into_program(evaluate(run, frame, program));
            flow.check(run, frame, call.function_expr());
        }
        None => {}
    }
    sinks::check_certificate(run, frame, call);
}
