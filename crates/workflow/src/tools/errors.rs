//! `odoo_errors`: the server's recent errors.

use odoo_client::companion::Companion;
use odoo_client::{Client, Object, logs};
use schemars::JsonSchema;
use sdd_base::{refuse, text};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{foreign, page};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::tools::tool::Tool;

const DEFAULT_LIMIT: u64 = 20;
const DEFAULT_MINUTES: f64 = 30.0;
const MAX_LIMIT: u64 = 200;
/// How much of a message the result's value holds.
const MAX_MESSAGE: usize = 4000;
/// How much of a message the result's text shows.
const SHOWN_MESSAGE: usize = 1500;

pub struct Errors;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Params {
    /// Default 20.
    limit: Option<u64>,
    /// Default 30.
    since_minutes: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    count: usize,
    logs: Vec<Object>,
    detail: String,
}

impl Tool for Errors {
    const NAME: &str = "odoo_errors";
    const DESCRIPTION: &str = "The server's recent errors, newest first: from ir.logging, which \
        needs --log-db, or from the companion addon.";
    type Params = Params;
    type Output = Output;

    fn effect(_: &dyn Arguments) -> Option<Effect> {
        Some(Effect::Nothing)
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        let limit = params.limit.unwrap_or(DEFAULT_LIMIT);
        let minutes = params.since_minutes.unwrap_or(DEFAULT_MINUTES).ceil() as i64;
        if !(1..=MAX_LIMIT).contains(&limit) || minutes < 1 {
            refuse!("limit must be from 1 to {MAX_LIMIT}, and sinceMinutes above 0.");
        }
        foreign::ask_about_access_files(cx)?;
        let client = cx.client()?;
        // One more than the limit tells whether there are older ones.
        let Found { mut logs, source } = read_errors(&client, minutes, limit + 1)?;
        if logs.is_empty() {
            return Ok(Output {
                count: 0,
                logs,
                detail: source.explain_no_errors(minutes),
            });
        }
        let has_older = logs.len() as u64 > limit;
        logs.truncate(limit as usize);
        for row in &mut logs {
            make_fit_to_show(cx, row);
        }
        let mut detail = list_entries(&logs, minutes);
        if has_older {
            detail += "\nThere are older ones: raise limit.";
        }
        Ok(Output {
            count: logs.len(),
            logs,
            detail,
        })
    }

    fn refused(_: &Context, _: &Params, error: &Error) -> Output {
        Output {
            count: 0,
            logs: Vec::new(),
            detail: format!("The log could not be read: {error}"),
        }
    }
}

struct Found {
    logs: Vec<Object>,
    source: LogSource,
}

/// Where the errors were looked for last.
enum LogSource {
    IrLogging,
    Companion,
    /// The server writes nothing to `ir.logging`, and has no companion.
    Nowhere,
}

impl LogSource {
    fn explain_no_errors(&self, minutes: i64) -> String {
        match self {
            Self::IrLogging => format!("No errors in ir.logging in the last {minutes} minutes."),
            Self::Companion => {
                format!("The companion addon has seen no error in the last {minutes} minutes.")
            }
            Self::Nowhere => "This server does not log to ir.logging (it needs --log-db), so this \
                              says nothing about errors. Use the traceback in the failing call's \
                              result, or ask the person for the server's log."
                .to_owned(),
        }
    }
}

/// The companion is asked only if `ir.logging` has no error.
fn read_errors(client: &Client, minutes: i64, limit: u64) -> Result<Found> {
    let logs = logs::recent_errors(client, minutes, limit)?;
    if !logs.is_empty() {
        let source = LogSource::IrLogging;
        return Ok(Found { logs, source });
    }
    let source = if logs::is_in_use(client)? {
        LogSource::IrLogging
    } else {
        LogSource::Nowhere
    };
    let Ok(companion) = Companion::find(client)? else {
        return Ok(Found { logs, source });
    };
    Ok(Found {
        logs: companion.errors(minutes, limit)?,
        source: LogSource::Companion,
    })
}

/// Redacts and shortens the texts, and turns Odoo's `false` for an empty field into null.
fn make_fit_to_show(cx: &Context, row: &mut Object) {
    for value in row.values_mut() {
        match value {
            Value::String(text) => {
                *text = page::both_ends(&cx.redactor.suspected(text), MAX_MESSAGE);
            }
            Value::Bool(false) => *value = Value::Null,
            _ => {}
        }
    }
}

fn list_entries(logs: &[Object], minutes: i64) -> String {
    let entries = page::fitting(logs.iter().map(entry), page::BUDGET);
    let mut listing = format!(
        "{} in the last {minutes} minutes, newest first:\n{}",
        text::count(logs.len(), "error"),
        entries.join("\n---\n")
    );
    if entries.len() < logs.len() {
        listing += &format!(
            "\n[TRUNCATED: {} shown. The rest are in the value's logs, or read ir.logging with \
             odoo_execute.]",
            entries.len()
        );
    }
    listing
}

fn entry(row: &Object) -> String {
    let word = |key: &str| row.get(key).and_then(Value::as_str).unwrap_or_default();
    let message = page::both_ends(word("message"), SHOWN_MESSAGE);
    format!(
        "{} {} {} ({}:{})\n{message}",
        word("create_date"),
        word("level"),
        word("name"),
        word("path"),
        word("line")
    )
}
