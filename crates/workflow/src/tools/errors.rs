use odoo_client::companion::Companion;
use odoo_client::{Object, logs};
use schemars::JsonSchema;
use sdd_base::{refuse, text};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{foreign, page};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::tools::tool::Tool;

const MAX_LIMIT: u64 = 200;
const MAX_MESSAGE: usize = 4000;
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
    const DESCRIPTION: &str = "The server's recent errors, newest first: from ir.logging, which needs --log-db, or from the companion addon.";
    type Params = Params;
    type Output = Output;

    fn effect(_: &dyn Arguments) -> Option<Effect> {
        Some(Effect::Nothing)
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        let (limit, minutes) = (
            params.limit.unwrap_or(20),
            params.since_minutes.unwrap_or(30.0).ceil() as i64,
        );
        if !(1..=MAX_LIMIT).contains(&limit) || minutes < 1 {
            refuse!("limit must be from 1 to {MAX_LIMIT}, and sinceMinutes above 0.");
        }
        foreign::settle_access(cx)?;
        let client = cx.client()?;
        let mut logs = logs::recent_errors(&client, minutes, limit + 1)?;
        let is_logging = !logs.is_empty() || logs::is_in_use(&client)?;
        let companion = Some(&client)
            .filter(|_| logs.is_empty())
            .and_then(|client| Companion::find(client).ok());
        if let Some(companion) = &companion {
            logs = companion.errors(minutes, limit + 1)?;
        }
        if logs.is_empty() {
            let detail = if companion.is_some() {
                format!("The companion addon has seen no error in the last {minutes} minutes.")
            } else if is_logging {
                format!("No errors in ir.logging in the last {minutes} minutes.")
            } else {
                "This server does not log to ir.logging (it needs --log-db), so this says nothing about errors. Use the traceback in \
                 the failing call's result, or ask the person for the server's log."
                    .to_owned()
            };
            return Ok(Output {
                count: 0,
                logs,
                detail,
            });
        }
        let has_older = logs.len() as u64 > limit;
        logs.truncate(limit as usize);
        for value in logs.iter_mut().flat_map(|row| row.values_mut()) {
            match value {
                Value::String(text) => {
                    *text = page::both_ends(&cx.redactor.suspected(text), MAX_MESSAGE)
                }
                Value::Bool(false) => *value = Value::Null,
                _ => {}
            }
        }
        let entries = page::fitting(logs.iter().map(entry), page::BUDGET);
        let mut detail = format!(
            "{} in the last {minutes} minutes, newest first:\n{}",
            text::count(logs.len(), "error"),
            entries.join("\n---\n")
        );
        if entries.len() < logs.len() {
            detail += &format!(
                "\n[TRUNCATED: {} shown. The rest are in the value's logs, or read ir.logging with odoo_execute.]",
                entries.len()
            );
        }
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
