//! Renames the fields that a view names, in its elements, its paths and its expressions.

use odoo_facts::changes::ACTIVE_ID_IN_VIEWS;
use roxmltree::Node;
use ruff_python_ast::Expr;

use super::embedded::Embedded;
use super::markup::{self, tag};
use super::spots::{self, Area, Context, Role, Spot};
use super::xpath;
use crate::port::edits::{Edits, Span};
use crate::port::field_paths::{self, Access};
use crate::port::job::Job;
use crate::port::python::fields::Fields;
use crate::port::python::syntax::{content, entry, expressions, name_of, span};
use crate::port::python::units::Unit;
use crate::port::python::values::Known;

pub fn port(job: &Job, root: Node, edits: &mut Edits) {
    for spot in spots::of_file(job, root) {
        let node = spot.node;
        if let Role::Locator(contexts) = &spot.role
            && let Some(path) = markup::value_span(node, "expr")
        {
            port_xpath(job, path, contexts, edits);
            continue;
        }
        let name = match tag(node) {
            "field" => markup::value_span(node, "name"),
            "label" => markup::value_span(node, "for"),
            _ => None,
        };
        if let Some(name) = name {
            let model = spot.context.model.as_deref();
            field_paths::port(job, model, name, Access::Write, edits);
        }
        for (attribute, code) in expressions_of(&spot) {
            port_expression(job, &spot, attribute, code, edits);
        }
    }
    for template in markup::with_tag(root, "template") {
        leave_in_template(job, template, edits);
    }
}

fn port_xpath(job: &Job, path: Span, contexts: &[Context], edits: &mut Edits) {
    Embedded::at(edits.source, path).edit(edits, |inner| {
        for (step, context) in xpath::steps(inner.source).into_iter().zip(contexts) {
            if let Some(name) = step.name.filter(|_| step.tag == "field") {
                field_paths::port(job, context.model.as_deref(), name, Access::Write, inner);
            }
        }
    });
}

/// The attributes that an element has or sets, of those that hold Python.
fn expressions_of<'a>(spot: &Spot<'a, '_>) -> Vec<(&'a str, Span)> {
    let node = spot.node;
    let mut found = Vec::new();
    match spot.role {
        Role::Content => {
            for name in node.attributes().map(|attribute| attribute.name()) {
                found.extend(markup::value_span(node, name).map(|code| (name, code)));
            }
        }
        Role::Attribute(_) => found.extend(node.attribute("name").zip(markup::text_span(node))),
        Role::Locator(_) => {}
    }
    let holders = "invisible readonly required column_invisible domain filter_domain context";
    found.retain(|(name, _)| {
        name.starts_with("decoration-") || holders.split(' ').any(|holder| holder == *name)
    });
    found
}

fn port_expression(job: &Job, spot: &Spot, attribute: &str, code: Span, edits: &mut Edits) {
    let embedded = Embedded::at(edits.source, code);
    let Some(body) = embedded.statements() else {
        return;
    };
    let model = spot.context.model.as_deref();
    let (owner, name) = match &spot.role {
        Role::Attribute(anchor) => (anchor.tag.as_str(), anchor.name.as_deref()),
        _ => (tag(spot.node), spot.node.attribute("name")),
    };
    embedded.edit(edits, |inner| {
        let all = expressions(&body);
        for variable in all.iter().filter(|expr| expr.is_name_expr()) {
            if !matches!(name_of(variable), Some("context" | "parent" | "self")) {
                field_paths::port(job, model, span(*variable), Access::Write, inner);
            }
        }
        let Some(whole) = all.first() else {
            return;
        };
        if let Expr::Dict(context) = whole
            && let Some((_, grouped)) = entry(context, "group_by")
            && let Some(field) = content(grouped, inner.source)
        {
            field_paths::port(job, model, field, Access::Write, inner);
        }
        let unit = Unit::of_code(job, &body, Known::default());
        let mut fields = Fields::new(job, &unit, inner);
        for test in all.iter().filter_map(|expr| expr.as_compare_expr()) {
            if let Some((model, name)) = model.zip(name_of(&test.left)) {
                fields.port_choices(model, name, &test.comparators[0]);
            }
        }
        match (attribute, owner) {
            ("domain", "field") => {
                let comodel = model
                    .zip(name)
                    .and_then(|(model, name)| job.comodel(model, name));
                fields.port_domain(whole, comodel.as_deref());
            }
            ("domain" | "filter_domain", _) => fields.port_domain(whole, model),
            _ => {}
        }
    });
}

/// A template does not say what its variables are.
fn leave_in_template(job: &Job, template: Node, edits: &mut Edits) {
    for node in template.descendants() {
        for name in [
            "t-field",
            "t-esc",
            "t-out",
            "t-if",
            "t-elif",
            "t-value",
            "t-foreach",
        ] {
            let Some(code) = markup::value_span(node, name) else {
                continue;
            };
            let embedded = Embedded::at(edits.source, code);
            let body = embedded.statements().unwrap_or_default();
            embedded.edit(edits, |inner| {
                for used in expressions(&body)
                    .into_iter()
                    .filter_map(Expr::as_attribute_expr)
                {
                    field_paths::leave_if_renamed(job, span(&used.attr), inner);
                }
            });
        }
    }
}

/// In a form, a list or a card, `active_id` stood for the record itself.
pub fn port_active_id(job: &Job, root: Node, edits: &mut Edits) {
    if job.trip.has(ACTIVE_ID_IN_VIEWS) {
        return;
    }
    for spot in spots::of_file(job, root) {
        let is_of_record = matches!(spot.context.area, Area::Form | Area::List | Area::Kanban);
        let model = spot.context.model.as_ref().filter(|_| is_of_record);
        for (_, code) in expressions_of(&spot) {
            let source = edits.source;
            let quote = if source[..code.start].ends_with('\'') {
                '"'
            } else {
                '\''
            };
            let embedded = Embedded::at(source, code);
            let body = embedded.statements().unwrap_or_default();
            embedded.edit(edits, |inner| {
                for variable in expressions(&body) {
                    let at = span(variable);
                    match (name_of(variable), model) {
                        (Some("active_id"), Some(_)) => inner.rename(at, "id"),
                        (Some("active_ids"), Some(_)) => inner.rename(at, "[id]"),
                        (Some("active_model"), Some(model)) => {
                            inner.rename(at, &format!("{quote}{model}{quote}"));
                        }
                        (Some(name @ ("active_id" | "active_ids" | "active_model")), None) => {
                            let advice = format!(
                                "A view can no longer use {name}. Use the record's id, or \
                                 context.get('{name}')."
                            );
                            inner.leave(at.start, advice);
                        }
                        _ => {}
                    }
                }
            });
        }
    }
}
