//! The types of view that Odoo holds to a schema. Forms and kanbans have none, nor has a view
//! inside a field.

use odoo_facts::changes::Subject;

use super::whole_view::WholeView;
use crate::addons::views::tree::{Attribute, Id};
use crate::checks::install::check::{At, Check};
use crate::checks::install::grammar::{Breach, Shape};
use crate::checks::rules;

rules! {
    /// Odoo validates list, search, graph, pivot, calendar and activity views against a schema, and
    /// refuses an attribute or an element that it does not list. Its error says only that the view
    /// is invalid. The checker has the schemas of Odoo 14 and 19, so on other versions most of
    /// these findings are warnings.
    ///
    /// # Example
    ///
    /// On Odoo 19:
    ///
    /// ```xml
    /// <search>
    ///     <group expand="0" string="Group By">
    ///         <filter name="by_state" context="{'group_by': 'state'}"/>
    ///     </group>
    /// </search>
    /// ```
    ///
    /// # Fix
    ///
    /// Remove what the finding names, or add what it lacks. Here, write a plain `<group>`.
    SCHEMA = Error "view-schema":
        "An attribute or element that a list, search, graph, pivot, calendar or activity view \
         cannot have.";
}

const VIEWS_WITH_SCHEMA: [&str; 7] = [
    "list", "tree", "search", "graph", "pivot", "calendar", "activity",
];

const COMMON: &str = "position groups -modifiers";
const DECORATIONS: &str = "decoration-bf decoration-it decoration-danger decoration-info \
                           decoration-muted decoration-primary decoration-success \
                           decoration-warning";
const LIST: &str = "position name create delete edit multi_edit export_xlsx duplicate import \
                    string class js_class default_order sample limit=# groups_limit=# \
                    editable=top|bottom expand -banner_route +group_create +group_edit \
                    +group_delete +default_group_by +action +type +open_form_view +count_limit=#";

const SHAPES: &[Shape] = &[
    Shape {
        tag: "list",
        attributes: &[LIST, DECORATIONS],
        children: "header control field widget separator list groupby button filter html newline",
    },
    Shape {
        tag: "tree",
        attributes: &[LIST, DECORATIONS],
        children: "header control field +widget separator tree groupby button filter html newline",
    },
    Shape {
        tag: "search",
        attributes: &["position string"],
        children: "field group separator filter newline searchpanel",
    },
    Shape {
        tag: "graph",
        attributes: &[
            "string type=bar|pie|line|pivot js_class stacked order disable_linking sample \
             -orientation -interval +class +cumulated +cumulated_start",
        ],
        children: "field",
    },
    Shape {
        tag: "pivot",
        attributes: &[
            "sample string stacked display_quantity disable_linking js_class default_order +class",
        ],
        children: "field",
    },
    Shape {
        tag: "calendar",
        attributes: &[
            "string date_start date_stop date_delay all_day form_view_id event_limit color \
             event_open_popup show_unusual_days js_class hide_time hide_date create delete scales \
             mode=year|month|week|day -quick_add +aggregate +create_name_field +quick_create \
             +quick_create_view_id +multi_create_view +edit +show_date_picker +month_overflow",
        ],
        children: "field",
    },
    Shape {
        tag: "activity",
        attributes: &["string! create +js_class"],
        children: "field templates",
    },
    Shape {
        tag: "searchpanel",
        attributes: &["position view_types class"],
        children: "field",
    },
    Shape {
        tag: "header",
        attributes: &[],
        children: "button",
    },
    Shape {
        tag: "groupby",
        attributes: &["name! expand"],
        children: "field button",
    },
    Shape {
        tag: "control",
        attributes: &["position"],
        children: "create +button",
    },
    Shape {
        tag: "create",
        attributes: &["position string! context +name"],
        children: "",
    },
    Shape {
        tag: "widget",
        attributes: &["name! options width"],
        children: "",
    },
    Shape {
        tag: "newline",
        attributes: &[],
        children: "",
    },
    Shape {
        tag: "separator",
        attributes: &[
            COMMON,
            "invisible name colspan rowspan string col select orientation",
        ],
        children: "separator button field label group filter html newline",
    },
    Shape {
        tag: "group",
        attributes: &[
            COMMON,
            "colspan rowspan fill height width name color invisible col -attrs -states -expand \
             -string",
        ],
        children: "field group button label separator image filter html newline",
    },
    Shape {
        tag: "filter",
        attributes: &[
            COMMON,
            "name! icon invisible separator string type align colspan readonly context help \
             domain date default_period -attrs +start_month +end_month +start_year +end_year",
        ],
        children: "field xpath separator button filter html newline",
    },
    Shape {
        tag: "button",
        attributes: &[
            COMMON,
            "invisible name icon string type special align colspan target readonly context \
             confirm help class default_focus tabindex title aria-label aria-pressed -attrs \
             -states +column_invisible +disabled +confirm-label +cancel-label +display \
             +data-hotkey +width",
        ],
        children: "field xpath separator button group filter html newline",
    },
    Shape {
        tag: "field",
        attributes: &[
            COMMON,
            DECORATIONS,
            "name! domain_filter class string completion width type ref eval search model use \
             on_change domain filter_domain invisible password comparator sum bold avg select \
             hierarchize expand group color groupby enable_counters limit operator colspan \
             nolabel required readonly view_mode widget context digits icon mode size filename \
             height rowspan align selection default_focus filters statusbar_visible can_create \
             can_write interval avatar_field write_model write_field text optional \
             kanban_view_ref force_save=1|0 options placeholder -attrs -states +help \
             +column_invisible +filter_field +add-label",
        ],
        children: "data field label separator xpath button group filter html newline",
    },
];

