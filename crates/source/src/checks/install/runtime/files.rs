//! Reads the module's Python files and its tests, one function after another.

use std::sync::Arc;

use rayon::prelude::*;

use super::needs::Needs;
use super::site::Site;
use super::{deprecations, readings};
use crate::addons::file::{Broken, Language, Text};
use crate::addons::{Module, files_of, python, typing};
use crate::checks::install::check::{At, Check};
use crate::checks::install::python::syntax::SYNTAX;

/// So many files are parsed side by side, and held at once.
const FILES_AT_ONCE: usize = 16;

struct CodeFile {
    path: String,
    /// Its place among the module's scripts. `None` for a test.
    script: Option<usize>,
}

/// Gives what the module's methods need of their caller's rights.
pub fn check_code<'a>(check: &Check<'a>) -> Needs<'a> {
    let module = check.module;
    let mut needs = Needs::default();
    for script in &module.scripts {
        deprecations::check_imported(check, script);
    }
    for files in code_files(module).chunks(FILES_AT_ONCE) {
        let parse = |file: &CodeFile| {
            let text = text_of(module, file)?;
            Ok((python::tree(&text)?, text))
        };
        let parsed: Vec<Result<_, Broken>> = files.par_iter().map(parse).collect();
        for (file, parsed) in files.iter().zip(parsed) {
            let (tree, text) = match parsed {
                Ok(parsed) => parsed,
                Err(broken) => {
                    report_broken_test(check, file, &broken);
                    continue;
                }
            };
            let definitions = module.definitions.iter();
            let own: Vec<_> = definitions
                .filter(|one| Some(one.file) == file.script)
                .collect();
            let site = Site::file(check, &text, &file.path);
            typing::units_of(check, &text, tree.suite(), &own, &mut |unit| {
                readings::check_unit(&site, &unit);
                needs.add(&site, &unit);
            });
        }
    }
    needs
}

fn code_files(module: &Module) -> Vec<CodeFile> {
    let mut files = Vec::new();
    for (index, script) in module.scripts.iter().enumerate() {
        if script.file.broken.is_none() {
            let path = script.path.clone();
            let script = Some(index);
            files.push(CodeFile { path, script });
        }
    }
    for name in files_of(&module.dir.join("tests"), &|_| false) {
        let path = format!("tests/{name}");
        if name.ends_with(".py") && module.scripts.iter().all(|script| script.path != path) {
            files.push(CodeFile { path, script: None });
        }
    }
    files
}

fn text_of(module: &Module, file: &CodeFile) -> Result<Arc<Text>, Broken> {
    match file.script {
        Some(index) => Ok(Arc::clone(&module.scripts[index].file.text)),
        None => Text::read(&module.dir.join(&file.path), Language::Python).map(Arc::new),
    }
}

fn report_broken_test(check: &Check, file: &CodeFile, broken: &Broken) {
    if broken.is_refused {
        let at = At::new(&file.path, broken.line).tolerated();
        let message = format!("Python cannot read {}: {}.", file.path, broken.why);
        check.report(
            SYNTAX,
            at,
            message,
            "Correct this line, or no test of the module runs.",
        );
    } else {
        check.report_not_read(&file.path, broken);
    }
}
