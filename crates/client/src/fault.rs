//! Why a request to Odoo gave no result.

use std::fmt;

use sdd_base::text;

use crate::exception::{Exception, ExceptionKind};

/// Why a request gave no result. What matters most is whether Odoo has changed: after `Unknown` it
/// may have, and after every other fault it has not.
#[derive(Clone, Debug)]
pub enum Fault {
    /// The request provably did not run.
    NotRun(String),
    /// A web server before Odoo takes no request of this size, so it did not run. A smaller one may.
    TooLarge,
    /// The server does not accept the secret.
    Login(String),
    /// Odoo ran it, raised, and rolled the transaction back.
    Raised(Exception),
    /// It may have run. A mutation in this state is never sent again.
    Unknown(String),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotRun(why) | Self::Unknown(why) => f.write_str(why),
            Self::TooLarge => f.write_str(
                "HTTP 413: the request is too large for the web server before Odoo, so it did not \
                 run. Send fewer records or a smaller file, or ask the person to raise that limit. \
                 In nginx it is client_max_body_size, and 1 MB by default.",
            ),
            Self::Login(why) => write!(f, "authentication failed: {why}"),
            Self::Raised(exception) => {
                let message = text::clip(exception.message.trim(), 2000);
                write!(f, "{}: {message}", exception.class())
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

    /// Whether the request reached no Odoo that could judge it, or its answer never came.
    pub fn is_unanswered(&self) -> bool {
        !matches!(self, Self::Raised(_))
    }

    /// Whether the request provably did not reach a method of Odoo.
    pub fn is_not_run(&self) -> bool {
        matches!(self, Self::NotRun(_) | Self::TooLarge | Self::Login(_))
    }

    /// The fault for an answer that this client does not understand. `what` is the part of it.
    pub fn unknown_shape(what: &str) -> Self {
        Self::Unknown(format!(
            "Odoo gave {what} in a form that the plugin does not know, so it was not used. This \
             version of Odoo may be too new for the plugin."
        ))
    }

    /// Whether Odoo raised an exception of this kind.
    pub fn is_raised(&self, kind: ExceptionKind) -> bool {
        self.exception()
            .is_some_and(|exception| exception.kind() == kind)
    }

    /// Whether Odoo refused for a missing right or a record rule.
    pub fn is_access_error(&self) -> bool {
        self.is_raised(ExceptionKind::AccessError)
    }

    /// See [`Exception::is_busy_with_modules`].
    pub fn is_busy_with_modules(&self) -> bool {
        self.exception()
            .is_some_and(Exception::is_busy_with_modules)
    }

    /// Whether Odoo read a column that the database does not have.
    pub fn is_missing_column(&self) -> bool {
        self.exception().is_some_and(Exception::is_missing_column)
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
