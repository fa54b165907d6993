//! Turns `<div class="oe_chatter">` into `<chatter/>`.

use odoo_facts::renames::CHATTER_TAG;
use roxmltree::Node;
use sdd_base::regex;

use super::embedded::Embedded;
use super::markup::{self, children, tag};
use super::spots::{self, Role};
use super::xpath;
use crate::port::edits::Edits;
use crate::port::job::Job;

const FIELDS: [&str; 3] = ["message_follower_ids", "activity_ids", "message_ids"];

/// A field, one of its options, and the attribute of `<chatter>` that took its place.
const OPTIONS: [(&str, &str, &str); 4] = [
    ("message_follower_ids", "post_refresh", "reload_on_follower"),
    ("activity_ids", "post_refresh", "reload_on_activity"),
    ("message_ids", "post_refresh", "reload_on_post"),
    ("message_ids", "open_attachments", "open_attachments"),
];

pub fn port(job: &Job, root: Node, edits: &mut Edits) {
    if !job.trip.has(CHATTER_TAG) {
        return;
    }
    for spot in spots::of_file(job, root) {
        let node = spot.node;
        if let Some(path) = markup::value_span(node, "expr") {
            Embedded::at(edits.source, path).edit(edits, port_xpath);
        }
        if tag(node) != "div" || !markup::has_class(node, "oe_chatter") {
            continue;
        }
        match spot.role {
            Role::Content => port_element(node, edits),
            _ => {
                let class = markup::attribute_span(node, "class");
                let mut parts = markup::new_tag(node, "chatter");
                parts.extend(class.map(|class| markup::without_attribute(class, edits)));
                edits.rewrite(parts, "oe_chatter → <chatter>");
            }
        }
    }
}

fn port_xpath(edits: &mut Edits) {
    let old = regex!(r#"^(div|\*)\[\s*(hasclass\(|@class\s*=\s*)['"]oe_chatter['"]\)?\s*\]$"#);
    for step in xpath::steps(edits.source) {
        if old.is_match(&edits.source[step.span.clone()]) {
            edits.replace(step.span, "chatter", "oe_chatter → <chatter>");
        }
    }
}

fn port_element(node: Node, edits: &mut Edits) {
    let is_usual = |child: Node| FIELDS.contains(&child.attribute("name").unwrap_or_default());
    if !children(node).all(is_usual) {
        let advice = "Write <chatter/> in place of this element, and move its other content out.";
        edits.leave(node.range().start, advice);
        return;
    }
    let mut new = "<chatter".to_owned();
    for kept in node
        .attributes()
        .filter(|one| !matches!(one.name(), "class" | "name"))
    {
        new += &format!(" {}", &edits.source[kept.range()]);
    }
    for (field, option, attribute) in OPTIONS {
        let options = markup::field(node, field).and_then(|field| field.attribute("options"));
        if options.is_some_and(|options| options.contains(option)) {
            new += &format!(" {attribute}=\"True\"");
        }
    }
    edits.replace(node.range(), new + "/>", "oe_chatter → <chatter>");
}
