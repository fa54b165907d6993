//! Calls and overrides, against the parameters that the method really has.

use odoo_facts::changes::Subject;
use ruff_python_ast::{Expr, ExprCall, StmtFunctionDef};
use sdd_base::text;

use super::site::Site;
use crate::addons::Member;
use crate::addons::python::{Class, Function, Parameter, ParameterKind};
use crate::addons::registry::Model;
use crate::checks::rules;

rules! {
    /// Odoo's methods change their parameters between versions, and Python notices only when the
    /// line runs. This rule holds each call against the method that it reaches: an unknown keyword,
    /// too many arguments, or a missing one.
    ///
    /// # Example
    ///
    /// On Odoo 19:
    ///
    /// ```python
    /// count = self.search([("state", "=", "lent")], count=True)
    /// ```
    ///
    /// # Fix
    ///
    /// Call it as the finding shows it. Here, write `search_count`.
    pub CALL = Warn "call-arguments": "A call that does not fit the method's parameters.";

    /// Odoo and its web client call a method with the arguments of the original. An override that
    /// lacks one of them, or needs one more, fails for those calls.
    ///
    /// # Example
    ///
    /// On Odoo 19 the search bar sends `domain`:
    ///
    /// ```python
    /// def name_search(self, name="", args=None, operator="ilike", limit=100):
    ///     ...
    /// ```
    ///
    /// # Fix
    ///
    /// Give the override the parameters of the original, and pass them on to `super()`.
    OVERRIDE = Warn "override-parameters":
        "An override that cannot be called as the original is.";
}

/// The decorators that leave a method's parameters as they are.
const TRANSPARENT: [&str; 14] = [
    "model",
    "model_create_multi",
    "depends",
    "depends_context",
    "constrains",
    "onchange",
    "ondelete",
    "autovacuum",
    "returns",
    "readonly",
    "private",
    "deprecated",
    "ormcache",
    "ormcache_context",
];

fn is_plain(method: &Function) -> bool {
    let mut decorators = method.decorators.iter();
    decorators.all(|decorator| TRANSPARENT.contains(&&*decorator.name))
}

/// `method` is what the call reaches, if its source is at hand.
pub fn check_call(site: &Site, name: &str, call: &ExprCall, method: Option<&Function>) {
    for keyword in &call.arguments.keywords {
        if let Some(given) = &keyword.arg
            && method.is_none_or(|method| !is_named_parameter(method, given))
            && let Some(advice) = site.advice(Subject::Argument, &format!("{name}({given})"))
        {
            let message = format!("`{name}` takes no `{given}` in Odoo {}.", site.version);
            return site.report(CALL, site.at(keyword), message, advice);
        }
    }
    if let Some(method) = method.filter(|method| is_plain(method))
        && let Some(fault) = fault_in_call(call, method)
    {
        let message = format!("This call of `{name}` {fault}.");
        let hint = format!("The method is {name}{}.", method.signature());
        site.report(CALL, site.at(&call.arguments), message, hint);
    }
}

fn is_named_parameter(method: &Function, name: &str) -> bool {
    method
        .parameters
        .iter()
        .any(|parameter| *parameter.name == *name)
}

fn fault_in_call(call: &ExprCall, method: &Function) -> Option<String> {
    let arguments = &call.arguments;
    let keywords = arguments.keywords.iter();
    let keywords: Vec<_> = keywords
        .filter_map(|keyword| keyword.arg.as_deref())
        .collect();
    if let Some(unknown) = keywords.iter().find(|name| !method.takes_keyword(name)) {
        return Some(format!("gives `{unknown}`, which it does not take"));
    }
    if arguments.args.iter().any(Expr::is_starred_expr) {
        return None;
    }
    // The records are the first argument.
    let given = arguments.args.len() + 1;
    if given > method.takes {
        let takes = method.takes.saturating_sub(1);
        return Some(format!(
            "gives {}, and it takes {takes}",
            text::count(given - 1, "argument")
        ));
    }
    let has_unseen_keywords = keywords.len() < arguments.keywords.len();
    for (position, parameter) in method.parameters.iter().enumerate() {
        let by_position = parameter.is_positional() && position < given;
        let by_name = parameter.is_named() && keywords.contains(&&*parameter.name);
        if by_position && by_name {
            return Some(format!("gives `{}` twice", parameter.name));
        }
        if is_required(parameter) && !by_position && !by_name && !has_unseen_keywords {
            return Some(format!("lacks `{}`", parameter.name));
        }
    }
    None
}

fn is_required(parameter: &Parameter) -> bool {
    !parameter.has_default && (parameter.is_positional() || parameter.is_named())
}

pub fn check_override<'a>(
    site: &Site<'_, 'a>,
    model: &Model<'a>,
    class: &Class,
    function: &StmtFunctionDef,
) {
    let name = function.name.as_str();
    let Some(own) = class.methods.get(name).filter(|own| is_plain(own)) else {
        return;
    };
    let at = site.at(&function.name);
    for parameter in &own.parameters {
        let argument = format!("{name}({})", parameter.name);
        if let Some(advice) = site.advice(Subject::Argument, &argument) {
            let message = format!(
                "This `{name}` has the parameter `{}`, which Odoo {} does not give.",
                parameter.name, site.version
            );
            return site.report(OVERRIDE, at, message, advice);
        }
    }
    let mut later = site.classes_after(model, class);
    if later.any(|other| other.methods.contains_key(name))
        && let Some(Member::Method(original)) = site.member_after(model, class, name).found()
        && is_plain(original)
        && let Some(fault) = fault_in_override(own, original)
    {
        let message = format!("This override of `{name}` {fault}.");
        let hint = format!("The original is {name}{}.", original.signature());
        site.report(OVERRIDE, at, message, hint);
    }
}

fn fault_in_override(own: &Function, original: &Function) -> Option<String> {
    for (position, parameter) in original.parameters.iter().enumerate() {
        // A parameter that has only another name is mostly given by its position.
        let is_taken = match parameter.kind {
            ParameterKind::PositionOnly => position < own.takes,
            ParameterKind::Ordinary => position < own.takes || own.takes_keyword(&parameter.name),
            ParameterKind::KeywordOnly => own.takes_keyword(&parameter.name),
            ParameterKind::MorePositions | ParameterKind::MoreKeywords => true,
        };
        if !is_taken {
            return Some(format!("lacks the parameter `{}`", parameter.name));
        }
    }
    let is_open =
        original.has(ParameterKind::MorePositions) || original.has(ParameterKind::MoreKeywords);
    let extra = own
        .parameters
        .get(original.takes)
        .filter(|one| is_required(one) && !is_open)?;
    let is_new = !is_named_parameter(original, &extra.name);
    is_new.then(|| {
        format!(
            "needs `{}`, which callers of the original do not give",
            extra.name
        )
    })
}
