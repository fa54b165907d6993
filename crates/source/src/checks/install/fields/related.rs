//! Related fields.

use super::declared::DeclaredField;
use crate::addons::python::Literal;
use crate::checks::install::check::Check;
use crate::checks::install::names::require_path;
use crate::checks::rules;

rules! {
    /// A related field must have the same type as the field at the end of its path. Odoo compares
    /// them while it sets up the model, and refuses even types that are close, such as `Char` and
    /// `Text`.
    ///
    /// # Example
    ///
    /// ```python
    /// author_id = fields.Many2one("res.partner")
    /// author_country = fields.Char(related="author_id.country_id")
    /// ```
    ///
    /// # Fix
    ///
    /// Declare the field with the type of its source, or follow the path to a field of this type:
    ///
    /// ```python
    /// author_country = fields.Char(related="author_id.country_id.name")
    /// ```
    RELATED = Error "field-related": "A related field whose type is not that of its source.";
}

pub fn check_related<'a>(check: &Check<'a>, declared: &DeclaredField<'_, 'a>, path: &Literal) {
    let &DeclaredField { name, kind, at, .. } = declared;
    let Some(path) = path.text() else {
        return;
    };
    let role = format_args!("The related field `{name}`");
    let Some(steps) = require_path(check, declared.model, path, at, role) else {
        return;
    };
    if let Some(source) = steps.last()
        && let Some(theirs) = source.field.kind()
        && theirs != kind
    {
        let message =
            format!("`{name}` is a {kind} field, and its source `{path}` is a {theirs} field.");
        check.report(RELATED, at, message, format!("Declare it as {theirs}."));
    }
}
