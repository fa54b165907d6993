//! A module's tests, as written under `tests/`.

mod file;
mod method;

use std::path::Path;

pub use file::{Class, File};
pub use method::{Call, Habit, Method, SeenHabit};
use rayon::prelude::*;

use super::folders::files_of;
use super::workers::on_workers;

/// The calls of so many helpers are followed from one test.
const MAX_HELPERS: usize = 200;

/// Methods of Odoo's test classes that are known to assert nothing.
const NEVER_ASSERT: [&str; 12] = [
    "subTest",
    "patch",
    "addCleanup",
    "startPatcher",
    "ref",
    "browse_ref",
    "authenticate",
    "url_open",
    "with_user",
    "skipTest",
    "setUp",
    "logout",
];

/// Every Python file under a module's `tests/`, whether or not Odoo would import it.
///
/// Helpers are matched by name alone, across all the files. So a test may be taken to reach a
/// helper that it does not call, but it never misses one of the suite's own.
pub struct Suite {
    pub files: Vec<File>,
}

impl Suite {
    /// `dir` is the module's folder.
    pub fn read(dir: &Path) -> Self {
        let module = dir.file_name().unwrap_or_default().to_string_lossy();
        let paths: Vec<_> = files_of(&dir.join("tests"), &|_| true)
            .into_iter()
            .filter(|path| path.ends_with(".py"))
            .map(|path| format!("tests/{path}"))
            .collect();
        let read = |path| File::read(dir, &module, path);
        let files = on_workers(|| paths.into_par_iter().map(read).collect());
        Self { files }
    }

    pub fn classes(&self) -> impl Iterator<Item = (&File, &Class)> {
        self.files
            .iter()
            .flat_map(|file| file.classes.iter().map(move |class| (file, class)))
    }

    pub fn tests(&self) -> impl Iterator<Item = (&File, &Class, &Method)> {
        self.classes().flat_map(|(file, class)| {
            let tests = class.methods.iter().filter(|method| method.is_test());
            tests.map(move |test| (file, class, test))
        })
    }

    fn methods_named<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'s Method> {
        let all = self.files.iter().flat_map(File::methods_and_functions);
        all.filter(move |method| method.name == name)
    }

    /// The method, and the suite's own helpers that it calls.
    pub fn reached_from<'s>(&'s self, method: &'s Method) -> Vec<&'s Method> {
        let mut reached = vec![method];
        for next in 0..MAX_HELPERS {
            let Some(&caller) = reached.get(next) else {
                break;
            };
            let calls = caller.calls.iter();
            for helper in calls.flat_map(|call| self.methods_named(&call.name)) {
                if !reached.iter().any(|known| std::ptr::eq(*known, helper)) {
                    reached.push(helper);
                }
            }
        }
        reached
    }

    /// Whether it can fail by an assertion: its own, a helper's, or perhaps one in a helper of
    /// another module.
    pub fn may_assert(&self, test: &Method) -> bool {
        self.reached_from(test).iter().any(|method| {
            let mut calls = method.calls.iter();
            method.has_real_assertion() || calls.any(|call| self.may_assert_elsewhere(call, test))
        })
    }

    /// Whether a call may run a method of another module that asserts.
    fn may_assert_elsewhere(&self, call: &Call, test: &Method) -> bool {
        if !call.is_method || NEVER_ASSERT.contains(&call.name.as_str()) {
            return false;
        }
        // A test that calls its own name runs the test that it overrides.
        call.name == test.name || self.methods_named(&call.name).next().is_none()
    }
}
