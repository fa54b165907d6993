//! The values in the manifest.

use odoo_facts::changes;
use sdd_base::text::{quote, regex};

use crate::addons::MANIFEST;
use crate::addons::python::Literal;
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// Odoo refuses a module, or does not offer it, if a value in its manifest is wrong:
    ///
    /// - `installable` is `False`;
    /// - `depends`, `data` or `demo` is not a list of strings;
    /// - `assets` or `external_dependencies` is not a dictionary;
    /// - `category` or `description` is not a string;
    /// - `auto_install` names a module that is not in `depends`;
    /// - `license` is none that Odoo knows;
    /// - `version` is malformed or is for another series, which Odoo refuses from 17 on.
    ///
    /// The rule also warns of a folder whose name is not made of letters, digits and underscores.
    ///
    /// # Example
    ///
    /// On Odoo 19:
    ///
    /// ```python
    /// {"name": "Library", "version": "17.0.1.0.0", "depends": "base"}
    /// ```
    ///
    /// # Fix
    ///
    /// ```python
    /// {"name": "Library", "version": "19.0.1.0.0", "depends": ["base"]}
    /// ```
    VALUE = Error "manifest-value": "A version, licence or other value that Odoo does not take.";
}

pub fn check_values(check: &Check) {
    check_module_name(check);
    check_installable(check);
    check_lists(check);
    check_dictionaries(check);
    check_strings(check);
    check_auto_install(check);
    check_license(check);
    leave_external_dependencies_open(check);
    check_version(check);
}

fn check_module_name(check: &Check) {
    let name = &check.module.name;
    if !regex!(r"^\w+$").is_match(name) {
        let message = format!("{} is no module name.", quote(name, 80));
        let hint = "Name the folder with letters, digits and underscores.";
        check.report(VALUE, At::new(MANIFEST, 1).tolerated(), message, hint);
    }
}

fn check_installable(check: &Check) {
    if !check.module.manifest.is_installable() {
        let at = check.in_manifest("installable");
        let hint = "Remove the key, or write True.";
        check.report(VALUE, at, "`installable` is False.", hint);
    }
}

fn check_lists(check: &Check) {
    for key in ["depends", "data", "demo"] {
        if check
            .module
            .manifest
            .get(key)
            .is_none_or(is_list_of_strings)
        {
            continue;
        }
        let at = check.in_manifest(key);
        let at = if key == "demo" { at.tolerated() } else { at };
        let message = format!("`{key}` is not a list of strings.");
        check.report(VALUE, at, message, format!("Write \"{key}\": [\"…\"]."));
    }
}

/// An empty value of any type counts as an empty list.
fn is_list_of_strings(value: &Literal) -> bool {
    match value.items() {
        Some(items) => items.iter().all(|item| item.text().is_some()),
        None => value.truth() == Some(false),
    }
}

/// The value of a key, if it is known not to be empty.
fn filled_value<'a>(check: &Check<'a>, key: &str) -> Option<&'a Literal> {
    let value = check.module.manifest.get(key);
    value.filter(|value| value.truth() == Some(true))
}

fn check_dictionaries(check: &Check) {
    for key in ["assets", "external_dependencies"] {
        if filled_value(check, key).is_some_and(|value| value.pairs().is_empty()) {
            let message = format!("`{key}` is not a dictionary.");
            let hint = "Write a dictionary whose values are lists.";
            check.report(VALUE, check.in_manifest(key), message, hint);
        }
    }
}

fn check_strings(check: &Check) {
    for key in ["category", "description"] {
        if filled_value(check, key).is_some_and(|value| value.text().is_none()) {
            let message = format!("`{key}` is not a string.");
            check.report(VALUE, check.in_manifest(key), message, "Write one string.");
            return;
        }
    }
}

fn check_auto_install(check: &Check) {
    let manifest = &check.module.manifest;
    let Some(triggers) = manifest.get("auto_install").and_then(Literal::items) else {
        return;
    };
    let mut names = triggers.iter().filter_map(Literal::text);
    if let Some(stray) = names.find(|name| manifest.list("depends").all(|listed| listed != *name)) {
        let message = format!("`auto_install` names {stray}, which is not in `depends`.");
        let hint = "Add it to `depends`, or take it out.";
        check.report(VALUE, check.in_manifest("auto_install"), message, hint);
    }
}

fn check_license(check: &Check) {
    let license = check.module.manifest.text("license").unwrap_or_default();
    // Every version knows the two common licences, so they need no source or instance.
    if matches!(license, "" | "LGPL-3" | "AGPL-3") {
        return;
    }
    if let Some(known) = known_licenses(check)
        && !known.contains(&license)
    {
        let message = format!("Odoo knows no license {}.", quote(license, 60));
        let hint = format!("Write one of: {}.", known.join(", "));
        check.report(VALUE, check.in_manifest("license"), message, hint);
    }
}

fn known_licenses<'a>(check: &Check<'a>) -> Option<Vec<&'a str>> {
    let modules = check.model("ir.module.module").found()?;
    check.optional_field(&modules, "license")?.selection()
}

/// Only the server knows which packages and programs it has.
fn leave_external_dependencies_open(check: &Check) {
    let Some(dependencies) = check.module.manifest.get("external_dependencies") else {
        return;
    };
    for (kind, names) in dependencies.pairs() {
        let kind = kind.text().unwrap_or_default();
        for name in names.texts() {
            check.leave_open(format!("the server's {kind} dependency {name}"));
        }
    }
}

fn check_version(check: &Check) {
    let Some(value) = check.module.manifest.get("version") else {
        return;
    };
    let major = check.version;
    let at = check.refused_in(
        changes::STRICT_MANIFEST_VERSION,
        check.in_manifest("version"),
    );
    let report = |at, message: &str| {
        check.report(VALUE, at, message, format!("Write \"{major}.0.1.0.0\"."));
    };
    let Some(version) = value.text() else {
        report(at.tolerated(), "`version` is not a string.");
        return;
    };
    let numbers = version.strip_prefix("saas~").unwrap_or(version);
    // A version of up to three numbers leaves the series out.
    let names_series = numbers == version && version.split('.').count() > 3;
    if !regex!(r"^[0-9]+(\.[0-9]+){1,4}$").is_match(numbers) {
        let version = quote(version, 40);
        report(
            at,
            &format!("The version {version} is not two to five numbers with dots."),
        );
    } else if names_series && !version.starts_with(&format!("{major}.")) {
        report(
            at,
            &format!("The version {version} is not one for Odoo {major}.0."),
        );
    }
}
