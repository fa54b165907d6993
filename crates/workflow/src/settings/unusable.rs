//! Words for the values that the config cannot hold.

use schemars::generate::SchemaSettings;
use sdd_base::text;
use serde_json::Value;

use super::problem::{Problem, Weight, quoted};
use crate::phrase::{Phrase, say};
use crate::project::Config;
use crate::project::config::{Ignored, Keys, Unusable};

/// A file of another tool may have any number of keys that this plugin does not know.
const MAX_NAMED: usize = 40;

pub fn problems(layer: &Keys) -> Vec<Problem> {
    let ignored = Config::default().layered(layer).ignored;
    let mut problems = Vec::new();
    for Ignored { key, why } in ignored.iter().take(MAX_NAMED) {
        problems.push(Problem::new(key, Weight::Unusable, words(key, why)));
    }
    if let Some(Ignored { key, .. }) = ignored.get(MAX_NAMED) {
        let words = say!("settings.more_unusable", number = ignored.len() - MAX_NAMED);
        problems.push(Problem::new(key, Weight::Unusable, words));
    }
    problems
}

fn words(key: &str, why: &Unusable) -> Phrase {
    match why {
        Unusable::UnknownKey => unknown_key(key),
        Unusable::WrongKind => what_it_takes(key),
        Unusable::HoldsSecret => say!("settings.holds_secret"),
        // What is no address may be a token that was pasted in the wrong place, so it is not quoted.
        Unusable::NoRepository => say!("settings.no_repository"),
        Unusable::NoRoleModel(entry) => say!("settings.no_role_model", entry = quoted(entry)),
    }
}

fn unknown_key(key: &str) -> Phrase {
    match text::closest(key, Config::default().keys().keys()) {
        Some(known) => say!("settings.misspelt_key", known = quoted(known)),
        None => say!("settings.unknown_key"),
    }
}

fn what_it_takes(key: &str) -> Phrase {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    let config = settings.into_generator().into_root_schema_for::<Config>();
    let schema = &config.as_value()["properties"][key];
    if let Some(choices) = choices_in(schema) {
        return say!("settings.takes_choice", choices);
    }
    if let Some(choices) = choices_in(&schema["items"]) {
        return say!("settings.takes_choices", choices);
    }
    match schema["type"].as_str() {
        Some("integer") => say!("settings.takes_number", max = u32::MAX),
        Some("boolean") => say!("settings.takes_boolean"),
        Some("array") => say!("settings.takes_list"),
        _ => say!("settings.takes_text"),
    }
}

fn choices_in(schema: &Value) -> Option<Phrase> {
    let choices = schema["enum"].as_array()?.iter().filter_map(Value::as_str);
    Some(Phrase::list(choices, usize::MAX))
}
