//! Small questions about Python's syntax tree, with positions.

use ruff_python_ast::statement_visitor::{self, StatementVisitor};
use ruff_python_ast::{Expr, ExprCall, ExprDict, Stmt, StmtClassDef, StmtFunctionDef};
use ruff_text_size::Ranged;

use crate::addons::python::{self, each_in_body};
use crate::port::edits::Span;

pub fn span(node: &impl Ranged) -> Span {
    node.range().into()
}

pub fn text_of(expr: &Expr) -> Option<&str> {
    Some(expr.as_string_literal_expr()?.value.to_str())
}

/// What is between the quotes of a string, if it is written in one piece and without escapes.
pub fn content(expr: &Expr, source: &str) -> Option<Span> {
    let [only] = expr.as_string_literal_expr()?.value.as_slice() else {
        return None;
    };
    let inside: Span = only.content_range().into();
    (!source[inside.clone()].contains('\\')).then_some(inside)
}

/// The items of a list or a tuple. Any other expression has none.
pub fn items(expr: &Expr) -> &[Expr] {
    match expr {
        Expr::List(list) => &list.elts,
        Expr::Tuple(tuple) => &tuple.elts,
        _ => &[],
    }
}

/// The key and the value of a dictionary's entry.
pub fn entry<'t>(dict: &'t ExprDict, name: &str) -> Option<(&'t Expr, &'t Expr)> {
    let mut entries = dict.items.iter().rev();
    entries.find_map(|item| {
        let key = item.key.as_ref()?;
        (text_of(key)? == name).then_some((key, &item.value))
    })
}

pub fn name_of(expr: &Expr) -> Option<&str> {
    Some(expr.as_name_expr()?.id.as_str())
}

/// The receiver and the name of the method that is called.
pub fn method_of(call: &ExprCall) -> Option<(&Expr, &str)> {
    let attribute = call.func.as_attribute_expr()?;
    Some((&attribute.value, attribute.attr.as_str()))
}

pub fn is_super(expr: &Expr) -> bool {
    let call = expr.as_call_expr();
    call.is_some_and(|call| name_of(&call.func) == Some("super"))
}

/// The name and the value of `name = value`.
pub fn assignment(stmt: &Stmt) -> Option<(&Expr, &Expr)> {
    let assign = stmt.as_assign_stmt()?;
    match assign.targets.as_slice() {
        [target] if target.is_name_expr() => Some((target, &assign.value)),
        _ => None,
    }
}

/// The value that a class gives one of its attributes.
pub fn class_attribute<'t>(class: &'t StmtClassDef, name: &str) -> Option<&'t Expr> {
    let mut assignments = class.body.iter().filter_map(assignment);
    let found = assignments.find(|(target, _)| name_of(target) == Some(name));
    found.map(|(_, value)| value)
}

pub fn is_model(class: &StmtClassDef) -> bool {
    let mut bases = class.bases().iter().map(python::last_name);
    bases.any(|base| matches!(base, "Model" | "TransientModel" | "AbstractModel"))
        || class_attribute(class, "_inherit").is_some()
}

/// The classes of models, wherever they stand.
pub fn model_classes(suite: &[Stmt]) -> Vec<&StmtClassDef> {
    let classes = statements(suite)
        .into_iter()
        .filter_map(Stmt::as_class_def_stmt);
    classes.filter(|class| is_model(class)).collect()
}

pub fn methods(class: &StmtClassDef) -> impl Iterator<Item = &StmtFunctionDef> {
    class.body.iter().filter_map(Stmt::as_function_def_stmt)
}

/// A function's statements, without its docstring.
pub fn code_of(function: &StmtFunctionDef) -> &[Stmt] {
    match &function.body[..] {
        [Stmt::Expr(first), rest @ ..] if first.value.is_string_literal_expr() => rest,
        all => all,
    }
}

struct AllStatements<'t>(Vec<&'t Stmt>);

impl<'t> StatementVisitor<'t> for AllStatements<'t> {
    fn visit_stmt(&mut self, stmt: &'t Stmt) {
        self.0.push(stmt);
        statement_visitor::walk_stmt(self, stmt);
    }
}

/// The statements of a block and of all blocks inside it.
pub fn statements(body: &[Stmt]) -> Vec<&Stmt> {
    let mut all = AllStatements(Vec::new());
    all.visit_body(body);
    all.0
}

/// The expressions of a block, each before those inside it.
pub fn expressions(body: &[Stmt]) -> Vec<&Expr> {
    let mut all = Vec::new();
    each_in_body(body, |expr| all.push(expr));
    all
}

/// Each place where a block reads or assigns a variable.
pub fn uses_of<'t>(body: &'t [Stmt], name: &str) -> Vec<&'t Expr> {
    let mut uses = expressions(body);
    uses.retain(|expr| name_of(expr) == Some(name));
    uses
}

pub fn is_assigned(body: &[Stmt], name: &str) -> bool {
    let mut uses = uses_of(body, name)
        .into_iter()
        .filter_map(Expr::as_name_expr);
    uses.any(|used| !used.ctx.is_load())
}

/// The name of the model that a class makes or extends, if that is certain.
pub fn model_of(class: &StmtClassDef) -> Option<&str> {
    let named = class_attribute(class, "_name").or_else(|| class_attribute(class, "_inherit"))?;
    match items(named) {
        [only] => text_of(only),
        _ => text_of(named),
    }
}
