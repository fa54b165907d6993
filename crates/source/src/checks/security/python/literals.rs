//! Strings that are secrets, by the name that they are given or by their form.

use ruff_python_ast::visitor::{
    Visitor, {self},
};
use ruff_python_ast::{Expr, Parameters, Stmt};

use super::super::secrets;
use super::Unit;
use crate::addons::python::last_name;
use crate::checks::Finding;

/// The name of a variable, an attribute, an item or a key.
pub fn name_of(expr: &Expr) -> &str {
    match expr {
        Expr::StringLiteral(text) => text.value.to_str(),
        Expr::Subscript(item) => item
            .slice
            .as_string_literal_expr()
            .map_or("", |key| key.value.to_str()),
        _ => last_name(expr),
    }
}

struct Literals<'u, 'a>(&'u Unit<'a>, Vec<Finding>);

pub(super) fn scan(unit: &Unit) -> Vec<Finding> {
    let mut literals = Literals(unit, Vec::new());
    literals.visit_body(unit.body);
    literals.1
}

impl Literals<'_, '_> {
    fn given(&mut self, name: &str, value: &Expr) {
        let mut found = |text: &str| {
            self.1
                .extend(secrets::named(self.0.file, self.0.line(value), name, text))
        };
        match value {
            Expr::StringLiteral(text) => found(text.value.to_str()),
            Expr::BytesLiteral(bytes) => found(&String::from_utf8_lossy(
                &bytes.value.bytes().collect::<Vec<_>>(),
            )),
            Expr::BoolOp(choice) => choice
                .values
                .iter()
                .for_each(|fallback| self.given(name, fallback)),
            Expr::Tuple(pair) if name == "auth" && pair.len() == 2 => {
                self.given("password", &pair.elts[1])
            }
            Expr::Call(call) if matches!(last_name(&call.func), "Char" | "Text") => call
                .arguments
                .find_keyword("default")
                .into_iter()
                .for_each(|default| self.given(name, &default.value)),
            _ => {}
        }
    }
}

impl<'a> Visitor<'a> for Literals<'_, '_> {
    fn visit_stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            Stmt::Assign(assign) => assign
                .targets
                .iter()
                .for_each(|target| self.given(name_of(target), &assign.value)),
            Stmt::AnnAssign(assign) => assign
                .value
                .iter()
                .for_each(|value| self.given(name_of(&assign.target), value)),
            // A docstring's examples are no secrets.
            Stmt::Expr(text) if text.value.is_string_literal_expr() => return,
            _ => {}
        }
        visitor::walk_stmt(self, stmt);
    }

    fn visit_parameters(&mut self, parameters: &'a Parameters) {
        parameters.iter_non_variadic_params().for_each(|one| {
            one.default
                .iter()
                .for_each(|default| self.given(one.name(), default))
        });
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::StringLiteral(text) => self.1.extend(secrets::by_form(
                self.0.file,
                self.0.line(expr),
                text.value.to_str(),
            )),
            Expr::Dict(dict) => dict.items.iter().for_each(|item| {
                item.key
                    .iter()
                    .for_each(|key| self.given(name_of(key), &item.value))
            }),
            Expr::Compare(comparison)
                if (comparison.ops[0].is_eq() || comparison.ops[0].is_not_eq())
                    && name_of(&comparison.comparators[0]).len() >= 8 =>
            {
                self.given(name_of(&comparison.left), &comparison.comparators[0])
            }
            Expr::Call(call) => {
                call.arguments.keywords.iter().for_each(|keyword| {
                    self.given(keyword.arg.as_deref().unwrap_or_default(), &keyword.value)
                });
                match (last_name(&call.func), &*call.arguments.args) {
                    (
                        "get" | "getenv" | "get_param" | "set_param" | "setdefault",
                        [name, value],
                    ) => self.given(name_of(name), value),
                    ("login" | "HTTPBasicAuth" | "HTTPDigestAuth", [_, password]) => {
                        self.given("password", password)
                    }
                    ("new" | "HMAC", [key, ..]) if self.0.path(&call.func).starts_with("hmac.") => {
                        self.given("secret", key)
                    }
                    ("Fernet", [key]) => self.given("secret", key),
                    _ => {}
                }
            }
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }
}
