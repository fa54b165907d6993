//! A module's tests, as written under `tests/`.

use std::path::Path;

use rayon::prelude::*;
use ruff_python_ast::statement_visitor::{
    StatementVisitor, {self},
};
use ruff_python_ast::{Expr, Stmt, StmtClassDef, StmtFunctionDef};
use ruff_text_size::Ranged;
use sdd_base::text::regex;

use super::file::{Broken, Language, Text};
use super::python::{
    Import, Literal, Name, last_name, {self},
};

/// Something in a method that a rule may remark on.
#[derive(Clone, Copy, PartialEq)]
pub enum Habit {
    Commit,
    AlwaysTrue,
    Branch,
    Catch,
    Sleep,
}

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
    pub assertions: usize,
    pub has_tour: bool,
    /// The names of the methods that it calls on `self` or `super()`, and of the plain functions.
    pub calls: Vec<(String, bool)>,
    pub habits: Vec<(Habit, u32)>,
}

impl Method {
    pub fn is_test(&self) -> bool {
        self.name.starts_with("test")
    }
}

pub struct Class {
    pub name: String,
    pub line: u32,
    /// Dotted paths, through the file's imports.
    pub bases: Vec<String>,
    pub is_tagged: bool,
    pub methods: Vec<Method>,
}

#[derive(Default)]
pub struct File {
    /// From the module's folder.
    pub path: String,
    pub dotted: String,
    pub broken: Option<Broken>,
    pub imports: Vec<Import>,
    pub classes: Vec<Class>,
    pub functions: Vec<Method>,
    /// Its last statement is its last class.
    pub ends_in_class: bool,
}

pub struct Suite {
    pub files: Vec<File>,
}

struct Habits<'t>(&'t Text, &'t mut Method);

impl<'a> StatementVisitor<'a> for Habits<'_> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        let habit = match stmt {
            Stmt::If(branch) if !branch.elif_else_clauses.is_empty() => Some(Habit::Branch),
            Stmt::Try(attempt)
                if !attempt.handlers.is_empty() && !self.1.source.contains("assertRaises") =>
            {
                Some(Habit::Catch)
            }
            Stmt::Assert(assertion) => {
                self.1.assertions += 1;
                (Literal::plain(&assertion.test).truth() == Some(true)).then_some(Habit::AlwaysTrue)
            }
            _ => None,
        };
        self.1
            .habits
            .extend(habit.map(|habit| (habit, self.0.line(stmt.start()))));
        statement_visitor::walk_stmt(self, stmt);
    }
}

fn is_skip(decorators: &[ruff_python_ast::Decorator]) -> bool {
    decorators.iter().any(|one| {
        last_name(
            one.expression
                .as_call_expr()
                .map_or(&one.expression, |call| &call.func),
        ) == "skip"
    })
}

fn method(text: &Text, definition: &StmtFunctionDef, is_class_skipped: bool) -> Method {
    let body: Vec<_> = definition
        .body
        .iter()
        .filter(|stmt| {
            !stmt.is_pass_stmt()
                && !stmt
                    .as_expr_stmt()
                    .is_some_and(|only| only.value.is_literal_expr())
        })
        .collect();
    let code = |node: &dyn Ranged| &text.content[node.range()];
    let mut method = Method {
        name: definition.name.to_string(),
        line: text.line(definition.name.start()),
        source: (text.line(definition.start())..=text.line(definition.end()))
            .map(|line| text.on_line(line).trim_end())
            .collect::<Vec<_>>()
            .join("\n"),
        is_skipped: is_class_skipped
            || is_skip(&definition.decorator_list)
            || body
                .first()
                .is_some_and(|first| code(*first).starts_with("self.skipTest")),
        is_stub: body
            .first()
            .is_some_and(|first| code(*first).starts_with("raise NotImplementedError")),
        is_empty: body.is_empty(),
        ..Method::default()
    };
    Habits(text, &mut method).visit_body(&definition.body);
    python::each_in_body(&definition.body, |expr| {
        let Expr::Call(call) = expr else { return };
        let (name, arguments) = (last_name(&call.func), &call.arguments.args);
        let truth = || {
            arguments
                .first()
                .and_then(|first| Literal::plain(first).truth())
        };
        let habit = match name {
            "commit"
                if regex!(r"\bcr\.commit$").is_match(code(&*call.func))
                    && regex!(r"^(self|cls)\.").is_match(code(&*call.func)) =>
            {
                Some(Habit::Commit)
            }
            "sleep" => Some(Habit::Sleep),
            "assertTrue" if truth() == Some(true) => Some(Habit::AlwaysTrue),
            "assertFalse" if truth() == Some(false) => Some(Habit::AlwaysTrue),
            "assertEqual" | "assertIs"
                if arguments.len() > 1
                    && !code(&arguments[0]).contains('(')
                    && code(&arguments[0]) == code(&arguments[1]) =>
            {
                Some(Habit::AlwaysTrue)
            }
            _ => None,
        };
        method
            .habits
            .extend(habit.map(|habit| (habit, text.line(call.start()))));
        let is_tour = name.contains("tour") && name.starts_with("start") || name == "browser_js";
        method.has_tour |= is_tour;
        method.assertions += usize::from(
            is_tour || name == "fail" || name.trim_start_matches('_').starts_with("assert"),
        );
        match &*call.func {
            Expr::Attribute(member)
                if last_name(&member.value) == "self"
                    || code(&*member.value).starts_with("super(") =>
            {
                method.calls.push((name.to_owned(), true))
            }
            Expr::Name(_) => method.calls.push((name.to_owned(), false)),
            _ => {}
        }
    });
    method
}

