//! Whether Odoo can read the manifest.

use crate::addons::MANIFEST;
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// Odoo does not run the manifest. It reads it as one Python literal, so a name, a call or a
    /// second statement makes the module unreadable. So does a byte order mark (BOM).
    ///
    /// # Example
    ///
    /// ```python
    /// {
    ///     "name": "Library",
    ///     "installable": true,
    /// }
    /// ```
    ///
    /// # Fix
    ///
    /// Write one dictionary of strings, numbers, lists, `True` and `False`. Save it as UTF-8
    /// without a BOM.
    SYNTAX = Error "manifest-syntax": "The manifest is not one dictionary of plain literals.";
}

pub fn check_syntax(check: &Check) {
    let Some(broken) = &check.module.manifest.broken else {
        return;
    };
    if broken.is_refused {
        let message = format!("Odoo cannot read {MANIFEST}: {}.", broken.why);
        let hint = "Write one dictionary of strings, numbers, lists, True and False, and save it \
                    as UTF-8 without a BOM.";
        check.report(SYNTAX, At::new(MANIFEST, broken.line), message, hint);
    } else {
        check.report_not_read(MANIFEST, broken);
    }
}
