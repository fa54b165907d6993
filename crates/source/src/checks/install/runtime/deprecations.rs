//! What Odoo's own source marks as deprecated.

use crate::addons::Script;
use crate::addons::python::{Binding, Function};
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// Odoo marks a method or a function as deprecated a version or two before it removes it. Until
    /// then the code works, and writes a warning to the log on each use. The checker takes the
    /// marks from the source of your version, and reports each name once in a file.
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
    pub DEPRECATED = Warn "deprecated": "A method or a function that Odoo has deprecated.";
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
