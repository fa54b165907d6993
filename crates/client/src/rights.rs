//! What the user's groups allow on a model.

use crate::call::Call;
use crate::client::Client;
use crate::fault::Fault;

/// One of the four operations that an access right grants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Right {
    Read,
    Write,
    Create,
    Unlink,
}

impl Right {
    /// The right that a method needs. One of any other name is taken to write.
    pub fn needed_by(method: &str) -> Self {
        match method {
            "create" => Self::Create,
            "unlink" => Self::Unlink,
            _ => Self::Write,
        }
    }

    /// Odoo's word for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Create => "create",
            Self::Unlink => "unlink",
        }
    }
}

/// Whether the user's groups give the right on the model. A record rule can still refuse.
pub fn user_has(client: &Client, model: &str, right: Right) -> Result<bool, Fault> {
    let call = if client.version()?.has_has_access() {
        Call::new(model, "has_access")
            .on(&[])
            .arg("operation", right.name())
    } else {
        Call::new(model, "check_access_rights")
            .arg("operation", right.name())
            .arg("raise_exception", false)
    };
    client.fetch(&call)
}

/// A line to put after an `AccessError`, which says whether this right is the cause. It is empty if
/// the server cannot say.
pub fn explain_refusal(client: &Client, model: &str, right: Right) -> String {
    let user = &client.target().username;
    let operation = right.name();
    match user_has(client, model, right) {
        Ok(false) => format!(
            "\nMissing right: {user} has no \"{operation}\" access to {model}. \
             An administrator grants it through a group."
        ),
        Ok(true) => format!(
            "\n{user} has \"{operation}\" access to {model}, so what refuses is a record rule, \
             a company, a field's group or the other model named above."
        ),
        Err(_) => String::new(),
    }
}
