//! Names that mean the same wherever they stand: models, XML ids and types of view.

use odoo_facts::changes::Subject;

use super::edits::{self, Edits, Span};
use super::job::Job;

/// The name of the list view, if it is no longer `tree`.
pub fn list_tag(job: &Job) -> Option<&'static str> {
    job.trip.new_name(Subject::Markup, "<tree>")
}

/// A list such as `tree,form`.
pub fn port_view_types(job: &Job, span: Span, edits: &mut Edits) {
    let Some(list) = list_tag(job) else {
        return;
    };
    for (part, name) in edits::split(&edits.source[span.clone()], ',', span.start) {
        if name == "tree" {
            edits.rename(part, list);
        }
    }
}

/// A string that may be the name of a model.
pub fn port_model(job: &Job, span: Span, edits: &mut Edits) {
    let name = &edits.source[span.clone()];
    let Some(advice) = job.advice(Subject::Model, name) else {
        return;
    };
    if job.brings_back_model(name) {
        return;
    }
    match job.trip.new_name(Subject::Model, name) {
        Some(new) => edits.rename(span, new),
        None => edits.leave(span.start, advice),
    }
}

/// A bundle is no longer a record, but code still names it in the same way.
pub fn is_bundle(id: &str) -> bool {
    id.contains(".assets_")
}

/// A string that may be an XML id.
pub fn port_xml_id(job: &Job, span: Span, edits: &mut Edits) {
    let id = &edits.source[span.clone()];
    if is_bundle(id) {
        return;
    }
    if let Some(new) = job.trip.new_name(Subject::XmlId, id) {
        edits.rename(span, new);
    } else if let Some(advice) = job.advice(Subject::XmlId, id) {
        edits.leave(span.start, advice);
    } else if let Some((module, underscored)) = id.split_once(".model_") {
        let mut renamed = job.trip.renamed_models();
        if let Some((old, new)) = renamed.find(|(old, _)| old.replace('.', "_") == underscored)
            && !job.brings_back_model(old)
        {
            edits.rename(span, &format!("{module}.model_{}", new.replace('.', "_")));
        }
    }
}
