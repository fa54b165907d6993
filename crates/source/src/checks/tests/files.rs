//! Test files that cannot be imported, or that Odoo does not look at.

use std::path::Path;

use super::discovery::{Imported, has_test_name, is_base_class, is_test_case, stem};
use super::rules::{BROKEN, NOT_RUN};
use crate::addons::python::Import;
use crate::addons::suite::{Class, File, Method, Suite};
use crate::checks::{Finding, Severity};

pub fn check(dir: &Path, suite: &Suite, file: &File, imported: &Imported) -> Vec<Finding> {
    let is_imported = imported.may_include(file);
    if let Some(broken) = &file.broken {
        if !broken.is_refused || !is_imported {
            return vec![Finding::not_read(&file.path, broken)];
        }
        let message = format!("Python cannot read it: {}.", broken.why);
        let hint = "Correct this line.";
        return vec![Finding::new(BROKEN, &file.path, broken.line, message, hint)];
    }
    let mut findings = Vec::new();
    if is_imported {
        for import in &file.imports {
            findings.extend(check_import(dir, file, import));
        }
    }
    findings.extend(check_is_run(suite, file, imported));
    findings
}

/// Checks that an import from the module itself names a file that is there.
fn check_import(dir: &Path, file: &File, import: &Import) -> Option<Finding> {
    if import.is_guarded {
        return None;
    }
    let package = file.dotted.split(".tests").next().unwrap_or_default();
    let inside = import.module.strip_prefix(package)?.strip_prefix('.')?;
    let mut missing = inside.replace('.', "/");
    // What a package imports from itself can only be one of its files.
    if let Some(name) = &import.name
        && import.module == file.dotted
        && name != "*"
    {
        missing = format!("{missing}/{name}");
    }
    let path = dir.join(missing.trim_start_matches('/'));
    if path.is_dir() || path.with_extension("py").is_file() {
        return None;
    }
    let message = format!("There is no file {missing}.py.");
    let hint = "Create it, or remove the import.";
    Some(Finding::new(BROKEN, &file.path, import.line, message, hint))
}

fn check_is_run(suite: &Suite, file: &File, imported: &Imported) -> Option<Finding> {
    let is_directly_in_tests = file.path.matches('/').count() == 1;
    if !is_directly_in_tests {
        return None;
    }
    let has_tests = file.classes.iter().any(|class| has_own_tests(suite, class));
    if !has_test_name(file) {
        if !has_tests || stem(file) == "tests" {
            return None;
        }
        let message = "Odoo runs only the files whose name starts with test_.";
        let hint = "Rename it, unless its tests are only to be inherited.";
        return Some(Finding::new(NOT_RUN, &file.path, 0, message, hint).at_most(Severity::Warn));
    }
    if has_tests && !imported.may_include(file) {
        let message = "tests/__init__.py does not import this file, so Odoo never runs it.";
        let hint = format!("Add from . import {}.", stem(file));
        return Some(Finding::new(NOT_RUN, &file.path, 0, message, hint));
    }
    if !file.classes.is_empty() {
        return None;
    }
    // A decorator may register the function in another way.
    let is_plain_test =
        |function: &&Method| function.is_test() && !function.source.starts_with('@');
    let function = file.functions.iter().find(is_plain_test)?;
    let message = "Odoo runs no test function outside a class.";
    let hint = "Make it a method of a TransactionCase.";
    Some(Finding::new(
        NOT_RUN,
        &file.path,
        function.line,
        message,
        hint,
    ))
}

/// Whether it has tests that are meant to run in this very class.
fn has_own_tests(suite: &Suite, class: &Class) -> bool {
    class.methods.iter().any(Method::is_test)
        && !is_base_class(suite, class)
        && is_test_case(suite, class)
}
