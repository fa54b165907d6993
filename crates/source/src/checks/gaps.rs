//! The two rules that every check shares. Both say that something went unchecked.

use crate::rules;

rules! {
    /// A check that is silent about a file must not look like a check that passed it. So each file
    /// that could not be read gets a finding, which says why.
    ///
    /// # Example
    ///
    /// The security scan cannot follow values through a Python file with a syntax error:
    ///
    /// ```python
    /// def action_confirm(self)
    ///     self.state = "confirmed"
    /// ```
    ///
    /// # Fix
    ///
    /// Repair the file, or split it if it is too big. If it must stay as it is, review it by
    /// reading.
    pub NOT_READ = Warn "not-read":
        "A file that is too big, too deeply nested or unreadable. Nothing in it was checked.";

    /// The checker met a bug of its own. It went on with the other files and modules, but the one
    /// that is named was not checked. This says nothing about your code.
    ///
    /// # Example
    ///
    /// No code is known to cause it. The finding looks like this:
    ///
    /// ```text
    /// WARN check-failed views/book.xml:1 — The checker failed here, so this was not checked: …
    /// ```
    ///
    /// # Fix
    ///
    /// Report it to the plugin's maintainers, with the message and, if you can, the file. Until it
    /// is fixed, review the file by reading.
    pub CHECK_FAILED = Warn "check-failed": "The checker itself failed on this module or file.";
}
