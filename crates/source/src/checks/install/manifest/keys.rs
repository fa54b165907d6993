//! Keys of the manifest that are missing, or that Odoo does not read.

use odoo_facts::changes::Subject;

use crate::addons::MANIFEST;
use crate::addons::manifest::Manifest;
use crate::addons::python::Literal;
use crate::checks::install::check::{At, Check, Hint};
use crate::checks::rules;

rules! {
    /// Odoo passes over a key that it does not know. The module installs, but without the files,
    /// dependencies or hooks under that key. This rule reports a key that is one letter away from
    /// an important one, a key of another version such as `qweb`, and a manifest without `depends`.
    ///
    /// # Example
    ///
    /// ```python
    /// {"name": "Library", "depends": ["base"], "datas": ["views/book.xml"]}
    /// ```
    ///
    /// # Fix
    ///
    /// Correct the key: here it is `data`.
    KEY = Warn "manifest-key": "No `depends`, a misspelt key, or a key that this version ignores.";
}

/// The keys whose loss changes what Odoo loads.
const IMPORTANT_KEYS: [&str; 10] = [
    "depends",
    "data",
    "demo",
    "assets",
    "installable",
    "auto_install",
    "external_dependencies",
    "pre_init_hook",
    "post_init_hook",
    "uninstall_hook",
];

pub fn check_keys(check: &Check) {
    let manifest = &check.module.manifest;
    if manifest.get("depends").is_none() && check.module.name != "base" {
        let hint = "Write \"depends\": [\"base\"], and each other module that it uses.";
        check.report(
            KEY,
            At::new(MANIFEST, 1),
            "The manifest has no `depends`.",
            hint,
        );
    }
    for key in manifest.keys() {
        if let Some(hint) = hint_for_ignored_key(check, key) {
            let message = format!("Odoo {} ignores the key `{key}`.", check.version);
            check.report(KEY, check.in_manifest(key), message, hint);
        }
    }
}

fn hint_for_ignored_key(check: &Check, key: &str) -> Option<Hint> {
    let manifest = &check.module.manifest;
    if let Some(advice) = check.advice(Subject::ManifestKey, key)
        && manifest.get(key).and_then(Literal::truth) == Some(true)
    {
        return Some(advice);
    }
    let meant = meant_key(manifest, key)?;
    Some(format!("Write `{meant}`.").into())
}

/// The important key that the manifest lacks, and of which `key` is a misspelling.
fn meant_key(manifest: &Manifest, key: &str) -> Option<&'static str> {
    IMPORTANT_KEYS
        .into_iter()
        .find(|known| strsim::damerau_levenshtein(key, known) == 1 && manifest.get(known).is_none())
}
