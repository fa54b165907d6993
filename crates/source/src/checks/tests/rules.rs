//! The rules about a module's tests.

use crate::checks::rules;

rules! {
    /// Without tests, nothing shows that the module does what its spec says, or that it still does
    /// after the next change. A run with no tests also ends without a failure, which is easy to
    /// take for a success.
    ///
    /// # Example
    ///
    /// ```text
    /// library/
    ///     __init__.py
    ///     __manifest__.py
    ///     models/
    /// ```
    ///
    /// # Fix
    ///
    /// Run `odoo_tests operation=scaffold`, which starts a test for each criterion of the spec, and
    /// then write them.
    pub NONE = Warn "tests-missing": "The module has no `tests/`, or no test in it.";

    /// Odoo imports `tests/` as one package. If one file in it has a syntax error, or imports a
    /// file that is not there, the import fails and no test of the module runs.
    ///
    /// # Example
    ///
    /// In `tests/__init__.py`, when the file is named `test_loan.py`:
    ///
    /// ```python
    /// from . import test_loans
    /// ```
    ///
    /// # Fix
    ///
    /// Correct the line that is named. Create the missing file, or remove its import.
    pub BROKEN = Error "test-import":
        "A test file that does not compile, or an import of a file that is not there.";

    /// Odoo does not search for tests as pytest does, and says nothing about those that it misses.
    /// The rule reports:
    ///
    /// - a `tests/` folder without `__init__.py`;
    /// - a test file that `tests/__init__.py` does not import;
    /// - test functions in a file that has no class;
    /// - a class that does not derive from one of Odoo's test cases;
    /// - as a WARN, tests in a file whose name does not start with `test_`.
    ///
    /// # Example
    ///
    /// ```python
    /// import unittest
    ///
    /// class TestLoan(unittest.TestCase):
    ///     def test_a_loan_lasts_two_weeks(self):
    ///         self.assertEqual(LOAN_DAYS, 14)
    /// ```
    ///
    /// # Fix
    ///
    /// Derive the class from `odoo.tests.TransactionCase`, keep it in a file such as
    /// `tests/test_loan.py`, and write `from . import test_loan` in `tests/__init__.py`.
    pub NOT_RUN = Error "test-not-run":
        "Tests that Odoo never finds: no `__init__.py`, a file that it does not import, functions \
         outside a class, or a class that is no Odoo test case.";

    /// A test that asserts nothing passes whatever the code gives, as long as nothing raises. It
    /// counts as a pass and proves nothing. An assertion in a helper that the test calls counts,
    /// and so does a tour.
    ///
    /// # Example
    ///
    /// ```python
    /// class TestLoan(TransactionCase):
    ///     def test_a_returned_book_is_available(self):
    ///         self.loan.action_return()
    /// ```
    ///
    /// # Fix
    ///
    /// Assert what must be true afterwards:
    ///
    /// ```python
    /// self.assertEqual(self.loan.book_id.state, "available")
    /// ```
    pub NO_ASSERTION = Error "test-no-assertion":
        "A test that is empty, or asserts nothing itself or through a helper.";

    /// Odoo rolls back what a test has done. A commit defeats that: the test's records stay in the
    /// database, where later tests and users meet them.
    ///
    /// # Example
    ///
    /// ```python
    /// class TestLoan(TransactionCase):
    ///     def test_a_returned_book_is_available(self):
    ///         self.loan.action_return()
    ///         self.env.cr.commit()
    ///         self.assertEqual(self.loan.book_id.state, "available")
    /// ```
    ///
    /// # Fix
    ///
    /// Remove the commit. If a query must see the pending values, call `self.env.flush_all()`.
    pub COMMIT = Error "test-commit": "A commit of the test's cursor, whose data would stay.";

    /// The scaffold starts each test as a stub. A stub always fails, and says nothing about the
    /// code.
    ///
    /// # Example
    ///
    /// ```python
    /// class TestLoan(TransactionCase):
    ///     def test_a_late_loan_has_a_fine(self):
    ///         raise NotImplementedError
    /// ```
    ///
    /// # Fix
    ///
    /// Write the test: set up the records, do the action, and assert its result.
    pub STUB = Warn "test-stub": "A test that only raises `NotImplementedError`.";

    /// These habits let a test pass when it should fail, or make a failure hard to understand:
    ///
    /// - an assertion that is always true, such as `assertTrue(True)`;
    /// - `if` with `else`, of which one side may never run;
    /// - `try` with `except`, which also passes when nothing is raised;
    /// - a sleep, which is slow and depends on the machine;
    /// - a name such as `test_1`, which does not say what broke.
    ///
    /// # Example
    ///
    /// ```python
    /// class TestLoan(TransactionCase):
    ///     def test_a_lent_book_cannot_be_lent_again(self):
    ///         try:
    ///             self.book.action_lend()
    ///         except UserError as error:
    ///             self.assertIn("already lent", str(error))
    /// ```
    ///
    /// # Fix
    ///
    /// Give each case its own test, named for the behaviour. Move the time with freezegun. Expect
    /// an exception with `assertRaises`:
    ///
    /// ```python
    /// with self.assertRaises(UserError):
    ///     self.book.action_lend()
    /// ```
    pub HABIT = Warn "test-weak":
        "An assertion that is always true, `if`/`else`, `try` without `assertRaises`, a sleep, or \
         a name that says nothing.";

    /// `SavepointCase` is gone from Odoo 17 on, so a file that uses it cannot be imported. An
    /// `HttpCase` is slower than a `TransactionCase`, and one that makes no request and runs no
    /// tour does not test what its base class suggests.
    ///
    /// # Example
    ///
    /// ```python
    /// class TestLoan(HttpCase):
    ///     def test_a_new_loan_is_open(self):
    ///         self.assertEqual(self.loan.state, "open")
    /// ```
    ///
    /// # Fix
    ///
    /// Derive from `TransactionCase`. If the test is about a page, call `url_open` or `start_tour`.
    pub BASE = Warn "test-base":
        "`SavepointCase` from Odoo 17 on, or an `HttpCase` that makes no request and runs no tour.";

    /// A green run proves only the criteria that have a test. One that no test names may not have
    /// been built at all.
    ///
    /// # Example
    ///
    /// The spec has this criterion, and no test of the module names `AC2`:
    ///
    /// ```markdown
    /// - [ ] AC2: A late loan has a fine.
    /// ```
    ///
    /// # Fix
    ///
    /// Write a test for it, with the criterion in its name, such as `test_ac2_late_loan_has_fine`.
    /// `odoo_tests operation=scaffold` starts one.
    pub UNCOVERED = Warn "criterion-untested": "An acceptance criterion that no test names.";
}
