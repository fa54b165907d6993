//! The types of view that Odoo holds to a schema. Forms and kanbans have none, nor has a view
//! inside a field.

use odoo_facts::changes::{self, Subject};

use super::whole_view::WholeView;
use crate::addons::views::tree::{Attribute, Id};
use crate::checks::install::check::{At, Check};
use crate::checks::install::grammar::{Breach, Shape};
use crate::checks::rules;

rules! {
    /// Odoo validates list, search, graph, pivot, calendar and activity views against a schema, and
    /// refuses an attribute or an element that it does not list. Its error says only that the view
    /// is invalid. On Odoo 15 and 20 these findings are warnings. So is, on 16 to 18, a name that a
    /// later version allows, because Odoo sometimes adds one to a version that is released.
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

const COMMON: &str = "position groups ..16:modifiers";
const DECORATIONS: &str = "decoration-bf decoration-it decoration-danger decoration-info \
                           decoration-muted decoration-primary decoration-success \
                           decoration-warning";
const LIST: &str = "position name create delete edit multi_edit export_xlsx duplicate import \
                    string class js_class default_order sample limit=# groups_limit=# \
                    editable=top|bottom expand ..17:banner_route 19..:group_create 19..:group_edit \
                    19..:group_delete 17..:default_group_by 15..:action 15..:type \
                    17..:open_form_view 15..:count_limit=#";

const SHAPES: &[Shape] = &[
    Shape {
        tag: "list",
        attributes: &[LIST, DECORATIONS],
        children: "header control field widget separator list groupby button filter html newline",
    },
    Shape {
        tag: "tree",
        attributes: &[LIST, DECORATIONS],
        children: "header control field 17..:widget separator tree groupby button filter html \
                   newline",
    },
    Shape {
        tag: "search",
        attributes: &["position string"],
        children: "field group separator filter newline searchpanel",
    },
    Shape {
        tag: "graph",
        attributes: &[
            "string ..15:type=bar|pie|line|pivot 16..:type=bar|pie|line js_class stacked order \
             disable_linking sample ..15:orientation ..15:interval 18..:class 15..:cumulated \
             17..:cumulated_start 15..17:banner_route",
        ],
        children: "field",
    },
    Shape {
        tag: "pivot",
        attributes: &[
            "sample string stacked display_quantity disable_linking js_class default_order \
             18..:class",
        ],
        children: "field",
    },
    Shape {
        tag: "calendar",
        attributes: &[
            "string date_start date_stop date_delay all_day form_view_id event_limit color \
             event_open_popup show_unusual_days js_class hide_time hide_date create delete scales \
             mode=year|month|week|day ..16:quick_add 19..:aggregate 15..:create_name_field \
             17..:quick_create 17..:quick_create_view_id 19..:multi_create_view 18..:edit \
             19..:show_date_picker 19..:month_overflow 15..17:banner_route",
        ],
        children: "field",
    },
    Shape {
        tag: "activity",
        attributes: &["string! create 15..:js_class"],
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
        children: "create 16..:button",
    },
    Shape {
        tag: "create",
        attributes: &["position string! context 16..:name"],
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
            "colspan rowspan fill height width name color invisible col ..16:attrs ..16:states \
             ..18:expand ..18:string",
        ],
        children: "field group button label separator image filter html newline",
    },
    Shape {
        tag: "filter",
        attributes: &[
            COMMON,
            "name! icon invisible separator string type align colspan readonly context help domain \
             date default_period ..16:attrs 18..:start_month 18..:end_month 18..:start_year \
             18..:end_year",
        ],
        children: "field xpath separator button filter html newline",
    },
    Shape {
        tag: "button",
        attributes: &[
            COMMON,
            "invisible name icon string type special align colspan target readonly context confirm \
             help class default_focus tabindex title aria-label aria-pressed ..16:attrs \
             ..16:states 17..:column_invisible 15..:disabled 19..:confirm-label 19..:cancel-label \
             17..:display 18..:data-hotkey 18..:width",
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
             hierarchize expand group color groupby enable_counters limit operator colspan nolabel \
             required readonly view_mode widget context digits icon mode size filename height \
             rowspan align selection default_focus filters statusbar_visible can_create can_write \
             interval avatar_field write_model write_field text optional kanban_view_ref \
             force_save=1|0 options placeholder ..16:attrs ..16:states 19..:help \
             17..:column_invisible 15..:filter_field 15..:add-label 15..16:allow_group_range_value",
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
            if let Some(advice) = check.advice(Subject::Markup, &format!("{}@{name}", shape.tag)) {
                breach.hint = advice;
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
    if !breach.is_certain || check.version == changes::PARTLY_READ {
        at = at.unconfirmed();
    }
    check.report(SCHEMA, at, breach.message, breach.hint);
}
