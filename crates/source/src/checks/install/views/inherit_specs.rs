//! How a view says that it extends another, and how it selects the elements there.

use odoo_facts::changes::{self, Versions};
use sdd_base::text::{quote, regex};

use crate::addons::data::Record;
use crate::addons::views::View;
use crate::addons::xml::Element;
use crate::checks::install::check::{At, Check};
use crate::checks::install::expressions::has_word;
use crate::checks::rules;

rules! {
    /// Odoo applies an extension to its parent when it saves it, and refuses:
    ///
    /// - an xpath, a `position` or an `<attribute>` that is not valid;
    /// - a selector on an attribute that is translated, such as `string`, because it would match in
    ///   one language only;
    /// - from Odoo 16 on, groups on the record of an extension;
    /// - the mode `extension` without `inherit_id`, and a view that inherits from itself.
    ///
    /// # Example
    ///
    /// ```xml
    /// <xpath expr="//page[@string='Loans']" position="inside">
    ///     <field name="due_on"/>
    /// </xpath>
    /// ```
    ///
    /// # Fix
    ///
    /// Select by `name`, by `id` or with `hasclass()`: here, `//page[@name='loans']`. To restrict
    /// an extension, put `groups` on the elements that it adds.
    SPEC = Error "inherit-spec":
        "An invalid xpath, `position` or `<attribute>`, a selector on translated text, or an \
         extension with groups.";
}

/// The attributes whose text is translated, so that no selector may rest on them.
const TRANSLATED: &str = "string help sum avg confirm placeholder alt title aria-label \
                          aria-keyshortcuts aria-placeholder aria-roledescription aria-valuetext \
                          value_label";

pub fn check_extension(check: &Check, view: &View, record: Record, at: At) {
    if view.is_primary {
        return;
    }
    if view.parent.is_none() {
        let message = "The view's mode is extension, and it has no `inherit_id`.";
        check.report(SPEC, at, message, "Add `inherit_id`, or remove `mode`.");
    } else if changes::NO_GROUPS_ON_EXTENSIONS.has(check.version) && has_groups(record) {
        let message = "A view that extends another cannot have groups (`group_ids`, `groups_id`).";
        let hint = "Put groups=\"…\" on the elements that it adds.";
        let at = check.by_version(changes::NO_GROUPS_ON_EXTENSIONS, at);
        check.report(SPEC, at, message, hint);
    }
}

fn has_groups(record: Record) -> bool {
    let fields = ["groups_id", "group_ids"];
    fields
        .iter()
        .any(|field| !record.references(field).is_empty())
        || record
            .element()
            .is_some_and(|element| element.given("groups").is_some())
}

pub fn report_circle(check: &Check, at: At) {
    let hint = "Give it an id other than its parent's.";
    check.report(SPEC, at, "The view inherits from itself.", hint);
}

pub fn report_invalid(check: &Check, spec: Element, why: &str, at: At) {
    let message = format!("Odoo refuses this <{}>: {why}.", spec.tag());
    check.report(SPEC, at, message, "Correct it.");
}

pub fn check_selectors(check: &Check, arch: Element, at: At) {
    for spec in arch.subtree().filter(|spec| spec.get("position").is_some()) {
        if let Some(name) = translated_selector(spec, check.version) {
            let message = format!(
                "{} selects by `{name}`, which is translated.",
                describe(spec)
            );
            let hint = "Select by name, id or hasclass().";
            let at = versions_translating(name).map_or(at, |some| check.by_version(some, at));
            check.report(SPEC, at.line(spec.line()), message, hint);
        }
    }
}

/// The first translated attribute by which the element selects.
fn translated_selector<'e>(spec: Element<'e>, version: u32) -> Option<&'e str> {
    if spec.tag() == "xpath"
        && let Some(expr) = spec.get("expr")
    {
        let attributes = regex!(r"@([\w-]+)").captures_iter(expr);
        let mut names = attributes.filter_map(|found| Some(found.get(1)?.as_str()));
        return names.find(|name| is_translated(name, version));
    }
    let filled = spec.attributes().filter(|one| !one.value.is_empty());
    let mut names = filled.map(|one| one.name);
    names.find(|name| is_translated(name, version))
}

fn is_translated(attribute: &str, version: u32) -> bool {
    has_word(TRANSLATED, attribute)
        || versions_translating(attribute).is_some_and(|versions| versions.has(version))
}

/// `None` if all versions treat the attribute alike.
fn versions_translating(attribute: &str) -> Option<Versions> {
    let mut rows = changes::TRANSLATED_LABELS.into_iter();
    let (_, versions) = rows.find(|(names, _)| has_word(names, attribute))?;
    Some(versions)
}

/// An element that selects, as the subject of a message.
pub fn describe(spec: Element) -> String {
    if let Some(expr) = spec.get("expr") {
        return format!("The xpath {}", quote(expr, 160));
    }
    let attributes: String = spec
        .attributes()
        .filter(|one| one.name != "position")
        .map(|one| format!(" {}=\"{}\"", one.name, one.value))
        .collect();
    format!("<{}{attributes}>", spec.tag())
}
