//! The functions that the manifest names for Odoo to call.

use odoo_facts::changes;
use sdd_base::text::{self, did_you_mean};

use crate::addons::Library;
use crate::addons::python::{Binding, Function};
use crate::checks::install::check::Check;
use crate::checks::rules;

rules! {
    /// Odoo looks up each hook by name in the module's `__init__.py`, and calls it. From Odoo 17 on
    /// it passes `env`. Before that it passes `cr` to `pre_init_hook`, and `cr, registry` to
    /// `post_init_hook` and `uninstall_hook`. `post_load` gets no argument. A wrong
    /// `uninstall_hook` is a warning, because it fails only when the module is removed.
    ///
    /// # Example
    ///
    /// On Odoo 19, with `"post_init_hook": "fill_shelves"` in the manifest:
    ///
    /// ```python
    /// def fill_shelves(cr, registry):
    ///     ...
    /// ```
    ///
    /// # Fix
    ///
    /// Define or import the function in `__init__.py`, with the arguments of this version:
    ///
    /// ```python
    /// def fill_shelves(env):
    ///     ...
    /// ```
    HOOK = Error "hook":
        "A hook that `__init__.py` does not have, or that takes the wrong arguments.";
}

const HOOK_KEYS: [&str; 4] = [
    "post_load",
    "pre_init_hook",
    "post_init_hook",
    "uninstall_hook",
];

/// A name is followed through this many files, which also ends a circle of imports.
const MAX_HOPS: u32 = 4;

pub fn check_hooks(check: &Check) {
    for key in HOOK_KEYS {
        if let Some(name) = check.module.manifest.text(key)
            && !name.is_empty()
        {
            check_hook(check, key, name);
        }
    }
}

fn check_hook(check: &Check, key: &str, name: &str) {
    let library = check.library();
    let package = format!("odoo.addons.{}", check.module.name);
    let mut at = check.in_manifest(key);
    if key == "uninstall_hook" {
        at = at.tolerated();
    }
    if library.exports(&package, name).is_missing() {
        let message = format!("`{key}` names {name}, which __init__.py does not have.");
        let near = did_you_mean(name, library.names_in(&package));
        let hint = format!(
            "Define it in __init__.py, or import it there: from .hooks import {name}.{near}"
        );
        check.report(HOOK, at, message, hint);
    }
    let passed = passed_arguments(key, check.version);
    each_function_named(library, &package, name, MAX_HOPS, &|function| {
        if (function.needs..=function.takes).contains(&passed.len()) {
            return;
        }
        let message = format!(
            "Odoo {} calls the {key} {name} with {}, which it does not take.",
            check.version,
            text::count(passed.len(), "argument")
        );
        let hint = format!("Write def {name}({}).", passed.join(", "));
        let at = check.by_version(changes::HOOKS_TAKE_ENV, at);
        check.report(HOOK, at, message, hint);
    });
}

fn passed_arguments(key: &str, version: u32) -> &'static [&'static str] {
    match key {
        "post_load" => &[],
        _ if changes::HOOKS_TAKE_ENV.has(version) => &["env"],
        "pre_init_hook" => &["cr"],
        _ => &["cr", "registry"],
    }
}

/// Visits the functions that a Python module may mean by `name`, through its imports. A decorator
/// may change the arguments, so a function that has one is left out.
fn each_function_named(
    library: &Library,
    module: &str,
    name: &str,
    hops: u32,
    visit: &dyn Fn(&Function),
) {
    let Some(file) = library.python_module(module).found().flatten() else {
        return;
    };
    let Some(hops) = hops.checked_sub(1) else {
        return;
    };
    match file.names.get(name) {
        Some(Binding::Function(function)) if function.decorators.is_empty() => visit(function),
        Some(Binding::Import(path)) => {
            if let Some((module, name)) = path.rsplit_once('.') {
                each_function_named(library, module, name, hops, visit);
            }
        }
        Some(_) => {}
        None => {
            for import in &file.imports {
                if import.name.as_deref() == Some("*") {
                    each_function_named(library, &import.module, name, hops, visit);
                }
            }
        }
    }
}
