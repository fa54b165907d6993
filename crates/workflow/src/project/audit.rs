//! `.sdd/audit.jsonl`: one line for each thing that happened, written after it happened.

use std::fs;
use std::io::{Seek, SeekFrom, Write};

use sdd_base::digest::Digest;
use sdd_base::{AtPath, text};
use serde::Serialize;
use serde_json::Value;

use super::Project;
use crate::error::Result;
use crate::store::files;

pub const FILE: &str = "audit.jsonl";
pub const ROTATED: &str = "audit.jsonl.1";
const MAX_BYTES: u64 = 16 << 20;
const MAX_ARGS: usize = 8000;
const MAX_FIELD: usize = 500;

/// Arguments that hold a file's body, or a part of one.
const BODIES: [&str; 10] = [
    "content",
    "old_string",
    "new_string",
    "file_text",
    "old_str",
    "new_str",
    "old_text",
    "new_text",
    "code",
    "script",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Ok,
    Error,
    Denied,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    pub ts: String,
    pub tool: String,
    pub op: String,
    pub args: String,
    pub outcome: Outcome,
    pub ms: u128,
    pub source: &'static str,
    pub kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spec_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// Puts a digest in the place of each file body.
pub fn drop_bodies(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_bodies),
        Value::Object(fields) => {
            for (key, field) in fields {
                match field {
                    Value::String(text) if BODIES.contains(&key.as_str()) => *text = stand_in(text),
                    // A shell command carries a body too, from its second line on.
                    Value::String(text) => {
                        if let Some((first, rest)) = text.split_once('\n') {
                            *text = format!("{first} {}", stand_in(rest));
                        }
                    }
                    other => drop_bodies(other),
                }
            }
        }
        _ => {}
    }
}

fn stand_in(body: &str) -> String {
    format!("[{} bytes, sha256 {}]", body.len(), Digest::of(body))
}

/// Arguments as bounded text. Redact them first: half of a secret is not recognised.
pub fn summarize(mut arguments: Value) -> String {
    for field in arguments
        .as_object_mut()
        .into_iter()
        .flat_map(|fields| fields.values_mut())
    {
        let text = field
            .as_str()
            .map_or_else(|| field.to_string(), str::to_owned);
        if text.len() > MAX_FIELD {
            *field = text::clip(&text, MAX_FIELD).into();
        }
    }
    let text = arguments.to_string();
    if text.len() > MAX_ARGS {
        Value::from(stand_in(&text)).to_string()
    } else {
        text
    }
}

pub fn append(project: &Project, line: &Line) -> Result<()> {
    let path = project.sdd_for_writing(FILE)?;
    let _lock = project.lock_named("audit")?;
    if fs::metadata(&path).is_ok_and(|metadata| metadata.len() >= MAX_BYTES) {
        fs::rename(&path, project.sdd(ROTATED)).at("rotate", &path)?;
    }
    let text = serde_json::to_string(line).expect("a line is plain data") + "\n";
    Ok(files::private_options()
        .create(true)
        // Windows cannot shorten a file that was opened to append.
        .write(true)
        .truncate(false)
        .open(&path)
        .and_then(|mut file| {
            let length = file.seek(SeekFrom::End(0))?;
            // Half a line, left by a full disk, would spoil the next one too.
            file.write_all(text.as_bytes())
                .inspect_err(|_| drop(file.set_len(length)))
        })
        .at("append to", &path)?)
}
