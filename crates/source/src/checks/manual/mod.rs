//! A module's documentation, by OCA's conventions.

mod approval;
mod built;
mod changelog;
mod files;
mod fragments;
mod manifest;
mod occasion;
mod rules;
mod source;

pub use self::approval::is_blocking;
pub use self::occasion::Occasion;
pub use self::rules::{CHANGELOG, NO_MANIFEST, RULES, SCAFFOLDED};
use super::Finding;
use crate::addons::Module;
use crate::manual::EXPECTED;

/// The findings are sorted.
pub fn check(module: &Module, occasion: &Occasion) -> Vec<Finding> {
    let mut findings = Vec::new();
    for expected in EXPECTED {
        fragments::check(&module.dir, expected.name, &mut findings);
    }
    manifest::check(&module.manifest, &mut findings);
    changelog::check(module, occasion, &mut findings);
    built::check(module, &mut findings);
    source::check(module, &mut findings);
    if let Some(before) = occasion.before
        && !occasion.is_new_module
    {
        approval::excuse_older(&mut findings, &module.dir, before);
    }
    findings.sort();
    findings
}
