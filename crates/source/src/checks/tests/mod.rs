//! Tests that Odoo would not run, or that could not fail.

mod classes;
mod discovery;
mod files;
mod rules;

use std::path::Path;

use self::discovery::{INIT, Imported};
pub use self::rules::{BROKEN, RULES, UNCOVERED};
use self::rules::{NONE, NOT_RUN};
use super::Finding;
use crate::addons::manifest::Manifest;
use crate::addons::suite::Suite;

/// Checks the tests of the module in `dir`. The findings are sorted.
pub fn check(dir: &Path, suite: &Suite, manifest: Option<&Manifest>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let has_tests = suite.tests().next().is_some();
    if !has_tests && suite.files.iter().all(|file| file.broken.is_none()) {
        let hint = "operation=scaffold starts one for each criterion of a spec.";
        findings.push(Finding::new(
            NONE,
            "tests",
            0,
            "The module has no tests.",
            hint,
        ));
    }
    let imported = Imported::of(suite);
    if has_tests && imported.lacks_init() {
        let message = "There is no tests/__init__.py, so Odoo runs no test.";
        let hint = "Create it, with from . import test_… for each file.";
        findings.push(Finding::new(NOT_RUN, INIT, 0, message, hint));
    }
    let series = manifest.and_then(Manifest::series);
    for file in &suite.files {
        findings.extend(files::check(dir, suite, file, &imported));
        for class in &file.classes {
            findings.extend(classes::check(suite, file, class, series));
        }
    }
    findings.sort();
    findings
}
