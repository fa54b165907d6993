//! The plugin's tools as MCP describes them.

use std::sync::Arc;

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use sdd_workflow::Plugin;
use serde_json::{Value, json};

use crate::options::Results;
use crate::results::NOTES;

/// The most that any operation of a tool does. A client may ask the person by this.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    Nothing,
    /// It writes only evidence, reports and pictures of the plugin's own.
    OwnFiles,
    /// It may replace or delete source, settings or records.
    Destructive,
}

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Project,
    Odoo,
}

fn character(tool: &str) -> (Option<&'static str>, Change, Reach) {
    use {Change::*, Reach::*};
    let (title, change, reach) = match tool {
        "odoo_setup" => ("Set up the connection", Destructive, Odoo),
        "odoo_config" => ("Read or change the settings", Destructive, Project),
        "odoo_connect" => ("Connect to Odoo", Nothing, Odoo),
        "odoo_session" => ("Open a page of Odoo", OwnFiles, Odoo),
        "odoo_errors" => ("Read Odoo's errors", Nothing, Odoo),
        "odoo_module" => ("Install, upgrade or uninstall modules", Destructive, Odoo),
        "odoo_execute" => ("Read or change records", Destructive, Odoo),
        "odoo_validate" => ("Check, inspect or port a module", Destructive, Odoo),
        "odoo_security_scan" => ("Scan a module for security risks", OwnFiles, Project),
        "odoo_tests" => ("Run tests and smoke", Destructive, Odoo),
        "odoo_docs" => ("Check or build a module's manual", Destructive, Project),
        "odoo_i18n" => ("Export or check translations", Destructive, Odoo),
        "odoo_functional" => ("Configure Odoo in batches", Destructive, Odoo),
        "odoo_import" => ("Import a file", Destructive, Odoo),
        "sdd_phase" => ("Start, move or finish a spec", Destructive, Odoo),
        "sdd_checkpoint" => ("Take or restore a checkpoint", Destructive, Odoo),
        "sdd_handoff" => ("Write the handoff", OwnFiles, Odoo),
        _ => return (None, Destructive, Odoo),
    };
    (Some(title), change, reach)
}

pub fn tools(results: Results) -> Vec<Tool> {
    let catalog = Plugin::catalog();
    let definitions = catalog["tools"].as_array().into_iter().flatten();
    definitions
        .map(|definition| tool(definition, results))
        .collect()
}

fn tool(definition: &Value, results: Results) -> Tool {
    let text = |key: &str| definition[key].as_str().unwrap_or_default().to_owned();
    let parameters = json!({
        "type": "object",
        "properties": definition["parameters"],
        "additionalProperties": false,
    });
    let mut tool = Tool::new(text("name"), text("description"), json_schema(&parameters));
    let (title, change, reach) = character(&tool.name);
    tool.title = title.map(str::to_owned);
    let annotations = ToolAnnotations::new()
        .read_only(change == Change::Nothing)
        .destructive(change == Change::Destructive)
        .open_world(reach == Reach::Odoo);
    tool.annotations = Some(annotations);
    if results == Results::TextAndStructure {
        let mut output = definition["output"].clone();
        output["properties"][NOTES] = json!({ "type": "array", "items": { "type": "string" } });
        tool.output_schema = Some(Arc::new(json_schema(&output)));
    }
    tool
}

/// From the catalog's schema language, which has `required` on the property and the type `json`.
fn json_schema(schema: &Value) -> JsonObject {
    let mut converted = schema.as_object().cloned().unwrap_or_default();
    converted.shift_remove("required");
    if schema["type"] == "json" {
        converted.shift_remove("type");
        converted.extend(any_value());
    }
    if schema["type"] == "array" {
        let items = schema.get("items").map_or_else(any_value, json_schema);
        converted.insert("items".to_owned(), items.into());
    }
    if let Some(properties) = schema["properties"].as_object() {
        let mut required = Vec::new();
        for (name, property) in properties {
            converted["properties"][name] = json_schema(property).into();
            if property["required"] == true {
                required.push(name.as_str());
            }
        }
        converted.insert("required".to_owned(), required.into());
    }
    converted
}

/// The kinds are spelt out, because a client may take a value that has no type for a text.
fn any_value() -> JsonObject {
    let kinds = json!([
        { "type": "object" },
        { "type": "array", "items": {} },
        { "type": "string" },
        { "type": "number" },
        { "type": "boolean" },
        { "type": "null" },
    ]);
    JsonObject::from_iter([("anyOf".to_owned(), kinds)])
}
