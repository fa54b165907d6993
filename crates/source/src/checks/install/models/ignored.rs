//! Members of a class and arguments of a field that this version of Odoo does not read.

use odoo_facts::changes::Subject;

use crate::addons::python::{Class, Function};
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// When Odoo drops an attribute, a method or an argument of a field, code that still has it
    /// installs and has no effect. A constraint is not created, a display name is not used, or a
    /// change is not tracked. Common cases are `_sql_constraints` from Odoo 19 on, `name_get` and
    /// `states` from 17 on, and `track_visibility`.
    ///
    /// # Example
    ///
    /// On Odoo 19:
    ///
    /// ```python
    /// _sql_constraints = [("isbn_unique", "unique(isbn)", "This ISBN is in use.")]
    /// ```
    ///
    /// # Fix
    ///
    /// Write what replaces it, as the finding says:
    ///
    /// ```python
    /// _isbn_unique = models.Constraint("unique(isbn)", "This ISBN is in use.")
    /// ```
    pub IGNORED = Warn "ignored-by-odoo":
        "An attribute, method or field argument that this version no longer reads.";
}

pub fn check_ignored_members(check: &Check, class: &Class, at: At) {
    for (name, attribute) in &class.attributes {
        if attribute.value.truth() != Some(false) {
            check_member(check, name, at.line(attribute.line));
        }
    }
    for (name, method) in &class.methods {
        // The class may keep the old method as a helper of the new one.
        let call = format!(".{name}(");
        let calls_it = |other: &Function| {
            !std::ptr::eq(other, method) && class.source_of(other).contains(&call)
        };
        if check.advice(Subject::Member, name).is_some() && !class.methods.values().any(calls_it) {
            check_member(check, name, at.line(method.line));
        }
    }
}

fn check_member(check: &Check, name: &str, at: At) {
    if let Some(advice) = check.advice(Subject::Member, name) {
        let message = format!("Odoo {} ignores `{name}`.", check.version);
        check.report(IGNORED, at, message, advice);
    }
}
