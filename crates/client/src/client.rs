//! A logged-in client for one granted target.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use odoo_facts::Version;
use sdd_base::digest::Digest;
use sdd_base::{Cancel, text};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::http::{Answer, Http};
use crate::{Account, Call, Fault, Secret, SecretKind, Target, json2, jsonrpc};

/// Ten failed logins lock an address out of Odoo for a minute, so a refused secret rests as long.
const REST_AFTER_REFUSAL: Duration = Duration::from_secs(60);

// The person's choice of protocol. A doc comment here would become part of the config's schema.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    serde::Serialize,
    serde::Deserialize,
    schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Api {
    Auto,
    Json2,
    Jsonrpc,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    Json2 {
        names_db: bool,
    },
    JsonRpc,
    /// JSON-2 is pinned, and the server has none.
    Missing,
}

#[derive(Clone)]
pub struct Login {
    pub version: Version,
    pub uid: i64,
    pub transport: Transport,
}

struct Connection {
    http: Http,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    login: Option<Login>,
    refused: Option<(Instant, String)>,
}

type Key = (Digest, Secret, SecretKind, Api);

/// One connection for each target, kept between calls.
#[derive(Default)]
pub struct Pool(Mutex<HashMap<Key, Arc<Connection>>>);

pub struct Client<'a> {
    account: Account,
    connection: Arc<Connection>,
    api: Api,
    cancel: &'a Cancel,
}

impl Pool {
    pub fn client<'a>(
        &self,
        account: Account,
        api: Api,
        cancel: &'a Cancel,
    ) -> Result<Client<'a>, Fault> {
        let Account {
            target,
            secret,
            kind,
            ..
        } = &account;
        let key = (target.fingerprint(), secret.clone(), *kind, api);
        let mut connections = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let connection = match connections.get(&key) {
            Some(connection) => Arc::clone(connection),
            None => Arc::new(Connection {
                http: Http::new(target)?,
                state: Mutex::default(),
            }),
        };
        connections.insert(key, Arc::clone(&connection));
        Ok(Client {
            account,
            connection,
            api,
            cancel,
        })
    }
}

