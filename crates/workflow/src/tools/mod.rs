//! The tools. Each has its parameters and its result as Rust types, from which its definition is derived.

mod batches;
mod checkpoint;
pub mod commands;
mod config;
mod connect;
mod docs;
mod doctor;
mod errors;
mod execute;
mod findings;
mod foreign;
mod functional;
mod handoff;
mod i18n;
mod import;
mod module;
mod page;
pub mod panel;
mod phase;
pub mod schema;
mod security;
mod session;
mod setup;
mod status;
mod tests;
mod validate;

use schemars::JsonSchema;
use sdd_base::text;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::pipeline::autonomy;
use crate::project::audit::Outcome;

trait Tool {
    const NAME: &str;
    const DESCRIPTION: &str;
    /// The result's key for its own text, to which the call's notes are added.
    const TEXT: &str = "detail";
    type Params: DeserializeOwned + JsonSchema;
    type Output: Serialize + JsonSchema;

    fn run(cx: &mut Context, params: &Self::Params) -> Result<Self::Output>;

    /// A refusal is an ordinary result.
    fn refused(cx: &Context, params: &Self::Params, error: &Error) -> Self::Output;

    /// For the audit log, where `run` can return a result that is no success.
    fn outcome(_: &Self::Output) -> Outcome {
        Outcome::Ok
    }

    /// What the model reads.
    fn text(result: &Value) -> String {
        field(result, Self::TEXT).to_owned()
    }
}

fn field<'a>(result: &'a Value, key: &str) -> &'a str {
    result[key].as_str().unwrap_or_default()
}

/// Fails only for arguments that do not fit the parameters.
type Answer = Result<(Value, Outcome), String>;

pub struct Entry {
    pub name: &'static str,
    pub definition: fn() -> Value,
    pub call: fn(&mut Context, &Value) -> Answer,
    pub text: fn(&Value) -> String,
    /// The result's own words, without the figures around them.
    pub reason: fn(&Value) -> String,
}

pub const ALL: [Entry; 17] = [
    entry::<setup::Setup>(),
    entry::<config::Config>(),
    entry::<connect::Connect>(),
    entry::<session::Session>(),
    entry::<errors::Errors>(),
    entry::<module::Module>(),
    entry::<execute::Execute>(),
    entry::<validate::Validate>(),
    entry::<security::SecurityScan>(),
    entry::<tests::Tests>(),
    entry::<docs::Docs>(),
    entry::<i18n::I18n>(),
    entry::<functional::Functional>(),
    entry::<import::Import>(),
    entry::<phase::Phase>(),
    entry::<checkpoint::Checkpoint>(),
    entry::<handoff::Handoff>(),
];

pub fn find(name: &str) -> Option<&'static Entry> {
    ALL.iter().find(|entry| entry.name == name)
}

const fn entry<T: Tool>() -> Entry {
    Entry {
        name: T::NAME,
        definition: definition::<T>,
        call: call::<T>,
        text: T::text,
        reason: |result| field(result, T::TEXT).to_owned(),
    }
}

fn definition<T: Tool>() -> Value {
    json!({ "name": T::NAME, "description": T::DESCRIPTION, "parameters": schema::parameters::<T::Params>(), "output": schema::output::<T::Output>() })
}

fn parse<T: Tool>(arguments: &Value) -> Result<T::Params, String> {
    serde_path_to_error::deserialize(arguments).map_err(|error| {
        let (path, cause) = (
            error.path().to_string(),
            text::clip(&error.inner().to_string(), 600),
        );
        let names = schema::parameters::<T::Params>();
        let hint = if cause.starts_with("unknown field") {
            text::did_you_mean(&path, names.keys())
        } else {
            String::new()
        };
        let place = if path == "." {
            String::new()
        } else {
            format!(" at {}", text::clip(&path, 100))
        };
        format!(
            "Wrong arguments for {}{place}: {cause}.{hint} Nothing was done.",
            T::NAME
        )
    })
}

fn call<T: Tool>(cx: &mut Context, arguments: &Value) -> Answer {
    let params = parse::<T>(arguments)?;
    let ran = T::run(cx, &params);
    let parked = cx
        .unanswered()
        .and_then(|question| autonomy::park(&cx.project, arguments["spec_id"].as_str(), question));
    cx.notes.extend(parked);
    if let Some(why) = cx.why_no_job() {
        cx.notes.push(format!(
            "This call ran in the foreground, because no job could be started: {why}."
        ));
    }
    let (outcome, output) = match ran {
        Ok(output) => (T::outcome(&output), output),
        Err(error) => (
            if matches!(error, Error::Refused(_)) {
                Outcome::Denied
            } else {
                Outcome::Error
            },
            T::refused(cx, &params, &error),
        ),
    };
    let Ok(Value::Object(mut result)) = serde_json::to_value(output) else {
        unreachable!("a result is a struct")
    };
    // An optional key is left out; the host refuses null for it.
    result.retain(|_, value| !value.is_null());
    if let Some(Value::String(text)) = result.get_mut(T::TEXT) {
        text.extend(cx.notes.iter().map(|note| format!("\n{note}")));
    }
    Ok((result.into(), outcome))
}

fn failed_unless(succeeded: bool) -> Outcome {
    if succeeded {
        Outcome::Ok
    } else {
        Outcome::Error
    }
}
