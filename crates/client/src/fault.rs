use std::fmt;

use sdd_base::text;
use serde_json::Value;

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

impl std::error::Error for Fault {}

impl Fault {
    /// What Odoo raised, if it did.
    pub fn exception(&self) -> Option<&Exception> {
        match self {
            Self::Raised(exception) => Some(exception),
            _ => None,
        }
    }

    /// Whether Odoo refused for a missing right or a record rule.
    pub fn is_access_error(&self) -> bool {
        self.exception()
            .is_some_and(|exception| exception.class() == "AccessError")
    }

    /// Whether Odoo read a column that the database does not have.
    pub fn is_missing_column(&self) -> bool {
        self.exception()
            .is_some_and(|exception| crate::traceback::involves(exception, "UndefinedColumn"))
    }

    /// This fault, with the words in which it is to be shown.
    pub fn explained(self, explanation: String) -> Failure {
        Failure {
            fault: Box::new(self),
            explanation,
        }
    }
}

/// A [`Fault`] on its way up to a tool. The explanation is for the reader, and may gain advice on
/// the way. Code that decides what to do next looks at the fault alone.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{explanation}")]
pub struct Failure {
    pub fault: Box<Fault>,
    explanation: String,
}

impl Failure {
    /// The same failure, with `advice` after its explanation.
    pub fn with_advice(mut self, advice: &str) -> Self {
        self.explanation.push_str(advice);
        self
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        let explanation = fault.to_string();
        fault.explained(explanation)
    }
}
