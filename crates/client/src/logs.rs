//! Errors that the server wrote to `ir.logging`.

use sdd_base::clock;
use serde_json::json;

use crate::{Call, Client, Fault, Object};

const MODEL: &str = "ir.logging";

pub fn recent_errors(client: &Client, minutes: i64, limit: u64) -> Result<Vec<Object>, Fault> {
    let since: String = clock::in_minutes(-minutes)
        .replace('T', " ")
        .chars()
        .take("2026-01-01 00:00:00".len())
        .collect();
    let domain = json!([
        [
            "level",
            "in",
            ["ERROR", "CRITICAL", "error", "critical", "40", "50"]
        ],
        ["create_date", ">=", since]
    ]);
    let fields = [
        "create_date",
        "level",
        "type",
        "name",
        "message",
        "path",
        "line",
        "func",
    ];
    client.fetch(
        &Call::search_read(MODEL, domain, &fields)
            .kwarg("order", "id desc")
            .kwarg("limit", limit),
    )
}

/// Whether the server's own logger has ever written there. Without `--log-db` it does not.
pub fn is_in_use(client: &Client) -> Result<bool, Fault> {
    // A server action's `log()` writes rows of its own, whatever the server's flags.
    let domain = json!([["type", "=", "server"], ["path", "!=", "action"]]);
    client
        .fetch::<Vec<Object>>(&Call::search_read(MODEL, domain, &["id"]).kwarg("limit", 1))
        .map(|rows| !rows.is_empty())
}
