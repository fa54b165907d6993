//! Something that went wrong while a module was tried.

use odoo_client::companion::sandbox::{Raised, User};
use odoo_client::{Exception, ExceptionKind};
use sdd_base::{regex, text};
use serde::{Deserialize, Serialize};

use super::inventory::Share;

pub enum Cause {
    Server(Exception),
    /// The first line says what is wrong, and a stack may follow.
    Client(String),
    Style(String),
    Endless,
}

impl Cause {
    pub fn from_page(error: String) -> Self {
        match error.strip_prefix("Style error:") {
            Some(message) => Self::Style(message.trim().to_owned()),
            None => Self::Client(error),
        }
    }

    pub fn message(&self) -> String {
        let message = match self {
            Self::Server(exception) => format!("{}: {}", exception.class(), exception.message),
            Self::Client(error) => regex!(r"\n +at .*").replace_all(error, "").into_owned(),
            Self::Style(error) => format!("The styles do not compile. {error}"),
            Self::Endless => {
                "Odoo has not answered for a minute and a half. The code may never end.".to_owned()
            }
        };
        text::clip(&text::one_line(&message), 400)
    }

    pub fn kind(&self) -> Kind {
        match self {
            Self::Server(exception) if exception.kind() == ExceptionKind::AccessError => {
                Kind::Access
            }
            Self::Server(_) | Self::Endless => Kind::Crash,
            Self::Client(_) => Kind::Client,
            Self::Style(_) => Kind::Style,
        }
    }
}

/// Something that went wrong for one user.
pub struct Problem {
    pub user: String,
    pub steps: Vec<String>,
    pub cause: Cause,
    /// The name of the XML id of the screen, report or action.
    pub anchor: String,
    /// The name of the button, field or filter that the last step used.
    pub clue: String,
    /// How much of what the last step used is the module's.
    pub share: Share,
}

impl Problem {
    pub fn of(raised: Raised, user: &User, anchor: &str) -> Self {
        Self {
            user: user.label.clone(),
            cause: Cause::Server(raised.exception()),
            steps: raised.steps,
            anchor: anchor.to_owned(),
            clue: raised.clue,
            share: if raised.is_own {
                Share::All
            } else {
                Share::Code
            },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Crash,
    Access,
    Client,
    Style,
}
