//! The Python in `eval` and `search`, which the loader evaluates in a sandbox.

use std::rc::Rc;

use odoo_facts::changes;
use ruff_python_ast::{Expr, ExprAttribute, ExprCall};
use sdd_base::text::quote;

use crate::addons::python::{self, Literal};
use crate::addons::registry::Model;
use crate::addons::xml::Element;
use crate::checks::install::check::{At, Check};
use crate::checks::install::domains::{DomainSite, Usage, check_domain};
use crate::checks::install::expressions::{has_word, is_safe_builtin, require_expression, string};
use crate::checks::install::names::require_id;
use crate::checks::rules;

rules! {
    /// The loader evaluates `eval` and `search` as Python, with few names: `ref`, `time`,
    /// `datetime`, `DateTime`, `timedelta`, `relativedelta`, `pytz`, `version`, some built-ins,
    /// `obj` where the element has a `model`, and `Command` from Odoo 15 on. `datetime` is the
    /// class there, not the module. Attributes that start with two underscores are forbidden. In
    /// code with a condition the fault may never be reached, so it is a warning.
    ///
    /// # Example
    ///
    /// ```xml
    /// <field name="active" eval="true"/>
    /// <field name="due_on" eval="fields.Date.today()"/>
    /// ```
    ///
    /// # Fix
    ///
    /// ```xml
    /// <field name="active" eval="True"/>
    /// <field name="due_on" eval="DateTime.today()"/>
    /// ```
    EVAL = Error "record-eval":
        "An `eval` or `search` that does not compile, or uses a name that the loader does not \
         give.";
}

const LOADER_NAMES: &str = "ref obj time DateTime datetime timedelta relativedelta version pytz";
const COMMANDS: [&str; 7] = [
    "create", "update", "delete", "unlink", "link", "clear", "set",
];

/// Code in an attribute of the module's step `step`.
struct Code<'c> {
    source: &'c str,
    /// Whether the loader gives it the name `obj`.
    has_obj: bool,
    step: usize,
    at: At<'c>,
}

/// A `search` attribute, which is evaluated and then run.
pub fn check_search<'a>(
    check: &Check<'a>,
    source: &str,
    model: &Rc<Model<'a>>,
    step: usize,
    at: At,
) {
    let code = Code {
        source,
        has_obj: true,
        step,
        at,
    };
    if let Some(domain) = check_code(check, &code) {
        let site = DomainSite {
            model,
            role: &"The `search`",
            usage: Usage::Run,
            at,
        };
        check_domain(check, &domain, site);
    }
}

/// Checks the `eval` of an element. It gives the value, but 1 for any plain boolean or number.
pub fn check_eval(check: &Check, source: &str, element: Element, step: usize, at: At) -> Literal {
    // Most code is such a constant, which needs no parser.
    let is_number = source.bytes().all(|byte| byte.is_ascii_digit()) && !source.starts_with('0');
    if is_number || matches!(source, "True" | "False") {
        return Literal::Int(1);
    }
    let has_obj = element.get("model").is_some();
    let code = Code {
        source,
        has_obj,
        step,
        at,
    };
    check_code(check, &code).map_or(Literal::Unknown, |expr| Literal::plain(&expr))
}

fn check_code(check: &Check, code: &Code) -> Option<Expr> {
    let expr = require_expression(check, EVAL, code.source, code.at, "This code")?;
    let at = if is_conditional(&expr) {
        code.at.tolerated()
    } else {
        code.at
    };
    for name in python::free_names(&expr) {
        if !is_defined(check, code, name) {
            let source = quote(code.source, 80);
            let message = format!("The name `{name}` is not defined in {source}.");
            check.report(EVAL, at, message, hint_for_name(name));
        }
    }
    python::each_in(&expr, |inner| match inner {
        Expr::Call(call) => {
            if let Some(id) = referenced_id(call) {
                require_id(check, id, code.step, at);
            }
        }
        Expr::Attribute(attribute) => check_attribute(check, inner, attribute, at),
        _ => {}
    });
    Some(expr)
}

/// Whether some part of it may never be evaluated.
fn is_conditional(expr: &Expr) -> bool {
    let mut is_conditional = false;
    python::each_in(expr, |inner| {
        is_conditional |= matches!(inner, Expr::If(_) | Expr::BoolOp(_) | Expr::Lambda(_));
    });
    is_conditional
}

fn is_defined(check: &Check, code: &Code, name: &str) -> bool {
    let is_given = match name {
        "obj" => code.has_obj,
        "Command" => changes::COMMAND_IN_EVAL.has(check.version),
        _ => has_word(LOADER_NAMES, name) || is_safe_builtin(name),
    };
    // The ids that the file has made so far are names too, for `search` and `<function>`.
    let module = check.module;
    is_given || module.ids.contains_key(&*format!("{}.{name}", module.name))
}

fn hint_for_name(name: &str) -> String {
    match name {
        "true" | "false" => "Write True or False.".to_owned(),
        "fields" | "date" => {
            "Write DateTime.now(), DateTime.today() or time.strftime('%Y-%m-%d').".to_owned()
        }
        "obj" => "Add model=\"…\" to the element.".to_owned(),
        _ => format!(
            "Put text in quotes, and write a record as ref('{name}'). The loader gives: \
             {LOADER_NAMES}."
        ),
    }
}

/// The id in `ref('id')`. With a second argument the id need not exist.
fn referenced_id(call: &ExprCall) -> Option<&str> {
    if !is_name(&call.func, "ref") || call.arguments.len() != 1 {
        return None;
    }
    string(call.arguments.args.first()?)
}

fn is_name(expr: &Expr, name: &str) -> bool {
    expr.as_name_expr().is_some_and(|own| own.id == name)
}

/// `attribute` is the inside of `expr`.
fn check_attribute(check: &Check, expr: &Expr, attribute: &ExprAttribute, at: At) {
    let name = attribute.attr.as_str();
    if name.starts_with("__") {
        let message = format!("Odoo forbids `{name}` in evaluated code.");
        check.report(EVAL, at, message, "Do this in a Python method.");
    } else if let Some(member) = member_of_datetime_module(expr) {
        let message =
            format!("`datetime` is the class here, not the module, so datetime.{member} fails.");
        let hint = "Write datetime.now(), datetime.today() or timedelta(…).";
        check.report(EVAL, at, message, hint);
    } else if is_name(&attribute.value, "Command") && !COMMANDS.contains(&&*name.to_lowercase()) {
        let hint = format!("Write one of: {}.", COMMANDS.join(", "));
        check.report(EVAL, at, format!("There is no Command.{name}."), hint);
    }
}

/// What the expression takes from `datetime` as if that were the module.
fn member_of_datetime_module(expr: &Expr) -> Option<&str> {
    let ("datetime" | "DateTime", members) = python::chain(expr)? else {
        return None;
    };
    match members.as_slice() {
        [member @ ("datetime" | "timedelta" | "timezone")] | [member @ "date", "today"] => {
            Some(member)
        }
        _ => None,
    }
}
