//! A migration script that the agent can save as it is.

use serde_json::Value;

use super::effect::Remedy;
use super::version::{Installed, ModuleVersion};

/// One script with all the remedies for one module.
pub struct Offer {
    /// From the module's folder.
    pub path: String,
    pub content: String,
    /// The version that the manifest must have, or Odoo does not run the script.
    pub version: String,
}

impl Offer {
    /// `None` if there are no remedies.
    pub fn of(module: &Installed, in_manifest: &str, remedies: &[&Remedy]) -> Option<Self> {
        if remedies.is_empty() {
            return None;
        }
        let installed = ModuleVersion::installed(&module.version);
        let mut version = installed.in_same_series(in_manifest);
        if version.key() <= installed.key() {
            version = installed.next();
        }
        let mut content = "def migrate(cr, version):\n".to_owned();
        for remedy in remedies {
            content += &format!("    # {}\n", remedy.condition);
            for line in &remedy.lines {
                content += &format!("    {line}\n");
            }
        }
        Some(Self {
            path: format!("migrations/{version}/pre-keep-data.py"),
            content,
            version: version.to_string(),
        })
    }
}

/// A Python statement that runs the query, which has no single quote. A string in JSON is one in
/// Python too.
pub(super) fn execute(query: &str, parameters: &[&str]) -> String {
    let query = format!("'{query}'");
    if parameters.is_empty() {
        return format!("cr.execute({query})");
    }
    let parameters: Vec<_> = parameters
        .iter()
        .map(|&text| Value::from(text).to_string())
        .collect();
    format!("cr.execute({query}, [{}])", parameters.join(", "))
}

/// The name of a table or a column for SQL. It may be a keyword, such as `order`.
pub(super) fn identifier(name: &str) -> String {
    let name = name.replace(|letter: char| !letter.is_alphanumeric(), "_");
    format!("\"{name}\"")
}
