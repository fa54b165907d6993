//! Which model a Python value is, as far as one function shows it.
//!
//! The order of statements does not count. A variable has a model only if every assignment in the
//! function gives it that one.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Comprehension, Expr, ExprAttribute, ExprCall, Parameter, Stmt};
use rustc_hash::FxHashMap;

use super::syntax::{method_of, name_of, text_of};
use crate::port::job::Job;

/// The methods whose result is of the model on which they are called.
const SAME_MODEL: &str = "browse search search_fetch create new copy exists ensure_one filtered \
    filtered_domain sorted sudo with_context with_user with_company with_env with_prefetch union";

#[derive(Clone, PartialEq, Eq)]
pub enum Value {
    /// With their model, if that is certain.
    Records(Option<String>),
    Environment,
    Unknown,
}

impl Value {
    pub fn of_model(model: &str) -> Self {
        Self::Records(Some(model.to_owned()))
    }

    pub fn model(self) -> Option<String> {
        match self {
            Self::Records(model) => model,
            Self::Environment | Self::Unknown => None,
        }
    }
}

/// The values of variables by name, and of a test's attributes as `.name`.
pub type Known = FxHashMap<String, Value>;

pub struct Values<'j, 'a> {
    job: &'j Job<'a>,
    pub known: Known,
}

impl<'j, 'a> Values<'j, 'a> {
    /// What holds in `body`, which starts with `known`.
    pub fn in_body(job: &'j Job<'a>, known: Known, body: &[Stmt]) -> Self {
        let mut values = Self { job, known };
        // The second round spreads the doubts that the first has found.
        values.visit_body(body);
        values.visit_body(body);
        values
    }

    pub fn of(&self, expr: &Expr) -> Value {
        match expr {
            Expr::Name(name) if name.id == "env" => Value::Environment,
            Expr::Name(name) => self.named(&name.id),
            Expr::Attribute(attribute) => self.of_attribute(attribute),
            Expr::Call(call) => self.of_call(call),
            Expr::Subscript(subscript) => match (self.of(&subscript.value), &*subscript.slice) {
                (Value::Environment, model) => Value::Records(text_of(model).map(str::to_owned)),
                (records, Expr::Slice(_) | Expr::NumberLiteral(_) | Expr::UnaryOp(_)) => records,
                _ => Value::Unknown,
            },
            Expr::BinOp(operation) => self.of(&operation.left),
            _ => Value::Unknown,
        }
    }

    pub fn model_of(&self, expr: &Expr) -> Option<String> {
        self.of(expr).model()
    }

    pub fn is_records(&self, expr: &Expr) -> bool {
        matches!(self.of(expr), Value::Records(_))
    }

    fn named(&self, name: &str) -> Value {
        self.known.get(name).cloned().unwrap_or(Value::Unknown)
    }

    fn of_attribute(&self, attribute: &ExprAttribute) -> Value {
        let name = attribute.attr.as_str();
        match (self.of(&attribute.value), name) {
            (_, "env") => Value::Environment,
            (Value::Environment, "user") => Value::of_model("res.users"),
            (Value::Environment, "company" | "companies") => Value::of_model("res.company"),
            (records @ Value::Records(_), "_origin") => records,
            (Value::Records(Some(model)), _) => self.at_end_of(model, name),
            (Value::Unknown, _) if is_own_object(&attribute.value) => {
                self.named(&format!(".{name}"))
            }
            _ => Value::Unknown,
        }
    }

    fn at_end_of(&self, model: String, path: &str) -> Value {
        let mut fields = path.split('.');
        let end = fields.try_fold(model, |model, field| self.job.comodel(&model, field));
        end.map_or(Value::Unknown, |model| Value::Records(Some(model)))
    }

