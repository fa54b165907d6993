//! A model that cannot do what a `<record>` or a `<function>` asks of it.

use sdd_base::text::did_you_mean;

use crate::addons::python::Literal;
use crate::addons::registry::Model;
use crate::addons::xml::Element;
use crate::checks::install::check::{At, Check};
use crate::checks::install::names::require_model;
use crate::checks::install::queries::{is_abstract, method_names};
use crate::checks::install::values::eval;
use crate::checks::rules;

rules! {
    /// An abstract model has no table, so the loader fails when it tries to create a record of it.
    /// A `<function>` is called during the install, so it fails if the model has no method of that
    /// name.
    ///
    /// # Example
    ///
    /// ```xml
    /// <function model="res.partner" name="fill_shelves"/>
    /// ```
    ///
    /// # Fix
    ///
    /// Define the method, or name the model that has it. For a record, name a model that inherits
    /// the abstract one.
    MODEL = Error "record-model":
        "A record of an abstract model, or a `<function>` that names no method.";
}

pub fn holds_no_records(model: &Model) -> bool {
    is_abstract(model) && model.attribute("_auto").and_then(Literal::truth) != Some(true)
}

pub fn report_abstract_model(check: &Check, model: &Model, at: At) {
    let message = format!("{} is abstract, so it has no records.", model.name);
    check.report(MODEL, at, message, "Name a model that inherits it.");
}

/// Checks a `<function>`, with the `<value>` and `<function>` elements that are its arguments.
pub fn check_function(check: &Check, call: Element, step: usize, at: At) {
    for part in call.subtree() {
        let at = at.line(part.line());
        if let Some(code) = part.given("eval") {
            eval::check_eval(check, code, part, step, at);
        }
        let Some(name) = part.given("model") else {
            continue;
        };
        let tag = part.tag();
        let Some(model) = require_model(check, name, at, format_args!("<{tag}>")) else {
            continue;
        };
        if let Some(domain) = part.given("search") {
            eval::check_search(check, domain, &model, step, at);
        }
        if tag == "function"
            && let Some(method) = part.given("name")
        {
            check_method(check, &model, method, at);
        }
    }
}

fn check_method<'a>(check: &Check<'a>, model: &Model<'a>, name: &str, at: At) {
    if check.method(model, name).is_missing() {
        let message = format!(
            "<function> calls {name}, which {} does not have.",
            model.name
        );
        let near = did_you_mean(name, method_names(model));
        check.report(MODEL, at, message, format!("Define the method.{near}"));
    }
}