pub fn check_schema(view: &WholeView) {
    let root = view.tree.root();
    if VIEWS_WITH_SCHEMA.contains(&view.tree.tag(root)) {
        check_node(view, root);
    }
}

fn check_node(view: &WholeView, node: Id) {
    let WholeView { check, tree, .. } = view;
    let Some(shape) = Shape::find(SHAPES, tree.tag(node)) else {
        return;
    };
    check_attributes(view, shape, node);
    for child in tree.content(node) {
        let is_blank = tree
            .text(child)
            .is_some_and(|text| text.trim_ascii().is_empty());
        if is_blank {
            continue;
        }
        if let Some(at) = view.own_place(tree.origin(child))
            && let Some(breach) = shape.wrong_child(tree.tag(child), check.version)
        {
            report_breach(check, breach, at);
        } else {
            check_node(view, child);
        }
    }
}

fn check_attributes(view: &WholeView, shape: &Shape, node: Id) {
    let WholeView { check, tree, .. } = view;
    for attribute in tree.attributes(node) {
        let Attribute { name, value, .. } = attribute;
        // `attrs` and `states` have a rule of their own.
        if let Some(at) = view.own_place(attribute.origin)
            && !matches!(name, "attrs" | "states")
            && let Some(mut breach) = shape.wrong_attribute(name, value, check.version)
        {
            // The table of changes also knows the versions whose schema was not read.
            if let Some(advice) = check.advice(Subject::Markup, &format!("{}@{name}", shape.tag)) {
                breach.hint = advice;
                breach.is_certain = true;
            }
            report_breach(check, breach, at);
        }
    }
    let has = |name: &str| tree.get(node, name).is_some();
    if let Some(at) = view.touched_at(node)
        && let Some(breach) = shape.missing_attribute(has, check.version)
    {
        report_breach(check, breach, at);
    }
}

fn report_breach(check: &Check, breach: Breach, mut at: At) {
    if !breach.is_certain {
        at = at.tolerated();
    }
    check.report(SCHEMA, at, breach.message, breach.hint);
}
