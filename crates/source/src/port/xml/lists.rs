//! `tree` becomes `list` in views: in tags, paths, modes and contexts.

use roxmltree::Node;

use super::embedded::Embedded;
use super::markup::{self, tag};
use super::spots::{self, Role};
use super::xpath;
use crate::port::edits::{Edits, Span};
use crate::port::job::Job;
use crate::port::names;
use crate::port::python::strings;

pub fn port(job: &Job, root: Node, edits: &mut Edits) {
    let Some(list) = names::list_tag(job) else {
        return;
    };
    for spot in spots::of_file(job, root) {
        let node = spot.node;
        if tag(node) == "tree" {
            edits.rewrite(markup::new_tag(node, list), format!("<tree> → <{list}>"));
        }
        if let Some(path) = markup::value_span(node, "expr") {
            Embedded::at(edits.source, path).edit(edits, |inner| {
                for name in xpath::tags_named(inner.source, "tree") {
                    inner.rename(name, list);
                }
            });
        }
        let value = |name: &str| match spot.role {
            Role::Attribute(_) if node.attribute("name") == Some(name) => markup::text_span(node),
            _ => markup::value_span(node, name),
        };
        if let Some(modes) = value("mode") {
            names::port_view_types(job, modes, edits);
        }
        if let Some(context) = value("context") {
            port_context(job, context, edits);
        }
    }
}

fn port_context(job: &Job, context: Span, edits: &mut Edits) {
    let embedded = Embedded::at(edits.source, context);
    let body = embedded.statements().unwrap_or_default();
    embedded.edit(edits, |inner| strings::port(job, &body, inner));
}
