//! The entries of a bundle that need another file to be there.

use sdd_base::text::quote;

use crate::addons::Lookup;
use crate::addons::client::{Client, Directive, Server, is_for_tests};
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// `before`, `after`, `replace` and `remove` name a file that the bundle must have by then. If
    /// it does not, Odoo cannot build the bundle, and each page that loads it gives a server error.
    ///
    /// # Example
    ///
    /// ```python
    /// "web.assets_backend": [("remove", "web/static/src/legacy/js/core/dialog.js")],
    /// ```
    ///
    /// # Fix
    ///
    /// Name the file as this version of Odoo has it, or drop the entry. If another module adds the
    /// file, add that to `depends`.
    TARGET = Warn "asset-target": "An entry of a bundle whose target is not in that bundle.";
}

pub fn check_targets<'a>(check: &Check, client: &Client<'a>) {
    for directive in client.declared.directives_of(&check.module.name) {
        let bundle = directive.bundle;
        let Some(target) = directive.target() else {
            continue;
        };
        if is_for_tests(bundle)
            || client.is_dormant(bundle)
            || !client.lacks(|server| look_up_target(server, &directive))
        {
            continue;
        }
        let at = match directive.record {
            Some(record) => At::of(record),
            None => check.in_manifest(target),
        };
        let message = format!(
            "{} is not in {bundle} when this entry is applied, so Odoo cannot build the bundle.",
            quote(target, 160)
        );
        let hint = "Correct the path, drop the entry, or depend on the module that adds the file.";
        check.report(TARGET, at, message, hint);
    }
}

/// The target may come from a bundle that includes this one.
fn look_up_target<'a>(server: &Server<'a>, directive: &Directive<'a>) -> Lookup<()> {
    let is_same = |failed: &Directive| std::ptr::eq(failed.path, directive.path);
    let mut names = server.with_includers(directive.bundle).into_iter();
    if names.all(|name| server.bundle(name).failed.iter().any(is_same)) {
        Lookup::Missing
    } else {
        Lookup::Found(())
    }
}
