//! `.sdd/audit.jsonl`: one line for each thing that happened, written after it happened.

use std::fs;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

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

/// How a call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Ok,
    Error,
    Denied,
}

/// Where a line comes from.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    /// The host reported the end of the call.
    Tool,
    /// One of the plugin's own tools logged its call.
    Internal,
    /// The guard denied the call, so the tool did not run.
    Policy,
}

/// What a line is about.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A plain call.
    Tool,
    /// A call of one of the plugin's tools that talk to Odoo.
    Rpc,
    /// A call that the policy denied, or that only a waiver allowed.
    Policy,
}

/// One line of the log. It is written as it is, so its texts must have been redacted.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    pub ts: String,
    pub tool: String,
    pub op: String,
    pub args: String,
    pub outcome: Outcome,
    pub ms: u128,
    pub source: Source,
    pub kind: Kind,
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
        Value::Array(items) => {
            for item in items {
                drop_bodies(item);
            }
        }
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
    if let Some(fields) = arguments.as_object_mut() {
        for field in fields.values_mut() {
            shorten(field);
        }
    }
    let text = arguments.to_string();
    if text.len() > MAX_ARGS {
        Value::from(stand_in(&text)).to_string()
    } else {
        text
    }
}

fn shorten(field: &mut Value) {
    let text = match &*field {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    if text.len() > MAX_FIELD {
        *field = text::clip(&text, MAX_FIELD).into();
    }
}

/// Adds a line. A log that has grown too long is first put in the place of the one before it.
pub fn append(project: &Project, line: &Line) -> Result<()> {
    let path = project.sdd_for_writing(FILE)?;
    let _lock = project.lock_named("audit")?;
    if fs::metadata(&path).is_ok_and(|metadata| metadata.len() >= MAX_BYTES) {
        fs::rename(&path, project.sdd(ROTATED)).at("rotate", &path)?;
    }
    let text = serde_json::to_string(line).expect("a line is plain data") + "\n";
    append_all_or_nothing(&path, &text).at("append to", &path)?;
    Ok(())
}

/// Half a line, left by a full disk, would spoil the next one too.
fn append_all_or_nothing(path: &Path, text: &str) -> io::Result<()> {
    let mut file = files::private_options()
        .create(true)
        // Windows cannot shorten a file that was opened to append.
        .write(true)
        .truncate(false)
        .open(path)?;
    let length = file.seek(SeekFrom::End(0))?;
    let written = file.write_all(text.as_bytes());
    if written.is_err() {
        let _ = file.set_len(length);
    }
    written
}
