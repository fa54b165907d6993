//! Test classes with the wrong base, and tests that prove too little.

use odoo_facts::changes::SAVEPOINT_CASE;
use sdd_base::text::regex;

use super::discovery::{has_test_name, is_base_class, is_test_case};
use super::rules::{BASE, COMMIT, HABIT, NO_ASSERTION, NOT_RUN, STUB};
use crate::addons::suite::{Class, File, Habit, Method, SeenHabit, Suite};
use crate::checks::{Finding, Rule, Severity};

/// `series` is the version of Odoo that the manifest names.
pub fn check(suite: &Suite, file: &File, class: &Class, series: Option<u32>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let lacks_savepoint_case = series.is_some_and(|series| !SAVEPOINT_CASE.has(series));
    if lacks_savepoint_case && derives_from(class, "SavepointCase") {
        let message = "SavepointCase is gone from Odoo 17 on.";
        let hint = "Derive from TransactionCase.";
        let mut finding = Finding::new(BASE, &file.path, class.line, message, hint);
        if series.is_some_and(|series| !SAVEPOINT_CASE.is_confirmed_for(series)) {
            finding = finding.at_most(Severity::Warn);
        }
        findings.push(finding);
    }
    if has_test_name(file) && tests_of(class).next().is_some() {
        let mut check = ClassCheck {
            suite,
            file,
            class,
            is_base_class: is_base_class(suite, class),
            findings: &mut findings,
        };
        check.run();
    }
    findings
}

fn derives_from(class: &Class, name: &str) -> bool {
    let ending = format!(".{name}");
    class.bases.iter().any(|base| base.ends_with(&ending))
}

fn tests_of(class: &Class) -> impl Iterator<Item = &Method> {
    class.methods.iter().filter(|method| method.is_test())
}

/// The check of one class that has tests.
struct ClassCheck<'a> {
    suite: &'a Suite,
    file: &'a File,
    class: &'a Class,
    is_base_class: bool,
    findings: &'a mut Vec<Finding>,
}

impl ClassCheck<'_> {
    fn report(&mut self, rule: &Rule, line: u32, message: &str, hint: &str) {
        self.findings
            .push(Finding::new(rule, &self.file.path, line, message, hint));
    }

    fn run(&mut self) {
        let class = self.class;
        if !self.is_base_class && !is_test_case(self.suite, class) {
            let message = format!(
                "{} is no Odoo test case, so its tests never run.",
                class.name
            );
            let hint = "Derive it from odoo.tests.TransactionCase.";
            self.report(NOT_RUN, class.line, &message, hint);
            return;
        }
        self.check_http_case();
        for test in tests_of(class).filter(|test| !test.is_skipped) {
            if test.is_stub {
                let message = format!("{} is a stub.", test.name);
                self.report(STUB, test.line, &message, "Write the test.");
            } else {
                self.check_assertions(test);
                self.check_habits(test);
            }
        }
    }

    fn check_http_case(&mut self) {
        let class = self.class;
        let is_plain_http_case = class.bases.len() == 1 && derives_from(class, "HttpCase");
        if !is_plain_http_case || self.is_base_class {
            return;
        }
        if tests_of(class).any(|test| test.is_stub || uses_http(self.suite, test)) {
            return;
        }
        let message = format!(
            "{} is an HttpCase, and makes no request and runs no tour.",
            class.name
        );
        let hint = "Call start_tour, or derive from the faster TransactionCase.";
        self.report(BASE, class.line, &message, hint);
    }

    fn check_assertions(&mut self, test: &Method) {
        // A base class leaves tests for its heirs to fill.
        if self.is_base_class {
            return;
        }
        let name = &test.name;
        if test.is_empty {
            // An empty override switches off an inherited test.
            let may_override = self
                .class
                .bases
                .iter()
                .any(|base| !base.starts_with("odoo.tests"));
            if !may_override {
                let hint = "Write the test, or remove it.";
                self.report(NO_ASSERTION, test.line, &format!("{name} is empty."), hint);
            }
        } else if test.assertions == 0 && !self.suite.may_assert(test) {
            let hint = "Assert what must be true after it.";
            self.report(
                NO_ASSERTION,
                test.line,
                &format!("{name} asserts nothing."),
                hint,
            );
        }
    }

    fn check_habits(&mut self, test: &Method) {
        let name = &test.name;
        if regex!(r"^test_?(\d+|it|case|ok|test|foo|bar)?$").is_match(name) {
            let message = format!("The name {name} does not say what is tested.");
            self.report(HABIT, test.line, &message, "Name the behaviour.");
        }
        for SeenHabit { habit, line } in &test.habits {
            let (rule, does, hint) = match habit {
                Habit::Commit => (
                    COMMIT,
                    "commits, so its data would stay in the database",
                    "Remove the commit; self.env.flush_all() writes pending values.",
                ),
                Habit::AlwaysTrue => (
                    HABIT,
                    "has an assertion that is always true",
                    "Assert something of the code's result.",
                ),
                Habit::Branch => (
                    HABIT,
                    "branches, so one side may never be tested",
                    "Write a test for each side.",
                ),
                Habit::Catch => (
                    HABIT,
                    "catches an exception",
                    "Write with self.assertRaises(…).",
                ),
                Habit::Sleep => (HABIT, "sleeps", "Freeze or move the time with freezegun."),
            };
            self.report(rule, *line, &format!("{name} {does}."), hint);
        }
    }
}

/// Whether the test, or a helper that it calls, makes a request or runs a tour.
fn uses_http(suite: &Suite, test: &Method) -> bool {
    let request = regex!(r"url_open|opener|rpc|authenticate|base_url|requests");
    let methods = suite.reached_from(test);
    methods
        .iter()
        .any(|method| method.has_tour || request.is_match(&method.source))
}
