//! The widgets and view classes that the module's views name.

use sdd_base::text::quote;

use super::registries::hint_for;
use crate::addons::Lookup;
use crate::addons::client::{Client, Registries};
use crate::addons::views::{Arch, View};
use crate::addons::xml::Element;
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// The server saves any name of a widget, and the web client looks it up in a registry. For an
    /// unknown `widget` of a field it logs a warning, and shows the field as if it had none. For an
    /// unknown `<widget name="…">` or `js_class`, the view does not open. The widgets of fields
    /// are checked in forms, lists and kanban views.
    ///
    /// # Example
    ///
    /// ```xml
    /// <field name="tag_ids" widget="many2many_tag"/>
    /// ```
    ///
    /// # Fix
    ///
    /// Correct the name: here, `many2many_tags`. If another module registers it, add that to
    /// `depends`. If this one does, list the script in `assets`.
    WIDGET = Warn "view-widget":
        "A `widget`, a `<widget>` or a `js_class` that no script registers.";
}

/// The views that take the widgets of their fields from the registry `fields`.
const WITH_FIELD_WIDGETS: [&str; 4] = ["form", "list", "tree", "kanban"];
/// A longer line of parents is a circle.
const MAX_PARENTS: usize = 32;

#[derive(Clone, Copy)]
pub enum Named<'a> {
    FieldWidget(&'a str),
    ViewWidget(&'a str),
    ViewClass(&'a str),
}

pub fn named_in_views<'a>(check: &Check<'a>) -> Vec<(Named<'a>, At<'a>)> {
    let mut all = Vec::new();
    let has_scripts = check.world.client_files.has_source("web") && check.instance().is_none();
    for saved in &check.module.views {
        let record = check.module.record(saved.step);
        let Some(arch) = record.value("arch").and_then(|arch| arch.element) else {
            continue;
        };
        let mut named: Vec<_> = arch.subtree().filter_map(named_by).collect();
        if named.is_empty() {
            continue;
        }
        if !has_scripts {
            check.leave_open("the widgets in its views".to_owned());
            break;
        }
        let view = check.view(&saved.id, saved.step + 1);
        match view.and_then(|view| kind_of(check, view, saved.step)) {
            Some(kind) if WITH_FIELD_WIDGETS.contains(&kind) => {}
            _ => named.retain(|(name, _)| matches!(name, Named::ViewClass(_))),
        }
        for (name, line) in named {
            all.push((name, At::of(record).line(line)));
        }
    }
    all
}

fn named_by(element: Element<'_>) -> Option<(Named<'_>, u32)> {
    // Such an element selects one in the parent view.
    if element.get("position").is_some() {
        return None;
    }
    let text = Some(element.text().trim()).filter(|text| !text.is_empty());
    let named = match (element.tag(), element.get("name")) {
        ("field", _) => Named::FieldWidget(element.given("widget")?),
        ("widget", name) => Named::ViewWidget(name?),
        ("attribute", Some("widget")) => Named::FieldWidget(text?),
        ("attribute", Some("js_class")) => Named::ViewClass(text?),
        _ => Named::ViewClass(element.given("js_class")?),
    };
    Some((named, element.line()))
}

/// The tag of the root of the view's oldest ancestor.
fn kind_of<'a>(check: &Check<'a>, mut view: View<'a>, step: usize) -> Option<&'a str> {
    for _ in 0..MAX_PARENTS {
        match (view.parent, view.arch) {
            (Some(parent), _) => view = check.view(parent, step)?,
            (None, Arch::Field(arch)) => return Some(arch.children().next()?.tag()),
            (None, _) => return None,
        }
    }
    None
}

pub fn check_widget(check: &Check, client: &Client, named: Named, at: At) {
    let (category, name, what, effect) = match named {
        Named::FieldWidget(name) => ("fields", name, "widget", "the field is shown without it"),
        Named::ViewWidget(name) => ("view_widgets", name, "<widget>", "the view does not open"),
        Named::ViewClass(name) => ("views", name, "js_class", "the view does not open"),
    };
    if client.lacks(|server| look_up(server.registries(), category, name)) {
        let quoted = quote(name, 80);
        let message = format!("No script registers the {what} {quoted}, so {effect}.");
        check.report(WIDGET, at, message, hint_for(client, category, name));
    }
}

/// The widget of a field may be registered for only one kind or class of view, as in `list.text`.
fn look_up(all: &Registries, category: &str, name: &str) -> Lookup<()> {
    let plain = all.entry(category, name);
    let has_prefix = |key: &&str| key.strip_suffix(name).is_some_and(|it| it.ends_with('.'));
    if plain.is_missing() && category == "fields" && all.keys(category).iter().any(has_prefix) {
        return Lookup::Found(());
    }
    plain
}
