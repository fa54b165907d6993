//! Classic JSON-RPC, and the web routes that share its envelope.

use std::time::Duration;

use odoo_facts::Version;
use sdd_base::{Cancel, text};
use serde_json::{Value, json};

use super::answer::Answer;
use super::wire::Http;
use crate::account::Account;
use crate::call::Call;
use crate::exception::{Exception, ExceptionKind};
use crate::fault::Fault;
use crate::secret::{Secret, SecretKind};
use crate::transport::{Login, Protocol, Session, Transport};
use crate::web::{PageAnswer, PageRequest};

/// The protocol that every version of Odoo speaks. It takes a password or an API key, and sends it
/// with each call.
pub struct JsonRpc {
    http: Http,
    account: Account,
}

impl JsonRpc {
    pub fn new(http: Http, account: Account) -> Self {
        Self { http, account }
    }

    /// It also finds out at which of its possible addresses the server is.
    pub fn server_version(&self, cancel: &Cancel) -> Result<Version, Fault> {
        let address = &self.http.address;
        let mut last_answer = None;
        for url in address.candidates() {
            let answer = ask_version(&self.http.at(url), cancel)?;
            if let Some(version) = version_in(&answer) {
                address.settle_on(url);
                return Ok(version);
            }
            // A server that is down at the given address must not lead to another one.
            let is_down = answer.status.is_server_error();
            last_answer = Some(answer);
            if is_down {
                break;
            }
        }
        let answer = last_answer.expect("the given address is a candidate");
        result_of(&answer)?;
        Err(answer.unexpected())
    }

    /// For a request that no login comes before.
    fn find_server(&self, cancel: &Cancel) -> Result<(), Fault> {
        if !self.http.address.is_certain() {
            self.server_version(cancel)?;
        }
        Ok(())
    }

    fn result_of(&self, answer: &Answer) -> Result<Value, Fault> {
        match result_of(answer) {
            Err(Fault::Login(_)) => Err(wrong_secret(self.account.kind)),
            result => result,
        }
    }

    /// The id of the account's user.
    pub fn authenticate(&self, cancel: &Cancel) -> Result<i64, Fault> {
        let Account { target, secret, .. } = &self.account;
        let args = json!([target.db, target.username, secret.expose(), {}]);
        let params = json!({ "service": "common", "method": "authenticate", "args": args });
        let answer = self.post("/jsonrpc", params, Call::TIMEOUT, cancel)?;
        match self.result_of(&answer) {
            Ok(uid) => uid.as_i64().ok_or_else(|| wrong_secret(self.account.kind)),
            Err(raised @ Fault::Raised(_)) => Err(Fault::NotRun(format!(
                "authentication failed: the server could not open database {} ({}). \
                 Ask the person to check ODOO_DB.",
                text::quote(&target.db, 80),
                text::one_line(&raised.to_string())
            ))),
            Err(other) => Err(other),
        }
    }

    fn post(
        &self,
        path: &str,
        params: Value,
        timeout: Duration,
        cancel: &Cancel,
    ) -> Result<Answer, Fault> {
        let request = self.http.post(path, &envelope(params));
        self.http.send(request, timeout, cancel)
    }
}

impl Transport for JsonRpc {
    fn log_in(&self, cancel: &Cancel) -> Result<Login, Fault> {
        let version = self.server_version(cancel)?;
        let uid = self.authenticate(cancel)?;
        Ok(Login {
            version,
            uid,
            protocol: Protocol::JsonRpc,
        })
    }

    fn send(&self, login: &Login, call: &Call, cancel: &Cancel) -> Result<Value, Fault> {
        let Account { target, secret, .. } = &self.account;
        let mut kwargs = call.kwargs.clone();
        kwargs.insert("context".to_owned(), call.context.clone().into());
        let args = json!([
            target.db,
            login.uid,
            secret.expose(),
            call.model,
            call.method,
            positional_arguments(call),
            kwargs
        ]);
        let params = json!({ "service": "object", "method": "execute_kw", "args": args });
        let answer = self.post("/jsonrpc", params, call.timeout, cancel)?;
        self.result_of(&answer)
    }

    /// Only JSON-2 publishes a model's methods.
    fn describe(&self, _: &Login, _: &str, _: &Cancel) -> Result<Value, Fault> {
        Ok(Value::Null)
    }

    fn address(&self) -> Option<&str> {
        Some(self.http.address.current())
    }

