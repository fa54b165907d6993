//! The template of a kanban card, which the browser runs.

use odoo_facts::changes::Subject;
use sdd_base::text::regex;

use super::web_client::CLIENT;
use super::whole_view::WholeView;
use crate::addons::python::has_word;
use crate::addons::registry::Model;
use crate::addons::views::tree::{Id, Tree};
use crate::checks::rules;

rules! {
    /// In a kanban card, `record` has only the fields that the view lists. For any other,
    /// `record.name.raw_value` raises in the browser, and the view does not open once it has a
    /// card to show.
    ///
    /// # Example
    ///
    /// ```xml
    /// <kanban><templates><t t-name="card">
    ///     <span t-if="record.is_late.raw_value">Late</span>
    /// </t></templates></kanban>
    /// ```
    ///
    /// # Fix
    ///
    /// Add `<field name="is_late"/>` before `<templates>`.
    CARD = Warn "card-field": "A kanban card uses a field that its view does not load.";
}

pub fn check_cards(view: &WholeView, model: &Model) {
    let tree = view.tree;
    if !view.is_complete() {
        return;
    }
    for kanban in tree
        .subtree(tree.root())
        .filter(|node| tree.tag(*node) == "kanban")
    {
        // Inside a form, the card also gets the fields of the list beside it.
        let holder = tree
            .parent(kanban)
            .filter(|outer| tree.tag(*outer) == "field");
        for attribute in tree.subtree(kanban).flat_map(|node| tree.attributes(node)) {
            let Some(at) = view
                .own_place(attribute.origin)
                .filter(|_| attribute.name.starts_with("t-"))
            else {
                continue;
            };
            if attribute.value.contains("kanban_image(")
                && let Some(advice) = view.check.advice(Subject::Markup, "kanban_image()")
            {
                view.check
                    .report(CLIENT, at, "A card has no `kanban_image`.", advice);
            }
            for used in regex!(r"(?:^|[^.\w])record\.(\w+)\.(?:raw_)?value\b")
                .captures_iter(attribute.value)
            {
                let name = &used[1];
                if name != "id"
                    && !is_added_by_code(model, name)
                    && !may_load(tree, holder.unwrap_or(kanban), name)
                {
                    let message = format!(
                        "The card uses record.{name}, and the view does not load that field."
                    );
                    let hint = format!("Add <field name=\"{name}\"/> before <templates>.");
                    view.check.report(CARD, at, message, hint);
                }
            }
        }
    }
}

/// Odoo also loads the fields that a condition or an option names. A card that asks
/// `record.name and …` foresees that the field is absent.
fn may_load(tree: &Tree, root: Id, field: &str) -> bool {
    let asked = format!("record.{field}");
    let mut attributes = tree.subtree(root).flat_map(|node| tree.attributes(node));
    attributes.any(|attribute| {
        let text = attribute.value;
        if attribute.name.starts_with("t-") {
            text.match_indices(&asked).any(|(at, _)| {
                !text[at + asked.len()..].starts_with(|next: char| next == '.' || is_in_name(next))
            })
        } else {
            has_word(text, field)
        }
    })
}

fn is_added_by_code(model: &Model, field: &str) -> bool {
    let hooks = ["_get_view", "get_view", "get_views", "fields_view_get"];
    let mut overrides = hooks.iter().flat_map(|hook| model.methods(hook));
    overrides.any(|(class, method)| has_word(class.source_of(method), field))
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
