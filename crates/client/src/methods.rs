//! Calling any public method, and explaining a refusal.

use sdd_base::regex;
use serde_json::Value;

use crate::call::{Call, Object};
use crate::client::Client;
use crate::exception::{Exception, ExceptionKind};
use crate::fault::{Failure, Fault};
use crate::rights::{self, Right};
use crate::transport::Protocol;
use crate::{answers, traceback};

/// Gives the call's arguments their names, where the server publishes them, so that it can go over
/// JSON-2. `call.ids` becomes `None` for a model-level method, and a list for any other.
pub fn name_arguments(client: &Client, call: &mut Call) -> Result<(), Fault> {
    let has_ids = call.ids.as_ref().is_some_and(|ids| !ids.is_empty());
    let is_button = has_ids && call.args.is_empty();
    if is_button || !matches!(client.login()?.protocol, Protocol::Json2 { .. }) {
        return Ok(());
    }
    let described = client.describe(&call.model)?;
    let signature = &described["methods"][&call.method];
    let Some(parameters) = signature["parameters"].as_object() else {
        return Ok(());
    };
    let decorators = answers::items(&signature["api"]);
    let is_model_level = decorators.iter().any(|decorator| decorator == "model");
    if is_model_level && has_ids {
        return Err(Fault::NotRun(format!(
            "{}.{} is a model-level method, and takes no ids.",
            call.model, call.method
        )));
    }
    if is_model_level {
        call.ids = None;
    } else {
        call.ids.get_or_insert_default();
    }
    for ((slot, _), name) in call.args.iter_mut().zip(usable_names(parameters)) {
        *slot = Some(name.clone());
    }
    Ok(())
}

/// The names of the first parameters, up to one that JSON-2 cannot be given by name: one of a
/// special kind such as `*args`, or one whose name JSON-2 keeps for itself.
fn usable_names(parameters: &Object) -> impl Iterator<Item = &String> {
    parameters.iter().map_while(|(name, about)| {
        let is_reserved = matches!(name.as_str(), "ids" | "context");
        (about["kind"].is_null() && !is_reserved).then_some(name)
    })
}

/// Runs the method once. Without a signature, a call with no ids is first taken to be model-level.
pub fn send(client: &Client, call: &Call) -> Result<Value, Fault> {
    match client.call(call) {
        Err(Fault::Raised(exception)) if lacked_id_list(call, &exception) => {
            client.call(&call.clone().on(&[]))
        }
        Err(Fault::Raised(exception)) if had_id_list_too_many(call, &exception) => {
            client.call(&Call {
                ids: None,
                ..call.clone()
            })
        }
        answer => answer,
    }
}

/// Whether a model-level method got an empty id list as its first argument, and so one too many.
/// Python refuses that before the method starts.
fn had_id_list_too_many(call: &Call, exception: &Exception) -> bool {
    call.ids.as_ref().is_some_and(Vec::is_empty)
        && exception.kind() == ExceptionKind::TypeError
        && regex!(r"positional arguments? but \d+ (were|was) given").is_match(&exception.message)
        && traceback::ends_in_dispatcher(exception)
}

/// Whether the dispatcher missed the id list of a record-level method. Then the method provably did
/// not start, and the call may be sent again.
fn lacked_id_list(call: &Call, exception: &Exception) -> bool {
    call.ids.is_none()
        && call.args.is_empty()
        && exception.kind() == ExceptionKind::IndexError
        && traceback::ends_in_dispatcher(exception)
}

/// The fault as the model should read it.
pub fn explain(client: &Client, call: &Call, fault: Fault) -> Failure {
    let Fault::Raised(exception) = &fault else {
        return fault.into();
    };
    let explanation = match exception.kind() {
        ExceptionKind::AccessError => {
            let right = Right::needed_by(&call.method);
            let cause = rights::explain_refusal(client, &call.model, right);
            format!("{fault}{cause}")
        }
        kind if kind.explains_itself() => fault.to_string(),
        _ => traceback::explain(exception, &[]),
    };
    fault.explained(explanation)
}
