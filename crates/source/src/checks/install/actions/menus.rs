//! `<menuitem>`: its id, its groups, its parent and its action.

use super::opening::check_opening;
use crate::addons::Demo;
use crate::addons::xml::Element;
use crate::checks::install::access::groups::require_groups;
use crate::checks::install::check::{At, Check};
use crate::checks::install::names::{report_unknown_id, require_id};
use crate::checks::install::queries::before_dot;
use crate::checks::install::values::references::REFERENCE;

pub fn check_menu(check: &Check, menu: Element, step: usize, at: At) {
    check_id(check, step, at);
    check_opening(check, check.module.record(step));
    require_groups(check, menu, step, at);
    if let Some(id) = menu.given("parent")
        && let Some(model) = require_id(check, id, step, at).and_then(|target| target.model)
        && !model.starts_with("ir.ui.menu")
    {
        let message = format!("The menu's parent {id} is a {model}.");
        check.report(REFERENCE, at.tolerated(), message, "Name a menu.");
    }
    if let Some(id) = menu.given("action")
        && let Some(model) = require_id(check, id, step, at).and_then(|target| target.model)
        && !model.starts_with("ir.actions.")
    {
        let message = format!("The menu's action {id} is a {model}.");
        check.report(REFERENCE, at, message, "Name an action.");
    }
}

fn check_id(check: &Check, step: usize, at: At) {
    let record = check.module.record(step);
    let Some(id) = record.step.id.as_deref() else {
        return;
    };
    let existing = check
        .find_xml_id(id, step, Demo::seen_from(record.file))
        .found();
    match existing.and_then(|target| target.model) {
        Some(other) if other != "ir.ui.menu" => {
            let message = format!("The id {id} already belongs to a record of {other}.");
            check.report(REFERENCE, at, message, "Give the menu an id of its own.");
        }
        None if check.has_module(before_dot(id)).is_missing() => report_unknown_id(check, id, at),
        _ => {}
    }
}
