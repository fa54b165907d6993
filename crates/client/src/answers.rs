//! Picking values out of Odoo's answers.

use serde_json::Value;

use crate::fault::Fault;

/// The items of a list. Odoo gives `false` for a missing list, and that has none.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map(Vec::as_slice).unwrap_or_default()
}

/// One text field of each row, without the rows in which it is not set.
pub fn texts<'a>(rows: &'a [Value], field: &'a str) -> impl Iterator<Item = &'a str> {
    rows.iter().filter_map(move |row| row[field].as_str())
}

/// The id in the answer to a `create` of one record. JSON-2 gives it in a list, and JSON-RPC alone.
pub fn created_id(answer: &Value) -> Result<i64, Fault> {
    let id = answer.get(0).unwrap_or(answer).as_i64();
    id.ok_or_else(|| Fault::unknown_shape("the id of a new record"))
}
