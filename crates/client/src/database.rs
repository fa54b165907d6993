//! What is known of the target's database before it is copied.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Database {
    pub database_bytes: u64,
    pub filestore_bytes: u64,
    /// `None` if the disk cannot be seen.
    #[serde(default)]
    pub free_bytes: Option<u64>,
    /// Whether Odoo's user in PostgreSQL owns the database, and may create others.
    pub may_create: bool,
    /// By the server's clock, as a `write_date` has it.
    pub now: String,
    /// The databases that are named like copies of this one, whoever made them.
    pub copies: Vec<String>,
    /// Whether a job runs, so that `copies` may change at any moment.
    pub is_busy: bool,
}