impl Client<'_> {
    pub fn account(&self) -> &Account {
        &self.account
    }

    pub fn target(&self) -> &Target {
        &self.account().target
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.cancel.has_fired()
    }

    /// The same client, whose requests another signal cancels.
    pub(super) fn under<'c>(&self, cancel: &'c Cancel) -> Client<'c> {
        Client {
            account: self.account.clone(),
            connection: Arc::clone(&self.connection),
            api: self.api,
            cancel,
        }
    }

    pub(super) fn http(&self) -> &Http {
        &self.connection.http
    }

    pub(super) fn send(
        &self,
        request: reqwest::RequestBuilder,
        timeout: Duration,
    ) -> Result<Answer, Fault> {
        self.http().send(request, timeout, self.cancel)
    }

    fn state(&self) -> std::sync::MutexGuard<'_, State> {
        self.connection
            .state
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs something that presents the secret, unless the secret was refused a moment ago.
    pub(super) fn presenting_secret<T>(
        &self,
        attempt: impl FnOnce() -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        if let Some((_, why)) = self
            .state()
            .refused
            .as_ref()
            .filter(|(at, _)| at.elapsed() < REST_AFTER_REFUSAL)
        {
            return Err(Fault::Login(format!(
                "{why} The same secret is not tried again within a minute."
            )));
        }
        attempt().inspect_err(|fault| {
            if let Fault::Login(why) = fault {
                *self.state() = State {
                    login: None,
                    refused: Some((Instant::now(), why.clone())),
                };
            }
        })
    }

    pub fn login(&self) -> Result<Login, Fault> {
        let known = self.state().login.clone();
        known.map_or_else(|| self.log_in_again(), Ok)
    }

    pub fn version(&self) -> Result<Version, Fault> {
        self.login().map(|login| login.version)
    }

    /// Asks the server anew for its version and for who we are.
    pub fn log_in_again(&self) -> Result<Login, Fault> {
        let login = self
            .presenting_secret(|| self.handshake())
            .map_err(|fault| match fault {
                // Whatever became of the handshake, the call that waits for it has not been sent.
                Fault::Unknown(why) => Fault::NotRun(format!("Instance unreachable: {why}")),
                other => other,
            })?;
        self.state().login = Some(login.clone());
        Ok(login)
    }

    fn handshake(&self) -> Result<Login, Fault> {
        let version = self.probe_version()?;
        let wants_json2 = match self.api {
            Api::Auto => self.account().kind == SecretKind::ApiKey,
            pinned => pinned == Api::Json2,
        };
        if wants_json2 && version.has_json2() {
            // Odoo Online can refuse the database header. There the host name selects the database, so it may be left
            // out if the two agree. Anywhere else a request without it could reach another database.
            let target = self.target();
            let host_names_db =
                version.is_online() && target.url.contains(&format!("://{}.", target.db));
            for names_db in [true].into_iter().chain(host_names_db.then_some(false)) {
                if let Some(uid) = self.identify_key(names_db)? {
                    return Ok(Login {
                        version,
                        uid,
                        transport: Transport::Json2 { names_db },
                    });
                }
            }
        }
        let transport = if self.api == Api::Json2 {
            Transport::Missing
        } else {
            Transport::JsonRpc
        };
        Ok(Login {
            uid: self.authenticate()?,
            version,
            transport,
        })
    }

    fn probe_version(&self) -> Result<Version, Fault> {
        let answer = self.send(self.http().get("/web/version"), Call::TIMEOUT)?;
        if let Some(version) = answer.json().as_ref().and_then(Version::from_json) {
            return Ok(version);
        }
        let answer = self.send(
            jsonrpc::post(self.http(), "/web/webclient/version_info", json!({})),
            Call::TIMEOUT,
        )?;
        Version::from_json(&jsonrpc::result(&answer)?).ok_or_else(|| answer.unexpected())
    }

    /// The key's user, or `None` if JSON-2 was not reached.
    fn identify_key(&self, names_db: bool) -> Result<Option<i64>, Fault> {
        let Some(answer) = self.send_json2(&Call::new("res.users", "context_get"), names_db)?
        else {
            return Ok(None);
        };
        if json2::missed_the_route(&answer) {
            return Ok(None);
        }
        let uid = json2::result(&answer)?["uid"]
            .as_i64()
            .ok_or_else(|| answer.unexpected())?;
        // JSON-2 ignores the user name, but the person granted that user and no other.
        let read_login = Call::new("res.users", "read")
            .on(&[uid])
            .kwarg("fields", ["login"].as_slice());
        let user = self
            .send_json2(&read_login, names_db)?
            .map(|answer| json2::result(&answer))
            .transpose()?
            .unwrap_or_default();
        let owner = user[0]["login"].as_str().unwrap_or_default();
        if owner.to_lowercase() != self.target().username.to_lowercase() {
            let owner = text::quote(owner, 80);
            return Err(Fault::Login(format!(
                "the API key belongs to {owner}, not to ODOO_USERNAME. Ask the person to correct one of them."
            )));
        }
        Ok(Some(uid))
    }

    fn authenticate(&self) -> Result<i64, Fault> {
        match jsonrpc::result(&self.send(
            jsonrpc::authenticate(self.http(), self.account()),
            Call::TIMEOUT,
        )?) {
            Ok(uid) => uid.as_i64().ok_or_else(jsonrpc::wrong_secret),
            Err(raised @ Fault::Raised(_)) => Err(Fault::NotRun(format!(
                "authentication failed: the server could not open database {} ({}). Ask the person to check ODOO_DB.",
                text::quote(&self.target().db, 80),
                text::one_line(&raised.to_string())
            ))),
            Err(other) => Err(other),
        }
    }

    fn send_json2(&self, call: &Call, names_db: bool) -> Result<Option<Answer>, Fault> {
        let db = names_db.then_some(self.target().db.as_str());
        json2::request(self.http(), &self.account().secret, db, call)
            .map(|request| self.send(request, call.timeout))
            .transpose()
    }

    /// What the server publishes of a model's methods, or null.
    pub fn describe(&self, model: &str) -> Result<Value, Fault> {
        let Transport::Json2 { names_db } = self.login()?.transport else {
            return Ok(Value::Null);
        };
        let db = names_db.then_some(self.target().db.as_str());
        let request = json2::authorized(
            self.http().get(&format!("/doc-bearer/{model}.json")),
            &self.account().secret,
            db,
        );
        // Whatever became of this request, the call that waits for it has not been sent.
        let answer = self
            .send(request, Call::TIMEOUT)
            .map_err(|fault| Fault::NotRun(fault.to_string()))?;
        Ok(answer
            .json()
            .filter(|_| answer.status.is_success())
            .unwrap_or_default())
    }

    /// Sends the call once.
    pub fn call(&self, call: &Call) -> Result<Value, Fault> {
        let login = self.login()?;
        let pinned = |what| {
            Err(Fault::NotRun(format!(
                "odooApi is pinned to json2, but {what}. Set odooApi=auto with odoo_config."
            )))
        };
        self.presenting_secret(|| {
            match login.transport {
                Transport::Json2 { names_db } => match self.send_json2(call, names_db)? {
                    Some(answer) => return json2::result(&answer),
                    None if self.api == Api::Json2 => {
                        return pinned(
                            "the names of this call's arguments are not known; pass them as kwargs",
                        );
                    }
                    None => {}
                },
                Transport::Missing => return pinned("this server or database offers no JSON-2"),
                Transport::JsonRpc => {}
            }
            jsonrpc::result(&self.send(
                jsonrpc::request(self.http(), self.account(), login.uid, call),
                call.timeout,
            )?)
        })
    }

    /// [`Self::call`] for a result of a known shape.
    pub fn fetch<T: DeserializeOwned>(&self, call: &Call) -> Result<T, Fault> {
        serde_json::from_value(self.call(call)?).map_err(|error| {
            Fault::Unknown(format!(
                "{}.{} gave an answer of another shape than Odoo's: {error}.",
                call.model, call.method
            ))
        })
    }
}
