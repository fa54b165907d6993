//! Migration scripts, which Odoo finds by their folder and runs during an upgrade.

use odoo_facts::changes;
use ruff_python_ast::{Stmt, StmtFunctionDef};
use ruff_text_size::Ranged;
use sdd_base::text::regex;

use crate::addons::file::{Language, Text};
use crate::addons::files_of;
use crate::addons::python::{self, blocks};
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// No manifest lists a migration script, and an install does not run it. So its faults show
    /// only when a database that has the older version is upgraded, and then they stop the upgrade.
    /// Odoo calls `migrate(cr, version)` with a cursor, and from Odoo 18 on it refuses other names
    /// for the two. Under openupgradelib's decorator, `(env, version)` is right.
    ///
    /// # Example
    ///
    /// ```python
    /// def migrate(env, version):
    ///     env["library.book"].search([]).write({"state": "shelved"})
    /// ```
    ///
    /// # Fix
    ///
    /// ```python
    /// def migrate(cr, version):
    ///     env = api.Environment(cr, SUPERUSER_ID, {})
    /// ```
    MIGRATION = Warn "migration-script": "A migration script that Odoo cannot run.";
}

pub fn check_migrations(check: &Check) {
    for folder in ["migrations", "upgrades"] {
        for path in files_of(&check.module.dir.join(folder), &|_| true) {
            let found =
                regex!(r"^(?:(\d\d)\.\d+\.)?[\d.]+/(?:pre|post|end)-[^/]*\.py$").captures(&path);
            // A script for an older series was written for that Odoo.
            let is_current = |series: regex::Match| series.as_str().parse() == Ok(check.version);
            if found.is_some_and(|found| found.get(1).is_none_or(is_current)) {
                check_script(check, &format!("{folder}/{path}"));
            }
        }
    }
}

fn check_script(check: &Check, path: &str) {
    let read = Text::read(&check.module.dir.join(path), Language::Python);
    let (parsed, text) = match read.and_then(|text| Ok((python::tree(&text)?, text))) {
        Ok(both) => both,
        Err(broken) if broken.is_refused => {
            let message = format!("Python cannot read this script: {}.", broken.why);
            let hint = "Correct this line, and save the file as UTF-8.";
            return check.report(MIGRATION, At::new(path, broken.line), message, hint);
        }
        Err(broken) => return check.report_not_read(path, &broken),
    };
    let hint = "Write `def migrate(cr, version):`. For an environment, add `env = \
                api.Environment(cr, SUPERUSER_ID, {})`.";
    match find_migrate(parsed.suite()) {
        Some(function) if has_wrong_parameters(function, check.version) => {
            let written = &text.content[function.parameters.range()];
            let message = format!("Odoo calls migrate(cr, version), and this one takes {written}.");
            check.report(
                MIGRATION,
                At::new(path, text.line(function.name.start())),
                message,
                hint,
            );
        }
        // It may be imported, or made by a call.
        None if !regex!(r"\bimport\b.*(\bmigrate\b|\*)|(?m)^migrate\s*=")
            .is_match(&text.content) =>
        {
            check.report(
                MIGRATION,
                At::new(path, 1),
                "This script has no function `migrate`.",
                hint,
            );
        }
        _ => {}
    }
}

fn find_migrate(body: &[Stmt]) -> Option<&StmtFunctionDef> {
    body.iter().find_map(|stmt| match stmt {
        Stmt::FunctionDef(function) => (function.name.as_str() == "migrate").then_some(function),
        other => blocks(other).into_iter().find_map(find_migrate),
    })
}

fn has_wrong_parameters(function: &StmtFunctionDef, version: u32) -> bool {
    let parameters = function.parameters.iter();
    let names: Vec<_> = parameters
        .map(|parameter| parameter.name().as_str())
        .collect();
    if !function.decorator_list.is_empty() {
        false
    } else if changes::MIGRATE_NAMES_ARE_CHECKED.has(version) {
        !matches!(names[..], ["cr" | "_cr", "version" | "_version"])
    } else {
        matches!(names[..], [] | [_] | ["env", ..]) && function.parameters.vararg.is_none()
    }
}
