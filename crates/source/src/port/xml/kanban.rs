//! Ports a kanban view's templates: their names, and the helpers that are gone.

use odoo_facts::changes::Subject;
use roxmltree::Node;

use super::embedded::Embedded;
use super::markup::{self, tag};
use super::spots::{self, Area, Role};
use super::xpath;
use crate::port::edits::{Edits, Span};
use crate::port::job::Job;
use crate::port::python::syntax::{name_of, span, text_of};

const HELPERS: [&str; 4] = [
    "kanban_image",
    "kanban_color",
    "kanban_getcolor",
    "kanban_getcolorname",
];

pub fn port(job: &Job, root: Node, edits: &mut Edits) {
    if job
        .trip
        .outdated(Subject::Markup, "t-name=kanban-box")
        .is_none()
    {
        return;
    }
    for spot in spots::of_file(job, root) {
        let node = spot.node;
        if let Some(path) = markup::value_span(node, "expr") {
            Embedded::at(edits.source, path).edit(edits, |inner| {
                for name in xpath::values_of(inner.source, "t-name") {
                    port_template_name(job, name, inner);
                }
            });
        }
        if let Some(name) = markup::value_span(node, "t-name") {
            port_template_name(job, name, edits);
        }
        if spot.context.area == Area::Kanban && matches!(spot.role, Role::Content) {
            port_element(job, node, edits);
        }
    }
}

fn port_template_name(job: &Job, name: Span, edits: &mut Edits) {
    let row_name = format!("t-name={}", &edits.source[name.clone()]);
    if let Some(new) = job.trip.new_name(Subject::Markup, &row_name) {
        edits.rename(name, new);
    }
}

fn port_element(job: &Job, node: Node, edits: &mut Edits) {
    let start = node.range().start;
    if node.attribute("t-name") == Some("kanban-box") {
        let advice = "Look at the card: the oe_kanban_ classes no longer lay it out. Use <main>, \
            <aside> and <footer>.";
        edits.leave(start, advice);
    }
    if markup::has_class(node, "oe_kanban_colorpicker") {
        let name = markup::attribute("name", node.attribute("data-field").unwrap_or("color"));
        let new = format!("<field {name} widget=\"kanban_color_picker\"/>");
        edits.replace(
            node.range(),
            new,
            "oe_kanban_colorpicker → kanban_color_picker",
        );
        return;
    }
    if matches!(tag(node), "a" | "button")
        && node.attribute("type") == Some("edit")
        && let Some(kind) = markup::value_span(node, "type")
    {
        edits.rename(kind, "open");
    }
    for attribute in node.attributes() {
        if attribute.name() == "t-att-src"
            && let Some(address) = image_address(node, edits)
        {
            let new = markup::attribute("t-attf-src", &address);
            edits.replace(attribute.range(), new, "kanban_image → the image's address");
            continue;
        }
        for helper in HELPERS {
            if attribute.value().contains(&format!("{helper}("))
                && let Some(advice) = job.advice(Subject::Markup, helper)
            {
                edits.leave(attribute.range().start, advice);
            }
        }
    }
}

/// For `kanban_image('res.partner', 'avatar_128', record.id.raw_value)`.
fn image_address(node: Node, edits: &Edits) -> Option<String> {
    let embedded = Embedded::at(edits.source, markup::value_span(node, "t-att-src")?);
    let call = embedded.expression()?.call_expr()?;
    let [model, field, id] = &*call.arguments.args else {
        return None;
    };
    if name_of(&call.func) != Some("kanban_image") {
        return None;
    }
    let id = &embedded.code[span(id)];
    let model = text_of(model)?;
    Some(format!(
        "/web/image/{model}/{{{{{id}}}}}/{}",
        text_of(field)?
    ))
}