    fn open_session(&self, cancel: &Cancel) -> Result<Session, Fault> {
        self.find_server(cancel)?;
        let Account { target, secret, .. } = &self.account;
        let params =
            json!({ "db": target.db, "login": target.username, "password": secret.expose() });
        let answer = self.post("/web/session/authenticate", params, Call::TIMEOUT, cancel)?;
        let info = result_of(&answer)?;
        let cookie = answer.session_cookie().or(info["session_id"].as_str());
        let (Some(uid), Some(cookie)) = (info["uid"].as_i64(), cookie) else {
            let why = "Odoo opened no session, as happens with two-factor login. \
                       Use a user without it.";
            return Err(Fault::NotRun(why.to_owned()));
        };
        Ok(Session {
            uid,
            cookie: Secret::new(cookie),
        })
    }

    fn manage_databases(
        &self,
        method: &str,
        args: &[&str],
        cancel: &Cancel,
    ) -> Result<Value, Fault> {
        self.find_server(cancel)?;
        let params = json!({ "service": "db", "method": method, "args": args });
        result_of(&self.post("/jsonrpc", params, Call::LONG, cancel)?)
    }

    fn fetch_page(
        &self,
        session: &Session,
        request: &PageRequest,
        cancel: &Cancel,
    ) -> Result<PageAnswer, Fault> {
        self.http.fetch_page(session, request, cancel)
    }
}

/// Asks the newer route first, then the older one. Neither needs the secret.
fn ask_version(http: &Http, cancel: &Cancel) -> Result<Answer, Fault> {
    let answer = http.send(http.get("/web/version"), Call::TIMEOUT, cancel)?;
    if version_in(&answer).is_some() {
        return Ok(answer);
    }
    let request = http.post("/web/webclient/version_info", &envelope(json!({})));
    http.send(request, Call::TIMEOUT, cancel)
}

fn version_in(answer: &Answer) -> Option<Version> {
    let body = answer.json()?;
    Version::from_json(body.get("result").unwrap_or(&body))
}

/// Sends a call as the web client does, with `fetch` for its request.
pub fn call_as_page(
    call: &Call,
    fetch: impl FnOnce(&PageRequest) -> Result<PageAnswer, Fault>,
) -> Result<Value, Fault> {
    let Call { model, method, .. } = call;
    let mut kwargs = call.kwargs.clone();
    kwargs.insert("context".to_owned(), call.context.clone().into());
    let params = json!({ "model": model, "method": method, "args": positional_arguments(call), "kwargs": kwargs });
    let page = fetch(&PageRequest {
        method: "POST",
        path: &format!("/web/dataset/call_kw/{model}/{method}"),
        content_type: "application/json",
        body: envelope(params).to_string().as_bytes(),
    })?;
    result_of(&Answer {
        status: page
            .status
            .try_into()
            .unwrap_or(reqwest::StatusCode::BAD_GATEWAY),
        headers: reqwest::header::HeaderMap::new(),
        body: page.body,
    })
}

fn envelope(params: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": 1, "method": "call", "params": params })
}

/// The id list comes first, if the method takes one.
fn positional_arguments(call: &Call) -> Vec<Value> {
    let mut positional = Vec::new();
    if let Some(ids) = &call.ids {
        positional.push(ids.as_slice().into());
    }
    positional.extend(call.args.iter().map(|(_, value)| value.clone()));
    positional
}

fn result_of(answer: &Answer) -> Result<Value, Fault> {
    let mut envelope = match answer.json() {
        Some(body) if answer.status.is_success() && body["jsonrpc"].is_string() => body,
        _ => return Err(answer.unexpected()),
    };
    let error = &envelope["error"];
    if error.is_null() {
        // A method that returns None gives neither a result nor an error.
        return Ok(envelope["result"].take());
    }
    let details = &error["data"];
    let exception = Exception::from_json(if details.is_object() { details } else { error });
    if exception.kind() == ExceptionKind::AccessDenied {
        return Err(wrong_secret(SecretKind::Password));
    }
    Err(Fault::Raised(exception))
}

pub fn wrong_secret(kind: SecretKind) -> Fault {
    let why = match kind {
        SecretKind::Password => {
            "Odoo does not accept this user and secret in this database. With two-factor login only \
             an API key works."
        }
        SecretKind::ApiKey => {
            "Odoo does not accept the API key. It may have expired: from Odoo 18 on, a new key lasts \
             one day unless a longer duration is chosen. It may also be of another user or \
             database, or be a password, which belongs in ODOO_PASSWORD."
        }
    };
    Fault::Login(format!(
        "{why} Ask the person to correct the credential file."
    ))
}
