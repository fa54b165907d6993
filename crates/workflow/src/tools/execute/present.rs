//! A call's answer as a result, and as text that fits.

use odoo_client::reads::Reading;
use sdd_base::text;
use serde_json::Value;

use super::{Output, Params};
use crate::tools::page;

/// The host copies a result several times on its one thread.
const MAX_RESULT_CHARS: usize = 500_000;

pub fn present(
    params: &Params,
    offset: u64,
    Reading {
        mut value,
        total,
        mut notes,
    }: Reading,
) -> Output {
    let mut reason = format!("{}.{} OK", params.model, params.method);
    let mut result = value.to_string();
    if let Some(rows) = value
        .as_array_mut()
        .filter(|_| result.len() > MAX_RESULT_CHARS)
    {
        rows.truncate(
            page::fitting(rows.iter().map(Value::to_string), MAX_RESULT_CHARS)
                .len()
                .max(1),
        );
        notes.push(format!(
            "The rows are too big for one result, which holds the first {}.",
            rows.len()
        ));
        result = value.to_string();
    }
    if let (Some(total), Some(rows)) = (total, value.as_array()) {
        let end = offset + rows.len() as u64;
        reason += &format!(": {} of {total}", text::count(rows.len(), "row"));
        notes.extend(
            (end < total).then(|| format!("More rows exist: call again with offset={end}.")),
        );
    }
    reason.extend(notes.iter().map(|note| format!("\n- {note}")));
    let shown = (result.chars().count() > page::BUDGET || params.method == "get_combined_arch")
        .then(|| shorten(params, offset, &value));
    Output {
        denied: false,
        reason,
        result,
        total,
        shown,
    }
}

fn shorten(params: &Params, offset: u64, value: &Value) -> String {
    let is_arch = params.method == "get_combined_arch";
    let (rows, what): (Box<dyn Iterator<Item = String>>, _) = match value {
        Value::Object(fields) if params.method == "fields_get" => (
            Box::new(fields.iter().skip(offset as usize).map(field_line)),
            "fields",
        ),
        Value::String(arch) if is_arch => (
            Box::new(
                arch.lines()
                    .skip(offset as usize)
                    .map(|line| text::clip(line.trim(), 1000)),
            ),
            "lines",
        ),
        Value::Array(rows) => (Box::new(rows.iter().map(Value::to_string)), "rows"),
        other => {
            return format!(
                "{}\n[TRUNCATED: the value's result is whole.]",
                text::clip(&page::abridge(other).to_string(), page::BUDGET)
            );
        }
    };
    let rows: Vec<_> = rows.collect();
    let all = rows.len();
    let rows = page::fitting(rows, page::BUDGET);
    let pages = is_arch
        || matches!(
            params.method.as_str(),
            "search" | "search_read" | "read_group" | "fields_get"
        );
    let rest = |shown: usize| {
        if pages {
            format!("call again with offset={}", offset + shown as u64)
        } else {
            "ask for fewer ids".to_owned()
        }
    };
    match (rows.len(), value.get(0)) {
        (0, Some(first)) => {
            let others = if all > 1 {
                format!(" For the other rows, {}.", rest(1))
            } else {
                String::new()
            };
            format!(
                "{}\n[TRUNCATED: the first row alone is too big, so its long values are cut. Name fewer fields.{others}]",
                text::clip(&page::abridge(first).to_string(), page::BUDGET)
            )
        }
        (shown, _) if shown == all => rows.join("\n"),
        (shown, _) => format!(
            "{}\n[TRUNCATED: {shown} of these {all} {what} are shown. For the rest, {}.]",
            rows.join("\n"),
            rest(shown)
        ),
    }
}

/// `partner_id many2one(res.partner) "Customer" required`.
fn field_line((name, field): (&String, &Value)) -> String {
    let mut line = name.clone();
    line.extend(field["type"].as_str().map(|kind| format!(" {kind}")));
    line.extend(field["relation"].as_str().map(|model| format!("({model})")));
    let keys = |options: &Vec<Value>| {
        text::list(
            options
                .iter()
                .map(|option| option[0].to_string().replace('"', "")),
            12,
        )
    };
    line.extend(
        field["selection"]
            .as_array()
            .map(|options| format!("({})", keys(options))),
    );
    // A label that only repeats the name is not worth its space.
    let plain_name = name
        .trim_end_matches("_ids")
        .trim_end_matches("_id")
        .replace('_', " ");
    line.extend(
        field["string"]
            .as_str()
            .filter(|label| !label.eq_ignore_ascii_case(&plain_name))
            .map(|label| format!(" \"{label}\"")),
    );
    for (key, value) in
        field.as_object().into_iter().flatten().filter(|(key, _)| {
            !matches!(key.as_str(), "type" | "relation" | "selection" | "string")
        })
    {
        match value {
            Value::Bool(false) | Value::Null => {}
            Value::Bool(true) => line += &format!(" {key}"),
            other => line += &format!(" {key}={}", text::clip(&other.to_string(), 200)),
        }
    }
    line
}
