//! From a Rust type to the host's schema language, which is a subset of JSON Schema with `required` on the property.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use sdd_base::text;
use serde_json::{Map, Value, json};

fn json_schema<T: JsonSchema>() -> Value {
    SchemaSettings::draft2020_12()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator()
        .into_root_schema_for::<T>()
        .to_value()
}

pub fn parameters<T: JsonSchema>() -> Map<String, Value> {
    properties(&json_schema::<T>(), true)
}

/// Without `enum`: a word that equals a secret is masked like any other, and must still pass.
pub fn output<T: JsonSchema>() -> Value {
    convert(&json_schema::<T>(), false)
}

fn properties(schema: &Value, is_input: bool) -> Map<String, Value> {
    let convert_one = |(name, property): (&String, &Value)| {
        let mut converted = convert(property, is_input);
        if let Some(description) = property["description"].as_str() {
            converted["description"] = text::one_line(description).into();
        }
        if schema["required"]
            .as_array()
            .is_some_and(|required| required.iter().any(|other| other == name))
        {
            converted["required"] = true.into();
        }
        (name.clone(), converted)
    };
    schema["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .map(convert_one)
        .collect()
}

fn convert(schema: &Value, is_input: bool) -> Value {
    let is_something =
        |value: &&Value| !value.is_null() && *value != "null" && value["type"] != "null";
    // An optional value is simply not required.
    if let Some(inner) = schema["anyOf"]
        .as_array()
        .and_then(|choices| choices.iter().find(is_something))
    {
        return convert(inner, is_input);
    }
    let kind = schema["type"]
        .as_array()
        .and_then(|kinds| kinds.iter().find(is_something))
        .unwrap_or(&schema["type"]);
    let mut converted = json!({ "type": kind.as_str().unwrap_or("json") });
    match kind.as_str() {
        Some("array") if schema["items"].is_object() => {
            converted["items"] = convert(&schema["items"], is_input)
        }
        Some("object") => {
            let properties = properties(schema, is_input);
            converted["additionalProperties"] = properties.is_empty().into();
            if !properties.is_empty() {
                converted["properties"] = properties.into();
            }
        }
        _ => {}
    }
    if let Some(words) = schema["enum"].as_array().filter(|_| is_input) {
        converted["enum"] = words
            .iter()
            .filter(|word| !word.is_null())
            .cloned()
            .collect();
    }
    converted
}
