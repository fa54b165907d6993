//! Tests that Odoo would not run, or that could not fail.

use std::path::Path;

use sdd_base::text::regex;

use super::{Finding, rules};
use crate::addons::manifest::Manifest;
use crate::addons::suite::{Class, File, Habit, Method, Suite};

rules! {
    NONE = Warn "tests-missing": "The module has no `tests/`, or no test in it.";
    pub BROKEN = Error "test-import": "A test file that does not compile, or an import of a file that is not there.";
    NOT_RUN = Error "test-not-run": "Tests that Odoo never finds: no `__init__.py`, a file that it does not import, functions outside a class, or a class that is no Odoo test case.";
    NO_ASSERTION = Error "test-no-assertion": "A test that is empty, or asserts nothing itself or through a helper.";
    COMMIT = Error "test-commit": "A commit of the test's cursor, whose data would stay.";
    STUB = Warn "test-stub": "A test that only raises `NotImplementedError`.";
    HABIT = Warn "test-weak": "An assertion that is always true, `if`/`else`, `try` without `assertRaises`, a sleep, or a name that says nothing.";
    BASE = Warn "test-base": "`SavepointCase` from Odoo 17 on, or an `HttpCase` that makes no request and runs no tour.";
    pub UNCOVERED = Warn "criterion-untested": "An acceptance criterion that no test names.";
}

fn stem(file: &File) -> &str {
    file.dotted.rsplit('.').next().unwrap_or_default()
}

/// The files that importing `tests` imports.
fn imported(suite: &Suite) -> Vec<&File> {
    let mut reached: Vec<_> = suite
        .files
        .iter()
        .filter(|file| file.path == "tests/__init__.py")
        .collect();
    let mut at = 0;
    while let Some(file) = reached.get(at).copied() {
        for import in &file.imports {
            let whole = format!(
                "{}.{}.",
                import.module,
                import.name.as_deref().unwrap_or_default()
            );
            let is_new = |other: &&File| {
                whole.starts_with(&format!("{}.", other.dotted))
                    && !reached.iter().any(|known| known.path == other.path)
            };
            reached.extend(suite.files.iter().filter(is_new).collect::<Vec<_>>());
        }
        at += 1;
    }
    reached
}

/// Whether Odoo takes the class for a test case. A base in another module is taken to be one.
fn is_case(suite: &Suite, class: &Class, hops: u32) -> bool {
    class.bases.iter().any(|base| {
        let name = base.rsplit('.').next().unwrap_or_default();
        match suite.classes().find(|(_, other)| {
            other.name == name && !std::ptr::eq(*other, class) && !base.starts_with("odoo.tests")
        }) {
            Some((_, parent)) => {
                hops == 0
                    || is_case(suite, parent, hops - 1)
                    || class.is_tagged && !parent.bases.is_empty()
            }
            // Odoo selects tests by their tags, which a plain `unittest` case lacks.
            None => !base.starts_with("unittest.") || class.is_tagged,
        }
    })
}

pub fn check(dir: &Path, suite: &Suite, manifest: Option<&Manifest>) -> Vec<Finding> {
    let mut findings = Vec::new();
    if suite.tests().next().is_none() && suite.files.iter().all(|file| file.broken.is_none()) {
        findings.push(Finding::new(
            NONE,
            "tests",
            0,
            "The module has no tests.",
            "operation=scaffold starts one for each criterion of a spec.",
        ));
    }
    let reached = imported(suite);
    if reached.is_empty() && suite.tests().next().is_some() {
        findings.push(Finding::new(
            NOT_RUN,
            "tests/__init__.py",
            0,
            "There is no tests/__init__.py, so Odoo runs no test.",
            "Create it, with from . import test_… for each file.",
        ));
    }
    for file in &suite.files {
        let is_reached = reached.is_empty()
            || reached
                .iter()
                .any(|known| known.path == file.path || known.broken.is_some());
        of_file(dir, suite, file, is_reached, &mut findings);
        for class in &file.classes {
            of_class(
                suite,
                file,
                class,
                manifest.and_then(Manifest::series),
                &mut findings,
            );
        }
    }
    findings.sort();
    findings
}

fn is_base(suite: &Suite, class: &Class) -> bool {
    let derives = |other: &Class| {
        !std::ptr::eq(other, class)
            && other
                .bases
                .iter()
                .any(|base| base.rsplit('.').next() == Some(&class.name))
    };
    // Other modules derive from these.
    regex!("Mixin|Common|Base|Abstract").is_match(&class.name)
        || suite.classes().any(|(_, other)| derives(other))
}

