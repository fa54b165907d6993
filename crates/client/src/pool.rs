//! The connections that are kept between tool calls.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex};

use sdd_base::digest::Digest;
use sdd_base::{Cancel, locked};

use crate::account::{Account, HttpAuth};
use crate::client::Client;
use crate::connection::Connection;
use crate::fault::Fault;
use crate::http::HttpConnector;
use crate::secret::{Secret, SecretKind};
use crate::transport::{Api, Connector};

/// Keeps one connection for each account, so that a tool call does not have to log in again.
/// The default pool speaks HTTP.
pub struct Pool {
    connector: Arc<dyn Connector>,
    connections: Mutex<HashMap<Key, Arc<Connection>>>,
}

/// All that a login depends on. When the person corrects a secret, it gets a new connection.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    target: Digest,
    secret: Secret,
    kind: SecretKind,
    http_auth: Option<HttpAuth>,
    api: Api,
}

impl Default for Pool {
    fn default() -> Self {
        Self::with_connector(Arc::new(HttpConnector))
    }
}

impl Pool {
    pub fn with_connector(connector: Arc<dyn Connector>) -> Self {
        Self {
            connector,
            connections: Mutex::default(),
        }
    }

    /// A client whose requests `cancel` stops. Nothing is sent before its first call.
    pub fn client<'a>(
        &self,
        account: Account,
        api: Api,
        cancel: &'a Cancel,
    ) -> Result<Client<'a>, Fault> {
        let key = Key {
            target: account.target.fingerprint(),
            secret: account.secret.clone(),
            kind: account.kind,
            http_auth: account.http_auth.clone(),
            api,
        };
        let mut connections = locked(&self.connections);
        let connection = match connections.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                let transport = self.connector.connect(&account, api)?;
                slot.insert(Arc::new(Connection::new(transport)))
            }
        };
        Ok(Client::new(account, Arc::clone(connection), cancel))
    }
}
