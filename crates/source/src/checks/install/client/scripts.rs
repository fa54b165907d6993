//! Whether a browser can parse a script, as Odoo puts it into a bundle.

use odoo_facts::changes;

use crate::addons::client::js::{Header, Script};
use crate::addons::client::{Client, ClientFile};
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// Odoo joins all scripts of a bundle into one. So a syntax error in one file stops them all,
    /// and the page stays blank. `import` and `export` are such errors too, unless Odoo takes the
    /// file for a module. Up to Odoo 17 it does so only if the first line says `@odoo-module`.
    /// Later it does so for all files in `static/src` and `static/tests`.
    ///
    /// Libraries in `static/lib`, and the scripts of Odoo's own addons, are parsed only if their
    /// brackets or quotes do not pair up.
    ///
    /// # Example
    ///
    /// On Odoo 17, as the first line of a file:
    ///
    /// ```js
    /// import { registry } from "@web/core/registry";
    /// ```
    ///
    /// # Fix
    ///
    /// Correct the syntax. Here, put `/** @odoo-module **/` on the first line.
    SYNTAX = Warn "js-syntax":
        "A script with a syntax error, or that needs `@odoo-module` and lacks it.";
}

pub fn check_script(check: &Check, client: &Client, file: &ClientFile, script: &Script) {
    let at = At::new(file.path_in_addon(), 1);
    if let Some(line) = script.module_syntax
        && !file.is_module(script, check.version)
    {
        report_plain_script(check, script, at.line(line));
    }
    // Parsing takes far longer than all the other rules, so it is spent where faults are likely.
    let addons = check.module.dir.parent();
    let is_odoos = addons.is_some_and(|addons| check.library().is_odoos(addons));
    let is_proven = is_odoos || file.is_library();
    if (script.is_unbalanced || !is_proven)
        && let Some(fault) = client.disk.syntax_fault(file)
    {
        let message = format!("The script has a syntax error: {}.", fault.why);
        let hint = "Correct it. Until then, no script of its bundle runs.";
        check.report(SYNTAX, at.line(fault.line), message, hint);
    }
}

fn report_plain_script(check: &Check, script: &Script, at: At) {
    let why = if script.header == Header::Ignore {
        "it says `@odoo-module ignore`"
    } else if changes::MODULE_HEADER.has(check.version) {
        "its first line does not say `@odoo-module`"
    } else {
        "it is not in static/src"
    };
    let message = format!(
        "Odoo {} does not take this file for a module, because {why}. So its `import` or `export` \
         is a syntax error, which stops the whole bundle.",
        check.version
    );
    let hint = "Make /** @odoo-module **/ its first line.";
    check.report(SYNTAX, at, message, hint);
}
