//! What a script imports.

use sdd_base::text::{did_you_mean, quote};

use crate::addons::client::js::{Import, Script, names};
use crate::addons::client::{Client, OwnFile, Server, exports_of, is_for_tests};
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// The web client starts a script only when all that it imports has started. If no file in its
    /// bundle provides one of these, the script never runs, nor does any that imports it. A name
    /// that the other file does not export is `undefined`, and fails where it is used. This holds
    /// for `import`, `export … from`, `require` and the list of `odoo.define`.
    ///
    /// A bundle that is loaded into another one's page, such as a lazy one, may import from any
    /// bundle.
    ///
    /// # Example
    ///
    /// On Odoo 18 and later:
    ///
    /// ```js
    /// import { jsonrpc } from "@web/core/network/rpc_service";
    /// ```
    ///
    /// # Fix
    ///
    /// Import what this version has: here, `rpc` from `@web/core/network/rpc`. If the file exists,
    /// add its module to `depends`, or add the file to the bundle.
    IMPORT = Warn "js-import":
        "An import that no file of the bundle provides, or of a name that is not exported.";
}

/// It is in a library, and every page has it.
pub const OWL: &str = "@odoo/owl";

pub fn check_imports<'a>(check: &Check, client: &Client<'a>, own: &OwnFile<'a>, script: &Script) {
    for import in &script.imports {
        let name = names::resolve(&own.file.path, &import.from.name);
        if name == OWL {
            continue;
        }
        let at = At::new(own.file.path_in_addon(), import.from.line);
        let mut bundles = own.bundles.iter().copied();
        if let Some(bundle) = bundles.find(|bundle| is_missing(check, client, bundle, &name)) {
            let written = quote(&import.from.name, 120);
            let message =
                format!("No file in {bundle} provides {written}, so this one never runs.");
            check.report(IMPORT, at, message, hint_for(client, bundle, &name));
        } else if !import.names.is_empty()
            && let Some(exports) = exports_of(client.disk, &name)
        {
            check_names(check, import, &exports, at);
        }
    }
}

fn is_missing<'a>(check: &Check, client: &Client<'a>, bundle: &'a str, name: &str) -> bool {
    let addon = names::addon_of(name);
    // Tests may count on other modules and on any bundle, so only a file that is gone is a fault.
    let is_declared = addon.is_some_and(|addon| client.declared.has_module(addon));
    if is_for_tests(bundle) && (!is_declared || client.disk.file_of_module(name).is_some()) {
        return false;
    }
    if !client.has_all_source {
        return addon == Some(&check.module.name) && client.disk.file_of_module(name).is_none();
    }
    client.lacks(|server: &Server<'a>| server.page(bundle).module(name))
}

fn hint_for<'a>(client: &Client<'a>, bundle: &'a str, name: &str) -> String {
    let version = client.disk.library.version;
    if name.starts_with("@odoo/") {
        return "Correct the name, or move this file to a bundle that has that library.".to_owned();
    }
    let Some(addon) = names::addon_of(name) else {
        return format!(
            "Import by path, as in \"@web/core/registry\". Odoo {version} has no module of that \
             name."
        );
    };
    let Some(file) = client.disk.file_of_module(name) else {
        return if client.disk.has_source(addon) {
            format!("`{addon}` has no such file. Look up where it has that code now.")
        } else {
            format!("There is no addon `{addon}` here. Correct the name, or add it to `depends`.")
        };
    };
    let path = &file.path;
    if !client.declared.has_module(addon) {
        format!("Add `{addon}` to `depends`.")
    } else if client.declared.bundle(bundle).contains(file) {
        format!("Make /** @odoo-module **/ the first line of {path}.")
    } else {
        format!("Add {path} to that bundle, or move this file to a bundle that has it.")
    }
}

fn check_names(check: &Check, import: &Import, exports: &[&str], at: At) {
    for taken in &import.names {
        let name = &*taken.name;
        if exports.contains(&name) {
            continue;
        }
        let from = quote(&import.from.name, 120);
        let (message, hint) = if name == "default" {
            let hint = "Name what you import, in braces.".to_owned();
            (format!("{from} has no default export."), hint)
        } else {
            let guess = did_you_mean(name, exports);
            let hint = format!("Import it from the file that has it in this version.{guess}");
            (format!("{from} does not export `{name}`."), hint)
        };
        check.report(IMPORT, at.line(taken.line), message, hint);
    }
}
