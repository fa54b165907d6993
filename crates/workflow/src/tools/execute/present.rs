//! A call's answer as a result, and as text that fits.

use odoo_client::reads::Reading;
use sdd_base::text;
use serde_json::Value;

use super::output::Output;
use super::params::Params;
use crate::data::report::holds_time;
use crate::tools::page;

/// The host copies a result several times on its one thread.
const MAX_RESULT_CHARS: usize = 500_000;

/// The methods whose answer goes on at a higher `offset`.
const PAGED: [&str; 5] = [
    "get_combined_arch",
    "search",
    "search_read",
    "read_group",
    "fields_get",
];

pub fn present(params: &Params, offset: u64, reading: Reading) -> Output {
    let Reading {
        mut value,
        total,
        mut notes,
    } = reading;
    let mut result = value.to_string();
    if result.len() > MAX_RESULT_CHARS
        && let Value::Array(rows) = &mut value
    {
        let fitting = page::fitting(rows.iter().map(Value::to_string), MAX_RESULT_CHARS);
        rows.truncate(fitting.len().max(1));
        notes.push(format!(
            "The rows are too big for one result, which holds the first {}.",
            rows.len()
        ));
        result = value.to_string();
    }

    let mut reason = format!("{}.{} OK", params.model, params.method);
    if let Some(total) = total
        && let Value::Array(rows) = &value
    {
        reason += &format!(": {} of {total}", text::count(rows.len(), "row"));
        let end = offset + rows.len() as u64;
        if end < total {
            notes.push(format!("More rows exist: call again with offset={end}."));
        }
    }
    let sends_time = params.values.as_ref().is_some_and(holds_time);
    // An export is written as the user would see it.
    if params.method == "export_data" && holds_time(&value) {
        notes.push("Times are in the time zone of the user, or of tz in the context.".to_owned());
    } else if sends_time || holds_time(&value) {
        let note = "Times are in UTC. Odoo's screens show them in the user's time zone.";
        notes.push(note.to_owned());
    }
    for note in notes {
        reason += &format!("\n- {note}");
    }

    let is_too_long = result.chars().count() > page::BUDGET;
    let needs_own_text = is_too_long || params.method == "get_combined_arch";
    Output {
        reason,
        result,
        total,
        shown: needs_own_text.then(|| shorten(&params.method, offset, &value)),
        ..Output::default()
    }
}

/// An answer as lines of text, of which the first few can be shown.
struct Listing {
    lines: Vec<String>,
    /// What the lines are, in the plural.
    noun: &'static str,
}

impl Listing {
    /// `None` for an answer that is one value. Odoo has applied `offset` to rows, but to nothing
    /// else.
    fn of(method: &str, offset: usize, value: &Value) -> Option<Self> {
        let listing = match value {
            Value::Object(fields) if method == "fields_get" => {
                let rest = fields.iter().skip(offset);
                Self {
                    lines: rest.map(|(name, field)| field_line(name, field)).collect(),
                    noun: "fields",
                }
            }
            Value::String(arch) if method == "get_combined_arch" => {
                let rest = arch.lines().skip(offset);
                Self {
                    lines: rest.map(|line| text::clip(line.trim(), 1000)).collect(),
                    noun: "lines",
                }
            }
            Value::Array(rows) => Self {
                lines: rows.iter().map(Value::to_string).collect(),
                noun: "rows",
            },
            _ => return None,
        };
        Some(listing)
    }
}

/// As much of the answer as fits, and how to get the rest.
fn shorten(method: &str, offset: u64, value: &Value) -> String {
    let Some(Listing { lines, noun }) = Listing::of(method, offset as usize, value) else {
        let start = abridged(value);
        return format!("{start}\n[TRUNCATED: the value's result is whole.]");
    };
    let all = lines.len();
    let fitting = page::fitting(lines, page::BUDGET);
    let shown = fitting.len();
    if shown == 0
        && let Some(first_row) = value.get(0)
    {
        let others = if all > 1 {
            format!(" For the other rows, {}.", way_to_rest(method, offset + 1))
        } else {
            String::new()
        };
        return format!(
            "{}\n[TRUNCATED: the first row alone is too big, so its long values are cut. Name \
             fewer fields.{others}]",
            abridged(first_row)
        );
    }
    let start = fitting.join("\n");
    if shown == all {
        return start;
    }
    let way = way_to_rest(method, offset + shown as u64);
    format!("{start}\n[TRUNCATED: {shown} of these {all} {noun} are shown. For the rest, {way}.]")
}

fn abridged(value: &Value) -> String {
    text::clip(&page::abridge(value).to_string(), page::BUDGET)
}

fn way_to_rest(method: &str, next_offset: u64) -> String {
    if PAGED.contains(&method) {
        format!("call again with offset={next_offset}")
    } else {
        "ask for fewer ids".to_owned()
    }
}

/// `partner_id many2one(res.partner) "Customer" required`.
fn field_line(name: &str, field: &Value) -> String {
    let mut line = name.to_owned();
    if let Some(kind) = field["type"].as_str() {
        line += &format!(" {kind}");
    }
    if let Some(model) = field["relation"].as_str() {
        line += &format!("({model})");
    }
    if let Some(options) = field["selection"].as_array() {
        let keys = options.iter().map(selection_key);
        line += &format!("({})", text::list(keys, 12));
    }
    // A label that only repeats the name is not worth its space.
    if let Some(label) = field["string"].as_str()
        && !label.eq_ignore_ascii_case(&name_in_words(name))
    {
        line += &format!(" \"{label}\"");
    }
    for (key, value) in field.as_object().into_iter().flatten() {
        if matches!(key.as_str(), "type" | "relation" | "selection" | "string") {
            continue;
        }
        match value {
            Value::Bool(false) | Value::Null => {}
            Value::Bool(true) => line += &format!(" {key}"),
            other => line += &format!(" {key}={}", text::clip(&other.to_string(), 200)),
        }
    }
    line
}

/// An option is a pair of key and label.
fn selection_key(option: &Value) -> String {
    option[0].to_string().replace('"', "")
}

fn name_in_words(name: &str) -> String {
    let stem = name.trim_end_matches("_ids").trim_end_matches("_id");
    stem.replace('_', " ")
}
