//! Access rights, record rules, and the groups that things are restricted to.

pub mod audiences;
pub mod entrances;
pub mod groups;
pub mod record_rules;
pub mod rights;
