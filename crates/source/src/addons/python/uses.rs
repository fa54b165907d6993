//! What a file's code refers to: names, Odoo's API, models and XML ids.

use super::import::Import;

/// One place where the code refers to something by name.
#[derive(Debug)]
pub struct Use {
    pub line: u32,
    pub name: String,
    /// It runs whenever the file is imported, with nothing to catch a failure.
    pub is_at_import: bool,
}

/// All that a file refers to. It is empty unless the file was read in full.
#[derive(Default)]
pub struct Uses {
    /// Names that nothing binds.
    pub undefined: Vec<Use>,
    /// Dotted paths into Odoo and its addons, each once.
    pub paths: Vec<Use>,
    /// `env["model"]`
    pub models: Vec<Use>,
    /// `env.ref("xml.id")`
    pub xml_ids: Vec<Use>,
    /// `fields.Date.context_today()`
    pub without_record: Vec<Use>,
    /// Imports inside functions.
    pub late_imports: Vec<Import>,
    /// Syntax that needs a Python after 3.10.
    pub new_syntax: Vec<Use>,
}
