//! Statements: what each variable may hold after them, and what a test has proved of it.

use ruff_python_ast::{CmpOp, ExceptHandler, Expr, Stmt, UnaryOp};
use rustc_hash::FxHashMap;
use sdd_base::text::regex;

use super::value::{
    Harms, Value, {self},
};
use super::{Function, Run, Unit};
use crate::addons::python::{
    last_name, {self},
};

const MAX_CALL_DEPTH: usize = 6;
/// Calls that are followed from one entry point.
const MAX_CALLS: usize = 2000;

/// By source text, so that `kw['sort']` and `self.path` can be known like a name.
pub type Variables<'a> = FxHashMap<&'a str, Value<'a>>;

pub struct Frame<'p, 'a> {
    pub unit: &'p Unit<'a>,
    pub index: usize,
    pub function: Option<Function<'a>>,
    pub variables: Variables<'a>,
    /// The expression last assigned to each name, for aliases and for what a check on it also proves.
    pub written: FxHashMap<&'a str, &'a Expr>,
    /// What it returns is the answer to a request.
    pub is_entry: bool,
    returned: Value<'a>,
    loops: usize,
}

impl Frame<'_, '_> {
    pub fn is_in_model(&self) -> bool {
        self.function
            .is_some_and(|function| function.class.is_none_or(super::is_model))
    }
}

fn merge<'a>(into: &mut Option<Variables<'a>>, other: Variables<'a>) {
    match into {
        None => *into = Some(other),
        Some(known) => {
            // What only one path has proved of an expression does not hold after both.
            known.retain(|name, _| other.contains_key(name) || !name.contains(['[', '(']));
            for (name, value) in other.into_iter() {
                match known.get_mut(name) {
                    Some(old) => *old = old.or(value),
                    None if !name.contains(['[', '(']) => drop(known.insert(name, value)),
                    None => {}
                }
            }
        }
    }
}

impl<'p, 'a> Run<'p, 'a> {
    fn frame(&self, index: usize, function: Option<Function<'a>>, is_entry: bool) -> Frame<'p, 'a> {
        let (variables, written, returned, loops) = Default::default();
        Frame {
            unit: &self.program.units[index],
            index,
            function,
            variables,
            written,
            is_entry,
            returned,
            loops,
        }
    }

