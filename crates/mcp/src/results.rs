//! What a call gives to the client.

use rmcp::model::{CallToolResult, ContentBlock};
use sdd_workflow::{Caller, Plugin};
use serde_json::{Value, json};

use crate::options::Results;

/// The key of a structured result that has the server's own remarks.
pub const NOTES: &str = "serverNotes";
const MAX_SCREENSHOTS: usize = 3;

pub struct Outcome {
    pub text: String,
    /// `None` if the tool has not run to an end. A tool's own refusal has one.
    value: Option<Value>,
    /// PNG pictures in Base64.
    screenshots: Vec<String>,
    pub notes: Vec<String>,
}

impl Outcome {
    pub fn failure(text: String) -> Self {
        Self {
            text,
            value: None,
            screenshots: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn of_tool(plugin: &Plugin, caller: &Caller, tool: &str, value: Value) -> Self {
        let mut screenshots = Vec::new();
        let mut notes = Vec::new();
        for screenshot in plugin
            .screenshots(caller, tool, &value)
            .take(MAX_SCREENSHOTS)
        {
            match screenshot {
                Ok(png) => screenshots.push(png),
                Err(why) => notes.push(format!("A screenshot is not shown. {why}")),
            }
        }
        Self {
            text: Plugin::text(tool, &value),
            value: Some(value),
            screenshots,
            notes,
        }
    }

    pub fn into_result(self, results: Results) -> CallToolResult {
        let mut content = vec![ContentBlock::text(self.text)];
        content.extend(self.notes.iter().map(ContentBlock::text));
        let images = self.screenshots.into_iter();
        content.extend(images.map(|png| ContentBlock::image(png, "image/png")));
        let Some(mut value) = self.value else {
            return CallToolResult::error(content);
        };
        let mut result = CallToolResult::success(content);
        if results == Results::TextAndStructure {
            // Some clients show their model the structure alone.
            if !self.notes.is_empty() {
                value[NOTES] = self.notes.into();
            }
            result.structured_content = Some(value);
        }
        result
    }
}

/// The text without the project's secrets.
pub fn masked(plugin: &Plugin, caller: &Caller, text: &str) -> String {
    match plugin.redact(caller, &json!(text).to_string()) {
        Some(json) => serde_json::from_str(&json).expect("a masked text is a text"),
        None => text.to_owned(),
    }
}
