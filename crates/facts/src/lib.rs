//! What is true of Odoo, and in which versions. This is the only crate that may name a version
//! by its number: all others ask it.

pub mod changes;
mod field_kind;
pub mod renames;
mod version;

pub use field_kind::FieldKind;
pub use version::Version;
