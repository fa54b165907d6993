//! What a test or one of its helpers does.

use ruff_python_ast::statement_visitor::{self, StatementVisitor};
use ruff_python_ast::{Decorator, Expr, ExprCall, Stmt, StmtFunctionDef};
use ruff_text_size::Ranged;
use sdd_base::text::regex;

use crate::addons::file::Text;
use crate::addons::python::{self, Literal, decorator_name, last_name};

/// Something in a method that a rule may remark on.
#[derive(Clone, Copy, PartialEq)]
pub enum Habit {
    /// It commits the test's own cursor.
    Commit,
    /// An assertion that cannot fail.
    AlwaysTrue,
    /// An `if` with an `elif` or an `else`.
    Branch,
    /// A `try` with an `except`, in a method without `assertRaises`.
    Catch,
    Sleep,
}

/// One place where a method shows a habit.
pub struct SeenHabit {
    pub habit: Habit,
    pub line: u32,
}

/// A call that may lead to a helper.
pub struct Call {
    pub name: String,
    /// It is called on `self` or `super()`. Otherwise it is a plain function.
    pub is_method: bool,
}

/// A test, or a helper of tests, which may also be a plain function.
#[derive(Default)]
pub struct Method {
    pub name: String,
    pub line: u32,
    /// With its decorators and comments, and with LF line ends.
    pub source: String,
    pub is_skipped: bool,
    /// It only raises `NotImplementedError`.
    pub is_stub: bool,
    pub is_empty: bool,
    /// A tour counts as one, and so does an assertion that cannot fail.
    pub assertions: usize,
    pub has_tour: bool,
    pub calls: Vec<Call>,
    pub habits: Vec<SeenHabit>,
}

impl Method {
    pub(super) fn read(text: &Text, definition: &StmtFunctionDef) -> Self {
        let first = definition.body.iter().find(|stmt| !does_nothing(stmt));
        let first_code = first.map_or("", |first| &text.content[first.range()]);
        let method = Self {
            name: definition.name.to_string(),
            line: text.line(definition.name.start()),
            source: whole_lines(text, definition),
            is_skipped: has_skip(&definition.decorator_list)
                || first_code.starts_with("self.skipTest"),
            is_stub: first_code.starts_with("raise NotImplementedError"),
            is_empty: first.is_none(),
            ..Self::default()
        };
        let mut reader = BodyReader { text, method };
        reader.visit_body(&definition.body);
        python::each_in_body(&definition.body, |expr| {
            if let Expr::Call(call) = expr {
                reader.call(call);
            }
        });
        reader.method
    }

    pub fn is_test(&self) -> bool {
        self.name.starts_with("test")
    }

    /// Whether one of its own assertions can fail.
    pub(super) fn has_real_assertion(&self) -> bool {
        let habits = self.habits.iter();
        let always_true = habits.filter(|seen| seen.habit == Habit::AlwaysTrue);
        self.assertions > always_true.count()
    }
}

pub(super) fn has_skip(decorators: &[Decorator]) -> bool {
    decorators.iter().any(|one| decorator_name(one) == "skip")
}

/// `pass`, `...` or a docstring.
fn does_nothing(stmt: &Stmt) -> bool {
    match stmt {
        Stmt::Expr(only) => only.value.is_literal_expr(),
        other => other.is_pass_stmt(),
    }
}

fn whole_lines(text: &Text, definition: &StmtFunctionDef) -> String {
    let numbers = text.line(definition.start())..=text.line(definition.end());
    let lines: Vec<_> = numbers.map(|line| text.on_line(line).trim_end()).collect();
    lines.join("\n")
}

fn truth_of(expr: &Expr) -> Option<bool> {
    Literal::plain(expr).truth()
}

/// Notes the assertions, habits and calls in a method's body.
struct BodyReader<'t> {
    text: &'t Text,
    method: Method,
}

impl<'t> BodyReader<'t> {
    fn code(&self, expr: &Expr) -> &'t str {
        &self.text.content[expr.range()]
    }

    fn note(&mut self, habit: Habit, node: &impl Ranged) {
        let line = self.text.line(node.start());
        self.method.habits.push(SeenHabit { habit, line });
    }

    fn call(&mut self, call: &ExprCall) {
        let name = last_name(&call.func);
        if let Some(habit) = self.habit_of(name, call) {
            self.note(habit, call);
        }
        let is_tour = (name.starts_with("start") && name.contains("tour")) || name == "browser_js";
        self.method.has_tour |= is_tour;
        if is_tour || name == "fail" || name.trim_start_matches('_').starts_with("assert") {
            self.method.assertions += 1;
        }
        let is_method = match &*call.func {
            Expr::Attribute(member) if self.is_self_or_super(&member.value) => true,
            Expr::Name(_) => false,
            _ => return,
        };
        let name = name.to_owned();
        self.method.calls.push(Call { name, is_method });
    }

    fn habit_of(&self, name: &str, call: &ExprCall) -> Option<Habit> {
        match (name, &*call.arguments.args) {
            ("commit", _) if self.commits_own_cursor(call) => Some(Habit::Commit),
            ("sleep", _) => Some(Habit::Sleep),
            ("assertTrue", [value, ..]) if truth_of(value) == Some(true) => Some(Habit::AlwaysTrue),
            ("assertFalse", [value, ..]) if truth_of(value) == Some(false) => {
                Some(Habit::AlwaysTrue)
            }
            ("assertEqual" | "assertIs", [left, right, ..]) if self.are_same(left, right) => {
                Some(Habit::AlwaysTrue)
            }
            _ => None,
        }
    }

    fn commits_own_cursor(&self, call: &ExprCall) -> bool {
        let callee = self.code(&call.func);
        regex!(r"\bcr\.commit$").is_match(callee) && regex!(r"^(self|cls)\.").is_match(callee)
    }

    /// Two equal calls may give different values, so code with a call never counts as the same.
    fn are_same(&self, left: &Expr, right: &Expr) -> bool {
        !self.code(left).contains('(') && self.code(left) == self.code(right)
    }

    fn is_self_or_super(&self, receiver: &Expr) -> bool {
        last_name(receiver) == "self" || self.code(receiver).starts_with("super(")
    }
}

impl<'a> StatementVisitor<'a> for BodyReader<'_> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::If(branch) if !branch.elif_else_clauses.is_empty() => {
                self.note(Habit::Branch, stmt);
            }
            Stmt::Try(attempt)
                if !attempt.handlers.is_empty() && !self.method.source.contains("assertRaises") =>
            {
                self.note(Habit::Catch, stmt);
            }
            Stmt::Assert(assertion) => {
                self.method.assertions += 1;
                if truth_of(&assertion.test) == Some(true) {
                    self.note(Habit::AlwaysTrue, stmt);
                }
            }
            _ => {}
        }
        statement_visitor::walk_stmt(self, stmt);
    }
}