fn of_file(dir: &Path, suite: &Suite, file: &File, is_reached: bool, findings: &mut Vec<Finding>) {
    let mut report = |rule, line, message: String, hint: String| {
        findings.push(Finding::new(rule, &file.path, line, message, hint))
    };
    match &file.broken {
        Some(broken) if broken.is_refused && is_reached => {
            return report(
                BROKEN,
                broken.line,
                format!("Python cannot read it: {}.", broken.why),
                "Correct this line.".into(),
            );
        }
        Some(broken) => return findings.push(Finding::not_read(&file.path, broken)),
        None => {}
    }
    let package = file.dotted.split(".tests").next().unwrap_or_default();
    let exists = |dotted: &str| {
        dotted.strip_prefix(package).is_some_and(|rest| {
            let path = dir.join(rest.trim_start_matches('.').replace('.', "/"));
            path.is_dir() || path.with_extension("py").is_file()
        })
    };
    for import in file.imports.iter().filter(|import| {
        !import.is_guarded && is_reached && import.module.starts_with(&format!("{package}."))
    }) {
        let child = import
            .name
            .as_ref()
            .filter(|name| import.module == file.dotted && *name != "*")
            .map(|name| format!("{}.{name}", import.module));
        if let Some(missing) =
            Some(child.unwrap_or_else(|| import.module.clone())).filter(|dotted| !exists(dotted))
        {
            report(
                BROKEN,
                import.line,
                format!(
                    "There is no file {}.py.",
                    missing[package.len() + 1..].replace('.', "/")
                ),
                "Create it, or remove the import.".into(),
            );
        }
    }
    let has_tests = file.classes.iter().any(|class| {
        class.methods.iter().any(Method::is_test)
            && !is_base(suite, class)
            && is_case(suite, class, 8)
    });
    match (
        stem(file).starts_with("test_"),
        file.path.matches('/').count() == 1,
    ) {
        (true, true) if has_tests && !is_reached => {
            report(
                NOT_RUN,
                0,
                "tests/__init__.py does not import this file, so Odoo never runs it.".into(),
                format!("Add from . import {}.", stem(file)),
            );
        }
        (true, true)
            if file.classes.is_empty()
                && let Some(function) = file
                    .functions
                    .iter()
                    .find(|function| function.is_test() && !function.source.starts_with('@')) =>
        {
            report(
                NOT_RUN,
                function.line,
                "Odoo runs no test function outside a class.".into(),
                "Make it a method of a TransactionCase.".into(),
            );
        }
        (false, true) if has_tests && stem(file) != "tests" => {
            let finding = Finding::new(
                NOT_RUN,
                &file.path,
                0,
                "Odoo runs only the files whose name starts with test_.",
                "Rename it, unless its tests are only to be inherited.",
            );
            findings.push(Finding {
                severity: super::Severity::Warn,
                ..finding
            });
        }
        _ => {}
    }
}

fn of_class(
    suite: &Suite,
    file: &File,
    class: &Class,
    series: Option<u32>,
    findings: &mut Vec<Finding>,
) {
    let mut report = |rule, line, message: String, hint: &str| {
        findings.push(Finding::new(rule, &file.path, line, message, hint))
    };
    let (tests, has_base) = (
        class.methods.iter().filter(|method| method.is_test()),
        |name: &str| {
            class
                .bases
                .iter()
                .any(|base| base.ends_with(&format!(".{name}")))
        },
    );
    if has_base("SavepointCase") && series.is_some_and(|series| series >= 17) {
        report(
            BASE,
            class.line,
            "SavepointCase is gone from Odoo 17 on.".into(),
            "Derive from TransactionCase.",
        );
    }
    if tests.clone().next().is_none() || !stem(file).starts_with("test_") {
        return;
    }
    let is_inherited = is_base(suite, class);
    if !is_case(suite, class, 8) && !is_inherited {
        return report(
            NOT_RUN,
            class.line,
            format!(
                "{} is no Odoo test case, so its tests never run.",
                class.name
            ),
            "Derive it from odoo.tests.TransactionCase.",
        );
    }
    let uses_http = |method: &Method| {
        suite.reached_from(method).iter().any(|one| {
            one.has_tour
                || regex!(r"url_open|opener|rpc|authenticate|base_url|requests")
                    .is_match(&one.source)
        })
    };
    if has_base("HttpCase")
        && class.bases.len() == 1
        && !is_inherited
        && !tests.clone().any(|test| test.is_stub || uses_http(test))
    {
        report(
            BASE,
            class.line,
            format!(
                "{} is an HttpCase, and makes no request and runs no tour.",
                class.name
            ),
            "Call start_tour, or derive from the faster TransactionCase.",
        );
    }
    // An empty override switches off an inherited test, and a base class leaves one for its heirs to fill.
    let may_be_empty = is_inherited
        || class
            .bases
            .iter()
            .any(|base| !base.starts_with("odoo.tests"));
    for test in tests.filter(|test| !test.is_skipped) {
        let name = &test.name;
        if test.is_stub {
            report(
                STUB,
                test.line,
                format!("{name} is a stub."),
                "Write the test.",
            );
            continue;
        }
        if test.is_empty && !may_be_empty {
            report(
                NO_ASSERTION,
                test.line,
                format!("{name} is empty."),
                "Write the test, or remove it.",
            );
        } else if !test.is_empty && !is_inherited && test.assertions == 0 && !suite.may_assert(test)
        {
            report(
                NO_ASSERTION,
                test.line,
                format!("{name} asserts nothing."),
                "Assert what must be true after it.",
            );
        }
        if regex!(r"^test_?(\d+|it|case|ok|test|foo|bar)?$").is_match(name) {
            report(
                HABIT,
                test.line,
                format!("The name {name} does not say what is tested."),
                "Name the behaviour.",
            );
        }
        for (habit, line) in &test.habits {
            let (rule, what, hint) = match habit {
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
            report(rule, *line, format!("{name} {what}."), hint);
        }
    }
}
