//! What the checks need of a running Odoo. The caller supplies it.

use odoo_facts::Version;
use serde_json::Value;

/// Why a server gave no answer. The checks only show it: whatever the cause, the fact is unknown.
pub type NoAnswer = Box<dyn std::error::Error>;

/// A running Odoo, as far as the checks need one. It is only read.
///
/// Each answer must be in English and must include archived records, because that is how Odoo
/// sees its own data while it installs a module.
pub trait LiveOdoo: Sync {
    fn version(&self) -> Result<Version, NoAnswer>;

    fn search_read(
        &self,
        model: &str,
        domain: Value,
        fields: &[&str],
    ) -> Result<Vec<Value>, NoAnswer>;

    fn fields_get(&self, model: &str, attributes: &[&str]) -> Result<Value, NoAnswer>;

    fn default_get(&self, model: &str, fields: &[&str]) -> Result<Value, NoAnswer>;
}

/// A text column of a row. Odoo gives `false` for an empty one.
pub(super) fn text_in<'a>(row: &'a Value, column: &str) -> &'a str {
    row[column].as_str().unwrap_or_default()
}

/// The id in a many2one column, which Odoo gives as `[id, name]`.
pub(super) fn id_in(row: &Value, column: &str) -> Option<i64> {
    row[column][0].as_i64()
}
