//! Small questions about a syntax tree.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Decorator, ExceptHandler, Expr, Stmt};

/// `a.b.c` as `a` and `[b, c]`.
pub fn chain(mut expr: &Expr) -> Option<(&str, Vec<&str>)> {
    let mut rest = Vec::new();
    while let Expr::Attribute(attribute) = expr {
        rest.push(attribute.attr.as_str());
        expr = &attribute.value;
    }
    rest.reverse();
    Some((expr.as_name_expr()?.id.as_str(), rest))
}

/// The last name of a name or an attribute. Empty for any other expression.
pub fn last_name(expr: &Expr) -> &str {
    match expr {
        Expr::Name(name) => &name.id,
        Expr::Attribute(attribute) => &attribute.attr,
        _ => "",
    }
}

/// `depends` for `@api.depends("name")`, and `model` for `@api.model`.
pub fn decorator_name(decorator: &Decorator) -> &str {
    match &decorator.expression {
        Expr::Call(call) => last_name(&call.func),
        other => last_name(other),
    }
}

/// The blocks inside a compound statement that run in the same scope.
pub fn blocks(stmt: &Stmt) -> Vec<&[Stmt]> {
    let mut blocks: Vec<&[Stmt]> = Vec::new();
    match stmt {
        Stmt::If(branch) => {
            if last_name(&branch.test) != "TYPE_CHECKING" {
                blocks.push(&branch.body);
            }
            for clause in &branch.elif_else_clauses {
                blocks.push(&clause.body);
            }
        }
        Stmt::Try(attempt) => {
            // The handlers come first, so that what the body binds is what counts.
            for ExceptHandler::ExceptHandler(handler) in &attempt.handlers {
                blocks.push(&handler.body);
            }
            blocks.extend([&*attempt.body, &*attempt.orelse, &*attempt.finalbody]);
        }
        Stmt::With(with) => blocks.push(&with.body),
        Stmt::For(each) => blocks.extend([&*each.body, &*each.orelse]),
        Stmt::While(each) => blocks.extend([&*each.body, &*each.orelse]),
        _ => {}
    }
    blocks
}

struct EachExpr<F> {
    visit: F,
}

impl<'a, F: FnMut(&'a Expr)> Visitor<'a> for EachExpr<F> {
    fn visit_expr(&mut self, expr: &'a Expr) {
        (self.visit)(expr);
        visitor::walk_expr(self, expr);
    }
}

/// Calls `visit` on an expression and on all those inside it.
pub fn each_in<'a>(expr: &'a Expr, visit: impl FnMut(&'a Expr)) {
    EachExpr { visit }.visit_expr(expr);
}

/// Calls `visit` on all the expressions in a block.
pub fn each_in_body<'a>(body: &'a [Stmt], visit: impl FnMut(&'a Expr)) {
    EachExpr { visit }.visit_body(body);
}

/// The names that an expression takes from outside.
pub fn free_names(expr: &Expr) -> Vec<&str> {
    let mut used = Vec::new();
    let mut bound = Vec::new();
    each_in(expr, |inner| match inner {
        Expr::Name(name) if name.ctx.is_load() => used.push(name.id.as_str()),
        Expr::Name(name) => bound.push(name.id.as_str()),
        Expr::Lambda(lambda) => {
            if let Some(parameters) = &lambda.parameters {
                bound.extend(parameters.iter().map(|parameter| parameter.name().as_str()));
            }
        }
        _ => {}
    });
    used.retain(|name| !bound.contains(name));
    used
}

/// The value of a string literal.
pub fn string(expr: &Expr) -> Option<&str> {
    Some(expr.as_string_literal_expr()?.value.to_str())
}

/// The items of a list or a tuple.
pub fn items(expr: &Expr) -> Option<&[Expr]> {
    match expr {
        Expr::List(list) => Some(&list.elts),
        Expr::Tuple(tuple) => Some(&tuple.elts),
        _ => None,
    }
}
