//! The fields and buttons that a view of the module puts before its users.

use std::rc::Rc;

use super::whole_view::WholeView;
use crate::addons::registry::{Field, Model};
use crate::addons::views::tree::Id;
use crate::checks::install::check::At;

pub struct Shown<'a> {
    pub model: Rc<Model<'a>>,
    pub name: &'a str,
    pub part: Part<'a>,
    /// The `groups` of the element, and of each around it.
    pub groups: Vec<String>,
    /// It, or an element around it, is `invisible`: always, or under a condition.
    pub is_hidden: bool,
    pub at: At<'a>,
}

pub enum Part<'a> {
    Field(Field<'a>),
    /// It calls a method.
    Button,
}

/// Those that the view itself adds for its own model, and that may need more than that model.
pub fn shown_in<'a>(view: &WholeView<'_, 'a>, model: &Rc<Model<'a>>) -> Vec<Shown<'a>> {
    let tree = view.tree;
    if !matches!(tree.tag(tree.root()), "form" | "list" | "tree" | "kanban") {
        return Vec::new();
    }
    let nodes = tree.subtree(tree.root());
    nodes.filter_map(|node| shown(view, model, node)).collect()
}

fn shown<'a>(view: &WholeView<'_, 'a>, model: &Rc<Model<'a>>, node: Id) -> Option<Shown<'a>> {
    let tree = view.tree;
    let at = view.own_place(tree.origin(node))?;
    let name = tree.element(node)?.get("name")?;
    let part = match tree.tag(node) {
        "button" if tree.get(node, "type") == Some("object") => Part::Button,
        "field" => Part::Field(view.check.optional_field(model, name).filter(reads_more)?),
        _ => return None,
    };
    if tree.ancestors(node).any(|outer| tree.tag(outer) == "field") {
        return None;
    }
    let with_outer = || [node].into_iter().chain(tree.ancestors(node));
    let hides = |one| {
        ["invisible", "column_invisible", "attrs"]
            .iter()
            .any(|name| tree.given(one, name).is_some())
    };
    if with_outer().any(|one| is_hidden_by_flag(view, model, one)) {
        return None;
    }
    let groups = with_outer().filter_map(|one| tree.given(one, "groups"));
    Some(Shown {
        model: Rc::clone(model),
        name,
        part,
        groups: groups.map(str::to_owned).collect(),
        is_hidden: with_outer().any(hides),
        at,
    })
}

/// A flag that is computed for each user, such as `is_manager`, may stand for a group.
fn is_hidden_by_flag<'a>(view: &WholeView<'_, 'a>, model: &Model<'a>, node: Id) -> bool {
    let conditions = ["invisible", "attrs"]
        .into_iter()
        .filter_map(|name| view.tree.given(node, name));
    let mut words = conditions
        .flat_map(|code| code.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
    words.any(|word| {
        view.check
            .optional_field(model, word)
            .is_some_and(|field| field.is_computed_flag())
    })
}

fn reads_more(field: &Field) -> bool {
    field.text("compute").is_some() || field.kind().is_some_and(|kind| kind.is_x2many())
}
