//! Classic JSON-RPC, and the envelope that the web routes share with it.

use reqwest::RequestBuilder;
use serde_json::{Value, json};

use crate::http::{Answer, Http};
use crate::{Account, Call, Exception, Fault};

pub fn post(http: &Http, path: &str, params: Value) -> RequestBuilder {
    http.post(
        path,
        &json!({ "jsonrpc": "2.0", "id": 1, "method": "call", "params": params }),
    )
}

pub fn authenticate(http: &Http, Account { target, secret, .. }: &Account) -> RequestBuilder {
    let args = json!([target.db, target.username, secret.expose(), {}]);
    post(
        http,
        "/jsonrpc",
        json!({ "service": "common", "method": "authenticate", "args": args }),
    )
}

pub fn request(
    http: &Http,
    Account { target, secret, .. }: &Account,
    uid: i64,
    call: &Call,
) -> RequestBuilder {
    let ids = call.ids.clone().map(Value::from);
    let positional: Vec<_> = ids
        .into_iter()
        .chain(call.args.iter().map(|(_, value)| value.clone()))
        .collect();
    let mut kwargs = call.kwargs.clone();
    kwargs.insert("context".to_owned(), call.context.clone().into());
    let args = json!([
        target.db,
        uid,
        secret.expose(),
        call.model,
        call.method,
        positional,
        kwargs
    ]);
    post(
        http,
        "/jsonrpc",
        json!({ "service": "object", "method": "execute_kw", "args": args }),
    )
}

pub fn result(answer: &Answer) -> Result<Value, Fault> {
    let Some(mut envelope) = answer
        .json()
        .filter(|body| answer.status.is_success() && body["jsonrpc"].is_string())
    else {
        return Err(answer.unexpected());
    };
    let error = &envelope["error"];
    if error.is_null() {
        // A method that returns None gives neither a result nor an error.
        return Ok(envelope["result"].take());
    }
    let exception = Exception::from_json(if error["data"].is_object() {
        &error["data"]
    } else {
        error
    });
    Err(if exception.class() == "AccessDenied" {
        wrong_secret()
    } else {
        Fault::Raised(exception)
    })
}

pub fn wrong_secret() -> Fault {
    Fault::Login(
        "Odoo does not accept this user and secret. With two-factor login only an API key works. \
         Ask the person to correct the credential file."
            .to_owned(),
    )
}
