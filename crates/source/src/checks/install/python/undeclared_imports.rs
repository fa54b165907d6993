//! Imports from an addon on which the module does not depend.

use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// Python can import any addon on the addons path, whether it is installed or not. So the
    /// import works on your machine, but Odoo does not install that addon's models and data, and on
    /// a server without the addon the import fails. Imports from `web`, and imports inside a
    /// function, are not reported.
    ///
    /// # Example
    ///
    /// With `"depends": ["base"]`:
    ///
    /// ```python
    /// from odoo.addons.portal.controllers.portal import CustomerPortal
    /// ```
    ///
    /// # Fix
    ///
    /// Add the addon to `depends`: here, `"portal"`.
    UNDECLARED = Warn "undeclared-import": "An import from an addon that is not in `depends`.";
}

pub fn check_declared(check: &Check, addon: &str, at: At) {
    // A tolerated import is one inside a function. Every server loads `web`.
    if check.has_module(addon).is_missing() && !at.is_tolerated && addon != "web" {
        let message = format!("This imports from {addon}, which is not in `depends`.");
        let hint = format!("Add \"{addon}\" to `depends`.");
        check.report(UNDECLARED, at, message, hint);
    }
}