fn read(dir: &Path, module: &str, path: String) -> File {
    let dotted = format!(
        "odoo.addons.{module}.{}",
        path.trim_end_matches(".py")
            .trim_end_matches("/__init__")
            .replace('/', ".")
    );
    let parsed = Text::read(&dir.join(&path), Language::Python)
        .and_then(|text| Ok((python::tree(&text)?, text)));
    let (tree, text) = match parsed {
        Ok(parsed) => parsed,
        Err(broken) => {
            return File {
                path,
                dotted,
                broken: Some(broken),
                ..File::default()
            };
        }
    };
    let (own, body) = (
        Name {
            dotted: &dotted,
            is_package: path.ends_with("__init__.py"),
        },
        tree.suite(),
    );
    let nested = body
        .iter()
        .flat_map(python::blocks)
        .flatten()
        .map(|stmt| (stmt, true));
    let statements: Vec<_> = body
        .iter()
        .map(|stmt| (stmt, false))
        .chain(nested)
        .collect();
    let imports: Vec<_> = statements
        .iter()
        .flat_map(|(stmt, is_guarded)| {
            Import::all_of(stmt, own, text.line(stmt.start()), *is_guarded)
        })
        .collect();
    let qualify = |base: &Expr| {
        let (root, rest) = python::chain(base)?;
        let root = imports
            .iter()
            .rfind(|(_, bound, _)| bound == root)
            .map_or_else(|| format!("{dotted}.{root}"), |(.., path)| path.clone());
        Some(
            rest.into_iter()
                .fold(root, |path, part| format!("{path}.{part}")),
        )
    };
    let class = |class: &StmtClassDef| Class {
        name: class.name.to_string(),
        line: text.line(class.name.start()),
        bases: class
            .bases()
            .iter()
            .filter(|base| last_name(base) != "object")
            .map(|base| qualify(base).unwrap_or_default())
            .collect(),
        is_tagged: class
            .decorator_list
            .iter()
            .any(|one| text.content[one.range()].contains("tagged")),
        methods: class
            .body
            .iter()
            .filter_map(Stmt::as_function_def_stmt)
            .map(|definition| method(&text, definition, is_skip(&class.decorator_list)))
            .collect(),
    };
    File {
        classes: statements
            .iter()
            .filter_map(|(stmt, _)| stmt.as_class_def_stmt())
            .map(class)
            .collect(),
        functions: body
            .iter()
            .filter_map(Stmt::as_function_def_stmt)
            .map(|definition| method(&text, definition, false))
            .collect(),
        ends_in_class: body.last().is_some_and(Stmt::is_class_def_stmt),
        imports: imports.iter().map(|(import, ..)| import.clone()).collect(),
        broken: None,
        path,
        dotted,
    }
}

impl Suite {
    pub fn read(dir: &Path) -> Self {
        let module = dir.file_name().unwrap_or_default().to_string_lossy();
        let paths = super::files_of(&dir.join("tests"), &|_| true)
            .into_iter()
            .filter(|path| path.ends_with(".py"))
            .map(|path| format!("tests/{path}"));
        let paths: Vec<_> = paths.collect();
        Self {
            files: super::on_workers(|| {
                paths
                    .into_par_iter()
                    .map(|path| read(dir, &module, path))
                    .collect()
            }),
        }
    }

    pub fn classes(&self) -> impl Iterator<Item = (&File, &Class)> {
        self.files
            .iter()
            .flat_map(|file| file.classes.iter().map(move |class| (file, class)))
    }

    pub fn tests(&self) -> impl Iterator<Item = (&File, &Class, &Method)> {
        self.classes().flat_map(|(file, class)| {
            class
                .methods
                .iter()
                .filter(|method| method.is_test())
                .map(move |method| (file, class, method))
        })
    }

    fn named<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'s Method> {
        let all = self.files.iter().flat_map(|file| {
            file.classes
                .iter()
                .flat_map(|class| &class.methods)
                .chain(&file.functions)
        });
        all.filter(move |method| method.name == name)
    }

    /// The method, and the suite's own helpers that it calls.
    pub fn reached_from<'s>(&'s self, method: &'s Method) -> Vec<&'s Method> {
        let (mut all, mut at) = (vec![method], 0);
        while let Some(caller) = all.get(at).copied().filter(|_| at < 200) {
            for helper in caller.calls.iter().flat_map(|(name, _)| self.named(name)) {
                if !all.iter().any(|known| std::ptr::eq(*known, helper)) {
                    all.push(helper);
                }
            }
            at += 1;
        }
        all
    }

    /// Whether it can fail by an assertion: its own, a helper's, or perhaps one in a helper of another module.
    pub fn may_assert(&self, method: &Method) -> bool {
        let is_plain = regex!(
            r"^(subTest|patch|addCleanup|startPatcher|ref|browse_ref|authenticate|url_open|with_user|skipTest|setUp|logout)$"
        );
        let is_foreign = |(name, is_method): &(String, bool)| {
            *is_method
                && !is_plain.is_match(name)
                && (self.named(name).next().is_none() || *name == method.name)
        };
        let can_fail = |method: &&Method| {
            method.assertions
                > method
                    .habits
                    .iter()
                    .filter(|(habit, _)| *habit == Habit::AlwaysTrue)
                    .count()
        };
        self.reached_from(method)
            .iter()
            .any(|one| can_fail(one) || one.calls.iter().any(is_foreign))
    }
}
