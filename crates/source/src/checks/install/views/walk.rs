//! Walks the elements of a view, each with the model that it shows, and calls the rules on them.

use std::rc::Rc;

use odoo_facts::changes;

use super::field_elements::FieldElement;
use super::level::{Editing, Level, UsedField};
use super::whole_view::WholeView;
use super::{attributes, buttons, elements, filters, used_fields, web_client};
use crate::addons::registry::Model;
use crate::addons::views::tree::Id;
use crate::checks::install::check::{At, Located};
use crate::checks::install::names::require_field;
use crate::checks::install::queries::before_dot;

/// The tags that start a view inside a field.
const INNER_VIEWS: [&str; 6] = ["form", "list", "tree", "graph", "kanban", "calendar"];
/// The attributes of a `<calendar>` that name a field.
const CALENDAR_FIELDS: [&str; 5] = ["date_start", "date_delay", "date_stop", "color", "all_day"];

/// One walk over a view. It visits every element, also those of other modules, because a level must
/// know all the fields that it holds. The rules run only on some of them.
pub struct Walk<'w, 'a> {
    pub view: &'w WholeView<'w, 'a>,
    /// The view puts another model's elements on its own, so none of them was validated for it
    /// before.
    pub changes_model: bool,
}

impl<'w, 'a> Walk<'w, 'a> {
    pub fn check_all(&self, model: Option<Rc<Model<'a>>>) {
        self.check_level(self.view.tree.root(), model, Editing::Editable);
    }

    /// Gives the fields that the level needs of the one around it.
    fn check_level(
        &self,
        root: Id,
        model: Option<Rc<Model<'a>>>,
        editing: Editing,
    ) -> Vec<UsedField<'a>> {
        let mut level = Level::new(model, self.view.tree.tag(root));
        match level.kind {
            // Such a root names a field of the level around it.
            "field" | "groupby" => self.visit_children(root, &mut level, Editing::ReadOnly),
            _ => self.visit(root, &mut level, editing),
        }
        elements::check_labels(self.view, &level);
        used_fields::check_used_fields(self.view, level)
    }

    fn visit_children(&self, node: Id, level: &mut Level<'w, 'a>, editing: Editing) {
        for child in self.view.tree.children(node) {
            self.visit(child, level, editing);
        }
    }

    fn visit(&self, node: Id, level: &mut Level<'w, 'a>, editing: Editing) {
        let at = self.place_to_report(node);
        let editing = match editing {
            Editing::Editable => self.editing_inside(node),
            Editing::ReadOnly => Editing::ReadOnly,
        };
        self.note_names(node, level, at);
        if let Some(at) = at {
            self.check_node(node, level, at);
        }
        match self.view.tree.tag(node) {
            "field" | "groupby" => self.visit_field(node, level, at, editing),
            _ => self.visit_children(node, level, editing),
        }
    }

    /// `None` for an element that is not checked. Another module's element is checked again only
    /// for what this view can have broken.
    fn place_to_report(&self, node: Id) -> Option<At<'a>> {
        let view = self.view;
        if let Some(at) = view.touched_at(node) {
            return Some(at);
        }
        let may_lack_field =
            view.has_replaced && changes::USED_FIELDS_IN_VIEW.has(view.check.version);
        (self.changes_model || may_lack_field).then_some(view.at)
    }

    /// For an element in a part of the view that can be edited.
    fn editing_inside(&self, node: Id) -> Editing {
        let WholeView { check, tree, .. } = self.view;
        let is_editable = match tree.tag(node) {
            "list" | "tree" => {
                tree.given(node, "editable").is_some()
                    || (tree.given(node, "multi_edit").is_some()
                        && changes::MULTI_EDIT_IS_EDITING.has(check.version))
            }
            "field" => !matches!(tree.get(node, "readonly"), Some("1" | "True")),
            "kanban" | "search" | "graph" | "pivot" | "calendar" | "activity" | "gantt" => false,
            _ => true,
        };
        if is_editable {
            Editing::Editable
        } else {
            Editing::ReadOnly
        }
    }

    /// Notes the names that the element brings into the level, and the one that a label needs.
    fn note_names(&self, node: Id, level: &mut Level<'w, 'a>, at: Option<At<'a>>) {
        let view = self.view;
        let tree = view.tree;
        match tree.tag(node) {
            "field" if let Some(name) = tree.given(node, "name") => {
                level.fields.push(name);
                if let Some(id) = tree.get(node, "id") {
                    level.other_names.push(id);
                }
            }
            "button" if let Some(name) = tree.given(node, "name") => level.other_names.push(name),
            "label" if at.is_some() || view.has_replaced => {
                if let Some(value) = tree.given(node, "for") {
                    let at = at.unwrap_or(view.at);
                    level.labels.push(Located { value, at });
                }
            }
            "calendar" => self.note_calendar_fields(node, level, at),
            _ => {}
        }
    }

    fn note_calendar_fields(&self, node: Id, level: &mut Level<'w, 'a>, at: Option<At<'a>>) {
        let WholeView { check, tree, .. } = *self.view;
        for attribute in CALENDAR_FIELDS {
            let Some(name) = tree.given(node, attribute).map(before_dot) else {
                continue;
            };
            level.fields.push(name);
            if let Some(model) = &level.model
                && let Some(at) = at
            {
                require_field(check, model, name, at, "<calendar>");
            }
        }
    }

    fn check_node(&self, node: Id, level: &mut Level<'w, 'a>, at: At<'a>) {
        let view = self.view;
        elements::check_element(view, node, at);
        match view.tree.tag(node) {
            "filter" => filters::check_filter(view, node, level, at),
            "button" => buttons::check_button(view, node, level, at),
            "chatter" | "t" | "div" => web_client::check_markup(view, node, at),
            _ => {}
        }
        attributes::check_attributes(view, node, level, at);
    }

    /// A `<field>` or a `<groupby>`. What it holds is about the model to which the field leads.
    fn visit_field(
        &self,
        node: Id,
        level: &mut Level<'w, 'a>,
        at: Option<At<'a>>,
        editing: Editing,
    ) {
        let tree = self.view.tree;
        if at.is_none() && tree.children(node).next().is_none() {
            return;
        }
        let element = FieldElement::look_up(self.view, node, level, at);
        element.check_relation(level, editing);
        if tree.tag(node) == "groupby" {
            level.fields.push(element.name);
            let needed = self.check_level(node, element.comodel(), Editing::ReadOnly);
            level.used_fields.extend(needed);
            return;
        }
        for child in tree.children(node) {
            if !INNER_VIEWS.contains(&tree.tag(child)) {
                self.visit(child, level, editing);
            } else if element.check_inner_view(child).is_continue() {
                let editing = element.editing_inside(editing);
                let needed = self.check_level(child, element.comodel(), editing);
                level.used_fields.extend(needed);
            }
        }
    }
}
