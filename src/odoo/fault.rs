use std::fmt;

use serde_json::Value;

use crate::error::Error;
use crate::text;

/// Why a request gave no result. With success, these are the three outcomes: done, refused, unknown.
#[derive(Clone, Debug)]
pub enum Fault {
    /// The request provably did not run.
    NotRun(String),
    /// The server does not accept the secret.
    Login(String),
    /// Odoo ran it, raised, and rolled the transaction back.
    Raised(Exception),
    /// It may have run. A mutation in this state is never sent again.
    Unknown(String),
}

#[derive(Clone, Debug, Default)]
pub struct Exception {
    /// The class, such as `odoo.exceptions.AccessError`.
    pub name: String,
    pub message: String,
    pub traceback: String,
}

impl Exception {
    /// From the object that both protocols use for an error.
    pub fn from_json(error: &Value) -> Self {
        let field = |key: &str| error[key].as_str().unwrap_or_default().to_owned();
        Self {
            name: field("name"),
            message: field("message"),
            traceback: field("debug"),
        }
    }

    pub fn class(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotRun(why) | Self::Unknown(why) => f.write_str(why),
            Self::Login(why) => write!(f, "authentication failed: {why}"),
            Self::Raised(exception) => {
                write!(
                    f,
                    "{}: {}",
                    exception.class(),
                    text::clip(exception.message.trim(), 2000)
                )
            }
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Odoo(fault.to_string())
    }
}
