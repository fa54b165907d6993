//! The rules of the scan that belong to no one language.

use crate::checks::rules;

rules! {
    /// The path that was given does not exist, or holds no file of a kind that is checked. With
    /// nothing to read, the answer would be "no findings", and a typing mistake would pass for a
    /// clean module. Only the plugin reports this rule: the `odoo-sdd` command exits with 2.
    ///
    /// # Example
    ///
    /// The module is in `addons/library`, and the call says:
    ///
    /// ```text
    /// odoo_security_scan module_dir=library
    /// ```
    ///
    /// # Fix
    ///
    /// Give the module's folder from the project's root: `module_dir=addons/library`.
    pub NO_PATH = Error "path-not-found": "`module_dir` does not exist.";

    /// A `sdd-ignore` comment hides a security finding, so the next reader must be able to judge
    /// whether that was right. A comment whose reason has fewer than four letters does not count,
    /// and the finding that it names stays.
    ///
    /// # Example
    ///
    /// ```python
    /// result = eval(formula)  # sdd-ignore: dynamic-exec
    /// ```
    ///
    /// # Fix
    ///
    /// After the rule's name, say why the line is safe:
    ///
    /// ```python
    /// result = eval(formula)  # sdd-ignore: dynamic-exec the formula is a constant of this file
    /// ```
    pub UNEXPLAINED = Warn "suppression-unexplained":
        "A suppression comment without a reason. It suppresses nothing.";

    /// A breakpoint in Python stops the worker that serves the request, or makes the request fail.
    /// One in JavaScript stops the page for everyone who has the browser's tools open.
    ///
    /// # Example
    ///
    /// ```python
    /// def action_confirm(self):
    ///     breakpoint()
    ///     self.state = "confirmed"
    /// ```
    ///
    /// # Fix
    ///
    /// Remove the line.
    pub DEBUG = Info "debug-leftover": "`pdb`, `breakpoint()` or `debugger`.";
}
