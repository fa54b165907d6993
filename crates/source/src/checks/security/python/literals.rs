//! Strings that are secrets, by the name that they are given or by their form.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{CmpOp, Expr, ExprCall, ExprCompare, Parameters, Stmt};

use super::syntax::name_of;
use super::unit::Unit;
use crate::addons::python::last_name;
use crate::checks::Finding;
use crate::checks::security::secrets;

/// A shorter text that something is compared with is taken to be a kind or a state.
const MIN_COMPARED_BYTES: usize = 8;

pub fn scan(unit: &Unit) -> Vec<Finding> {
    let mut literals = Literals {
        unit,
        findings: Vec::new(),
    };
    literals.visit_body(unit.body);
    literals.findings
}

struct Literals<'a> {
    unit: &'a Unit<'a>,
    findings: Vec<Finding>,
}

impl Literals<'_> {
    /// Checks the literals that an expression gives to a name.
    fn check_given(&mut self, name: &str, value: &Expr) {
        match value {
            Expr::StringLiteral(text) => self.check_text(name, value, text.value.to_str()),
            Expr::BytesLiteral(literal) => {
                let bytes: Vec<_> = literal.value.bytes().collect();
                self.check_text(name, value, &String::from_utf8_lossy(&bytes));
            }
            Expr::BoolOp(choice) => {
                for fallback in &choice.values {
                    self.check_given(name, fallback);
                }
            }
            // As in `auth=(user, password)`.
            Expr::Tuple(pair) if name == "auth" && pair.len() == 2 => {
                self.check_given("password", &pair.elts[1]);
            }
            Expr::Call(field) if matches!(last_name(&field.func), "Char" | "Text") => {
                if let Some(default) = field.arguments.find_keyword("default") {
                    self.check_given(name, &default.value);
                }
            }
            _ => {}
        }
    }

    fn check_text(&mut self, name: &str, literal: &Expr, text: &str) {
        let line = self.unit.line(literal);
        self.findings
            .extend(secrets::by_name(self.unit.file(), line, name, text));
    }

    fn check_comparison(&mut self, comparison: &ExprCompare) {
        let right = &comparison.comparators[0];
        let is_equality = matches!(comparison.ops[0], CmpOp::Eq | CmpOp::NotEq);
        if is_equality && name_of(right).len() >= MIN_COMPARED_BYTES {
            self.check_given(name_of(&comparison.left), right);
        }
    }

    fn check_call(&mut self, call: &ExprCall) {
        for keyword in &call.arguments.keywords {
            self.check_given(keyword.arg.as_deref().unwrap_or_default(), &keyword.value);
        }
        match (last_name(&call.func), &*call.arguments.args) {
            ("get" | "getenv" | "get_param" | "set_param" | "setdefault", [name, value]) => {
                self.check_given(name_of(name), value);
            }
            ("login" | "HTTPBasicAuth" | "HTTPDigestAuth", [_, password]) => {
                self.check_given("password", password);
            }
            ("new" | "HMAC", [key, ..]) if self.unit.path(&call.func).starts_with("hmac.") => {
                self.check_given("secret", key);
            }
            ("Fernet", [key]) => self.check_given("secret", key),
            _ => {}
        }
    }
}

impl<'a> Visitor<'a> for Literals<'_> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::Assign(assign) => {
                for target in &assign.targets {
                    self.check_given(name_of(target), &assign.value);
                }
            }
            Stmt::AnnAssign(assign) => {
                if let Some(value) = &assign.value {
                    self.check_given(name_of(&assign.target), value);
                }
            }
            // A docstring's examples are no secrets.
            Stmt::Expr(text) if text.value.is_string_literal_expr() => return,
            _ => {}
        }
        visitor::walk_stmt(self, stmt);
    }

    fn visit_parameters(&mut self, parameters: &'a Parameters) {
        for parameter in parameters.iter_non_variadic_params() {
            if let Some(default) = &parameter.default {
                self.check_given(parameter.name(), default);
            }
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::StringLiteral(text) => {
                let line = self.unit.line(expr);
                self.findings.extend(secrets::by_form(
                    self.unit.file(),
                    line,
                    text.value.to_str(),
                ));
            }
            Expr::Dict(dict) => {
                for item in &dict.items {
                    if let Some(key) = &item.key {
                        self.check_given(name_of(key), &item.value);
                    }
                }
            }
            Expr::Compare(comparison) => self.check_comparison(comparison),
            Expr::Call(call) => self.check_call(call),
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }
}
