//! Which Odoo a conversation may reach, and with what secret.

pub mod credentials;
pub mod env_file;
pub mod grants;
pub mod instances;
pub mod not_configured;
pub mod place;
pub mod question;
mod redact;

pub use redact::Redactor;
