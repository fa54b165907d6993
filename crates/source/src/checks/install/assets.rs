//! The manifest's asset bundles.

use sdd_base::text::quote;

use super::check::{At, Check};
use crate::addons::python::Literal;
use crate::checks::rules;

rules! {
    /// Odoo reads the entries of `assets` only when it builds a bundle for the browser. So the
    /// module installs with a wrong entry, and later its script or style is missing, or the bundle
    /// fails. This rule reports a bundle that is not a list, an entry that is neither a path nor a
    /// directive, and a path that does not exist. Of a path with a wildcard, it checks the folder
    /// before the wildcard.
    ///
    /// # Example
    ///
    /// ```python
    /// "assets": {"web.assets_backend": ["static/src/shelf.js"]},
    /// ```
    ///
    /// # Fix
    ///
    /// Start each path with the name of its module:
    ///
    /// ```python
    /// "assets": {"web.assets_backend": ["library/static/src/shelf.js"]},
    /// ```
    ASSET = Warn "asset": "An entry of `assets` that is malformed or matches no file.";
}

pub fn check_assets(check: &Check) {
    let Some(bundles) = check.module.manifest.get("assets") else {
        return;
    };
    for (bundle, entries) in bundles.pairs() {
        let at = check.in_manifest(bundle.text().unwrap_or_default());
        let Some(entries) = entries.items() else {
            let hint = "Write a list of paths, also for one file.";
            check.report(ASSET, at, "This bundle's value is not a list.", hint);
            continue;
        };
        for entry in entries {
            check_entry(check, entry, at);
        }
    }
}

fn check_entry(check: &Check, entry: &Literal, at: At) {
    let parts: Vec<_> = entry.texts().collect();
    match parts.as_slice() {
        ["include" | "remove", _] => {}
        [path] | ["append" | "prepend", path] | ["before" | "after" | "replace", _, path] => {
            check_path(check, path);
        }
        _ => {
            let message = "This bundle has an entry that is no path and no directive.";
            let hint = "Write a path, (\"include\" | \"remove\" | \"prepend\", path) or \
                        (\"before\" | \"after\" | \"replace\", target, path).";
            check.report(ASSET, at, message, hint);
        }
    }
}

fn check_path(check: &Check, path: &str) {
    let relative = path.trim_start_matches('/');
    let (module, inside) = relative.split_once('/').unwrap_or_default();
    let hint = if module == "static" {
        let own = &check.module.name;
        format!("Start the path with the module's name: {own}/{path}.")
    } else if inside.starts_with("static/")
        && let Some(dir) = check.library().folder_of(module)
        && !dir.join(before_wildcard(inside)).exists()
    {
        "Correct the path, or remove the entry.".to_owned()
    } else {
        return;
    };
    let message = format!("The asset {} matches no file.", quote(path, 160));
    check.report(ASSET, check.in_manifest(path), message, hint);
}

/// The folders before the first wildcard, or the whole path if it has none.
fn before_wildcard(path: &str) -> &str {
    let Some(wildcard) = path.find(['*', '?', '[']) else {
        return path;
    };
    let (folder, _) = path[..wildcard].rsplit_once('/').unwrap_or_default();
    folder
}
