//! The groups to which a menu, a template, an element of a view or a field is restricted.

use crate::addons::data::qualified;
use crate::addons::xml::Element;
use crate::checks::install::check::{At, Check};
use crate::checks::install::names::require_id;
use crate::checks::install::queries::{before_dot, installed_id};
use crate::checks::rules;

rules! {
    /// Odoo resolves the `groups` of a field, or of an element in a view, only when it shows them.
    /// No user is in a group that does not exist, so the module installs and the element is hidden
    /// from everyone. Here the id needs its module, also in the module that makes the group. A
    /// group of a module that is not a dependency is not reported.
    ///
    /// # Example
    ///
    /// ```xml
    /// <field name="price" groups="group_librarian"/>
    /// ```
    ///
    /// # Fix
    ///
    /// ```xml
    /// <field name="price" groups="library.group_librarian"/>
    /// ```
    GROUP = Warn "unknown-group":
        "A `groups` attribute that names no group, which hides the element from everyone.";
}

/// The `groups` of a menu or a template, which the loader resolves.
pub fn require_groups(check: &Check, element: Element, step: usize, at: At) {
    let ids = element.get("groups").unwrap_or_default();
    for id in ids.split(',').filter(|id| !id.is_empty()) {
        require_id(check, id.trim_start_matches('-'), step, at);
    }
}

/// The `groups` of an element in a view, which are resolved only when it is shown.
pub fn check_view_groups(check: &Check, groups: &str, at: At) {
    for id in ids_in(groups).filter(|id| !id.is_empty()) {
        check_group(check, id, at);
    }
}

/// The `groups` of a field. There a single `.` means that no one has access.
pub fn check_field_groups(check: &Check, groups: &str, at: At) {
    for id in ids_in(groups).filter(|id| id.len() > 1) {
        check_group(check, id, at);
    }
}

fn ids_in(groups: &str) -> impl Iterator<Item = &str> {
    groups
        .split(',')
        .map(|id| id.trim().trim_start_matches('!'))
}

fn check_group(check: &Check, id: &str, at: At) {
    if id.contains('.') && !installed_id(check, id).is_missing() {
        return;
    }
    let whole = qualified(&check.module.name, id);
    let module = before_dot(&whole);
    // A group of a module that may be installed later is a common way to show something only then.
    if check.is_loaded(module) {
        let near = check.suggest_id(&whole, module);
        let hint = format!("Write the group's XML id with its module.{near}");
        check.report(GROUP, at, format!("There is no group {id}."), hint);
    }
}
