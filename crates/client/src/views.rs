//! How a model's own screens show its fields.

use serde_json::{Value, json};

use crate::call::Call;
use crate::client::Client;
use crate::fault::Fault;

/// The XML of the model's form, and of the lists and forms of its lines.
pub fn form_with_lines(client: &Client, model: &str) -> Result<Vec<String>, Fault> {
    let call = if client.version()?.has_get_views() {
        Call::new(model, "get_views").arg("views", json!([[false, "form"]]))
    } else {
        Call::new(model, "fields_view_get").kwarg("view_type", "form")
    };
    let mut archs = Vec::new();
    collect_archs(&client.call(&call)?, &mut archs);
    Ok(archs)
}

/// Up to Odoo 15, the views of lines stand apart, each under its field.
fn collect_archs(value: &Value, archs: &mut Vec<String>) {
    for (key, part) in value.as_object().into_iter().flatten() {
        match part {
            Value::String(arch) if key == "arch" => archs.push(arch.clone()),
            _ => collect_archs(part, archs),
        }
    }
}
