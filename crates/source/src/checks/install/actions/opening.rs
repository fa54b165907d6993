//! A menu whose action installs, and cannot be opened.

use crate::addons::data::Record;
use crate::addons::python;
use crate::addons::registry::Model;
use crate::checks::install::access::entrances::action_of;
use crate::checks::install::check::{At, Check};
use crate::checks::install::queries::has_unread_modules;
use crate::checks::rules;

rules! {
    /// A menu opens its action with no record at hand, so `active_id` and its like do not exist in
    /// the action's context or domain. And Odoo makes up a missing calendar view only for a model
    /// with fields such as `date_start` and `date_stop`. In both cases a click on the menu gives an
    /// error.
    ///
    /// # Example
    ///
    /// In the action of a menu:
    ///
    /// ```xml
    /// <field name="context">{'default_partner_id': active_id}</field>
    /// ```
    ///
    /// # Fix
    ///
    /// Give the menu an action of its own, without `active_id`. Write each view that `view_mode`
    /// names.
    OPENING = Warn "menu-action": "A menu whose action fails to open.";
}

/// The fields from which Odoo takes the end of an event, in a calendar that it makes up.
const CALENDAR_ENDS: [&str; 4] = ["date_stop", "date_end", "date_delay", "planned_hours"];

pub fn check_opening<'a>(check: &Check<'a>, menu: Record<'a>) {
    let Some(action) =
        action_of(check, menu).filter(|action| action.model() == "ir.actions.act_window")
    else {
        return;
    };
    // A dependency's action is reported at the menu that opens it.
    let place_of = |field| match action.value(field) {
        Some(value) if action.module == menu.module => At::of(action).line(value.line),
        _ => At::of(menu),
    };
    for field in ["context", "domain"] {
        if let Some(name) = action.text(field).and_then(active_name) {
            let message =
                format!("A menu opens this action, and then its {field} has no `{name}`.");
            let hint = "Give the menu an action of its own, without that name.";
            check.report(OPENING, place_of(field), message, hint);
        }
    }
    if action
        .text("view_mode")
        .is_some_and(|modes| modes.split(',').any(|mode| mode == "calendar"))
        && let Some(model) = action
            .text("res_model")
            .and_then(|name| check.model(name).found())
        && lacks_calendar(check, &model)
    {
        let message = format!(
            "The action asks for a calendar, and {} has no calendar view.",
            model.name
        );
        check.report(
            OPENING,
            place_of("view_mode"),
            message,
            "Write one, or take it out of `view_mode`.",
        );
    }
}

fn active_name(code: &str) -> Option<String> {
    let expr = python::expression(code)
        .ok()
        .filter(|_| !code.contains(" if "))?;
    let mut names = python::free_names(&expr).into_iter();
    let name = names.find(|name| matches!(*name, "active_id" | "active_ids" | "active_model"))?;
    Some(name.to_owned())
}

fn lacks_calendar<'a>(check: &Check<'a>, model: &Model<'a>) -> bool {
    let is_calendar = |view: Record| {
        let arch = view.value("arch").and_then(|arch| arch.element);
        let mut roots = arch.into_iter().flat_map(|arch| arch.children());
        view.text("mode") == Some("primary") || roots.any(|root| root.tag() == "calendar")
    };
    let mut views = check
        .modules()
        .flat_map(|module| module.views.iter().map(|view| module.record(view.step)));
    let may_be_made_up = CALENDAR_ENDS
        .iter()
        .any(|name| check.optional_field(model, name).is_some());
    let may_be_hidden = model.is_remote || (model.is_open && has_unread_modules(check));
    !may_be_made_up
        && !may_be_hidden
        && !views.any(|view| view.text("model") == Some(&model.name) && is_calendar(view))
}
