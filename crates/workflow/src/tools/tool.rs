//! What a tool is, and the one way in which any of them is run.

use schemars::JsonSchema;
use sdd_base::text;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{parameters, schema};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::pipeline::gates::autonomy;
use crate::project::audit::Outcome;

/// One of the tools that the model calls. Its definition for the host is derived from `Params` and
/// `Output`, and the doc comments on those types are what the model reads.
pub(super) trait Tool {
    const NAME: &str;
    const DESCRIPTION: &str;
    /// The result's key for its own text, to which the call's notes are added.
    const TEXT: &str = "detail";
    type Params: DeserializeOwned + JsonSchema;
    type Output: Serialize + JsonSchema;

    /// What a call would change. `run` is not called unless the policy allows that.
    ///
    /// Match on the operation with no `_` arm, so that a new one cannot be forgotten. `None` means
    /// that the arguments name no operation, and such a call is never run. It takes the raw
    /// arguments because the guard asks too, on the host's thread, where they are not parsed.
    fn effect(arguments: &dyn Arguments) -> Option<Effect>;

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

    /// The files of the screenshots that a result names, the most telling first.
    fn pictures(_result: &Value) -> Vec<&str> {
        Vec::new()
    }
}

pub(super) fn field<'a>(result: &'a Value, key: &str) -> &'a str {
    result[key].as_str().unwrap_or_default()
}

#[expect(
    clippy::fn_params_excessive_bools,
    reason = "it converts a result's flag"
)]
pub(super) fn failed_unless(succeeded: bool) -> Outcome {
    if succeeded {
        Outcome::Ok
    } else {
        Outcome::Error
    }
}

/// A tool's result, with what the audit log is to say of it.
pub struct Answer {
    pub result: Value,
    pub outcome: Outcome,
}

/// Gives the policy's reason to refuse a call with this effect, if there is one.
pub type Policy<'a> = &'a dyn Fn(&Effect) -> Option<String>;

/// A [`Tool`] without its types, so that all can stand in one list.
pub struct Entry {
    pub name: &'static str,
    pub definition: fn() -> Value,
    pub effect: fn(&dyn Arguments) -> Option<Effect>,
    /// Fails only for arguments that do not fit the parameters.
    pub call: fn(&mut Context, &Value, Policy) -> Result<Answer, String>,
    pub text: fn(&Value) -> String,
    pub pictures: fn(&Value) -> Vec<&str>,
    /// The result's own words, without the figures around them.
    pub reason: fn(&Value) -> String,
}

impl Entry {
    pub(super) const fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            definition: definition::<T>,
            effect: T::effect,
            call: call::<T>,
            text: T::text,
            pictures: T::pictures,
            reason: |result| field(result, T::TEXT).to_owned(),
        }
    }
}

fn definition<T: Tool>() -> Value {
    json!({
        "name": T::NAME,
        "description": T::DESCRIPTION,
        "parameters": schema::parameters::<T::Params>(),
        "output": schema::output::<T::Output>(),
    })
}

fn parse<T: Tool>(arguments: &Value) -> Result<T::Params, String> {
    serde_path_to_error::deserialize(arguments).map_err(|error| {
        let path = error.path().to_string();
        let cause = text::clip(&error.inner().to_string(), 600);
        // Serde tells the kind of an error by nothing but its text.
        let hint = if cause.starts_with("unknown field") {
            text::did_you_mean(&path, schema::parameters::<T::Params>().keys())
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

/// Runs a tool as a step of another, whose effect must cover it. Gives the text of its result.
pub(super) fn run_inside<T: Tool>(cx: &mut Context, arguments: &Value) -> Result<String> {
    let params = parse::<T>(arguments).map_err(Error::Refused)?;
    Ok(T::text(&json!(T::run(cx, &params)?)))
}

fn call<T: Tool>(cx: &mut Context, arguments: &Value, policy: Policy) -> Result<Answer, String> {
    let params = parse::<T>(arguments)?;
    // Serde also reads a list as the parameters, and `{"install": null}` as an operation.
    let Some(effect) = T::effect(arguments).filter(|_| arguments.is_object()) else {
        return Err(format!(
            "Wrong arguments for {}: they must be an object, with the operation as a word. \
             Nothing was done.",
            T::NAME
        ));
    };
    let ran = match policy(&effect) {
        Some(denial) => Err(Error::Refused(denial)),
        None => parameters::check(T::NAME, arguments).and_then(|notes| {
            cx.notes.extend(notes);
            T::run(cx, &params)
        }),
    };
    add_closing_notes(cx, arguments);
    let (outcome, output) = match ran {
        Ok(output) => (T::outcome(&output), output),
        Err(error @ Error::Refused(_)) => (Outcome::Denied, T::refused(cx, &params, &error)),
        Err(error) => (Outcome::Error, T::refused(cx, &params, &error)),
    };
    let Ok(Value::Object(mut result)) = serde_json::to_value(output) else {
        unreachable!("a result is a struct")
    };
    // An optional key is left out; the host refuses null for it.
    result.retain(|_, value| !value.is_null());
    if let Some(Value::String(text)) = result.get_mut(T::TEXT) {
        for note in &cx.notes {
            text.push('\n');
            text.push_str(note);
        }
    }
    Ok(Answer {
        result: result.into(),
        outcome,
    })
}

/// Parks an autonomous run whose question got no answer, and says what the model could not see.
fn add_closing_notes(cx: &mut Context, arguments: &Value) {
    if let Some(question) = cx.unanswered() {
        let parked = autonomy::park(&cx.project, arguments["spec_id"].as_str(), question);
        cx.notes.extend(parked);
    }
    if let Some(why) = cx.why_no_job() {
        let note =
            format!("This call ran in the foreground, because no job could be started: {why}.");
        cx.notes.push(note);
    }
}
