//! Reads the module's Python files and its tests, one function after another.

use std::sync::Arc;

use rayon::prelude::*;
use ruff_python_ast::Stmt;
use sdd_base::text::regex;

use super::helpers::Helpers;
use super::needs::Needs;
use super::site::Site;
use super::{deprecations, members, readings};
use crate::addons::file::{Broken, Language, Text};
use crate::addons::python::has_word;
use crate::addons::{Module, Script, files_of, python, typing};
use crate::checks::install::check::{At, Check};
use crate::checks::install::python::syntax::SYNTAX;

/// So many files are parsed side by side, and held at once.
const FILES_AT_ONCE: usize = 16;

struct CodeFile {
    path: String,
    text: Arc<Text>,
    /// Its place among the module's scripts. `None` for a test.
    script: Option<usize>,
}

/// Gives what the module's methods need of their caller's rights.
pub fn check_code<'a>(check: &Check<'a>, is_wanted: &dyn Fn(&str) -> bool) -> Needs<'a> {
    let module = check.module;
    let mut needs = Needs::default();
    for script in &module.scripts {
        deprecations::check_imported(check, script);
    }
    let mut all = script_files(module);
    all.extend(test_files(check));
    all.retain(|file| is_wanted(&file.path));
    for files in all.chunks(FILES_AT_ONCE) {
        let trees: Vec<_> = files
            .par_iter()
            .map(|file| python::tree(&file.text))
            .collect();
        for (file, tree) in files.iter().zip(trees) {
            match tree {
                Ok(tree) => check_file(check, file, tree.suite(), &mut needs),
                Err(broken) => report_broken_test(check, &file.path, &broken),
            }
        }
    }
    needs
}

fn check_file<'a>(check: &Check<'a>, file: &CodeFile, body: &[Stmt], needs: &mut Needs<'a>) {
    let definitions = check.module.definitions.iter();
    let own: Vec<_> = definitions
        .filter(|one| Some(one.file) == file.script)
        .collect();
    let site = Site::file(check, &file.text, &file.path);
    let mut helpers = Helpers::default();
    typing::units_of(check, &file.text, body, &own, &mut |unit| {
        helpers.add(&unit);
        readings::check_unit(&site, &unit);
        needs.add(&site, &unit);
    });
    helpers.check(&site);
    if let Some(index) = file.script {
        members::check_datetime(&site, &check.module.scripts[index], body);
    }
}

fn script_files(module: &Module) -> Vec<CodeFile> {
    let scripts = module.scripts.iter().enumerate();
    let readable = scripts.filter(|(_, script)| script.file.broken.is_none());
    let as_file = |(index, script): (usize, &Script)| CodeFile {
        path: script.path.clone(),
        text: Arc::clone(&script.file.text),
        script: Some(index),
    };
    readable.map(as_file).collect()
}

/// The test files that Odoo runs, and the helpers beside them.
fn test_files(check: &Check) -> Vec<CodeFile> {
    let module = check.module;
    let mut files = Vec::new();
    for name in files_of(&module.dir.join("tests"), &|_| false) {
        let path = format!("tests/{name}");
        if !name.ends_with(".py") || module.scripts.iter().any(|script| script.path == path) {
            continue;
        }
        match Text::read(&module.dir.join(&path), Language::Python) {
            Ok(text) => files.push(CodeFile {
                path,
                text: Arc::new(text),
                script: None,
            }),
            Err(broken) => report_broken_test(check, &path, &broken),
        }
    }
    // Tests that load models of their own see other fields and values than the module has.
    let model = regex!(r"(?m)^\s*class \w+\(.*models\.\w*Model\b");
    if files.iter().any(|file| model.is_match(&file.text.content)) {
        check.leave_open("its tests, which load models of their own".to_owned());
        return Vec::new();
    }
    let init = files.iter().find(|file| file.path == "tests/__init__.py");
    let imports = init.map(|init| Arc::clone(&init.text)).unwrap_or_default();
    let lines = || {
        imports
            .content
            .lines()
            .filter(|line| !line.trim_start().starts_with('#'))
    };
    files.retain(|file| {
        let stem = file
            .path
            .trim_start_matches("tests/")
            .trim_end_matches(".py");
        !stem.starts_with("test_") || lines().any(|line| has_word(line, stem))
    });
    files
}

fn report_broken_test(check: &Check, path: &str, broken: &Broken) {
    if broken.is_refused {
        let at = At::new(path, broken.line).tolerated();
        let message = format!("Python cannot read {path}: {}.", broken.why);
        check.report(
            SYNTAX,
            at,
            message,
            "Correct this line, or no test of the module runs.",
        );
    } else {
        check.report_not_read(path, broken);
    }
}
