//! Where to log in, and as whom.

use std::path::PathBuf;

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
    /// The file that holds the secret, for a message that asks the person to change it.
    pub file: PathBuf,
}
