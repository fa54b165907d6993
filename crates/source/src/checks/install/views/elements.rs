//! Where an element of a view may stand, and what it must have.

use odoo_facts::changes;
use sdd_base::text::did_you_mean;

use super::level::Level;
use super::whole_view::WholeView;
use crate::addons::views::tree::{Id, Tree};
use crate::checks::install::check::{At, Located};
use crate::checks::rules;

rules! {
    /// Odoo validates each element of a view when it saves it. This rule reports:
    ///
    /// - a `<field>` without `name`;
    /// - a `<label>` without `for`, or for a field that is not in the view;
    /// - a `<page>` that is not directly inside a `<notebook>`;
    /// - an element that a list or a graph cannot hold, and an `editable` other than `top` or
    ///   `bottom`;
    /// - a `domain` or an inner view on a field that is no relation, and a `<groupby>` on one that
    ///   is no `Many2one`;
    /// - an inner `<tree>` from Odoo 18 on, or an inner `<list>` before;
    /// - a second `<searchpanel>`, or a `domain` on one of its fields without `select="multi"`;
    /// - a `default_period` of a filter that this version does not know.
    ///
    /// # Example
    ///
    /// ```xml
    /// <form>
    ///     <page string="Loans"><field name="loan_ids"/></page>
    /// </form>
    /// ```
    ///
    /// # Fix
    ///
    /// Change the element as the finding says. Here, wrap the page in `<notebook>`.
    pub ELEMENT = Error "view-element":
        "An element that lacks a name or stands in the wrong place, or a label for nothing.";
}

const LIST_CHILDREN: [&str; 6] = ["field", "button", "control", "groupby", "widget", "header"];

pub fn check_element(view: &WholeView, node: Id, at: At) {
    let WholeView { check, tree, .. } = view;
    let parent = tree.parent(node).map_or("", |parent| tree.tag(parent));
    check_allowed_in(view, parent, tree.tag(node), at);
    let report = |message: &str, hint: &str| check.report(ELEMENT, at, message, hint);
    match tree.tag(node) {
        "field" if tree.given(node, "name").is_none() => {
            report("<field> has no `name`.", "Add one.");
        }
        "field" if parent == "searchpanel" && has_domain_without_multi(tree, node) => report(
            "In a <searchpanel>, only a field with select=\"multi\" can have a `domain`.",
            "Add select=\"multi\", or remove the domain.",
        ),
        "label" if tree.given(node, "for").is_none() => report(
            "<label> has no `for`.",
            "Name the field, or write <span class=\"o_form_label\">.",
        ),
        "page" if parent != "notebook" => report(
            "<page> is not directly inside a <notebook>.",
            "Wrap it in <notebook>, or insert it beside another page.",
        ),
        "list" | "tree"
            if has_wrong_editable(tree, node)
                && changes::EMBEDDED_EDITABLE_IS_CHECKED.has(check.version) =>
        {
            let at = check.by_version(changes::EMBEDDED_EDITABLE_IS_CHECKED, at);
            let message = "`editable` is neither top nor bottom.";
            check.report(ELEMENT, at, message, "Write editable=\"bottom\".");
        }
        "searchpanel" if has_sibling_of_same_tag(tree, node) => report(
            "A search view can have only one <searchpanel>.",
            "Add the fields to the one that it has.",
        ),
        _ => {}
    }
}

fn check_allowed_in(view: &WholeView, parent: &str, tag: &str, at: At) {
    let check = view.check;
    let hint = match parent {
        "list" | "tree" if !LIST_CHILDREN.contains(&tag) => {
            "It holds field, button, control, groupby, widget and header."
        }
        "graph" if tag != "field" => "It holds only fields.",
        _ => return,
    };
    let message = format!("<{parent}> cannot hold <{tag}>.");
    check.report(ELEMENT, at, message, hint);
}

fn has_domain_without_multi(tree: &Tree, field: Id) -> bool {
    tree.given(field, "domain").is_some() && tree.get(field, "select") != Some("multi")
}

fn has_wrong_editable(tree: &Tree, list: Id) -> bool {
    !matches!(tree.given(list, "editable"), None | Some("top" | "bottom"))
}

fn has_sibling_of_same_tag(tree: &Tree, node: Id) -> bool {
    let Some(parent) = tree.parent(node) else {
        return false;
    };
    let mut siblings = tree.children(parent).filter(|child| *child != node);
    siblings.any(|sibling| tree.tag(sibling) == tree.tag(node))
}

/// For a level that has been walked to its end.
pub fn check_labels(view: &WholeView, level: &Level) {
    for &Located { value: name, at } in &level.labels {
        let is_in_view = level.fields.contains(&name) || level.other_names.contains(&name);
        if !is_in_view && view.is_complete() {
            let message = format!("A <label> is for `{name}`, which is not in the view.");
            let near = did_you_mean(name, &level.fields);
            let hint = format!("Name a field that is in the view.{near}");
            view.check.report(ELEMENT, at, message, hint);
        }
    }
}
