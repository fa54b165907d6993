//! The fields by which a view lets the database group and add up.

use sdd_base::text::regex;

use super::whole_view::WholeView;
use crate::addons::registry::Model;
use crate::addons::views::tree::{Id, Tree};
use crate::checks::install::runtime::strings::{NOT_STORED, lacks_column};

pub fn check_groupings<'a>(view: &WholeView<'_, 'a>, model: &Model<'a>) {
    let WholeView { check, tree, .. } = view;
    let root = tree.root();
    let nodes: Vec<_> = match tree.tag(root) {
        "search" | "pivot" | "graph" => tree.subtree(root).collect(),
        _ => vec![root],
    };
    for node in nodes {
        if let Some(at) = view.touched_at(node)
            && let Some(name) = grouped_field(tree, node)
            && let Some(field) = check.optional_field(model, name)
            && lacks_column(model, name, &field)
        {
            let message =
                format!("This view groups or adds up `{name}`, which is computed and not stored.");
            check.report(NOT_STORED, at, message, "Give the field store=True.");
        }
    }
}

fn grouped_field<'t>(tree: &'t Tree, node: Id) -> Option<&'t str> {
    match (tree.tag(tree.root()), tree.tag(node)) {
        ("search", "filter") => {
            let context = tree.get(node, "context")?;
            let found = regex!(r#"['"]group_by['"]\s*:\s*['"](\w+)"#).captures(context)?;
            Some(found.get(1)?.as_str())
        }
        ("pivot" | "graph", "field") if tree.get(node, "type").is_some() => tree.get(node, "name"),
        _ => tree.get(node, "default_group_by"),
    }
}
