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
