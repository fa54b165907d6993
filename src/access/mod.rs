//! Which Odoo a conversation may reach, and with what secret.

pub mod credentials;
pub mod env_file;
pub mod grants;
pub mod instances;
mod redact;
mod target;

pub use redact::{MASK, Redactor, is_secret_name};
pub use target::{Secret, SecretKind, Stage, Target, check_url};
