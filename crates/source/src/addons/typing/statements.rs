//! Follows variables through statements.

use ruff_python_ast::visitor;
use ruff_python_ast::{
    ExceptHandler, Expr, Stmt, StmtFor, StmtFunctionDef, StmtIf, StmtTry, StmtWith,
};

use super::expressions::Parts;
use super::reader::Reader;
use super::reading::Access;
use super::value::{Count, Type};
use super::variables::{Variable, Variables};
use crate::addons::model_kind::ModelKind;
use crate::addons::python::{blocks, each_in, last_name};

impl<'a, 'e> Reader<'_, 'a, 'e> {
    pub(super) fn block(&mut self, body: &'e [Stmt]) {
        for stmt in body {
            self.statement(stmt);
        }
    }

    fn statement(&mut self, stmt: &'e Stmt) {
        match stmt {
            Stmt::Assign(assign) => {
                let value = self.evaluate(&assign.value);
                for target in &assign.targets {
                    self.bind(target, value.clone(), Some(&assign.value));
                }
            }
            Stmt::AnnAssign(assign) => {
                if let Some(written) = &assign.value {
                    let value = self.evaluate(written);
                    self.bind(&assign.target, value, Some(written));
                }
            }
            Stmt::AugAssign(assign) => {
                self.evaluate(&assign.value);
                self.change(&assign.target);
                self.add_to(&assign.target, None, &assign.value);
            }
            Stmt::Return(leave) => {
                if let Some(value) = &leave.value {
                    self.evaluate(value);
                    self.reading.returned.push(value);
                }
            }
            Stmt::Delete(delete) => {
                for item in delete.targets.iter().filter_map(Expr::as_subscript_expr) {
                    self.forget(&item.value);
                }
            }
            Stmt::If(branch) => self.branches(branch),
            Stmt::For(each) => self.for_loop(each),
            Stmt::While(each) => {
                self.forget_assigned(&each.body);
                self.evaluate(&each.test);
                self.optional_block(&each.body);
                self.optional_block(&each.orelse);
            }
            Stmt::Try(attempt) => self.attempt(attempt),
            Stmt::With(with) => self.with(with),
            Stmt::FunctionDef(function) => self.inner_function(function),
            Stmt::Expr(_) | Stmt::Raise(_) | Stmt::Assert(_) => {
                visitor::walk_stmt(&mut Parts(self), stmt);
            }
            // A pattern can bind any name.
            Stmt::Match(choice) => {
                self.evaluate(&choice.subject);
                for case in &choice.cases {
                    self.variables.keep(is_self);
                    self.block(&case.body);
                }
                self.variables.keep(is_self);
            }
            _ => {}
        }
    }

    /// `target += …`, which keeps records what they are.
    fn change(&mut self, target: &'e Expr) {
        match self.evaluate(target) {
            Type::Records(_) => self.recount(target, |_| Count::Unknown),
            Type::Written(_) => {}
            _ => self.forget(target),
        }
    }

    fn optional_block(&mut self, body: &'e [Stmt]) {
        if !body.is_empty() {
            let without = self.variables.clone();
            self.block(body);
            self.variables.join(&without);
        }
    }

    fn branches(&mut self, branch: &'e StmtIf) {
        let clauses = branch.elif_else_clauses.iter();
        let others = clauses.map(|clause| (clause.test.as_ref(), &*clause.body));
        let mut ends: Vec<Variables> = Vec::new();
        let mut has_else = false;
        for (test, body) in [(Some(&*branch.test), &*branch.body)]
            .into_iter()
            .chain(others)
        {
            match test {
                Some(test) => self.condition(test),
                None => has_else = true,
            }
            let before = self.variables.clone();
            self.block(body);
            let end = std::mem::replace(&mut self.variables, before);
            if !leaves(body) {
                ends.push(end);
            }
        }
        if has_else && let Some(end) = ends.pop() {
            self.variables = end;
        }
        for end in &ends {
            self.variables.join(end);
        }
    }

    /// A flag that is computed for each user, such as `is_manager`, may be a test of their rights.
    fn condition(&mut self, test: &'e Expr) {
        let earlier = self.reading.accesses.len();
        self.evaluate(test);
        let is_flag = |access: &Access<'a, 'e>| {
            let field = self
                .scope
                .optional_field(&access.records.model, access.name());
            field.is_some_and(|field| field.is_computed_flag())
        };
        self.has_asked_rights =
            self.has_asked_rights || self.reading.accesses[earlier..].iter().any(is_flag);
    }

    fn for_loop(&mut self, each: &'e StmtFor) {
        let all = self.evaluate(&each.iter);
        self.forget_assigned(&each.body);
        let before = self.variables.clone();
        // Who loops over records expects several.
        if last_name(&each.iter) == "self"
            && matches!(&all, Type::Records(one) if one.model.kind == Some(ModelKind::Regular))
        {
            self.recount(&each.iter, |count| match count {
                Count::One => Count::One,
                Count::Several | Count::Unknown => Count::Several,
            });
        }
        self.bind_item(&each.target, all);
        self.block(&each.body);
        self.variables.join(&before);
        self.optional_block(&each.orelse);
    }

    /// A later round of a loop may see what an earlier one assigned.
    fn forget_assigned(&mut self, body: &'e [Stmt]) {
        for stmt in body {
            match stmt {
                Stmt::Assign(assign) => {
                    for target in &assign.targets {
                        each_in(target, |part| self.forget_if_stored(part));
                    }
                }
                Stmt::AugAssign(assign) => self.recount(&assign.target, |_| Count::Unknown),
                _ => {
                    for inner in blocks(stmt) {
                        self.forget_assigned(inner);
                    }
                }
            }
        }
    }

    fn forget_if_stored(&mut self, expr: &'e Expr) {
        let is_stored = match expr {
            Expr::Name(name) => name.ctx.is_store() && name.id != "self",
            Expr::Attribute(attribute) => attribute.ctx.is_store(),
            _ => false,
        };
        if is_stored {
            self.forget(expr);
        }
    }

    fn attempt(&mut self, attempt: &'e StmtTry) {
        let outer = self.expects_failure;
        self.expects_failure |= attempt.handlers.iter().any(catches_mistakes);
        let before = self.variables.clone();
        self.block(&attempt.body);
        self.expects_failure = outer;
        self.block(&attempt.orelse);
        for ExceptHandler::ExceptHandler(handler) in &attempt.handlers {
            let without = self.variables.clone();
            self.variables.join(&before);
            if let Some(name) = &handler.name {
                self.variables.set(Variable::Local(name), Type::Unknown);
            }
            self.block(&handler.body);
            if leaves(&handler.body) {
                self.variables = without;
            } else {
                self.variables.join(&without);
            }
        }
        self.block(&attempt.finalbody);
    }

    fn with(&mut self, with: &'e StmtWith) {
        let outer = self.expects_failure;
        for item in &with.items {
            self.evaluate(&item.context_expr);
            if let Expr::Call(call) = &item.context_expr {
                let name = last_name(&call.func);
                self.expects_failure |= name.starts_with("assertRaises")
                    || matches!(name, "suppress" | "assertWarns" | "catch_warnings");
            }
            if let Some(target) = &item.optional_vars {
                self.bind(target, Type::Unknown, None);
            }
        }
        self.block(&with.body);
        self.expects_failure = outer;
    }

    /// It runs later, when the other variables may hold something else.
    fn inner_function(&mut self, function: &'e StmtFunctionDef) {
        let outer = self.variables.clone();
        let returned = self.reading.returned.len();
        self.variables.keep(is_self);
        for parameter in &function.parameters {
            let variable = Variable::Local(parameter.name());
            self.variables.set(variable, Type::Unknown);
        }
        self.block(&function.body);
        self.reading.returned.truncate(returned);
        self.variables = outer;
    }
}

fn is_self(variable: Variable) -> bool {
    variable == Variable::Local("self")
}

/// Whether the code after the block is never reached from it.
fn leaves(body: &[Stmt]) -> bool {
    matches!(body.last(), Some(Stmt::Return(_) | Stmt::Raise(_)))
}

/// Whether the handler foresees a missing name or a missing right. One that takes every error
/// foresees nothing: it only hides the fault.
fn catches_mistakes(handler: &ExceptHandler) -> bool {
    let ExceptHandler::ExceptHandler(handler) = handler;
    let mut catches = false;
    if let Some(caught) = &handler.type_ {
        each_in(caught, |part| {
            catches |= matches!(
                last_name(part),
                "AttributeError" | "KeyError" | "AccessError" | "ZeroDivisionError"
            );
        });
    }
    catches
}
