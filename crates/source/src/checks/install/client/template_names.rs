//! The Owl templates that components and other templates name.

use sdd_base::text::{did_you_mean, quote};

use crate::addons::client::js::Script;
use crate::addons::client::templates::Template;
use crate::addons::client::{Client, OwnFile};
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// Owl looks for a template when it first shows a component, and throws if there is none. For a
    /// component that is always shown, the whole page stays blank. An extension of a template that
    /// does not exist has no effect. This rule reads `static template`, `t-call` and `t-inherit`.
    ///
    /// # Example
    ///
    /// `assets` lists `tray.js`, and not `tray.xml`:
    ///
    /// ```js
    /// class Tray extends Component {
    ///     static template = "library.Tray";
    /// }
    /// ```
    ///
    /// # Fix
    ///
    /// Correct the name, or list the template's file in the same bundle.
    TEMPLATE = Warn "owl-template": "An Owl template that is named, and that the bundle lacks.";
}

pub fn check_components<'a>(
    check: &Check,
    client: &Client<'a>,
    own: &OwnFile<'a>,
    script: &Script,
) {
    for mention in &script.templates {
        require_template(check, client, own, &mention.name, mention.line);
    }
}

pub fn check_template<'a>(
    check: &Check,
    client: &Client<'a>,
    own: &OwnFile<'a>,
    template: Template<'a>,
) {
    if let Some(bundle) = own.live_bundles().next()
        && let Some(parent) = client.declared.page(bundle).parent_of(template, own.file)
    {
        require_template(check, client, own, parent, template.element.line());
    }
    for element in template.element.subtree() {
        // An element with a position selects one in the parent.
        if let Some(name) = element.given("t-call")
            && !name.contains('{')
            && element.get("position").is_none()
        {
            require_template(check, client, own, name, element.line());
        }
    }
}

/// A file that many pages load may be used on only one of them, so all must lack the template.
fn require_template<'a>(
    check: &Check,
    client: &Client<'a>,
    own: &OwnFile<'a>,
    name: &str,
    line: u32,
) {
    let is_lacking = |bundle| client.lacks(|server| server.page(bundle).template(name));
    let Some(bundle) = own.live_bundles().next() else {
        return;
    };
    if !own.live_bundles().all(is_lacking) {
        return;
    }
    let hint = match client.declared.any_page().first_template(name) {
        Some(placed) => format!("Add {} to that bundle.", placed.file.path),
        None => format!(
            "Correct the name, list the template's file in `assets`, or add its module to \
             `depends`.{}",
            did_you_mean(name, client.declared.page(bundle).template_names())
        ),
    };
    let message = format!("No file in {bundle} has the template {}.", quote(name, 120));
    let at = At::new(own.file.path_in_addon(), line);
    check.report(TEMPLATE, at, message, hint);
}
