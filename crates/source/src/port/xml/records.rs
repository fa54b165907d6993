//! Ports the records of a data file: their models, ids, fields, values and code.

use odoo_facts::changes::{NO_GROUPS_ON_EXTENSIONS, QWEB_MAIL_TEMPLATES};
use roxmltree::Node;

use super::embedded::Embedded;
use super::markup::{self, children, tag};
use crate::port::edits::{self, Edits, Span, insertion};
use crate::port::field_paths::{self, Access};
use crate::port::job::Job;
use crate::port::names;
use crate::port::python::fields::Fields;
use crate::port::python::strings;
use crate::port::python::units::Unit;
use crate::port::python::values::{Known, Value};

/// The fields whose text is Python.
const CODE_FIELDS: [&str; 4] = ["domain", "domain_force", "context", "code"];

fn fields_of<'a, 'i>(record: Node<'a, 'i>) -> impl Iterator<Item = Node<'a, 'i>> {
    children(record).filter(|child| tag(*child) == "field")
}

/// The Python in a field's `eval` or text.
fn code_of(field: Node) -> Option<Span> {
    let is_code = CODE_FIELDS.contains(&field.attribute("name")?);
    markup::value_span(field, "eval").or_else(|| markup::text_span(field).filter(|_| is_code))
}

/// Models, XML ids and types of view.
pub fn port_names(job: &Job, root: Node, edits: &mut Edits) {
    for list in root
        .descendants()
        .filter_map(|node| markup::value_span(node, "groups"))
    {
        for (span, group) in edits::split(&edits.source[list.clone()], ',', list.start) {
            let sign = usize::from(group.starts_with(['!', '-']));
            names::port_xml_id(job, span.start + sign..span.end, edits);
        }
    }
    for record in markup::with_tag(root, "record") {
        if let Some(model) = markup::value_span(record, "model") {
            names::port_model(job, model, edits);
        }
        if let Some(id) = markup::value_span(record, "id") {
            names::port_xml_id(job, id, edits);
        }
        for field in fields_of(record) {
            if let Some(id) = markup::value_span(field, "ref") {
                names::port_xml_id(job, id, edits);
            }
            match (field.attribute("name"), markup::text_span(field)) {
                (Some("model" | "res_model"), Some(text)) => names::port_model(job, text, edits),
                (Some("view_mode" | "binding_view_types"), Some(text)) => {
                    names::port_view_types(job, text, edits);
                }
                _ => {}
            }
            if let Some(code) = code_of(field) {
                let embedded = Embedded::at(edits.source, code);
                let body = embedded.statements().unwrap_or_default();
                embedded.edit(edits, |inner| strings::port(job, &body, inner));
            }
        }
    }
}

pub fn port_values(job: &Job, root: Node, edits: &mut Edits) {
    for record in markup::with_tag(root, "record") {
        let Some(model) = record.attribute("model") else {
            continue;
        };
        for field in fields_of(record) {
            port_field(job, record, model, field, edits);
        }
        leave_what_needs_thought(job, record, model, edits);
    }
}

fn port_field(job: &Job, record: Node, model: &str, field: Node, edits: &mut Edits) {
    let Some(name_span) = markup::value_span(field, "name") else {
        return;
    };
    let name = &edits.source[name_span.clone()];
    if field_paths::is_dropped_from_cron(job, model, name) {
        let value = field.attribute("eval").or(field.text()).unwrap_or_default();
        field_paths::drop_from_cron(name, value, edits.removal(field.range()), edits);
        return;
    }
    let comodel = field_paths::port(job, Some(model), name_span, Access::Write, edits);
    if let Some(code) = code_of(field) {
        port_code(job, record, name, comodel, code, edits);
    } else if let Some(text) = markup::text_span(field) {
        let dotted = field_paths::dotted(job, model, name);
        if field_paths::is_storable_type(job, &dotted, &edits.source[text.clone()]) {
            let gap = markup::gap_before(field.range().start, edits);
            let flag = format!("{gap}<field name=\"is_storable\" eval=\"True\"/>");
            let parts = vec![
                (text, "consu".to_owned()),
                insertion(field.range().end, flag),
            ];
            edits.rewrite(parts, "product → consu, with is_storable");
        } else {
            field_paths::port_value(job, &dotted, text, edits);
        }
    }
}

/// The model that a rule, an action or a filter is about.
fn subject_of(job: &Job, record: Node) -> Option<String> {
    let by_id = markup::field(record, "model_id").and_then(|field| field.attribute("ref"));
    match by_id {
        Some(id) => job.model_with_id(id),
        None => markup::field_text(record, "res_model")
            .or_else(|| markup::field_text(record, "model_id"))
            .map(str::to_owned),
    }
}

fn port_code(
    job: &Job,
    record: Node,
    field: &str,
    comodel: Option<String>,
    code: Span,
    edits: &mut Edits,
) {
    let embedded = Embedded::at(edits.source, code);
    let body = embedded.statements().unwrap_or_default();
    let subject = subject_of(job, record);
    let mut known = Known::default();
    known.insert("user".to_owned(), Value::of_model("res.users"));
    for variable in ["model", "record", "records"] {
        known.insert(variable.to_owned(), Value::Records(subject.clone()));
    }
    let unit = Unit::of_code(job, &body, known);
    embedded.edit(edits, |inner| {
        let mut fields = Fields::new(job, &unit, inner);
        if let Some(whole) = body.first().and_then(|stmt| stmt.as_expr_stmt()) {
            if field.starts_with("domain") {
                fields.port_domain(&whole.value, subject.as_deref());
            } else if let Some(comodel) = &comodel {
                fields.port_values(&whole.value, comodel);
            }
        }
        fields.port_code();
    });
}

fn leave_what_needs_thought(job: &Job, record: Node, model: &str, edits: &mut Edits) {
    if model == "ir.ui.view"
        && markup::field(record, "inherit_id").is_some()
        && markup::field_text(record, "mode") != Some("primary")
        && let Some(groups) = markup::field(record, "groups_id")
        && job.trip.enters(NO_GROUPS_ON_EXTENSIONS)
    {
        let advice = "An inheriting view may not have groups. Put `groups` on its elements.";
        edits.leave(groups.range().start, advice);
    }
    if model == "mail.template"
        && job.trip.enters(QWEB_MAIL_TEMPLATES)
        && edits.source[record.range()].contains("${")
    {
        let advice = "Write the body in QWeb, and {{ … }} for ${…} in the other fields.";
        edits.leave(record.range().start, advice);
    }
}
