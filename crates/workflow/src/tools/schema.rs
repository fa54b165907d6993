//! From a Rust type to the host's schema language, which is a subset of JSON Schema with `required`
//! on the property.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use sdd_base::text;
use serde_json::{Map, Value, json};

#[derive(Clone, Copy, PartialEq)]
enum Usage {
    Parameters,
    /// It gets no `enum`: a word that equals a secret is masked like any other, and must still
    /// pass.
    Output,
}

pub fn parameters<T: JsonSchema>() -> Map<String, Value> {
    convert_properties(&json_schema::<T>(), Usage::Parameters)
}

pub fn output<T: JsonSchema>() -> Value {
    convert(&json_schema::<T>(), Usage::Output)
}

fn json_schema<T: JsonSchema>() -> Value {
    SchemaSettings::draft2020_12()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator()
        .into_root_schema_for::<T>()
        .to_value()
}

fn convert_properties(schema: &Value, usage: Usage) -> Map<String, Value> {
    let mut all = Map::new();
    let Some(properties) = schema["properties"].as_object() else {
        return all;
    };
    let required = schema["required"].as_array();
    for (name, property) in properties {
        let mut converted = convert(property, usage);
        if let Some(description) = property["description"].as_str() {
            converted["description"] = text::one_line(description).into();
        }
        if required.is_some_and(|names| names.iter().any(|other| other == name)) {
            converted["required"] = true.into();
        }
        all.insert(name.clone(), converted);
    }
    all
}

fn convert(schema: &Value, usage: Usage) -> Value {
    // An optional value is simply not required.
    if let Some(inner) = first_not_null(&schema["anyOf"]) {
        return convert(inner, usage);
    }
    let kind = first_not_null(&schema["type"]).unwrap_or(&schema["type"]);
    let kind = kind.as_str().unwrap_or("json");
    let mut converted = json!({ "type": kind });
    if kind == "array" && schema["items"].is_object() {
        converted["items"] = convert(&schema["items"], usage);
    }
    if kind == "object" {
        let properties = convert_properties(schema, usage);
        converted["additionalProperties"] = properties.is_empty().into();
        if !properties.is_empty() {
            converted["properties"] = properties.into();
        }
    }
    if usage == Usage::Parameters
        && let Some(words) = schema["enum"].as_array()
    {
        converted["enum"] = words
            .iter()
            .filter(|word| !word.is_null())
            .cloned()
            .collect();
    }
    converted
}

/// From a list of schemas or of names of types, the first that does not stand for null.
fn first_not_null(choices: &Value) -> Option<&Value> {
    let is_null = |choice: &Value| choice.is_null() || choice == "null" || choice["type"] == "null";
    choices.as_array()?.iter().find(|choice| !is_null(choice))
}
