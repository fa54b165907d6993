//! Turns `<report>` and `<act_window>` into records.

use odoo_facts::changes::{SHORTCUT_TAGS, Subject};
use roxmltree::Node;

use super::markup::{self, tag};
use crate::port::edits::Edits;
use crate::port::job::Job;

/// The attributes whose text goes into a field, with the name of that field.
const OF_REPORT: [(&str, &str); 7] = [
    ("string", "name"),
    ("model", "model"),
    ("name", "report_name"),
    ("file", "report_file"),
    ("report_type", "report_type"),
    ("print_report_name", "print_report_name"),
    ("attachment", "attachment"),
];
const OF_WINDOW: [(&str, &str); 10] = [
    ("name", "name"),
    ("res_model", "res_model"),
    ("view_mode", "view_mode"),
    ("target", "target"),
    ("domain", "domain"),
    ("context", "context"),
    ("limit", "limit"),
    ("usage", "usage"),
    ("binding_type", "binding_type"),
    ("binding_views", "binding_view_types"),
];

pub fn port(job: &Job, root: Node, edits: &mut Edits) {
    if job.trip.has(SHORTCUT_TAGS) {
        return;
    }
    let holders = root
        .descendants()
        .filter(|node| *node == root || tag(*node) == "data");
    for node in holders.flat_map(markup::children) {
        let (model, fields) = match tag(node) {
            "report" => ("ir.actions.report", fields_of_report(node)),
            "act_window" => ("ir.actions.act_window", fields_of_window(node)),
            _ => continue,
        };
        let start = node.range().start;
        let Some((id, fields)) = node.attribute("id").zip(fields) else {
            let advice = job.advice(Subject::Markup, &format!("<{}>", tag(node)));
            edits.leave(start, advice.unwrap_or_default());
            continue;
        };
        let step = markup::step_in(root, edits);
        let mut lines = vec![format!(
            "<record {} model=\"{model}\">",
            markup::attribute("id", id)
        )];
        lines.extend(fields.into_iter().map(|field| format!("{step}{field}")));
        lines.push("</record>".to_owned());
        let record = lines.join(&markup::gap_before(start, edits));
        edits.replace(node.range(), record, format!("<{}> → <record>", tag(node)));
    }
}

fn fields_of_report(node: Node) -> Option<Vec<String>> {
    let mut fields = text_fields(node, &OF_REPORT);
    for flag in ["attachment_use", "multi"] {
        fields.extend(node.attribute(flag).map(|code| field(flag, "eval", code)));
    }
    fields.extend(
        node.attribute("paperformat")
            .map(|id| field("paperformat_id", "ref", id)),
    );
    fields.extend(groups(node));
    if !matches!(node.attribute("menu"), Some("False" | "0")) {
        fields.push(binding(node.attribute("model")?));
        fields.push("<field name=\"binding_type\">report</field>".to_owned());
    }
    Some(fields)
}

fn fields_of_window(node: Node) -> Option<Vec<String>> {
    // The shortcut worked these out while it loaded, and a record does not.
    let mut codes = ["domain", "context"]
        .into_iter()
        .filter_map(|name| node.attribute(name));
    if codes.any(|code| code.contains("ref(")) {
        return None;
    }
    let mut fields = text_fields(node, &OF_WINDOW);
    fields.extend(
        node.attribute("view_id")
            .map(|id| field("view_id", "ref", id)),
    );
    fields.extend(groups(node));
    fields.extend(node.attribute("binding_model").map(binding));
    Some(fields)
}

fn text_fields(node: Node, table: &[(&str, &str)]) -> Vec<String> {
    let mut fields = Vec::new();
    for (attribute, name) in table {
        if let Some(text) = node.attribute(*attribute) {
            fields.push(format!(
                "<field name=\"{name}\">{}</field>",
                markup::escaped(text)
            ));
        }
    }
    fields
}

fn field(name: &str, attribute: &str, value: &str) -> String {
    format!(
        "<field name=\"{name}\" {}/>",
        markup::attribute(attribute, value)
    )
}

/// A search finds the model, whichever module has its XML id.
fn binding(model: &str) -> String {
    field(
        "binding_model_id",
        "search",
        &format!("[('model', '=', '{model}')]"),
    )
}

fn groups(node: Node) -> Option<String> {
    let ids = node.attribute("groups")?.split(',').map(str::trim);
    let commands = ids.map(|id| match id.strip_prefix('-') {
        Some(id) => format!("(3, ref('{id}'))"),
        None => format!("(4, ref('{id}'))"),
    });
    let commands: Vec<_> = commands.collect();
    Some(field(
        "groups_id",
        "eval",
        &format!("[{}]", commands.join(", ")),
    ))
}
