//! Data changes in words. Values are masked here, and nowhere before.

use odoo_client::{Object, reads};
use sdd_base::text::{self, regex};
use serde_json::Value;

use super::image::{is_digest, source_text};
use crate::checkpoint::journal::{Effect, Entry, Outcome, State, UpdatedRecord};

const VALUE_CHARS: usize = 200;
/// How many effects the result of a call names.
const EFFECTS_IN_RESULT: usize = 10;

/// The values as they may be shown: without secrets, translations or the content of files. `known`
/// supplies what masking may need to know of the record, such as a parameter's key.
pub fn masked(model: &str, values: &Object, known: &Object) -> Object {
    let mut shown = Object::new();
    if let Some(key) = known.get("key") {
        shown.insert("key".to_owned(), source_text(key).clone());
    }
    for (name, value) in values {
        shown.insert(name.clone(), source_text(value).clone());
    }
    reads::mask(model, &mut shown);
    shown.retain(|name, _| values.contains_key(name));
    for value in shown.values_mut() {
        if let Some(bytes) = file_size(value) {
            *value = format!("(a file of {bytes} bytes)").into();
        }
    }
    shown
}

/// `None` unless the value is a long text in base64.
fn file_size(value: &Value) -> Option<usize> {
    let text = value.as_str()?;
    let is_file = text.len() > VALUE_CHARS && regex!("^[A-Za-z0-9+/]+=*$").is_match(text);
    is_file.then_some(text.len() / 4 * 3)
}

fn show(value: &Value) -> String {
    if is_digest(value) {
        return "(a long value)".to_owned();
    }
    let shown = text::clip(&value.to_string(), VALUE_CHARS);
    if is_time(value) {
        return format!("{shown} (UTC)");
    }
    shown
}

/// Whether it is a date with a time, which Odoo stores and sends in UTC.
pub fn is_time(value: &Value) -> bool {
    let pattern = regex!(r"^\d{4}-\d\d-\d\d \d\d:\d\d(:\d\d)?$");
    value.as_str().is_some_and(|text| pattern.is_match(text))
}

/// Whether there is a time anywhere in the value.
pub fn holds_time(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(holds_time),
        Value::Object(fields) => fields.values().any(holds_time),
        other => is_time(other),
    }
}

/// Each field of `to`, with its old and new value.
fn field_changes(model: &str, from: &Object, to: &Object) -> String {
    let shown_from = masked(model, from, from);
    let mut changes = Vec::new();
    for (name, new) in &masked(model, to, from) {
        let change = match shown_from.get(name) {
            Some(_) if differ_in_translations_only(&from[name], &to[name]) => {
                format!("the translations of {name}")
            }
            Some(old) if from[name] == to[name] => {
                format!("{name} {} (unchanged)", show(old))
            }
            Some(old) if old != "" => {
                let old = show(old);
                format!("{name} from {old} to {}", show(new))
            }
            _ => format!("{name} to {}", show(new)),
        };
        changes.push(change);
    }
    changes.join(", ")
}

fn differ_in_translations_only(a: &Value, b: &Value) -> bool {
    a["terms"] != b["terms"] && a["text"] == b["text"]
}

/// `res.partner 7 ("Ada")`, with the name if the values have one.
pub(super) fn record_name(model: &str, id: i64, values: &Object) -> String {
    let name = ["name", "login", "key"]
        .into_iter()
        .find_map(|key| source_text(values.get(key)?).as_str());
    match name {
        Some(name) => format!("{model} {id} ({})", text::quote(name, 60)),
        None => format!("{model} {id}"),
    }
}

fn effect_line(effect: &Effect) -> String {
    match effect {
        Effect::Updated(record) => {
            let UpdatedRecord { model, id, .. } = record;
            format!("changed {model} {id}: {}", updated_fields(record))
        }
        Effect::Deleted(record) => {
            let name = record_name(&record.model, record.id, &record.before);
            format!("deleted {name}")
        }
        Effect::Created { records } => {
            let names = records
                .iter()
                .map(|record| record_name(&record.model, record.id, &record.after));
            format!("created {}", text::list(names, 8))
        }
    }
}

/// The fields' names alone where the new values were not kept.
fn updated_fields(record: &UpdatedRecord) -> String {
    match &record.after {
        Some(after) => field_changes(&record.model, &record.before, after),
        None => text::list(record.before.keys().filter(|name| *name != "id"), 12),
    }
}

/// What a call was seen to do, as notes for its result.
pub(super) fn outcome_notes(outcome: &Outcome) -> Vec<String> {
    let Some(effects) = &outcome.effects else {
        let note = "The records could not be read back, so undo will look at them itself.";
        return vec![note.to_owned()];
    };
    let mut notes = Vec::new();
    for effect in effects.iter().take(EFFECTS_IN_RESULT) {
        notes.push(text::clip(&effect_line(effect), 400));
    }
    if effects.len() > EFFECTS_IN_RESULT {
        let more = effects.len() - EFFECTS_IN_RESULT;
        notes.push(format!("and {more} more, all journaled"));
    }
    for loss in &outcome.losses {
        notes.push(format!("No undo: {loss}."));
    }
    notes
}

/// One journal entry in a line, which names at most `limit` effects.
pub fn entry_line(entry: &Entry, limit: usize) -> String {
    let mut line = format!("{}: {}", call_line(entry), what_it_did(entry, limit));
    for loss in entry.intent.losses.iter().chain(&entry.outcome.losses) {
        line += &format!(" [no undo: {loss}]");
    }
    line
}

fn what_it_did(entry: &Entry, limit: usize) -> String {
    let Some(effects) = &entry.outcome.effects else {
        let words = match entry.outcome.state {
            State::Unknown => "OUTCOME UNKNOWN; undo looks at the records first",
            State::Done | State::Refused => "done, but not read back",
        };
        return words.to_owned();
    };
    if effects.is_empty() && entry.intent.losses.is_empty() {
        return "changed nothing".to_owned();
    }
    let shown: Vec<_> = effects.iter().take(limit).map(effect_line).collect();
    let shown = shown.join("; ");
    if effects.len() > limit {
        format!("{shown}; and {} more", effects.len() - limit)
    } else {
        shown
    }
}

/// The call, without any value.
pub fn call_line(entry: &Entry) -> String {
    let intent = &entry.intent;
    let ids = if entry.outcome.created_ids.is_empty() {
        &intent.ids
    } else {
        &entry.outcome.created_ids
    };
    let ids = if ids.is_empty() {
        String::new()
    } else {
        format!(" ids {}", text::list(ids, 10))
    };
    format!(
        "{} {}.{}{ids} (db {})",
        intent.ts,
        intent.model,
        intent.method,
        intent.db.as_deref().unwrap_or("not recorded")
    )
}
