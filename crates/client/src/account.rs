//! Where to log in, and as whom.

use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::secret::{Secret, SecretKind};
use crate::target::Target;

/// What it takes to log in: where, as whom, and with which secret.
#[derive(Clone)]
pub struct Account {
    pub target: Target,
    pub secret: Secret,
    pub kind: SecretKind,
    /// For Odoo's database manager.
    pub master_password: Option<Secret>,
    pub http_auth: Option<HttpAuth>,
    /// The file that holds the secret, for a message that asks the person to change it.
    pub file: PathBuf,
}

/// The login of a web server that stands before Odoo, for HTTP basic authentication.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct HttpAuth {
    pub(crate) user: String,
    pub(crate) password: Secret,
}

impl HttpAuth {
    /// From `user:password`. Only the password may hold a colon.
    pub fn parse(typed: &str) -> Option<Self> {
        let (user, password) = typed.split_once(':')?;
        Some(Self {
            user: user.to_owned(),
            password: Secret::new(password),
        })
    }

    /// The password, and the login as it stands in a request's header.
    pub fn secrets(&self) -> [Secret; 2] {
        let login = format!("{}:{}", self.user, self.password.expose());
        let in_header = Secret::new(BASE64_STANDARD.encode(login));
        [self.password.clone(), in_header]
    }
}
