//! Members of a class and arguments of a field that this version of Odoo does not read.

use odoo_facts::changes::Subject;

use crate::addons::python::{Class, Function};
use crate::checks::install::check::{At, Check, Hint};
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
        if attribute.value.truth() != Some(false)
            && let Some(advice) = check.advice(Subject::Member, name)
        {
            report_ignored(check, name, at.line(attribute.line), advice);
        }
    }
    for (name, method) in &class.methods {
        if let Some(advice) = check.advice(Subject::Member, name)
            && !is_kept_as_helper(class, name, method)
        {
            report_ignored(check, name, at.line(method.line), advice);
        }
    }
}

/// The class may keep an old method as a helper of the new one.
fn is_kept_as_helper(class: &Class, name: &str, method: &Function) -> bool {
    let call = format!(".{name}(");
    let mut others = class
        .methods
        .values()
        .filter(|other| !std::ptr::eq(*other, method));
    others.any(|other| class.source_of(other).contains(&call))
}

fn report_ignored(check: &Check, name: &str, at: At, advice: Hint) {
    let message = format!("Odoo {} ignores `{name}`.", check.version);
    check.report(IGNORED, at, message, advice);
}
