//! What Odoo has deprecated.

use odoo_facts::changes::{self, Subject};

use crate::addons::Script;
use crate::addons::python::{Binding, Function};
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// Odoo marks a method or a function as deprecated a version or two before it removes it. Until
    /// then the code works, and writes a warning to the log on each use. The checker takes the
    /// marks from the source of your version, and reports each name once in a file. It also knows
    /// that `group_operator` on a field is deprecated from Odoo 18 on.
    ///
    /// # Example
    ///
    /// On Odoo 19:
    ///
    /// ```python
    /// self._cr.execute(query)
    /// ```
    ///
    /// # Fix
    ///
    /// Write what Odoo's message says: here, `self.env.cr`.
    pub DEPRECATED = Warn "deprecated":
        "A method, a function or an argument of a field that Odoo has deprecated.";
}

pub fn check_function(check: &Check, name: &str, function: &Function, at: At) {
    let Some(words) = &function.deprecation else {
        return;
    };
    let message = format!("`{name}` is deprecated in Odoo {}.", check.version);
    if !check.has_reported(at.file, &message) {
        check.report(DEPRECATED, at, message, format!("Odoo says: {words}"));
    }
}

/// An argument of a field. Odoo's source has no mark for these.
pub fn check_argument(check: &Check, name: &str, at: At) {
    let Some(change) = changes::deprecated(Subject::Argument, name, check.version) else {
        return;
    };
    let message = format!("`{name}` is deprecated in Odoo {}.", check.version);
    if !check.has_reported(at.file, &message) {
        let at = check.by_version(change.versions, at);
        check.report(DEPRECATED, at, message, change.advice);
    }
}

/// The functions that a file takes from Odoo, such as `expression.AND`.
pub fn check_imported(check: &Check, script: &Script) {
    for used in &script.file.uses.paths {
        if let Some((module, name)) = used.name.rsplit_once('.') {
            check_in_module(check, module, name, At::new(&script.path, used.line));
        }
    }
    for import in &script.file.imports {
        if let Some(name) = &import.name {
            check_in_module(
                check,
                &import.module,
                name,
                At::new(&script.path, import.line),
            );
        }
    }
}

fn check_in_module(check: &Check, module: &str, name: &str, at: At) {
    if module.starts_with("odoo.")
        && let Some(file) = check.library().python_file(module)
        && let Some(Binding::Function(function)) = file.names.get(name)
    {
        check_function(check, &format!("{module}.{name}"), function, at);
    }
}
