//! Fitting a long result into a model's context, by whole rows.

use sdd_base::text;
use serde_json::Value;

/// What rows may take of a result's 8,000 characters.
pub const BUDGET: usize = 6800;

/// Rows get this many characters, however long the summary is.
const MIN_ROOM: usize = 2000;

/// An abridged list keeps this many items.
const MAX_ITEMS: usize = 50;

/// The first rows that fit in `budget` characters together.
pub fn fitting(rows: impl IntoIterator<Item = String>, budget: usize) -> Vec<String> {
    let mut kept = Vec::new();
    let mut used = 0;
    for row in rows {
        used += row.chars().count() + 2;
        if used > budget {
            break;
        }
        kept.push(row);
    }
    kept
}

/// `summary`, then as many rows from `offset` on as fit. `plural` starts a sentence about them.
pub fn of_rows(
    summary: &str,
    rows: impl ExactSizeIterator<Item = String>,
    offset: usize,
    plural: &str,
) -> String {
    let total = rows.len();
    let room = BUDGET.saturating_sub(summary.chars().count());
    let shown = rows
        .skip(offset)
        .map(|row| text::clip(&row, MIN_ROOM - 100));
    let rows = fitting(shown, room.max(MIN_ROOM));
    let end = offset.saturating_add(rows.len());

    let mut lines = vec![summary.to_owned()];
    lines.extend(rows);
    if end < total {
        let first = offset + 1;
        lines.push(format!(
            "{plural} {first} to {end} of {total}. Call again with offset={end} for more."
        ));
    } else if offset >= total && offset > 0 {
        lines.push(format!(
            "offset is past the last of the {total} {}.",
            plural.to_lowercase()
        ));
    }
    lines.join("\n")
}

/// At most about `limit` characters: the start, and more of the end, where a traceback has its
/// cause.
pub fn both_ends(text: &str, limit: usize) -> String {
    let length = text.chars().count();
    if length <= limit {
        return text.to_owned();
    }
    let room_for_note = 60;
    let start = limit / 3;
    let end = limit - start - room_for_note;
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
        Value::String(text) if text.len() > 300 => {
            let length = text.chars().count();
            format!("{} [{length} characters]", text::clip(text, 200)).into()
        }
        Value::Array(items) if items.len() > MAX_ITEMS => {
            let mut first: Vec<_> = items[..MAX_ITEMS].iter().map(abridge).collect();
            first.push(format!("[{} in all]", items.len()).into());
            first.into()
        }
        Value::Array(items) => items.iter().map(abridge).collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, value)| (key.clone(), abridge(value)))
            .collect(),
        other => other.clone(),
    }
}
