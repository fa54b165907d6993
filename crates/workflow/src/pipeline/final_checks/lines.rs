//! Which changed statements of Python the tests have run.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::time::Duration;

use odoo_source::addons;
use sdd_base::text;
use similar::{ChangeTag, TextDiff};

use crate::checkpoint::Packs;
use crate::error::Result;
use crate::pipeline::evidence::change::{self, Module};
use crate::pipeline::spec::Spec;
use crate::pipeline::spec::final_checks::{CheckResult, CheckState};
use crate::project::Project;

/// A file from its module's folder on, as in `shop/models.py`, and a statement's first line.
pub type Statement = (String, u32);

/// The statements of one module's functions that the spec has added or edited.
pub struct Changed {
    /// Each with its file from the project's root.
    statements: BTreeMap<Statement, String>,
}

impl Changed {
    /// `all` has the first and the last line of each statement, by file.
    pub fn of(
        project: &Project,
        spec: &Spec,
        module: &Module,
        all: &BTreeMap<String, Vec<(u32, u32)>>,
    ) -> Result<Self> {
        let base = change::base_tree(project, spec);
        let packs = Packs::open(project)?;
        let mut statements = BTreeMap::new();
        for (file, spans) in all {
            let Some(inside) = file.strip_prefix(&format!("{}/", module.name)) else {
                continue;
            };
            let path = addons::path_in(&module.dir, inside);
            let old = base
                .get(&path)
                .and_then(|entry| packs.bytes(&entry.digest).ok());
            let new = fs::read(project.root.join(&path)).unwrap_or_default();
            let changed = changed_lines(&old.unwrap_or_default(), &new);
            for &(first, last) in spans {
                if changed.range(first..=last).next().is_some() {
                    statements.insert((file.clone(), first), path.clone());
                }
            }
        }
        Ok(Self { statements })
    }

    /// `by_criterion` has what the tests of each criterion have run.
    pub fn judge(
        &self,
        executed: &BTreeSet<Statement>,
        by_criterion: &[(String, BTreeSet<Statement>)],
    ) -> CheckResult {
        if self.statements.is_empty() {
            return CheckResult::new(
                CheckState::Passed,
                "No statement inside a Python function has changed.",
            );
        }
        let mut missed: BTreeMap<&String, Vec<u32>> = BTreeMap::new();
        for (statement, path) in &self.statements {
            if !executed.contains(statement) {
                missed.entry(path).or_default().push(statement.1);
            }
        }
        let mut lines = Vec::new();
        for (id, executed) in by_criterion {
            if !self
                .statements
                .keys()
                .any(|statement| executed.contains(statement))
            {
                lines.push(format!("The test of {id} runs none of the changed Python."));
            }
        }
        for (path, numbers) in missed {
            let noun = if numbers.len() == 1 { "line" } else { "lines" };
            lines.push(format!(
                "No test runs the changed {noun} {} of {path}.",
                text::list(numbers, 30)
            ));
        }
        if lines.is_empty() {
            let count = text::count(self.statements.len(), "changed statement");
            return CheckResult::new(CheckState::Passed, format!("The tests run all of {count}."));
        }
        CheckResult {
            state: CheckState::Noted,
            lines,
        }
    }
}

/// The numbers of the lines in `new` that `old` does not have. Line ends make no difference.
fn changed_lines(old: &[u8], new: &[u8]) -> BTreeSet<u32> {
    let [old, new] = [old, new].map(|bytes| String::from_utf8_lossy(bytes).replace("\r\n", "\n"));
    let diff = TextDiff::configure()
        .timeout(Duration::from_secs(1))
        .diff_lines(&old, &new);
    let inserted = diff
        .iter_all_changes()
        .filter(|line| line.tag() == ChangeTag::Insert);
    inserted
        .filter_map(|line| u32::try_from(line.new_index()? + 1).ok())
        .collect()
}