    fn of_call(&self, call: &ExprCall) -> Value {
        if name_of(&call.func) == Some("super") {
            return self.named("self");
        }
        if name_of(&call.func) == Some("new_test_user") {
            return Value::of_model("res.users");
        }
        let Some((receiver, method)) = method_of(call) else {
            return Value::Unknown;
        };
        let first = call.arguments.args.first().and_then(text_of);
        match (self.of(receiver), method, first) {
            (Value::Environment, "ref", Some(id)) => {
                Value::Records(self.job.model_of_record(id).map(str::to_owned))
            }
            (Value::Records(Some(model)), "mapped", Some(path)) => self.at_end_of(model, path),
            (records @ Value::Records(_), ..) if keeps_model(method) => records,
            _ => Value::Unknown,
        }
    }

    fn bind(&mut self, name: String, value: Value) {
        let agreed = match (self.known.get(&name), value) {
            (None, value) => value,
            (Some(earlier), value) if *earlier == value => value,
            (Some(Value::Records(_)), Value::Records(_)) => Value::Records(None),
            _ => Value::Unknown,
        };
        self.known.insert(name, agreed);
    }

    fn assign(&mut self, target: &Expr, source: &Expr) {
        let value = self.of(source);
        match target {
            Expr::Name(name) => self.bind(name.id.to_string(), value),
            Expr::Attribute(attribute) if is_own_object(&attribute.value) => {
                self.bind(format!(".{}", attribute.attr), value);
            }
            _ => self.visit_expr(target),
        }
    }

    /// In `records.filtered(lambda one: …)`, gives `one` the model. False for any other call.
    fn visit_filter(&mut self, call: &ExprCall) -> bool {
        if let Some((receiver, "filtered" | "mapped" | "sorted")) = method_of(call)
            && let Some(Expr::Lambda(lambda)) = call.arguments.find_argument_value("key", 0)
            && let Some(parameters) = &lambda.parameters
            && let [only] = &parameters.args[..]
        {
            self.visit_expr(receiver);
            self.bind(only.name().to_string(), self.of(receiver));
            self.visit_expr(&lambda.body);
            return true;
        }
        false
    }
}

impl<'t> Visitor<'t> for Values<'_, '_> {
    fn visit_stmt(&mut self, stmt: &'t Stmt) {
        match stmt {
            // A variable that starts as `None` or `False` is not used as a record while it is.
            Stmt::Assign(assign)
                if matches!(
                    *assign.value,
                    Expr::NoneLiteral(_) | Expr::BooleanLiteral(_)
                ) => {}
            Stmt::Assign(assign) => {
                self.visit_expr(&assign.value);
                for target in &assign.targets {
                    self.assign(target, &assign.value);
                }
            }
            Stmt::AugAssign(assign) => self.visit_expr(&assign.value),
            Stmt::For(each) => {
                self.visit_expr(&each.iter);
                self.assign(&each.target, &each.iter);
                self.visit_body(&each.body);
                self.visit_body(&each.orelse);
            }
            _ => visitor::walk_stmt(self, stmt),
        }
    }

    fn visit_expr(&mut self, expr: &'t Expr) {
        match expr {
            Expr::Name(name) if name.ctx.is_store() => {
                self.bind(name.id.to_string(), Value::Unknown);
            }
            Expr::Call(call) if self.visit_filter(call) => {}
            // As in a field's `default`, where `self` is the model.
            Expr::Lambda(lambda)
                if (lambda.parameters.as_ref())
                    .is_some_and(|own| own.len() == 1 && own.includes("self")) =>
            {
                self.visit_expr(&lambda.body);
            }
            _ => visitor::walk_expr(self, expr),
        }
    }

    fn visit_comprehension(&mut self, comprehension: &'t Comprehension) {
        self.visit_expr(&comprehension.iter);
        self.assign(&comprehension.target, &comprehension.iter);
        for condition in &comprehension.ifs {
            self.visit_expr(condition);
        }
    }

    fn visit_parameter(&mut self, parameter: &'t Parameter) {
        self.bind(parameter.name.to_string(), Value::Unknown);
    }
}

fn keeps_model(method: &str) -> bool {
    SAME_MODEL.split_whitespace().any(|known| known == method)
}

fn is_own_object(expr: &Expr) -> bool {
    matches!(name_of(expr), Some("self" | "cls"))
}
