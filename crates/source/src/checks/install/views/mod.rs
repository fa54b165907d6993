//! What happens when a view is saved: Odoo applies it to its parents, then validates the whole.

pub mod attributes;
pub mod attrs;
pub mod buttons;
pub mod cards;
pub mod elements;
pub mod expressions;
mod field_elements;
mod filters;
mod groupings;
pub mod inherit_specs;
pub mod inherit_targets;
mod level;
pub mod qweb;
pub mod schema;
pub mod shown;
pub mod types;
pub mod used_fields;
mod walk;
pub mod web_client;
mod whole_view;

use self::shown::Shown;
use self::whole_view::WholeView;
use super::access::entrances::groups_of_record;
use super::check::{At, Check};
use super::names::{require_id, require_model};
use crate::addons::data::Record;
use crate::addons::views::{Arch, Combined, View};
use crate::addons::xml::Element;
use crate::addons::{Demo, Lookup};

/// Gives what the views show.
pub fn check_views<'a>(check: &Check<'a>) -> Vec<Shown<'a>> {
    let mut shown = Vec::new();
    for saved in &check.module.views {
        let step = saved.step;
        let record = check.module.record(step);
        // The view as it stands after this record.
        if let Some(view) = check.view(&saved.id, step + 1)
            && record.tag() != "delete"
        {
            let mut of_view = Vec::new();
            check_view(check, &view, record, step, &mut of_view);
            if groups_of_record(record).is_empty() && !is_for_own_action(check, &view) {
                shown.append(&mut of_view);
            }
        }
    }
    shown
}

/// A whole new view of another module's model, or one with a low rank, is not what the model's
/// menus open.
fn is_for_own_action(check: &Check, view: &View) -> bool {
    let mut definitions = check.module.definitions.iter();
    let is_own_model =
        definitions.any(|one| Some(&*one.model) == view.model && !one.is_extension());
    view.is_primary && (!is_own_model || view.yields_to_default())
}

fn check_view<'a>(
    check: &Check<'a>,
    view: &View<'a>,
    record: Record<'a>,
    step: usize,
    shown: &mut Vec<Shown<'a>>,
) {
    let at = At::of(record);
    if let Some(element) = record.element()
        && element.tag() == "template"
        && let Some(parent) = element.given("inherit_id")
    {
        require_id(check, parent, step, at);
    }
    inherit_specs::check_extension(check, view, record, at);
    // A record that only updates other fields leaves the arch as it is.
    if view.author.step != Some(step) {
        return;
    }
    match view.arch {
        Arch::Field(arch) | Arch::Template(arch) => check_arch(check, view, arch, step, at, shown),
        Arch::Remote(_) | Arch::Unreadable => check.leave_open(format!("the arch of {}", view.id)),
    }
}

fn check_arch<'a>(
    check: &Check<'a>,
    view: &View<'a>,
    arch: Element,
    step: usize,
    at: At<'a>,
    shown: &mut Vec<Shown<'a>>,
) {
    if view.parent.is_some() {
        inherit_specs::check_selectors(check, arch, at);
    }
    let combined = match check.combine(view, step + 1) {
        Lookup::Found(combined) => combined,
        Lookup::Missing => return inherit_specs::report_circle(check, at),
        Lookup::Unknown => return check_without_parents(check, view, arch, step, at),
    };
    inherit_targets::check_failures(check, view, &combined, step, at);
    if !combined.is_applied {
        return;
    }
    if combined.kind == "qweb" {
        qweb::check_template(check, arch, at);
    } else {
        check_combined(check, view, &combined, step, at, shown);
    }
}

/// For a view whose parents cannot all be read.
fn check_without_parents(check: &Check, view: &View, arch: Element, step: usize, at: At) {
    // A parent that does not exist is already reported.
    let lacks_parent = view
        .parent
        .is_some_and(|parent| check.find_xml_id(parent, step, Demo::Included).is_missing());
    if !lacks_parent {
        check.leave_open(format!("the view {}", view.id));
    }
    attrs::check_own_markup(check, arch, at);
}

fn check_combined<'a>(
    check: &Check<'a>,
    view: &View<'a>,
    combined: &Combined<'a>,
    step: usize,
    at: At<'a>,
    shown: &mut Vec<Shown<'a>>,
) {
    let whole = WholeView {
        check,
        tree: &combined.tree,
        step,
        at,
        has_replaced: combined.has_replaced,
    };
    let kind = view.kind.unwrap_or(combined.kind);
    if types::check_root(&whole, kind).is_break() {
        return;
    }
    let Some(name) = view.model.filter(|name| !name.is_empty()) else {
        types::check_model_is_given(&whole);
        return;
    };
    schema::check_schema(&whole);
    let model = require_model(check, name, at, "The view");
    if let Some(model) = &model {
        cards::check_cards(&whole, model);
        groupings::check_groupings(&whole, model);
        shown.extend(shown::shown_in(&whole, model));
    }
    let parent = view.parent.and_then(|parent| check.view(parent, step));
    let walk = walk::Walk {
        view: &whole,
        changes_model: parent.is_some_and(|parent| parent.model != view.model),
    };
    walk.check_all(model);
}
