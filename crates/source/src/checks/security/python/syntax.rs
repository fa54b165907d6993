//! Small questions about Python's syntax tree.

use ruff_python_ast::{Expr, Parameter, Stmt, StmtClassDef, StmtFunctionDef};

use crate::addons::python::last_name;

/// The name of a variable, an attribute, an item or a key.
pub fn name_of(expr: &Expr) -> &str {
    match expr {
        Expr::StringLiteral(text) => text.value.to_str(),
        Expr::Subscript(item) => text_of(&item.slice).unwrap_or_default(),
        _ => last_name(expr),
    }
}

/// The text of a string literal.
pub fn text_of(expr: &Expr) -> Option<&str> {
    Some(expr.as_string_literal_expr()?.value.to_str())
}

/// `a.b` of `a.b.c`.
pub fn holder_of(expr: &Expr) -> Option<&Expr> {
    Some(&expr.as_attribute_expr()?.value)
}

/// Whether it is the parameter that takes a method's object or class.
pub fn is_self(parameter: &str) -> bool {
    matches!(parameter, "self" | "cls")
}

/// Whether a function's `*args` or `**kwargs` is there, and has this name.
pub fn is_named(variadic: Option<&Parameter>, name: &str) -> bool {
    variadic.is_some_and(|parameter| parameter.name.as_str() == name)
}

pub fn has_decorator(function: &StmtFunctionDef, name: &str) -> bool {
    function
        .decorator_list
        .iter()
        .any(|decorator| match &decorator.expression {
            Expr::Call(call) => last_name(&call.func) == name,
            plain => last_name(plain) == name,
        })
}

/// What the body of a class first assigns to a name.
pub fn class_attribute<'a>(class: &'a StmtClassDef, name: &str) -> Option<&'a Expr> {
    let mut assignments = class.body.iter().filter_map(Stmt::as_assign_stmt);
    let assignment = assignments.find(|assign| {
        assign
            .targets
            .iter()
            .any(|target| last_name(target) == name)
    })?;
    Some(&assignment.value)
}

pub fn is_model(class: &StmtClassDef) -> bool {
    let has_model_base = class
        .bases()
        .iter()
        .any(|base| last_name(base).ends_with("Model"));
    has_model_base || class_attribute(class, "_inherit").is_some()
}
