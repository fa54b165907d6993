//! Whether a field stores 10% as 10 or as 0.1. Odoo has fields of both kinds.

use odoo_client::{Client, views};
use sdd_base::refuse;

use super::target_field::TargetField;
use crate::error::Result;
use crate::functional::batch::Percent;

/// `model` is the imported one, and `cell` names a cell that holds a percent.
pub fn scale_of(client: &Client, model: &str, target: &TargetField, cell: &str) -> Result<Percent> {
    let archs = views::form_with_lines(client, model)?;
    if archs.iter().any(|arch| multiplies(arch, &target.name)) {
        return Ok(Percent::Fraction);
    }
    if target.field.label.contains('%') {
        return Ok(Percent::Number);
    }
    refuse!(
        "{cell} is a percent, and nothing tells whether {}.{} stores 10% as 10 or as 0.1. Ask the \
         person, and give the column percent: \"number\" for 10, or \"fraction\" for 0.1.",
        target.model,
        target.name
    )
}

/// Whether the view shows the field a hundred times as large as it is stored.
fn multiplies(arch: &str, name: &str) -> bool {
    roxmltree::Document::parse(arch).is_ok_and(|view| {
        view.descendants().any(|node| {
            node.attribute("name") == Some(name) && node.attribute("widget") == Some("percentage")
        })
    })
}
