//! The rules on a spec's requirements. The workflow checks them, since only it reads a spec.

use crate::rules;

rules! {
    /// A requirement that leads to no code and no passed check is easily forgotten. Each top-level
    /// list item of `spec.md` is a requirement, with an id such as `REQ-CONSTRAINTS-01`. It is
    /// covered when a comment in the module's Python, JavaScript or XML, outside the tests, cites
    /// that id, and every criterion that its first line names reads `pass` in `test-plan.md`.
    /// Otherwise it is one of these:
    ///
    /// - `test-only`: its criteria have passed, but no comment outside the tests cites it.
    /// - `unimplemented`: a comment cites it, but it names no criterion, or one has not passed.
    /// - `untested`: nothing cites it, and it names no criterion, or one has not passed.
    ///
    /// The rule also reports a `spec_dir` that has no `spec.md`.
    ///
    /// # Example
    ///
    /// ```markdown
    /// ## Constraints
    ///
    /// - An order above the limit must wait for a manager.
    /// ```
    ///
    /// # Fix
    ///
    /// Name the criterion in the requirement's line, as in `... for a manager (AC1).`, and close
    /// that criterion. Then cite the requirement beside the code that meets it:
    ///
    /// ```python
    /// # REQ-CONSTRAINTS-01
    /// def action_confirm(self):
    ///     self._check_approval()
    ///     return super().action_confirm()
    /// ```
    pub COVERAGE = Warn "requirement-coverage":
        "A requirement that the code does not cite, or whose criteria have not passed. Without \
         must or shall it is an INFO.";

    /// A comment that cites an unknown id sends its reader to nothing, and counts for no
    /// requirement. The id may be mistyped, its requirement may have been removed from `spec.md`,
    /// or it may belong to another spec.
    ///
    /// # Example
    ///
    /// The spec has only `REQ-CONSTRAINTS-01` and `REQ-CONSTRAINTS-02`:
    ///
    /// ```python
    /// # REQ-CONSTRAINTS-07
    /// approval_limit = fields.Monetary()
    /// ```
    ///
    /// # Fix
    ///
    /// Correct the id, or remove it. The finding lists the first ids that the spec has.
    pub ORPHANED = Warn "requirement-orphaned":
        "A comment cites a requirement that the spec does not have.";
}
