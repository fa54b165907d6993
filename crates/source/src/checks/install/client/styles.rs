//! The variables and mixins that the module's SCSS uses.

use sdd_base::text::did_you_mean;

use crate::addons::Lookup;
use crate::addons::client::style::Need;
use crate::addons::client::{Client, ClientFile, OwnFile, Server};
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// Odoo joins the SCSS files of a bundle and compiles them as one. So a file sees only the
    /// variables and mixins of the files before it. One undefined name fails the whole bundle, and
    /// each page that loads it shows a style error.
    ///
    /// # Example
    ///
    /// ```scss
    /// .o_shelf {
    ///     color: $o-brand-accent-color;
    /// }
    /// ```
    ///
    /// # Fix
    ///
    /// Correct the name, or define it in a file that comes earlier. Variables that many bundles
    /// need belong in `web._assets_primary_variables`.
    UNDEFINED = Warn "scss-undefined":
        "An SCSS variable or mixin that nothing earlier in the bundle defines.";
}

pub fn check_styles<'a>(check: &Check, client: &Client<'a>, files: &[OwnFile<'a>]) {
    for own in files {
        let Some(style) = client.disk.style(own.file) else {
            continue;
        };
        for need in &style.needs {
            let is_lacking =
                |bundle: &&'a str| client.lacks(|server| look_up(server, bundle, own.file, need));
            if let Some(bundle) = own.live_bundles().find(is_lacking) {
                report(check, &client.declared, bundle, own.file, need);
            }
        }
    }
}

/// A bundle may be only a part of others, which define the name before they include it.
fn look_up<'a>(server: &Server<'a>, bundle: &'a str, file: &ClientFile, need: &Need) -> Lookup<()> {
    // A mere list of files may be meant for a bundle of which nothing is known here.
    let mut answer = Lookup::Unknown;
    for name in server.with_includers(bundle) {
        match server.styles(name).look_up(file, need) {
            Some(Lookup::Missing) if server.bundle(name).includes > 0 => answer = Lookup::Missing,
            Some(Lookup::Missing) | None => {}
            Some(other) => return other,
        }
    }
    answer
}

fn report<'a>(check: &Check, server: &Server<'a>, bundle: &'a str, file: &ClientFile, need: &Need) {
    let name = &*need.name;
    let what = match name.strip_prefix('@') {
        Some(mixin) => format!("the mixin `{mixin}`"),
        None => format!("`{name}`"),
    };
    let scope = server.styles(bundle);
    let hint = match scope.definer(name) {
        Some(later) => format!("{} defines it too late. Move it up.", later.path),
        None => format!(
            "Correct the name, or define it in an earlier file.{}",
            did_you_mean(name, scope.names())
        ),
    };
    let message = format!(
        "Nothing before this line in {bundle} defines {what}, so the bundle's styles fail."
    );
    let at = At::new(file.path_in_addon(), need.line);
    check.report(UNDEFINED, at, message, hint);
}
