//! The TypeScript plugin's `journal.json`. It is read, and never written.

use std::path::Path;

use odoo_client::Object;
use sdd_base::refuse;
use serde::Deserialize;
use serde_json::Value;

use super::record::{Belongings, DeletedRecord, Effect, Intent, NewRecord, Outcome, UpdatedRecord};
use crate::error::Result;
use crate::store::files;

const FILE: &str = "journal.json";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OldEntry {
    #[serde(flatten)]
    intent: Intent,
    #[serde(default)]
    pre_image: Vec<Object>,
    #[serde(default)]
    created_ids: Vec<i64>,
    undone_at: Option<String>,
}

/// One of its calls, as this plugin would have journaled it.
pub struct OldCall {
    pub intent: Intent,
    pub outcome: Outcome,
}

/// The calls in a checkpoint's folder that the TypeScript plugin has not undone, oldest first.
pub fn open_calls(dir: &Path) -> Result<Vec<OldCall>> {
    let path = dir.join(FILE);
    let Some(text) = files::read_text(&path)? else {
        return Ok(Vec::new());
    };
    let entries: Vec<OldEntry> = match serde_json::from_str(&text) {
        Ok(entries) => entries,
        Err(error) => refuse!(
            "The journal {} cannot be read ({error}). Ask the person to look at it.",
            path.display()
        ),
    };
    let mut calls = Vec::new();
    for (index, entry) in entries.into_iter().enumerate() {
        if entry.undone_at.is_none() {
            calls.push(convert(index, entry));
        }
    }
    Ok(calls)
}

fn convert(index: usize, entry: OldEntry) -> OldCall {
    let mut intent = entry.intent;
    intent.id = format!("old-{index}");
    let created = entry.created_ids.iter().map(|id| creation(&intent, *id));
    let changed = entry.pre_image.into_iter();
    let changed = changed.filter_map(|before| change(&intent, before));
    let effects = created.chain(changed).collect();
    let mut outcome = Outcome::done(entry.created_ids);
    outcome.effects = Some(effects);
    OldCall { intent, outcome }
}

fn creation(intent: &Intent, id: i64) -> Effect {
    let record = NewRecord {
        model: intent.model.clone(),
        id,
        after: Object::new(),
    };
    Effect::Created {
        records: vec![record],
    }
}

/// `None` for a row that has no id.
fn change(intent: &Intent, before: Object) -> Option<Effect> {
    let id = before.get("id").and_then(Value::as_i64)?;
    let model = intent.model.clone();
    let effect = if intent.method == "unlink" {
        Effect::Deleted(DeletedRecord {
            model,
            id,
            before,
            belongings: Belongings::default(),
        })
    } else {
        Effect::Updated(UpdatedRecord {
            model,
            id,
            before,
            after: None,
        })
    };
    Some(effect)
}
