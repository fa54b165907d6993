//! `POST /json/2/<model>/<method>`, from Odoo 19 on.

use odoo_facts::Version;
use reqwest::{RequestBuilder, StatusCode};
use sdd_base::{Cancel, text};
use serde_json::Value;

use super::answer::Answer;
use super::jsonrpc::{JsonRpc, wrong_secret};
use super::wire::Http;
use crate::account::Account;
use crate::call::Call;
use crate::exception::Exception;
use crate::fault::Fault;
use crate::secret::SecretKind;
use crate::transport::{Api, DatabaseBy, Login, Protocol, Session, Transport};
use crate::web::{PageAnswer, PageRequest};

/// The protocol that takes an API key in a header, and every argument by its name.
///
/// What it cannot carry goes over JSON-RPC, unless the person has pinned JSON-2: all calls to a
/// server that lacks it, and a call whose arguments have no names. That is decided before the call
/// is sent, so no call goes over both.
pub struct Json2 {
    http: Http,
    account: Account,
    classic: JsonRpc,
    is_pinned: bool,
}

impl Json2 {
    pub fn new(http: Http, account: Account, api: Api) -> Self {
        Self {
            classic: JsonRpc::new(http.clone(), account.clone()),
            http,
            account,
            is_pinned: api == Api::Json2,
        }
    }

    /// The ways to select the database, in the order in which they are tried.
    ///
    /// Odoo Online can refuse the database header. There the host name selects the database, so the
    /// header may be left out if the two agree. Anywhere else a request without it could reach
    /// another database.
    fn ways_to_try(&self, version: &Version) -> &'static [DatabaseBy] {
        let target = &self.account.target;
        if !version.has_json2() {
            &[]
        } else if version.is_online() && target.url.contains(&format!("://{}.", target.db)) {
            &[DatabaseBy::Header, DatabaseBy::HostName]
        } else {
            &[DatabaseBy::Header]
        }
    }

    /// The id of the key's user, or `None` if JSON-2 was not reached.
    fn identify_key(&self, database: DatabaseBy, cancel: &Cancel) -> Result<Option<i64>, Fault> {
        let answer = self.post(&Call::new("res.users", "context_get"), database, cancel)?;
        if missed_the_route(&answer) {
            return Ok(None);
        }
        let context = match result_of(&answer) {
            Err(Fault::Login(_)) if self.account.kind == SecretKind::Password => {
                return Err(pinned_but(
                    "JSON-2 takes only an API key, and the credential file gives a password",
                ));
            }
            context => context?,
        };
        let uid = context["uid"].as_i64().ok_or_else(|| answer.unexpected())?;
        self.require_granted_user(uid, database, cancel)?;
        Ok(Some(uid))
    }

    /// JSON-2 ignores the user name, but the person granted that user and no other.
    fn require_granted_user(
        &self,
        uid: i64,
        database: DatabaseBy,
        cancel: &Cancel,
    ) -> Result<(), Fault> {
        let read_login = Call::new("res.users", "read")
            .on(&[uid])
            .kwarg("fields", ["login"].as_slice());
        let users = result_of(&self.post(&read_login, database, cancel)?)?;
        let owner = users[0]["login"].as_str().unwrap_or_default();
        if owner.to_lowercase() != self.account.target.username.to_lowercase() {
            return Err(Fault::Login(format!(
                "the API key belongs to {}, not to ODOO_USERNAME. \
                 Ask the person to correct one of them.",
                text::quote(owner, 80)
            )));
        }
        Ok(())
    }

    /// Sends a call whose arguments all have names.
    fn post(&self, call: &Call, database: DatabaseBy, cancel: &Cancel) -> Result<Answer, Fault> {
        let path = format!("/json/2/{}/{}", encode(&call.model), encode(&call.method));
        let request = self.authorize(self.http.post(&path, &body_of(call)), database);
        self.http.send(request, call.timeout, cancel)
    }

    fn authorize(&self, request: RequestBuilder, database: DatabaseBy) -> RequestBuilder {
        let request = request.bearer_auth(self.account.secret.expose());
        match database {
            DatabaseBy::Header => request.header("X-Odoo-Database", &self.account.target.db),
            DatabaseBy::HostName => request,
        }
    }
}

