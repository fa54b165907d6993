//! The manifest, its dependencies and its hooks.

pub mod dependencies;
pub mod hooks;
pub mod keys;
pub mod missing;
pub mod syntax;
pub mod values;

use super::check::Check;

/// For a manifest that could be read.
pub fn check_manifest(check: &Check) {
    keys::check_keys(check);
    values::check_values(check);
    dependencies::check_dependencies(check);
    hooks::check_hooks(check);
}
