//! The fields that `@api.depends`, `@api.constrains` and `@api.onchange` name.

use std::fmt;
use std::rc::Rc;

use super::arguments::ARGUMENT;
use crate::addons::python::{Class, Decorator, Literal};
use crate::addons::registry::{Model, PathEnd};
use crate::checks::install::check::{At, Check};
use crate::checks::install::names::require_path;
use crate::checks::install::queries::{before_dot, is_abstract, is_transient};

/// One of these decorators on a method. It is displayed as the subject of a message.
struct Trigger<'t> {
    method: &'t str,
    decorator: &'t Decorator,
    at: At<'t>,
}

impl Trigger<'_> {
    fn is_depends(&self) -> bool {
        &*self.decorator.name == "depends"
    }
}

impl fmt::Display for Trigger<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "@api.{} of {}", self.decorator.name, self.method)
    }
}

pub fn check_triggers<'a>(check: &Check<'a>, class: &Class, model: &Rc<Model<'a>>, at: At) {
    for (method, function) in &class.methods {
        for name in ["depends", "constrains", "onchange"] {
            // Of two decorators of one kind the upper one counts.
            if let Some(decorator) = function.decorator(name) {
                let trigger = Trigger {
                    method,
                    decorator,
                    at: at.line(decorator.line),
                };
                check_trigger(check, model, &trigger);
            }
        }
    }
}

fn check_trigger<'a>(check: &Check<'a>, model: &Rc<Model<'a>>, trigger: &Trigger) {
    let arguments = &trigger.decorator.arguments;
    if trigger.is_depends() && arguments.iter().any(|argument| argument.items().is_some()) {
        let message = format!("{trigger} is given a list.");
        let hint = "Pass each path as an argument of its own.";
        check.report(ARGUMENT, trigger.at, message, hint);
        return;
    }
    for path in arguments.iter().filter_map(Literal::text) {
        if trigger.is_depends() && path.split('.').any(|name| name == "id") {
            let message = format!("{trigger} names `{path}`, and nothing may depend on `id`.");
            let hint = "Depend on the relational field itself, or on nothing.";
            check.report(ARGUMENT, trigger.at, message, hint);
        } else if !is_abstract(model) {
            check_path(check, model, trigger, path);
        }
    }
}

fn check_path<'a>(check: &Check<'a>, model: &Rc<Model<'a>>, trigger: &Trigger, path: &str) {
    if let PathEnd::Reached(_) = check.follow(model, path) {
        return;
    }
    // A transient model's path is not followed into other models.
    let is_followed = !is_transient(model) || check.field(model, before_dot(path)).is_missing();
    // Odoo reads the decorator only where a field is computed by the method.
    let is_refused = is_followed && trigger.is_depends() && computes_field(model, trigger.method);
    let at = if is_refused {
        trigger.at
    } else {
        trigger.at.tolerated()
    };
    require_path(check, model, path, at, trigger);
}

fn computes_field(model: &Model, method: &str) -> bool {
    let fields = model.classes.iter().flat_map(|class| class.fields.values());
    let mut computes = fields.filter_map(|field| field.get("compute"));
    method == "_compute_display_name"
        || computes.any(|compute| match compute {
            Literal::Text(name) | Literal::Name(name) => **name == *method,
            _ => false,
        })
}
