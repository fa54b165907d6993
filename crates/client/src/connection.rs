//! A transport, with what is remembered of its secret.

use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use sdd_base::{Cancel, locked};

use crate::fault::Fault;
use crate::transport::{Login, Transport};

/// Ten failed logins lock an address out of Odoo for a minute, so a refused secret rests as long.
const REST_AFTER_REFUSAL: Duration = Duration::from_secs(60);

/// What all clients of one account share: the transport, the last login, and the last refusal of
/// the secret. Its lock is never held during a request, so calls can run side by side.
pub struct Connection {
    pub transport: Box<dyn Transport>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    login: Option<Login>,
    refusal: Option<RefusedSecret>,
}

struct RefusedSecret {
    at: Instant,
    why: String,
}

impl Connection {
    pub fn new(transport: Box<dyn Transport>) -> Self {
        Self {
            transport,
            state: Mutex::default(),
        }
    }

    pub fn known_login(&self) -> Option<Login> {
        self.state().login.clone()
    }

    /// Logs in, and remembers the login.
    pub fn log_in(&self, cancel: &Cancel) -> Result<Login, Fault> {
        match self.presenting_secret(|transport| transport.log_in(cancel)) {
            Ok(login) => {
                self.state().login = Some(login.clone());
                Ok(login)
            }
            // Whatever became of the login, the call that waits for it has not been sent.
            Err(Fault::Unknown(why)) => Err(Fault::NotRun(format!("Instance unreachable: {why}"))),
            Err(fault) => Err(fault),
        }
    }

    /// Runs something that presents the secret, unless the secret was refused a moment ago.
    pub fn presenting_secret<T>(
        &self,
        attempt: impl FnOnce(&dyn Transport) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        if let Some(why) = self.recent_refusal() {
            return Err(Fault::Login(format!(
                "{why} The same secret is not tried again within a minute."
            )));
        }
        let result = attempt(self.transport.as_ref());
        if let Err(Fault::Login(why)) = &result {
            self.remember_refusal(why);
        }
        result
    }

    fn recent_refusal(&self) -> Option<String> {
        let state = self.state();
        let refusal = state.refusal.as_ref()?;
        (refusal.at.elapsed() < REST_AFTER_REFUSAL).then(|| refusal.why.clone())
    }

    fn remember_refusal(&self, why: &str) {
        let mut state = self.state();
        state.login = None;
        state.refusal = Some(RefusedSecret {
            at: Instant::now(),
            why: why.to_owned(),
        });
    }

    fn state(&self) -> MutexGuard<'_, State> {
        locked(&self.state)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::account::Account;
    use crate::http::HttpConnector;
    use crate::secret::{Secret, SecretKind};
    use crate::target::Target;
    use crate::transport::{Api, Connector};

    /// Nothing is sent through it.
    fn unused_transport() -> Box<dyn Transport> {
        let account = Account {
            target: Target {
                url: "http://odoo.invalid".to_owned(),
                db: "shop".to_owned(),
                username: "agent".to_owned(),
                declared: None,
            },
            secret: Secret::new("wrong"),
            kind: SecretKind::Password,
            master_password: None,
            http_auth: None,
            file: ".env".into(),
        };
        HttpConnector.connect(&account, Api::Auto).unwrap()
    }

    #[test]
    fn a_refused_secret_is_tried_again_after_60_seconds() {
        for (seconds, expected_attempts) in [(50, 1), (60, 2)] {
            let connection = Connection::new(unused_transport());
            let attempts = Cell::new(0);
            let present = || {
                let refused = connection.presenting_secret::<()>(|_| {
                    attempts.set(attempts.get() + 1);
                    Err(Fault::Login("Wrong.".to_owned()))
                });
                assert!(matches!(refused, Err(Fault::Login(_))));
            };
            present();
            connection.state().refusal.as_mut().unwrap().at -= Duration::from_secs(seconds);

            present();

            assert_eq!(attempts.get(), expected_attempts, "after {seconds} s");
        }
    }
}
