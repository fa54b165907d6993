//! Splits a file into the pieces of code that have variables of their own.

use std::slice;

use ruff_python_ast::{Stmt, StmtFunctionDef};

use super::syntax::{is_model, methods, model_of};
use super::values::{Known, Value, Values};
use crate::port::job::Job;

/// A function, or one statement outside all functions.
pub struct Unit<'t, 'j, 'a> {
    pub body: &'t [Stmt],
    pub function: Option<&'t StmtFunctionDef>,
    /// The model of the class in which it stands, if that is certain.
    pub model: Option<&'t str>,
    pub values: Values<'j, 'a>,
}

impl<'t, 'j, 'a> Unit<'t, 'j, 'a> {
    /// Code that stands in no class, and starts with these variables.
    pub fn of_code(job: &'j Job<'a>, body: &'t [Stmt], known: Known) -> Self {
        Self {
            body,
            function: None,
            model: None,
            values: Values::in_body(job, known, body),
        }
    }

    fn of_statement(job: &'j Job<'a>, stmt: &'t Stmt, mut known: Known) -> Self {
        let Stmt::FunctionDef(function) = stmt else {
            return Self::of_code(job, slice::from_ref(stmt), known);
        };
        for parameter in &*function.parameters {
            let name = parameter.name().to_string();
            known.entry(name).or_insert(Value::Unknown);
        }
        Self {
            function: Some(function),
            ..Self::of_code(job, &function.body, known)
        }
    }
}

pub fn of_file<'t, 'j, 'a>(job: &'j Job<'a>, suite: &'t [Stmt]) -> Vec<Unit<'t, 'j, 'a>> {
    let attributes = attributes_in(job, suite);
    let mut units = Vec::new();
    for stmt in suite {
        let Stmt::ClassDef(class) = stmt else {
            units.push(Unit::of_statement(job, stmt, Known::default()));
            continue;
        };
        let model = model_of(class);
        let mut known = attributes.clone();
        if is_model(class) {
            known.insert("self".to_owned(), Value::Records(model.map(str::to_owned)));
        }
        for member in &class.body {
            let unit = Unit::of_statement(job, member, known.clone());
            units.push(Unit { model, ..unit });
        }
    }
    units
}

/// What the file's other classes, which are mostly tests, keep in `self` and `cls`.
fn attributes_in(job: &Job, suite: &[Stmt]) -> Known {
    let classes = suite.iter().filter_map(Stmt::as_class_def_stmt);
    let mut attributes = Known::default();
    for method in classes.filter(|class| !is_model(class)).flat_map(methods) {
        attributes = Values::in_body(job, attributes, &method.body).known;
        attributes.retain(|name, _| name.starts_with('.'));
    }
    attributes
}
