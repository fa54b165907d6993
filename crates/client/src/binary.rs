//! The value of a binary field, which has another shape from Odoo 20 on.

use serde_json::Value;

/// The content in base64, and empty if the field is not set. `None` for an unknown shape.
pub fn content(value: &Value) -> Option<&str> {
    match value {
        Value::Bool(false) => Some(""),
        // From Odoo 20 on, the content comes with its size and its name.
        Value::Object(parts) => parts.get("content")?.as_str(),
        other => other.as_str(),
    }
}
