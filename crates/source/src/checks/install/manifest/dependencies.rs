//! The modules in `depends` and `excludes`, and all that they need.

use std::collections::BTreeSet;
use std::fmt;

use odoo_facts::changes::{self, Subject};
use sdd_base::text::did_you_mean;

use crate::addons::manifest::Manifest;
use crate::addons::python::Literal;
use crate::addons::{Library, MANIFEST, Place};
use crate::checks::install::check::{At, Check};
use crate::checks::{Finding, rules};

rules! {
    /// Odoo installs all that a module depends on, directly or through others, before the module
    /// itself. The install stops if one of those modules:
    ///
    /// - does not exist;
    /// - is not installable, is for another series, or has a fault that stops its own install;
    /// - depends on this module in turn;
    /// - is named in this module's `excludes`.
    ///
    /// Without an instance, a module that is not in the source may still be on the server. That is
    /// a warning, unless its name is one letter away from a known one.
    ///
    /// # Example
    ///
    /// ```python
    /// {"name": "Library", "depends": ["base", "mails"]}
    /// ```
    ///
    /// # Fix
    ///
    /// Correct the name, or put the module in the project and on the server. If two modules need
    /// each other, move what both need into a third.
    DEPENDENCY = Error "dependency":
        "A dependency that does not exist, cannot be installed, is excluded or leads back to the \
         module.";
}

/// A module that the one under check needs. It is displayed as the subject of a message.
struct Dependency<'a> {
    name: &'a str,
    /// The entry of `depends` that leads to it.
    listed: &'a str,
    at: At<'a>,
}

impl fmt::Display for Dependency<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, listed, .. } = self;
        if name == listed {
            write!(f, "The dependency {name}")
        } else {
            write!(f, "{name}, which {listed} needs,")
        }
    }
}

pub fn check_dependencies(check: &Check) {
    let manifest = &check.module.manifest;
    let depends = manifest.get("depends").and_then(Literal::items);
    for listed in depends.unwrap_or_default().iter().filter_map(Literal::text) {
        check_listed_module(check, listed);
    }
    for name in manifest.list("excludes") {
        if check.is_loaded(name) {
            let message = format!("The module excludes {name}, which is installed with it.");
            let hint = "Take it out of `excludes`.";
            check.report(DEPENDENCY, check.in_manifest("excludes"), message, hint);
        }
    }
}

/// The finding of the module `name`, one of whose dependencies has this `refusal`.
pub fn refused_dependency(
    library: &Library,
    name: &str,
    dependency: &str,
    refusal: &Finding,
) -> Finding {
    let module = library.loaded(name);
    let line = module.map_or(1, |module| module.manifest.line_of("depends"));
    let message = format!(
        "The dependency {dependency} will not install. At its {}:{}: {}",
        refusal.file, refusal.line, refusal.message
    );
    let hint = format!("Check {dependency} by itself, and fix that first.");
    Finding::new(DEPENDENCY, MANIFEST, line, message, hint)
}

fn check_listed_module(check: &Check, listed: &str) {
    let own = check.module.name.as_str();
    let at = check.in_manifest(listed);
    let needed = check.library().closure([listed]);
    if needed.contains(own) {
        let message = format!("{own} depends on {listed}, which leads back to {own}.");
        let hint = "Move what both need into a third module.";
        check.report(DEPENDENCY, at, message, hint);
        return;
    }
    for name in needed {
        let dependency = Dependency { name, listed, at };
        match check.library().place(name) {
            Place::Source(_, manifest) => check_installable(check, &dependency, manifest),
            Place::Instance { .. } => {}
            place @ (Place::Absent | Place::Unknown) => report_not_found(check, &dependency, place),
        }
    }
}

fn check_installable(check: &Check, dependency: &Dependency, manifest: &Manifest) {
    let hint = "Port that module first, or do without it.";
    if !manifest.is_installable() {
        let message = format!("{dependency} is not installable.");
        check.report(DEPENDENCY, dependency.at, message, hint);
    } else if let Some(series) = manifest.series()
        && series != check.version
    {
        let at = check.refused_in(changes::STRICT_MANIFEST_VERSION, dependency.at);
        let message = format!("{dependency} is for Odoo {series}.0.");
        check.report(DEPENDENCY, at, message, hint);
    }
}

fn report_not_found(check: &Check, dependency: &Dependency, place: &Place) {
    let &Dependency { name, at, .. } = dependency;
    if let Some(advice) = check.advice(Subject::Module, name) {
        let message = format!("{dependency} is not a module of Odoo {}.", check.version);
        check.report(DEPENDENCY, at, message, advice);
        return;
    }
    let is_absent = matches!(place, Place::Absent);
    if !is_absent && check.library().core().is_none() {
        return;
    }
    let known = known_modules(check.library());
    // Source alone cannot tell a module of Enterprise or of a third party from one that does not
    // exist.
    let is_certain = is_absent || is_typo(name, &known);
    let at = if is_certain { at } else { at.tolerated() };
    let message = if is_absent {
        format!("{dependency} is neither in the source nor on the instance.")
    } else {
        format!("{dependency} is in none of the addons folders at hand.")
    };
    let near = did_you_mean(name, &known);
    let hint =
        format!("Correct the name, or put the module in the project and on the server.{near}");
    check.report(DEPENDENCY, at, message, hint);
}

fn known_modules(library: &Library) -> BTreeSet<String> {
    let mut known = library.names().clone();
    if let Some(instance) = library.instance {
        known.extend(instance.listed_modules().map(str::to_owned));
    }
    known
}

/// The names of localizations differ by one letter anyway.
fn is_typo(name: &str, known: &BTreeSet<String>) -> bool {
    !name.starts_with("l10n_")
        && known
            .iter()
            .any(|other| strsim::damerau_levenshtein(name, other) == 1)
}
