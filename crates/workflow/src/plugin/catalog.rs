//! What the plugin offers to a host, and what the model reads of a result.

use sdd_base::text;
use serde_json::{Value, json};

use super::state::Plugin;
use crate::project::Config;
use crate::tools::commands::COMMANDS;
use crate::tools::{self, schema};

const MAX_TEXT: usize = 8000;
const TRUNCATED: &str = "[TRUNCATED: the result's value holds the rest. Deal with what is shown, \
    or ask for less, and call again.]";

impl Plugin {
    /// The definitions of the tools and commands, and the config's keys with their defaults, in the
    /// host's schema language.
    pub fn catalog() -> Value {
        let mut commands = Vec::new();
        for command in COMMANDS {
            commands.push(json!({
                "name": command.name,
                "description": command.description,
                "hint": command.hint,
            }));
        }
        let tools: Vec<_> = tools::ALL.iter().map(|tool| (tool.definition)()).collect();
        json!({ "commands": commands, "tools": tools, "config": config_keys() })
    }

    pub fn has_tool(name: &str) -> bool {
        tools::find(name).is_some()
    }

    /// What the model reads of a result.
    pub fn text(name: &str, result: &Value) -> String {
        let text = match tools::find(name) {
            Some(tool) => (tool.text)(result),
            None => result.to_string(),
        };
        if text.chars().count() <= MAX_TEXT {
            return text;
        }
        let start = text::clip(&text, MAX_TEXT * 3 / 4);
        // Two line breaks and two ellipses are added.
        let end = text::tail(&text, MAX_TEXT / 4 - TRUNCATED.len() - 4);
        format!("{start}\n{TRUNCATED}\n{end}")
    }
}

pub(super) fn config_keys() -> Value {
    let defaults = Config::default().keys();
    let mut keys = schema::parameters::<Config>();
    for (key, schema) in &mut keys {
        schema["default"] = defaults[key].clone();
    }
    keys.into()
}
