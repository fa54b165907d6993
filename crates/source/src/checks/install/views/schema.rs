//! The types of view that Odoo holds to a schema. Forms and kanbans have none, nor has a view inside a field.

use odoo_facts::changes::{
    Subject, {self},
};

use super::super::grammar::{Breach, Element};
use super::super::{At, Check};
use crate::addons::views::tree::{Id, Origin, Tree};
use crate::checks::rules;

rules! {
    SCHEMA = Error "view-schema": "An attribute or element that a list, search, graph, pivot, calendar or activity view cannot have.";
}

macro_rules! shapes {
    ($($tag:literal: $($attributes:expr),+ => $children:expr;)+) => {
        &[$(Element { tag: $tag, attributes: concat!($($attributes, " "),+), children: $children }),+]
    };
}
macro_rules! common {
    () => {
        "position groups -modifiers"
    };
}
macro_rules! decorations {
    () => { "decoration-bf decoration-it decoration-danger decoration-info decoration-muted decoration-primary decoration-success decoration-warning" };
}
macro_rules! list {
    () => {
        "position name create delete edit multi_edit export_xlsx duplicate import string class js_class default_order sample limit=# \
        groups_limit=# editable=top|bottom expand -banner_route +group_create +group_edit +group_delete +default_group_by +action +type \
        +open_form_view +count_limit=#"
    };
}

const SHAPES: &[Element] = shapes! {
    "list": list!(), decorations!() => "header control field widget separator list groupby button filter html newline";
    "tree": list!(), decorations!() => "header control field +widget separator tree groupby button filter html newline";
    "search": "position string" => "field group separator filter newline searchpanel";
    "graph": "string type=bar|pie|line|pivot js_class stacked order disable_linking sample -orientation -interval +class +cumulated +cumulated_start" => "field";
    "pivot": "sample string stacked display_quantity disable_linking js_class default_order +class" => "field";
    "calendar": "string date_start date_stop date_delay all_day form_view_id event_limit color event_open_popup show_unusual_days js_class",
        "hide_time hide_date create delete scales mode=year|month|week|day -quick_add +aggregate +create_name_field +quick_create",
        "+quick_create_view_id +multi_create_view +edit +show_date_picker +month_overflow" => "field";
    "activity": "string! create +js_class" => "field templates";
    "searchpanel": "position view_types class" => "field";
    "header": "" => "button";
    "groupby": "name! expand" => "field button";
    "control": "position" => "create +button";
    "create": "position string! context +name" => "";
    "widget": "name! options width" => "";
    "newline": "" => "";
    "separator": common!(), "invisible name colspan rowspan string col select orientation" => "separator button field label group filter html newline";
    "group": common!(), "colspan rowspan fill height width name color invisible col -attrs -states -expand -string"
        => "field group button label separator image filter html newline";
    "filter": common!(), "name! icon invisible separator string type align colspan readonly context help domain date default_period",
        "-attrs +start_month +end_month +start_year +end_year" => "field xpath separator button filter html newline";
    "button": common!(), "invisible name icon string type special align colspan target readonly context confirm help class default_focus",
        "tabindex title aria-label aria-pressed -attrs -states +column_invisible +disabled +confirm-label +cancel-label +display +data-hotkey +width"
        => "field xpath separator button group filter html newline";
    "field": common!(), decorations!(), "name! domain_filter class string completion width type ref eval search model use on_change domain",
        "filter_domain invisible password comparator sum bold avg select hierarchize expand group color groupby enable_counters limit operator",
        "colspan nolabel required readonly view_mode widget context digits icon mode size filename height rowspan align selection default_focus",
        "filters statusbar_visible can_create can_write interval avatar_field write_model write_field text optional kanban_view_ref",
        "force_save=1|0 options placeholder -attrs -states +help +column_invisible +filter_field +add-label"
        => "data field label separator xpath button group filter html newline";
};

impl<'a> Check<'a> {
    pub(super) fn view_schema(&self, tree: &Tree<'a>, step: usize, at: At<'a>) {
        if [
            "list", "tree", "search", "graph", "pivot", "calendar", "activity",
        ]
        .contains(&tree.tag(tree.root()))
        {
            self.conform(tree, tree.root(), step, at);
        }
    }

    fn conform(&self, tree: &Tree<'a>, node: Id, step: usize, at: At<'a>) {
        let tag = tree.tag(node);
        let Some(shape) = SHAPES.iter().find(|shape| shape.tag == tag) else {
            return;
        };
        let report = |breach: Breach, origin: Origin| {
            self.report(
                SCHEMA,
                self.place(origin, at).soft_unless(breach.is_certain),
                breach.message,
                breach.hint,
            )
        };
        for (name, value, origin) in tree.attributes(node).filter(|(name, _, origin)| {
            origin.step == Some(step) && !matches!(*name, "attrs" | "states")
        }) {
            let advice = changes::instead(Subject::Markup, &format!("{tag}@{name}"), self.version);
            match (shape.attribute(name, value, self.version), advice) {
                (Some(breach), Some(hint)) => report(
                    Breach {
                        hint,
                        is_certain: true,
                        ..breach
                    },
                    origin,
                ),
                (Some(breach), None) => report(breach, origin),
                _ => {}
            }
        }
        if let Some(origin) = tree.touched_by(node, step) {
            shape
                .lacks(|name| tree.get(node, name).is_some(), self.version)
                .into_iter()
                .for_each(|breach| report(breach, origin));
        }
        for child in tree.content(node).filter(|child| {
            tree.text(*child)
                .is_none_or(|text| !text.trim_ascii().is_empty())
        }) {
            match Some(tree.origin(child))
                .filter(|origin| origin.step == Some(step))
                .and_then(|origin| Some((shape.child(tree.tag(child), self.version)?, origin)))
            {
                Some((breach, origin)) => report(breach, origin),
                None => self.conform(tree, child, step, at),
            }
        }
    }
}