impl Transport for Json2 {
    fn log_in(&self, cancel: &Cancel) -> Result<Login, Fault> {
        let version = self.classic.server_version(cancel)?;
        for &database in self.ways_to_try(&version) {
            if let Some(uid) = self.identify_key(database, cancel)? {
                return Ok(Login {
                    version,
                    uid,
                    protocol: Protocol::Json2 { database },
                });
            }
        }
        let uid = self.classic.authenticate(cancel)?;
        let protocol = if self.is_pinned {
            Protocol::Missing
        } else {
            Protocol::JsonRpc
        };
        Ok(Login {
            version,
            uid,
            protocol,
        })
    }

    fn send(&self, login: &Login, call: &Call, cancel: &Cancel) -> Result<Value, Fault> {
        match login.protocol {
            // JSON-2 takes no argument by position, and a name is never guessed.
            Protocol::Json2 { database } if call.names_all_arguments() => {
                result_of(&self.post(call, database, cancel)?)
            }
            Protocol::Json2 { .. } if self.is_pinned => Err(pinned_but(
                "the names of this call's arguments are not known; pass them as kwargs",
            )),
            Protocol::Missing => Err(pinned_but("this server or database offers no JSON-2")),
            Protocol::Json2 { .. } | Protocol::JsonRpc => self.classic.send(login, call, cancel),
        }
    }

    fn describe(&self, login: &Login, model: &str, cancel: &Cancel) -> Result<Value, Fault> {
        let Protocol::Json2 { database } = login.protocol else {
            return Ok(Value::Null);
        };
        let request = self.http.get(&format!("/doc-bearer/{model}.json"));
        let request = self.authorize(request, database);
        let answer = self.http.send(request, Call::TIMEOUT, cancel)?;
        if !answer.status.is_success() {
            return Ok(Value::Null);
        }
        Ok(answer.json().unwrap_or_default())
    }

    fn address(&self) -> Option<&str> {
        self.classic.address()
    }

    fn open_session(&self, cancel: &Cancel) -> Result<Session, Fault> {
        self.classic.open_session(cancel)
    }

    fn manage_databases(
        &self,
        method: &str,
        args: &[&str],
        cancel: &Cancel,
    ) -> Result<Value, Fault> {
        self.classic.manage_databases(method, args, cancel)
    }

    fn fetch_page(
        &self,
        session: &Session,
        request: &PageRequest,
        cancel: &Cancel,
    ) -> Result<PageAnswer, Fault> {
        self.classic.fetch_page(session, request, cancel)
    }
}

fn encode(path_segment: &str) -> String {
    url::form_urlencoded::byte_serialize(path_segment.as_bytes()).collect()
}

fn body_of(call: &Call) -> Value {
    let mut body = call.kwargs.clone();
    for (name, value) in &call.args {
        let name = name
            .clone()
            .expect("the caller has seen that it has a name");
        body.insert(name, value.clone());
    }
    body.insert("context".to_owned(), call.context.clone().into());
    if let Some(ids) = &call.ids {
        body.insert("ids".to_owned(), ids.as_slice().into());
    }
    body.into()
}

/// A 404 that names no exception: the route is missing, or the database header was not accepted.
fn missed_the_route(answer: &Answer) -> bool {
    answer.status == StatusCode::NOT_FOUND
        && !answer.json().is_some_and(|body| body["name"].is_string())
}

fn result_of(answer: &Answer) -> Result<Value, Fault> {
    let Some(body) = answer.json() else {
        return Err(answer.unexpected());
    };
    if answer.status == StatusCode::OK {
        return Ok(body);
    }
    let has_name = body["name"].is_string();
    if has_name && answer.status == StatusCode::UNAUTHORIZED {
        return Err(wrong_secret(SecretKind::ApiKey));
    }
    // A gateway's own JSON may have a name too, and says nothing of what Odoo did.
    if has_name && body["debug"].is_string() && answer.status.as_u16() <= 500 {
        return Err(Fault::Raised(Exception::from_json(&body)));
    }
    Err(answer.unexpected())
}

pub fn pinned_but(obstacle: &str) -> Fault {
    Fault::NotRun(format!(
        "odooApi is pinned to json2, but {obstacle}. Set odooApi=auto with odoo_config."
    ))
}
