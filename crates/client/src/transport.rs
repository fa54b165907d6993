//! How calls reach Odoo. The rest of the client knows only these traits, and nothing of HTTP.

use odoo_facts::Version;
use schemars::JsonSchema;
use sdd_base::Cancel;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::account::Account;
use crate::call::Call;
use crate::fault::Fault;
use crate::secret::Secret;
use crate::web::{PageAnswer, PageRequest};

/// Carries the requests of one account to its Odoo.
///
/// The journal depends on two promises. A transport never sends a call twice. And it gives
/// [`Fault::NotRun`] only if it can prove that Odoo did not run the call: in doubt it gives
/// [`Fault::Unknown`]. Once `cancel` has fired, it sends nothing more and stops waiting.
///
/// A transport keeps no login. The [`Client`](crate::Client) keeps it, and passes it back.
pub trait Transport: Send + Sync {
    /// Asks the server for its version and for who we are.
    fn log_in(&self, cancel: &Cancel) -> Result<Login, Fault>;

    /// Sends the call once.
    fn send(&self, login: &Login, call: &Call, cancel: &Cancel) -> Result<Value, Fault>;

    /// What the server publishes of a model's methods, or null.
    fn describe(&self, login: &Login, model: &str, cancel: &Cancel) -> Result<Value, Fault>;

    /// The URL at which the server was found.
    fn address(&self) -> Option<&str> {
        None
    }

    /// Logs in as a browser does.
    fn open_session(&self, cancel: &Cancel) -> Result<Session, Fault>;

    /// Calls a function of Odoo's database manager.
    fn manage_databases(&self, _method: &str, _: &[&str], _: &Cancel) -> Result<Value, Fault> {
        Err(Fault::NotRun(
            "This way to Odoo has no database manager.".to_owned(),
        ))
    }

    /// Sends a browser's request in that session.
    fn fetch_page(&self, _: &Session, _: &PageRequest, _: &Cancel) -> Result<PageAnswer, Fault> {
        Err(Fault::NotRun(
            "This way to Odoo carries no pages.".to_owned(),
        ))
    }
}

/// Makes the [`Transport`] for an account. Tests give their own to put a stand-in in Odoo's place.
pub trait Connector: Send + Sync {
    /// Sends nothing yet.
    fn connect(&self, account: &Account, api: Api) -> Result<Box<dyn Transport>, Fault>;
}

// The person's choice of protocol. A doc comment here would become part of the config's schema.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Api {
    Auto,
    Json2,
    Jsonrpc,
}

/// The protocol that a login has found to work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Json2 {
        database: DatabaseBy,
    },
    JsonRpc,
    /// JSON-2 is pinned, and the server has none.
    Missing,
}

/// How a JSON-2 request selects its database.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DatabaseBy {
    Header,
    HostName,
}

/// What the server said when it accepted the secret.
#[derive(Clone)]
pub struct Login {
    pub version: Version,
    pub uid: i64,
    pub protocol: Protocol,
}

/// A logged-in session of the web client.
pub struct Session {
    pub uid: i64,
    /// The value of `session_id`.
    pub cookie: Secret,
}