    pub(super) fn top_level(&mut self, unit: usize) -> Variables<'a> {
        let mut frame = self.frame(unit, None, false);
        self.block(&mut frame, self.program.units[unit].body);
        frame.variables
    }

    /// Runs a function with a value for each of its parameters.
    pub(super) fn follow(
        &mut self,
        index: usize,
        arguments: Vec<Value<'a>>,
        is_entry: bool,
    ) -> Value<'a> {
        if self.stack.contains(&index)
            || self.stack.len() > MAX_CALL_DEPTH
            || self.results.len() > MAX_CALLS
        {
            return Value::any(arguments).part();
        }
        let key = (index, arguments);
        if let Some(known) = self.results.get(&key) {
            return *known;
        }
        let function = self.program.functions[index];
        let mut frame = self.frame(function.unit, Some(function), is_entry);
        for (parameter, value) in function.definition.parameters.iter().zip(&key.1) {
            let is_self = matches!(parameter.name().as_str(), "self" | "cls");
            frame.variables.insert(
                parameter.name(),
                if is_self {
                    Value::of(
                        if frame.is_in_model() {
                            value::RECORDS
                        } else {
                            0
                        } | (value.traits & (value::SUDO | value::PICKED)),
                    )
                } else {
                    *value
                },
            );
        }
        self.reached.insert(index);
        self.stack.push(index);
        self.block(&mut frame, &function.definition.body);
        self.stack.pop();
        self.results.insert(key, frame.returned);
        frame.returned
    }

    /// False if it never reaches its end.
    fn block(&mut self, frame: &mut Frame<'p, 'a>, body: &'a [Stmt]) -> bool {
        body.iter().all(|stmt| self.statement(frame, stmt))
    }

    /// Runs `body` on a copy of the variables, and adds the outcome to `after`.
    fn branch(
        &mut self,
        frame: &mut Frame<'p, 'a>,
        body: &'a [Stmt],
        proved: Option<&'a Expr>,
        after: &mut Option<Variables<'a>>,
    ) {
        let before = frame.variables.clone();
        proved
            .into_iter()
            .for_each(|test| self.assume(frame, test, true));
        let goes_on = self.block(frame, body);
        let outcome = std::mem::replace(&mut frame.variables, before);
        if goes_on {
            merge(after, outcome);
        }
    }

    fn statement(&mut self, frame: &mut Frame<'p, 'a>, stmt: &'a Stmt) -> bool {
        match stmt {
            Stmt::Assign(assign) => assign
                .targets
                .iter()
                .for_each(|target| self.assign_expression(frame, target, &assign.value)),
            Stmt::AnnAssign(assign) => assign
                .value
                .iter()
                .for_each(|value| self.assign_expression(frame, &assign.target, value)),
            Stmt::AugAssign(assign) => {
                let value = self
                    .value(frame, &assign.target)
                    .joined(self.value(frame, &assign.value));
                self.assign(frame, &assign.target, value);
            }
            Stmt::Expr(call) => {
                self.value(frame, &call.value);
                // A function that is called only to check its argument raises where that is wrong.
                if let Some(call) = call.value.as_call_expr() {
                    match last_name(&call.func) {
                        "abort" => return false,
                        name if regex!(r"check|valid|ensure|assert|verify").is_match(name)
                            && !name.starts_with("check_call")
                            && name != "check_output" =>
                        {
                            call.arguments
                                .args
                                .iter()
                                .for_each(|checked| self.clear(frame, checked, value::ALL));
                        }
                        _ => {}
                    }
                }
            }
            Stmt::Return(result) => {
                if let Some(expr) = &result.value {
                    let value = self.value(frame, expr);
                    self.returned(frame, expr, value);
                    frame.returned = frame.returned.or(value);
                }
                return false;
            }
            Stmt::Raise(raise) => {
                self.all(frame, raise.exc.as_deref());
                return false;
            }
            Stmt::Continue(_) | Stmt::Break(_) => return false,
            Stmt::Assert(assertion) => {
                self.value(frame, &assertion.test);
                self.assume(frame, &assertion.test, true);
            }
            Stmt::If(choice) => {
                let (mut after, mut has_else) = (None, false);
                let clauses = choice
                    .elif_else_clauses
                    .iter()
                    .map(|clause| (clause.test.as_ref(), &clause.body));
                for (test, body) in
                    std::iter::once((Some(&*choice.test), &choice.body)).chain(clauses)
                {
                    self.all(frame, test);
                    self.branch(frame, body, test, &mut after);
                    test.into_iter()
                        .for_each(|test| self.assume(frame, test, false));
                    has_else = test.is_none();
                }
                if !has_else {
                    merge(&mut after, frame.variables.clone());
                }
                return after.map(|variables| frame.variables = variables).is_some();
            }
            Stmt::For(each) => {
                let item = self
                    .value(frame, &each.iter)
                    .without(value::CONTAINER | value::OPEN_KEYS);
                self.assign(frame, &each.target, item);
                self.repeat(frame, &each.body, &each.orelse);
            }
            Stmt::While(each) => {
                self.value(frame, &each.test);
                self.repeat(frame, &each.body, &each.orelse);
            }
            Stmt::With(with) => {
                for item in &with.items {
                    let value = self.value(frame, &item.context_expr);
                    item.optional_vars
                        .iter()
                        .for_each(|target| self.assign(frame, target, value));
                }
                return self.block(frame, &with.body);
            }
            Stmt::Try(attempt) => {
                let mut after = None;
                if self.block(frame, &attempt.body) {
                    self.branch(frame, &attempt.orelse, None, &mut after);
                }
                attempt
                    .handlers
                    .iter()
                    .for_each(|ExceptHandler::ExceptHandler(handler)| {
                        self.branch(frame, &handler.body, None, &mut after)
                    });
                let goes_on = after.map(|variables| frame.variables = variables).is_some();
                return self.block(frame, &attempt.finalbody) && goes_on;
            }
            Stmt::Match(choice) => {
                let mut after = Some(frame.variables.clone());
                choice
                    .cases
                    .iter()
                    .for_each(|case| self.branch(frame, &case.body, None, &mut after));
                frame.variables = after.unwrap_or_default();
            }
            // An inner function may be called with anything that the outer one has.
            Stmt::FunctionDef(inner) if frame.function.is_some() => {
                let (outer, returned, is_entry) = (
                    frame.variables.clone(),
                    std::mem::take(&mut frame.returned),
                    std::mem::take(&mut frame.is_entry),
                );
                frame.variables.extend(inner.parameters.iter().map(|one| {
                    (
                        one.name().as_str(),
                        Value::from(value::Origin::Unknown, one.name()),
                    )
                }));
                self.block(frame, &inner.body);
                (frame.variables, frame.returned, frame.is_entry) = (outer, returned, is_entry);
            }
            Stmt::ClassDef(class) => self.branch(frame, &class.body, None, &mut None),
            _ => {}
        }
        true
    }

    /// Twice, so that what one round assigns reaches the start of the next.
    fn repeat(&mut self, frame: &mut Frame<'p, 'a>, body: &'a [Stmt], otherwise: &'a [Stmt]) {
        frame.loops += 1;
        for _ in 0..if frame.loops > 2 { 1 } else { 2 } {
            let mut after = Some(frame.variables.clone());
            self.block(frame, body);
            merge(&mut after, std::mem::take(&mut frame.variables));
            frame.variables = after.unwrap_or_default();
        }
        frame.loops -= 1;
        self.branch(frame, otherwise, None, &mut None);
    }

    fn assign_expression(&mut self, frame: &mut Frame<'p, 'a>, target: &'a Expr, expr: &'a Expr) {
        match (target, expr) {
            (Expr::Tuple(targets), Expr::Tuple(values)) if targets.len() == values.len() => {
                targets
                    .iter()
                    .zip(values)
                    .for_each(|(target, expr)| self.assign_expression(frame, target, expr));
            }
            _ => {
                let value = self.value(frame, expr);
                frame.written.insert(frame.unit.code(target), expr);
                self.assign(frame, target, value);
            }
        }
    }

    pub(super) fn assign(&mut self, frame: &mut Frame<'p, 'a>, target: &'a Expr, value: Value<'a>) {
        self.guessable(frame, value, super::literals::name_of(target));
        match target {
            Expr::Tuple(targets) => {
                let member = value.without(value::CONTAINER);
                for (at, target) in targets.iter().enumerate() {
                    self.assign(
                        frame,
                        target,
                        if at == 0 { member.leader() } else { member },
                    );
                }
            }
            Expr::List(targets) => targets
                .iter()
                .for_each(|target| self.assign(frame, target, value.without(value::CONTAINER))),
            Expr::Starred(rest) => self.assign(frame, &rest.value, value),
            Expr::Subscript(item) => {
                let keys = if self.value(frame, &item.slice).is_free_key() {
                    value::OPEN_KEYS
                } else {
                    0
                };
                self.add_to(frame, &item.value, value.part().with(keys));
            }
            _ => {
                if let Expr::Attribute(attribute) = target {
                    let records = self.value(frame, &attribute.value);
                    if attribute.attr.as_str() == "verify"
                        && frame
                            .written
                            .get(frame.unit.code(target))
                            .is_some_and(|flag| frame.unit.code(*flag) == "False")
                    {
                        self.unverified(frame, target);
                    }
                    self.keep(frame, target, value);
                    self.has_written |=
                        records.is(value::RECORDS) && last_name(&attribute.value) != "self";
                }
                frame.variables.insert(frame.unit.code(target), value);
            }
        }
    }

    fn keep(&mut self, frame: &Frame<'p, 'a>, place: &'a Expr, value: Value<'a>) {
        if !frame.is_in_model() && frame.unit.code(place).starts_with("self.") {
            let old = self.kept.entry(frame.unit.code(place)).or_default();
            *old = old.or(value);
        }
    }

    pub(super) fn add_to(
        &mut self,
        frame: &mut Frame<'p, 'a>,
        container: &'a Expr,
        value: Value<'a>,
    ) {
        self.keep(frame, container, value);
        if let Some(old) = frame
            .variables
            .get_mut(frame.unit.code(container))
            .filter(|old| !old.is(value::RECORDS))
        {
            *old = old.or(value);
        }
    }

    /// Takes a test to have come out as `holds`.
    pub(super) fn assume(&mut self, frame: &mut Frame<'p, 'a>, test: &'a Expr, holds: bool) {
        match test {
            Expr::UnaryOp(not) if not.op == UnaryOp::Not => {
                self.assume(frame, &not.operand, !holds)
            }
            // `if x and x not in ALLOWED: raise` leaves an allowed or an empty x.
            Expr::BoolOp(all) if all.op.is_and() == holds || !holds => all
                .values
                .iter()
                .for_each(|part| self.assume(frame, part, holds)),
            Expr::Compare(comparison) => {
                let (left, right) = (&*comparison.left, &comparison.comparators[0]);
                match (comparison.ops[0], holds) {
                    (CmpOp::In | CmpOp::Eq, true) | (CmpOp::NotIn | CmpOp::NotEq, false)
                        if !self.value(frame, right).is_callers(value::SQL) =>
                    {
                        self.clear(frame, left, value::ALL)
                    }
                    (CmpOp::In, false) | (CmpOp::NotIn, true)
                        if left
                            .as_string_literal_expr()
                            .is_some_and(|text| matches!(text.value.to_str(), ".." | "/")) =>
                    {
                        self.clear(frame, right, value::PATH)
                    }
                    _ => {}
                }
            }
            Expr::Call(call) if holds => {
                let (receiver, arguments) = (
                    call.func.as_attribute_expr().map(|method| &*method.value),
                    &call.arguments.args,
                );
                match (last_name(&call.func), receiver) {
                    (
                        "isdigit" | "isdecimal" | "isnumeric" | "isalnum" | "isalpha"
                        | "isidentifier",
                        Some(text),
                    ) => self.clear(frame, text, value::ALL & !value::CHOICE),
                    ("startswith" | "is_relative_to", Some(text)) => {
                        let is_loose = arguments.first().is_some_and(|prefix| {
                            regex!(r#"^\(?['"](/|https?:?/*)['"]"#)
                                .is_match(frame.unit.code(prefix))
                        });
                        let paths = if self.value(frame, text).is(value::RESOLVED) {
                            value::PATH
                        } else {
                            0
                        };
                        self.clear(frame, text, paths | if is_loose { 0 } else { value::URL });
                    }
                    ("isinstance", _)
                        if arguments.last().is_some_and(|kind| {
                            matches!(last_name(kind), "int" | "float" | "bool" | "SQL")
                        }) =>
                    {
                        self.clear(frame, &arguments[0], value::ALL & !value::CHOICE)
                    }
                    (name, _)
                        if regex!(r"^(full)?match$|valid|safe|allowed|^_?is_local")
                            .is_match(name) =>
                    {
                        arguments.iter().for_each(|checked| {
                            self.clear(frame, checked, value::ALL & !value::CHOICE)
                        })
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }

    fn clear(&mut self, frame: &mut Frame<'p, 'a>, checked: &'a Expr, harms: Harms) {
        let value = self.value(frame, checked);
        frame.variables.insert(
            frame.unit.code(checked),
            value.safe_for(harms).without(value::OPEN_KEYS),
        );
        // A check of a URL's host or of a path's root vouches for the whole.
        let whole = match checked {
            Expr::Name(name) => frame
                .written
                .get(name.id.as_str())
                .copied()
                .unwrap_or(checked),
            _ => checked,
        };
        let harms = harms
            & match regex!(r"\.(netloc|hostname|host)\b|(commonpath|dirname|parents?)\b")
                .captures(frame.unit.code(whole))
            {
                Some(found) if found.get(1).is_some() => value::URL,
                Some(_) => value::PATH,
                None if matches!(whole, Expr::Call(call) if matches!(last_name(&call.func), "lower" | "upper" | "strip")) => {
                    value::ALL
                }
                None => return,
            };
        let mut names = python::free_names(whole);
        names.extend(
            names
                .clone()
                .into_iter()
                .filter_map(|name| frame.written.get(name))
                .filter(|_| harms == value::URL)
                .flat_map(|source| python::free_names(source)),
        );
        for name in names {
            frame
                .variables
                .entry(name)
                .and_modify(|value| *value = value.safe_for(harms));
        }
    }
}
