//! Fitting a long result into a model's context, by whole rows.

use sdd_base::text;
use serde_json::Value;

/// What rows may take of a result's 8,000 characters.
pub const BUDGET: usize = 6800;

/// The first rows that fit in `budget` characters together.
pub fn fitting(rows: impl IntoIterator<Item = String>, budget: usize) -> Vec<String> {
    let mut used = 0;
    let fits = |row: &String| {
        used += row.chars().count() + 2;
        used <= budget
    };
    rows.into_iter().take_while(fits).collect()
}

/// At most about `limit` characters: the start, and more of the end, where a traceback has its cause.
pub fn both_ends(text: &str, limit: usize) -> String {
    let length = text.chars().count();
    if length <= limit {
        return text.to_owned();
    }
    let (start, end) = (limit / 3, limit - limit / 3 - 60);
    format!(
        "{}\n[{} characters left out]\n{}",
        text::clip(text, start),
        length - start - end,
        text::tail(text, end)
    )
}

/// The row with each long value cut, for a row that is too big to show whole.
pub fn abridge(row: &Value) -> Value {
    match row {
        Value::String(text) if text.len() > 300 => format!(
            "{} [{} characters]",
            text::clip(text, 200),
            text.chars().count()
        )
        .into(),
        Value::Array(items) if items.len() > 50 => items[..50]
            .iter()
            .map(abridge)
            .chain([format!("[{} in all]", items.len()).into()])
            .collect(),
        Value::Array(items) => items.iter().map(abridge).collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, value)| (key.clone(), abridge(value)))
            .collect(),
        other => other.clone(),
    }
}
