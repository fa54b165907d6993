//! Runs Python on stock Odoo in a transaction that is always rolled back, through a server action
//! that deletes itself.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::call::{Call, Object};
use crate::client::Client;
use crate::fault::Fault;
use crate::server_action;

const TEMPLATE: &str = include_str!("../../../resources/actions/trial.py");
/// The line of the template that the code replaces.
const PLACE_OF_CODE: &str = "# The code.\n";
const RESULT_MARK: &str = "sdd-result ";

/// Code that has `env`, `model` and `records`, and sets `result`.
pub struct Snippet<'a> {
    pub code: &'a str,
    pub model: &'a str,
    pub ids: &'a [i64],
    pub context: &'a Object,
    /// The id of the user as whom it runs, if that is not the client's.
    pub user: Option<i64>,
    /// The code has these as `given`.
    pub given: Value,
}

/// How many lines stand before the code in the action, for the numbers in a traceback.
pub fn lines_before_code() -> usize {
    TEMPLATE
        .split(PLACE_OF_CODE)
        .next()
        .unwrap_or_default()
        .lines()
        .count()
}

/// The code's `result` as JSON, with ids for records and text for what JSON does not have.
pub fn run(client: &Client, snippet: &Snippet) -> Result<Value, Fault> {
    let code = TEMPLATE.replacen(PLACE_OF_CODE, &format!("{}\n", snippet.code), 1);
    let job = json!({
        "model": snippet.model,
        "ids": snippet.ids,
        "context": snippet.context,
        "user": snippet.user.unwrap_or(client.login()?.uid),
        "given": snippet.given,
        "flush_all": client.version()?.has_flush_all(),
    });
    // The action can roll back only by raising an error, which then carries the result.
    let exception = match server_action::run(client, &code, job) {
        Err(Fault::Raised(exception)) => exception,
        Err(fault) => return Err(fault),
        Ok(()) => {
            return Err(Fault::Unknown(
                "The server action gave no result.".to_owned(),
            ));
        }
    };
    match exception.message.strip_prefix(RESULT_MARK) {
        Some(result) => serde_json::from_str(result)
            .map_err(|error| Fault::Unknown(format!("The result could not be read: {error}."))),
        None => Err(Fault::Raised(exception)),
    }
}

/// [`run`] for the plugin's own code, which needs no records, and whose result has a known shape.
pub fn fetch<T: DeserializeOwned>(client: &Client, code: &str, given: Value) -> Result<T, Fault> {
    let snippet = Snippet {
        code,
        model: "ir.model",
        ids: &[],
        context: &Object::new(),
        user: None,
        given,
    };
    serde_json::from_value(run(client, &snippet)?).map_err(|error| {
        Fault::Unknown(format!(
            "The server action gave an unknown answer: {error}."
        ))
    })
}

/// Sends a read as another user. The method must be a public name.
pub(crate) fn read_as(client: &Client, user: i64, call: &Call) -> Result<Value, Fault> {
    let method = &call.method;
    let args: Vec<_> = call.args.iter().map(|(_, value)| value).collect();
    let snippet = Snippet {
        code: &format!("result = records.{method}(*given['args'], **given['kwargs'])"),
        model: &call.model,
        ids: call.ids.as_deref().unwrap_or_default(),
        context: &call.context,
        user: Some(user),
        given: json!({ "args": args, "kwargs": call.kwargs }),
    };
    run(client, &snippet)
}
