//! Whether Python can compile a file.

use crate::addons::Script;
use crate::addons::file::Broken;
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// Odoo imports the module's Python before it does anything else, so one file that does not
    /// compile stops the install. Syntax that needs a Python newer than 3.10 is a warning, because
    /// it depends on the server.
    ///
    /// # Example
    ///
    /// ```python
    /// class Book(models.Model)
    ///     _name = "library.book"
    /// ```
    ///
    /// # Fix
    ///
    /// Correct the line that the finding names, and save the file as UTF-8. Here a colon is
    /// missing.
    pub SYNTAX = Error "python-syntax": "A Python file that does not compile.";
}

pub fn report_broken(check: &Check, script: &Script, broken: &Broken) {
    if broken.is_refused {
        let message = format!("Python cannot read {}: {}.", script.path, broken.why);
        let hint = "Correct this line, and save the file as UTF-8.";
        check.report(SYNTAX, At::new(&script.path, broken.line), message, hint);
    } else {
        check.report_not_read(&script.path, broken);
    }
}

pub fn check_new_syntax(check: &Check, script: &Script) {
    for used in &script.file.uses.new_syntax {
        let at = At::new(&script.path, used.line).tolerated();
        let hint = "Odoo also runs on Python 3.10. Check the server's, or write it the older way.";
        check.report(SYNTAX, at, format!("{}.", used.name), hint);
    }
}
