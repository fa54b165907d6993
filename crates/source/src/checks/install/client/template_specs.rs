//! What an inheriting Owl template selects in its parent.

use crate::addons::client::templates::Template;
use crate::addons::client::{Client, OwnFile, Server, inheritance};
use crate::addons::views::{Failure, Problem};
use crate::checks::install::check::{At, Check};
use crate::checks::install::views::inherit_specs::describe;
use crate::checks::rules;

rules! {
    /// The elements of a template with `t-inherit` are applied to the parent, after the extensions
    /// that come earlier in the bundle. If one matches nothing, the parent cannot be shown at all.
    /// For a part of the web client such as the navigation bar, the whole backend stays blank.
    ///
    /// # Example
    ///
    /// ```xml
    /// <t t-inherit="web.NavBar" t-inherit-mode="extension">
    ///     <xpath expr="//div[hasclass('o_gone')]" position="after">…</xpath>
    /// </t>
    /// ```
    ///
    /// # Fix
    ///
    /// Read the parent in this version's source, and select an element that it has. `hasclass()`
    /// sees only `class`, and not `t-att-class` or `t-attf-class`.
    SPEC = Warn "owl-xpath": "An xpath of an inheriting Owl template that matches nothing.";
}

pub fn check_specs<'a>(
    check: &Check,
    client: &Client<'a>,
    own: &OwnFile<'a>,
    template: Template<'a>,
) {
    let Some(bundle) = own.live_bundles().next().filter(|_| client.has_all_source) else {
        return;
    };
    let page = client.declared.page(bundle);
    let Some(parent) = page.parent_of(template, own.file) else {
        return;
    };
    let failures_on = |server: &Server<'a>| {
        inheritance::failures(&server.page(bundle), template, parent).unwrap_or_default()
    };
    let mut failures = failures_on(&client.declared);
    if failures.is_empty() {
        return;
    }
    let remaining = failures_on(client.with_companions());
    failures.retain(|one| remaining.iter().any(|it| it.spec.index == one.spec.index));

    let Some(placed) = page.first_template(parent) else {
        return;
    };
    for Failure { spec, problem } in failures {
        let message = match problem {
            Problem::Invalid(why) => format!("This <{}> cannot be applied: {why}.", spec.tag()),
            _ => format!("{} matches nothing in {parent}.", describe(spec)),
        };
        let hint = format!(
            "Read the parent at {}:{}, and select an element that it has. Until then it cannot be \
             shown.",
            placed.file.path,
            placed.template.element.line()
        );
        let at = At::new(own.file.path_in_addon(), spec.line());
        check.report(SPEC, at, message, hint);
    }
}
