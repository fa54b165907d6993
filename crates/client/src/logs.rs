//! Errors that the server wrote to `ir.logging`.

use sdd_base::clock;
use serde_json::json;

use crate::call::{Call, Object};
use crate::client::Client;
use crate::fault::Fault;

const MODEL: &str = "ir.logging";
const ERROR_LEVELS: [&str; 6] = ["ERROR", "CRITICAL", "error", "critical", "40", "50"];
const FIELDS: [&str; 8] = [
    "create_date",
    "level",
    "type",
    "name",
    "message",
    "path",
    "line",
    "func",
];

/// The errors of the last `minutes`, the newest first.
pub fn recent_errors(client: &Client, minutes: i64, limit: u64) -> Result<Vec<Object>, Fault> {
    let since = as_odoo_time(&clock::in_minutes(-minutes));
    let domain = json!([["level", "in", ERROR_LEVELS], ["create_date", ">=", since]]);
    let call = Call::search_read(MODEL, domain, &FIELDS)
        .kwarg("order", "id desc")
        .kwarg("limit", limit);
    client.fetch(&call)
}

fn as_odoo_time(iso_time: &str) -> String {
    let length = "2026-01-01 00:00:00".len();
    iso_time.replace('T', " ").chars().take(length).collect()
}

/// Whether the server's own logger has ever written there. Without `--log-db` it does not.
pub fn is_in_use(client: &Client) -> Result<bool, Fault> {
    // A server action's `log()` writes rows of its own, whatever the server's flags.
    let domain = json!([["type", "=", "server"], ["path", "!=", "action"]]);
    let call = Call::search_read(MODEL, domain, &["id"]).kwarg("limit", 1);
    let rows: Vec<Object> = client.fetch(&call)?;
    Ok(!rows.is_empty())
}
