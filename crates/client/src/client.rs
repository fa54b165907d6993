//! A logged-in client for one granted target.

use std::sync::Arc;

use odoo_facts::Version;
use sdd_base::Cancel;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::account::Account;
use crate::call::Call;
use crate::connection::Connection;
use crate::fault::Fault;
use crate::rolled_back;
use crate::secret::SecretKind;
use crate::target::Target;
use crate::transport::{Login, Session, Transport};
use crate::web::{PageAnswer, PageRequest};

/// One tool call's way to one Odoo. It comes from a [`Pool`](crate::Pool), logs in when it first
/// has to, and stops its requests when the tool call is cancelled. It never repeats a call: the
/// caller decides what follows from a [`Fault`].
pub struct Client<'a> {
    account: Account,
    connection: Arc<Connection>,
    cancel: &'a Cancel,
    /// The id of the user as whom it reads, if that is another than the account's.
    reader: Option<i64>,
}

impl<'a> Client<'a> {
    pub(crate) fn new(account: Account, connection: Arc<Connection>, cancel: &'a Cancel) -> Self {
        Self {
            account,
            connection,
            cancel,
            reader: None,
        }
    }

    pub fn account(&self) -> &Account {
        &self.account
    }

    pub fn target(&self) -> &Target {
        &self.account.target
    }

    /// The server's own URL. After a login it differs from the target's, if that is of a page.
    pub fn address(&self) -> &str {
        let found = self.connection.transport.address();
        found.unwrap_or(&self.account.target.url)
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.has_fired()
    }

    /// The same client, whose requests another signal cancels.
    pub(crate) fn with_cancel<'c>(&self, cancel: &'c Cancel) -> Client<'c> {
        Client::new(self.account.clone(), Arc::clone(&self.connection), cancel)
    }

    /// A client of the same account, over a transport that is built on this one's connection.
    pub(crate) fn over(
        &self,
        build: impl FnOnce(Account, Arc<Connection>) -> Box<dyn Transport>,
    ) -> Self {
        let transport = build(self.account.clone(), Arc::clone(&self.connection));
        Self::new(
            self.account.clone(),
            Arc::new(Connection::new(transport)),
            self.cancel,
        )
    }

    /// It needs no login, and so no database.
    pub(crate) fn manage_databases(&self, method: &str, args: &[&str]) -> Result<Value, Fault> {
        self.connection
            .transport
            .manage_databases(method, args, self.cancel)
    }

    /// The last login, or a new one if there is none.
    pub fn login(&self) -> Result<Login, Fault> {
        match self.connection.known_login() {
            Some(login) => Ok(login),
            None => self.log_in_again(),
        }
    }

    /// Asks the server anew for its version and for who we are.
    pub fn log_in_again(&self) -> Result<Login, Fault> {
        self.connection.log_in(self.cancel)
    }

    pub fn version(&self) -> Result<Version, Fault> {
        Ok(self.login()?.version)
    }

    /// What the server publishes of a model's methods, or null.
    pub fn describe(&self, model: &str) -> Result<Value, Fault> {
        let login = self.login()?;
        let described = self
            .connection
            .transport
            .describe(&login, model, self.cancel);
        // Whatever became of this request, the call that waits for it has not been sent.
        described.map_err(|fault| Fault::NotRun(fault.to_string()))
    }

    /// Sends the call once.
    pub fn call(&self, call: &Call) -> Result<Value, Fault> {
        match self.reader {
            Some(user) => rolled_back::read_as(self, user, call),
            None => self.send(call),
        }
    }

    /// A client whose calls run as this user, and are rolled back.
    pub fn reading_as(&self, user: i64) -> Self {
        Self {
            reader: Some(user),
            ..self.with_cancel(self.cancel)
        }
    }

    /// Sends the call as the account's own user.
    pub(crate) fn send(&self, call: &Call) -> Result<Value, Fault> {
        let login = self.login()?;
        self.connection
            .presenting_secret(|transport| transport.send(&login, call, self.cancel))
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

    /// [`Self::call`] for a method whose result says nothing.
    pub fn perform(&self, call: &Call) -> Result<(), Fault> {
        self.call(call)?;
        Ok(())
    }

    pub fn fetch_page(
        &self,
        session: &Session,
        request: &PageRequest,
    ) -> Result<PageAnswer, Fault> {
        self.connection
            .transport
            .fetch_page(session, request, self.cancel)
    }

    /// Opens a browser session, for what the RPC protocols cannot do.
    pub fn open_session(&self) -> Result<Session, Fault> {
        if self.account.kind == SecretKind::ApiKey {
            return Err(Fault::NotRun(format!(
                "Odoo opens no web session for an API key, so nothing was sent. \
                 Ask the person to set ODOO_PASSWORD in {}.",
                self.account.file.display()
            )));
        }
        self.connection
            .presenting_secret(|transport| transport.open_session(self.cancel))
    }
}
