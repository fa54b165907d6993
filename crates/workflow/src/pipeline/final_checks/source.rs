//! The ERRORs and WARNs that a change has brought into a module, and the tests that it has removed.

use std::fs;
use std::path::Path;

use odoo_source::checks::{Finding, Severity};
use sdd_base::AtPath;

use super::removed_tests;
use crate::checkpoint::Packs;
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::evidence::change::{self, Module};
use crate::pipeline::evidence::coverage;
use crate::pipeline::evidence::flaws::{self, Flaws};
use crate::pipeline::spec::Spec;
use crate::pipeline::spec::final_checks::{CheckResult, CheckState};
use crate::sources;

/// `flaws` are those of the whole change.
pub fn check(cx: &Context, spec: &Spec, module: &Module, flaws: &Flaws) -> Result<CheckResult> {
    let mut new = faults_in(cx, spec, &cx.project.root.join(&module.dir))?;
    if !new.is_empty() && module.before.is_some() {
        for old in faults_before(cx, spec, module)? {
            let is_same = |now: &Finding| {
                (now.rule, &now.file, &now.message) == (old.rule, &old.file, &old.message)
            };
            if let Some(index) = new.iter().position(is_same) {
                new.remove(index);
            }
        }
    }
    let mut lines: Vec<_> = new
        .into_iter()
        .map(|finding| finding.under(&module.dir).headline())
        .collect();

    // The closing question has a clause of its own for each serious one.
    let is_asked_anyway =
        |flaw| cx.project.config.security_review_required && flaws::is_serious(flaw);
    for flaw in flaws.new.iter().filter(|flaw| !is_asked_anyway(flaw)) {
        if flaw.finding.severity != Severity::Info
            && Path::new(&flaw.finding.file).starts_with(&module.dir)
        {
            lines.push(flaw.headline());
        }
    }
    let removed_tests = removed_tests::line(&cx.project, spec, module)?;
    let state = match (lines.is_empty(), &removed_tests) {
        (true, None) => {
            return Ok(CheckResult::new(
                CheckState::Passed,
                "No new ERROR or WARN.",
            ));
        }
        (true, Some(_)) => CheckState::Noted,
        (false, _) => CheckState::Failed,
    };
    lines.extend(removed_tests);
    Ok(CheckResult { state, lines })
}

fn faults_in(cx: &Context, spec: &Spec, dir: &Path) -> Result<Vec<Finding>> {
    let request = sources::Request {
        dir,
        version: None,
        spec_version: coverage::target_version(&spec.dir),
    };
    let mut findings = sources::validate(cx, &request)?.findings;
    findings.retain(|finding| finding.severity != Severity::Info);
    Ok(findings)
}

/// The checks read a folder, so the module is written out as the base checkpoint has it.
fn faults_before(cx: &Context, spec: &Spec, module: &Module) -> Result<Vec<Finding>> {
    let scratch = tempfile::tempdir().at("create a folder in", &std::env::temp_dir())?;
    let dir = scratch.path().join(&module.name);
    let packs = Packs::open(&cx.project)?;
    for entry in change::base_tree(&cx.project, spec).under(&module.dir) {
        let path = dir.join(change::path_inside(&module.dir, &entry.path));
        let content = packs
            .bytes(&entry.digest)
            .at("read the checkpoint's copy of", &path)?;
        fs::create_dir_all(path.parent().unwrap_or(&dir)).at("create the folder of", &path)?;
        fs::write(&path, content).at("write", &path)?;
    }
    faults_in(cx, spec, &dir)
}
