//! A `<button>`, and the method or action that it calls.

use odoo_facts::changes::{self, Subject};
use sdd_base::text::did_you_mean;

use super::level::Level;
use super::whole_view::WholeView;
use crate::addons::Lookup;
use crate::addons::registry::Model;
use crate::addons::views::tree::Id;
use crate::checks::install::check::At;
use crate::checks::install::names::require_id;
use crate::checks::install::queries::method_names;
use crate::checks::rules;

rules! {
    /// Odoo checks what a button calls when it saves the view. With `type="object"`, `name` must be
    /// a public method of the view's model: one that does not start with an underscore and is not
    /// `@api.private`. With `type="action"`, it must be the XML id of an action. `special` must be
    /// `cancel`, `save` or `add`. A method that needs arguments is a warning, because it fails only
    /// on a click.
    ///
    /// # Example
    ///
    /// ```xml
    /// <button name="_lend" type="object" string="Lend"/>
    /// ```
    ///
    /// # Fix
    ///
    /// Define a public method on the model, and name that:
    ///
    /// ```xml
    /// <button name="action_lend" type="object" string="Lend"/>
    /// ```
    BUTTON = Error "view-button": "A button whose method or action does not exist, or is private.";
}

const CALL_PUBLIC_METHOD: &str = "Call a public method that calls it.";

pub fn check_button<'a>(view: &WholeView<'_, 'a>, node: Id, level: &Level<'_, 'a>, at: At) {
    let WholeView { check, tree, .. } = view;
    if let Some(special) = tree.given(node, "special") {
        if !matches!(special, "cancel" | "save" | "add") {
            let message = format!("special=\"{special}\" is none of cancel, save and add.");
            check.report(BUTTON, at, message, "Write one of them.");
        }
        return;
    }
    match (tree.given(node, "type"), tree.given(node, "name")) {
        (Some("object" | "action"), None) => {
            let at = check.refused_in(changes::BUTTONS_NEED_NAME, at);
            let message = "The button has a type and no `name`.";
            check.report(BUTTON, at, message, "Name its method or action.");
        }
        (Some("object"), Some(name)) if name.starts_with('_') => {
            let message = format!("A button cannot call the private method {name}.");
            check.report(BUTTON, at, message, CALL_PUBLIC_METHOD);
        }
        (Some("object"), Some(name)) => {
            if let Some(model) = &level.model {
                check_method(view, node, model, name, at);
            }
        }
        (Some("action"), Some(name)) => check_action(view, name, at),
        _ => {}
    }
}

fn check_method<'a>(view: &WholeView<'_, 'a>, button: Id, model: &Model<'a>, name: &str, at: At) {
    let WholeView { check, tree, .. } = view;
    match check.method(model, name) {
        Lookup::Missing => {
            let message = format!(
                "The button calls {name}, which {} does not have.",
                model.name
            );
            let public = method_names(model).filter(|name| !name.starts_with('_'));
            let near = did_you_mean(name, public);
            check.report(BUTTON, at, message, format!("Define the method.{near}"));
        }
        Lookup::Found(Some(method)) if method.decorator("private").is_some() => {
            let message = format!("A button cannot call {name}, which is @api.private.");
            check.report(BUTTON, at, message, CALL_PUBLIC_METHOD);
        }
        Lookup::Found(Some(method)) => {
            // One argument is `self`. A decorator may give the others.
            let needs_arguments = method.needs > 1 && method.decorators.is_empty();
            if needs_arguments && tree.get(button, "args").is_none() {
                let message = format!("The button calls {name}, which needs arguments.");
                check.report(BUTTON, at.tolerated(), message, "Give them defaults.");
            }
        }
        Lookup::Found(None) | Lookup::Unknown => {
            // Without Odoo's source, the table of changes still knows some methods that are gone.
            if check.library().core().is_none()
                && let Some(advice) = check.advice(Subject::Method, name)
            {
                let version = check.version;
                let message = format!("The button calls {name}, which Odoo {version} lacks.");
                check.report(BUTTON, at.tolerated(), message, advice);
            }
        }
    }
}

fn check_action(view: &WholeView, name: &str, at: At) {
    let check = view.check;
    // The loader has put a number in the place of `%(xml_id)d`.
    if name.parse::<u32>().is_ok() {
        return;
    }
    if !name.contains('.') {
        let message = format!("The button's action `{name}` is no XML id.");
        let hint = format!("Write name=\"%({name})d\", or type=\"object\" for a method.");
        check.report(BUTTON, at, message, hint);
    } else if let Some(target) = require_id(check, name, view.step, at)
        && let Some(model) = target.model
        && !model.starts_with("ir.actions.")
    {
        let message = format!("The button's action {name} is a {model}.");
        check.report(BUTTON, at, message, "Name an action.");
    }
}
