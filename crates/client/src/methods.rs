//! Calling any public method, and explaining a refusal.

use serde_json::Value;

use crate::{Call, Client, Failure, Fault, Protocol, traceback};

/// Gives the call's arguments their names, where the server publishes them, so that it can go over JSON-2.
/// `call.ids` is `None` for a model-level method.
pub fn name_arguments(client: &Client, call: &mut Call) -> Result<(), Fault> {
    let is_button = call.args.is_empty() && call.ids.as_ref().is_some_and(|ids| !ids.is_empty());
    if is_button || !matches!(client.login()?.protocol, Protocol::Json2 { .. }) {
        return Ok(());
    }
    let described = client.describe(&call.model)?;
    let signature = &described["methods"][&call.method];
    let Some(parameters) = signature["parameters"].as_object() else {
        return Ok(());
    };
    let is_model_level = signature["api"]
        .as_array()
        .is_some_and(|marks| marks.iter().any(|mark| mark == "model"));
    if is_model_level && call.ids.as_ref().is_some_and(|ids| !ids.is_empty()) {
        return Err(Fault::NotRun(format!(
            "{}.{} is a model-level method, and takes no ids.",
            call.model, call.method
        )));
    }
    call.ids = if is_model_level {
        None
    } else {
        call.ids.take().or(Some(Vec::new()))
    };
    // JSON-2 keeps these two names for itself.
    let by_name = parameters.iter().take_while(|(name, about)| {
        about["kind"].is_null() && !matches!(name.as_str(), "ids" | "context")
    });
    call.args
        .iter_mut()
        .zip(by_name)
        .for_each(|((slot, _), (name, _))| *slot = Some(name.clone()));
    Ok(())
}

/// Sends the call once. Without a signature, a call with no ids is first taken to be model-level.
pub fn send(client: &Client, call: &Call) -> Result<Value, Fault> {
    match client.call(call) {
        // The dispatcher missed the id list of a record-level method, so the method provably did not start.
        Err(Fault::Raised(exception))
            if call.ids.is_none()
                && call.args.is_empty()
                && exception.class() == "IndexError"
                && traceback::ends_in_dispatcher(&exception) =>
        {
            client.call(&call.clone().on(&[]))
        }
        answer => answer,
    }
}

/// Whether the user's groups allow the operation on the model.
pub fn may(client: &Client, model: &str, operation: &str) -> Result<bool, Fault> {
    client.fetch(&if client.version()?.has_has_access() {
        Call::new(model, "has_access")
            .on(&[])
            .arg("operation", operation)
    } else {
        Call::new(model, "check_access_rights")
            .arg("operation", operation)
            .arg("raise_exception", false)
    })
}

/// Which right is missing, as a sentence, or nothing if the server cannot say.
pub fn missing_right(client: &Client, model: &str, operation: &str) -> String {
    let user = &client.target().username;
    match may(client, model, operation) {
        Ok(false) => format!(
            "\nMissing right: {user} has no \"{operation}\" access to {model}. An administrator grants it through a group."
        ),
        Ok(true) => format!(
            "\n{user} has \"{operation}\" access to {model}, so what refuses is a record rule, a company, a field's group or the other model named above."
        ),
        Err(_) => String::new(),
    }
}

/// The fault as the model should read it.
pub fn explain(client: &Client, call: &Call, fault: Fault) -> Failure {
    let Fault::Raised(exception) = &fault else {
        return fault.into();
    };
    let explanation = match exception.class() {
        "AccessError" => {
            let operation = ["create", "unlink"]
                .into_iter()
                .find(|operation| *operation == call.method)
                .unwrap_or("write");
            format!("{fault}{}", missing_right(client, &call.model, operation))
        }
        "UserError" | "ValidationError" | "MissingError" | "NotFound" | "UnprocessableEntity" => {
            fault.to_string()
        }
        _ => traceback::explain(exception, &[]),
    };
    fault.explained(explanation)
}
