//! The line to a sandbox, and a transport that sends calls over it.

use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use sdd_base::{Cancel, text};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::job::{MODEL, Polled};
use crate::account::Account;
use crate::call::Call;
use crate::client::Client;
use crate::connection::Connection;
use crate::fault::Fault;
use crate::http;
use crate::transport::{Login, Session, Transport};
use crate::web::{PageAnswer, PageRequest};

/// The companion gives up a little sooner.
const ANSWER_TIME: Duration = Duration::from_secs(110);

pub struct Line<'c> {
    pub client: &'c Client<'c>,
    pub job: String,
}

#[derive(Deserialize)]
struct EncodedAnswer {
    status: u16,
    headers: Vec<(String, String)>,
    body: String,
}

impl<'c> Line<'c> {
    /// A client whose calls the sandbox answers, as the same user.
    pub fn inner_client(&self) -> Client<'c> {
        self.client.over(|account, connection| {
            Box::new(OverLine {
                account,
                connection,
                job: self.job.clone(),
            })
        })
    }

    pub fn fetch_page(&self, user: i64, request: &PageRequest) -> Result<PageAnswer, Fault> {
        let answer: EncodedAnswer = self.ask(json!({
            "do": "http",
            "user": user,
            "origin": self.client.address(),
            "method": request.method,
            "path": request.path,
            "content_type": request.content_type,
            "body": BASE64_STANDARD.encode(request.body),
        }))?;
        let body = BASE64_STANDARD.decode(answer.body);
        Ok(PageAnswer {
            status: answer.status,
            headers: answer.headers,
            body: body.map_err(|error| {
                Fault::Unknown(format!("The sandbox's page is damaged: {error}"))
            })?,
        })
    }

    fn message(&self, message: Value) -> Call {
        Call::new(MODEL, "ask_sandbox")
            .arg("job", self.job.as_str())
            .arg("message", message)
            .within(ANSWER_TIME)
    }

    pub fn ask<T: DeserializeOwned>(&self, message: Value) -> Result<T, Fault> {
        let mut reply = self.client.call(&self.message(message))?;
        if let Some(traceback) = reply["error"].as_str() {
            let why = format!(
                "The sandbox has failed: {}",
                text::tail(traceback.trim(), 1200)
            );
            return Err(Fault::Unknown(why));
        }
        let Some(answer) = reply.get_mut("answer") else {
            return Err(self.why_gone());
        };
        serde_json::from_value(answer.take())
            .map_err(|error| Fault::Unknown(format!("The sandbox gave an unknown answer: {error}")))
    }

    pub fn poll(&self) -> Call {
        Call::new(MODEL, "poll").arg("job", self.job.as_str())
    }

    fn why_gone(&self) -> Fault {
        let polled: Polled = match self.client.fetch(&self.poll()) {
            Ok(polled) => polled,
            Err(fault) => return fault,
        };
        match polled.events.iter().find(|event| event.is_crash()) {
            Some(crash) => Fault::Raised(crash.exception()),
            None => {
                let log = polled.end.map(|end| end.log).unwrap_or_default();
                let why = "The sandbox has ended, has run out of time, or is still loading.";
                Fault::Unknown(format!("{why} {}", text::tail(&log, 600)))
            }
        }
    }
}

/// It sends each call as the web client would.
struct OverLine {
    account: Account,
    /// To the server itself.
    connection: Arc<Connection>,
    job: String,
}

impl OverLine {
    fn outer<'c>(&self, cancel: &'c Cancel) -> Client<'c> {
        Client::new(self.account.clone(), Arc::clone(&self.connection), cancel)
    }
}

impl Transport for OverLine {
    fn log_in(&self, cancel: &Cancel) -> Result<Login, Fault> {
        self.outer(cancel).login()
    }

    fn send(&self, login: &Login, call: &Call, cancel: &Cancel) -> Result<Value, Fault> {
        let line = Line {
            client: &self.outer(cancel),
            job: self.job.clone(),
        };
        http::call_as_page(call, |request| line.fetch_page(login.uid, request))
    }

    fn describe(&self, _: &Login, _: &str, _: &Cancel) -> Result<Value, Fault> {
        Ok(Value::Null)
    }

    fn open_session(&self, _: &Cancel) -> Result<Session, Fault> {
        Err(Fault::NotRun("No cookie leaves a sandbox.".to_owned()))
    }
}
