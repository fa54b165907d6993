//! Records of `ir.actions.act_window`.

use odoo_facts::changes::Subject;

use crate::addons::data::Record;
use crate::addons::python::Literal;
use crate::checks::install::check::{At, Check};
use crate::checks::install::domains::{DOMAIN, DomainSite, Usage, check_domain};
use crate::checks::install::expressions::require_expression;
use crate::checks::install::names::{require_field, require_model};
use crate::checks::install::queries::{lacks_view_type, text_of};
use crate::checks::install::values::forms::VALUE;
use crate::checks::rules;

rules! {
    /// Odoo splits `view_mode` at its commas, and refuses a type that comes twice or an entry that
    /// is only a blank. Other faults are warnings, because the module installs and the action fails
    /// when a user opens it: a blank beside a type, `tree` from Odoo 18 on, and a
    /// type that no dependency provides.
    ///
    /// # Example
    ///
    /// On Odoo 19:
    ///
    /// ```xml
    /// <field name="view_mode">tree, form</field>
    /// ```
    ///
    /// # Fix
    ///
    /// ```xml
    /// <field name="view_mode">list,form</field>
    /// ```
    VIEW_MODE = Error "view-mode":
        "A `view_mode` with blanks or repeats, or with a type of view that this version lacks.";
}

pub fn check_window_action(check: &Check, record: Record, at: At) {
    let res_model = text_of(record, "res_model", at);
    let model = res_model.and_then(|name| require_model(check, name.value, name.at, "The action"));
    if let Some(modes) = text_of(record, "view_mode", at) {
        check_view_modes(check, modes.value, modes.at);
    }
    // The context and the domain are evaluated only when a user opens the action.
    let at = at.tolerated();
    if let Some(code) = text_of(record, "context", at)
        && let Some(context) =
            require_expression(check, VALUE, code.value, code.at, "The action's context")
        && let Some(model) = &model
    {
        let context = Literal::plain(&context);
        for group in context.get("group_by").into_iter().flat_map(Literal::texts) {
            // A date is grouped as in `date:month`.
            let name = group.split([':', '.', ',']).next().unwrap_or_default();
            if !name.is_empty() {
                require_field(check, model, name, code.at, "The action's `group_by`");
            }
        }
    }
    let role = "The action's domain";
    if let Some(code) = text_of(record, "domain", at)
        && let Some(domain) = require_expression(check, DOMAIN, code.value, code.at, role)
        && let Some(model) = &model
    {
        let site = DomainSite {
            model,
            role: &role,
            usage: Usage::Run,
            at: code.at,
        };
        check_domain(check, &domain, site);
    }
}

fn check_view_modes(check: &Check, modes: &str, at: At) {
    let modes: Vec<_> = modes.split(',').collect();
    for (index, mode) in modes.iter().enumerate() {
        if modes[..index].contains(mode) {
            let message = format!("`view_mode` has {mode} twice.");
            check.report(VIEW_MODE, at, message, "Name each type once.");
        } else {
            check_view_mode(check, mode, at);
        }
    }
}

pub fn check_view_mode(check: &Check, mode: &str, at: At) {
    // The web client of every version calls it `list`.
    if mode == "list" {
        return;
    }
    let kind = mode.trim();
    if let Some(advice) = check.advice(Subject::Value, &format!("ir.ui.view.type={kind}")) {
        let message = format!("`view_mode` asks for a {kind} view, so the action fails to open.");
        check.report(VIEW_MODE, at.tolerated(), message, advice);
    } else if kind != mode {
        let at = if mode == " " { at } else { at.tolerated() };
        let hint = "Separate the types with commas alone.";
        check.report(VIEW_MODE, at, "`view_mode` has a blank.", hint);
    } else if lacks_view_type(check, kind) {
        let message = format!("`view_mode` asks for a {kind} view, which no dependency provides.");
        let hint = "Remove it, or depend on its module.";
        check.report(VIEW_MODE, at.tolerated(), message, hint);
    }
}
