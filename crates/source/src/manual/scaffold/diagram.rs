//! A module's models and their relations, as a Mermaid diagram.

use std::collections::BTreeSet;

use odoo_facts::FieldKind;

use crate::addons::python::{FieldDefinition, Literal};
use crate::addons::{ModelKind, Module};

/// A block of Markdown. It is empty if there is nothing to draw.
pub fn of(module: &Module) -> String {
    let mut lines = BTreeSet::new();
    for definition in &module.definitions {
        if definition.kind != Some(ModelKind::Regular) {
            continue;
        }
        let own = entity(&definition.model);
        for (name, field) in &definition.class.fields {
            if let Some(link) = link_of(field)
                && let Some(other) = field.get("comodel_name").and_then(Literal::text)
            {
                lines.insert(format!("{own} {link} {} : {name}", entity(other)));
            }
        }
        if !definition.is_extension() {
            lines.insert(own);
        }
    }
    if lines.is_empty() {
        return String::new();
    }
    let body: String = lines.iter().map(|line| format!("    {line}\n")).collect();
    format!("```mermaid\nerDiagram\n{body}```\n")
}

/// A model's name as Mermaid allows it.
fn entity(model: &str) -> String {
    model.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

/// Mermaid's sign for the relation that the field makes, if it makes one of its own.
fn link_of(field: &FieldDefinition) -> Option<&'static str> {
    if field.get("related").is_some() || field.get("compute").is_some() {
        return None;
    }
    let is_required = field.get("required").and_then(Literal::truth) == Some(true);
    match field.kind? {
        FieldKind::Many2one if is_required => Some("}o--||"),
        FieldKind::Many2one => Some("}o--o|"),
        FieldKind::Many2many => Some("}o--o{"),
        // A One2many is the other end of a Many2one.
        _ => None,
    }
}
