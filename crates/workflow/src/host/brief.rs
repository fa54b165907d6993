//! The task of a subagent that the plugin starts.

use sdd_base::digest::Digest;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    SecurityReviewer,
    HumanProxy,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Brief {
    pub role: Role,
    pub prompt: String,
    /// JSON Schema of the answer.
    pub schema: Value,
    pub provider: Option<String>,
    pub model: Option<String>,
}

impl Brief {
    pub(crate) fn new(role: Role, schema: Value) -> Self {
        let prompt = match role {
            Role::SecurityReviewer => {
                include_str!("../../../../resources/roles/security-reviewer.md")
            }
            Role::HumanProxy => include_str!("../../../../resources/roles/human-proxy.md"),
        };
        Self {
            role,
            prompt: prompt.to_owned(),
            schema,
            provider: None,
            model: None,
        }
    }

    pub(crate) fn object(properties: Value, required: &[&str]) -> Value {
        json!({
            "type": "object",
            "properties": properties,
            "required": required,
            "additionalProperties": false,
        })
    }

    pub(crate) fn say(&mut self, instruction: &str) {
        self.prompt += &format!("\n{instruction}\n");
    }

    /// The fence carries the text's digest, so the text cannot close it and go on as an
    /// instruction.
    pub(crate) fn attach(&mut self, title: &str, material: &str) {
        if !material.trim().is_empty() {
            let fence = format!("material-{}", Digest::of(material).short());
            self.say(&format!(
                "## {title}\n<{fence}>\n{}\n</{fence}>",
                material.trim_end()
            ));
        }
    }
}
