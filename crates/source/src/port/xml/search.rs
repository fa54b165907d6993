//! Ports a search view's groups and periods.

use odoo_facts::changes::{RELATIVE_PERIODS, Subject};
use odoo_facts::renames::PERIODS;
use roxmltree::Node;
use sdd_base::regex;

use super::embedded::Embedded;
use super::markup::{self, children, tag};
use super::spots::{self, Area, Role, Spot};
use crate::port::edits::{self, Edits};
use crate::port::job::Job;

pub fn port(job: &Job, root: Node, edits: &mut Edits) {
    let groups_are_plain = job.trip.outdated(Subject::Markup, "group@expand").is_some();
    for spot in spots::of_file(job, root) {
        if groups_are_plain {
            port_group(&spot, edits);
        }
        if job.trip.has(RELATIVE_PERIODS)
            && let Some(list) = markup::value_span(spot.node, "default_period")
        {
            for (span, period) in edits::split(&edits.source[list.clone()], ',', list.start) {
                if let Some((_, new)) = PERIODS.iter().find(|(old, _)| *old == period) {
                    edits.rename(span, new);
                }
            }
        }
    }
}

fn port_group(spot: &Spot, edits: &mut Edits) {
    let node = spot.node;
    let holds_filters = children(node).any(|child| tag(child) == "filter");
    if spot.context.area != Area::Search && !holds_filters {
        return;
    }
    if let Some(path) = markup::value_span(node, "expr") {
        Embedded::at(edits.source, path).edit(edits, |inner| {
            let old = regex!(r#"\bgroup(\[\s*@expand\s*=\s*['"]\w+['"]\s*\])"#);
            for predicate in old
                .captures_iter(inner.source)
                .filter_map(|found| found.get(1))
            {
                inner.replace(predicate.range(), "", "@expand removed from the path");
            }
        });
    }
    if tag(node) != "group" || matches!(spot.role, Role::Attribute(_)) {
        return;
    }
    let old = ["expand", "string"].map(|name| markup::attribute_span(node, name));
    let removals = old.into_iter().flatten();
    let parts: Vec<_> = removals
        .map(|whole| markup::without_attribute(whole, edits))
        .collect();
    if !parts.is_empty() {
        edits.rewrite(
            parts,
            "expand and string removed from a search view's group",
        );
    }
}
