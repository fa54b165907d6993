//! The methods that a field names.

use sdd_base::text::did_you_mean;

use super::declared::DeclaredField;
use crate::addons::python::Literal;
use crate::checks::install::check::Check;
use crate::checks::install::queries::{is_abstract, method_names};
use crate::checks::rules;

rules! {
    /// Odoo looks up the method in `compute`, `inverse` or `search` only when it needs it. So the
    /// module usually installs, and the error comes when a user reads, writes or searches the
    /// field. But the install computes a stored field for the rows that the table already has, and
    /// then it stops.
    ///
    /// # Example
    ///
    /// ```python
    /// total = fields.Float(compute="_compute_total")
    ///
    /// def _compute_totals(self):
    ///     ...
    /// ```
    ///
    /// # Fix
    ///
    /// Define the method, or correct its name.
    METHOD = Error "field-method":
        "A `compute`, `inverse` or `search` that names no method. It is an ERROR where the install \
         computes the field.";
}

pub fn check_methods<'a>(check: &Check<'a>, declared: &DeclaredField<'_, 'a>) {
    // The models that inherit an abstract one may bring the method.
    if is_abstract(declared.model) {
        return;
    }
    for argument in ["compute", "inverse", "search"] {
        if let Some(method) = declared.own.get(argument).and_then(Literal::text)
            && !method.is_empty()
            && check.method(declared.model, method).is_missing()
        {
            report_missing_method(check, declared, argument, method);
        }
    }
}

fn report_missing_method(check: &Check, declared: &DeclaredField, argument: &str, method: &str) {
    let &DeclaredField { name, model, .. } = declared;
    let is_called = argument == "compute" && declared.is_filled_by_install(check);
    let at = if is_called {
        declared.at
    } else {
        declared.at.tolerated()
    };
    let message = format!(
        "`{name}` has {argument}=\"{method}\", and {} has no such method.",
        model.name
    );
    let near = did_you_mean(method, method_names(model));
    check.report(METHOD, at, message, format!("Define it.{near}"));
}
