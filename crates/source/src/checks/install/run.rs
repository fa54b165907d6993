//! Runs the rules on a set of modules, in parallel, and relates the findings of one to the others.

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;
use sdd_base::Cancel;

use super::access::audiences;
use super::access::rights::{self, NO_ACCESS};
use super::check::Check;
use super::client::check_client;
use super::manifest::dependencies;
use super::runtime::needs::Needs;
use super::views::shown::Shown;
use super::{
    assets, files, manifest, models, not_checked, python, records, runtime, unloaded_files, views,
};
use crate::addons::{Library, MANIFEST, Place, Scope, World};
use crate::checks::{Finding, Severity, guarded};

/// Whether the finding says that Odoo will not install the module.
pub fn is_refusal(finding: &Finding) -> bool {
    finding.is_error() && finding.rule != NO_ACCESS.id
}

/// The findings of each of these modules, in their order. Run it on the workers.
///
/// A dependency can stop the install too, so it is also checked if `is_unproven` holds for its
/// folder.
pub fn check(
    library: &Library,
    names: &[&str],
    is_unproven: &(dyn Fn(&Path) -> bool + Sync),
    cancel: &Cancel,
) -> Vec<Vec<Finding>> {
    let unproven = unproven_dependencies(library, names, is_unproven);
    let all = [names, &unproven].concat();
    let mut results = check_in_parallel(library, &all, cancel);
    let of_dependencies = results.split_off(names.len());

    for (dependency, findings) in unproven.iter().zip(&of_dependencies) {
        let refusals = findings
            .iter()
            .filter(|finding| is_refusal(finding) && finding.file != MANIFEST);
        let Some(refusal) = refusals.min() else {
            continue;
        };
        for (name, own) in names.iter().zip(&mut results) {
            if library.closure([*name]).contains(dependency) {
                own.push(dependencies::refused_dependency(
                    library, name, dependency, refusal,
                ));
            }
        }
    }
    results
}

fn unproven_dependencies<'n>(
    library: &'n Library,
    names: &[&'n str],
    is_unproven: &dyn Fn(&Path) -> bool,
) -> Vec<&'n str> {
    let all = library.closure(names.iter().copied());
    all.into_iter()
        .filter(|name| !names.contains(name))
        .filter(|name| matches!(library.place(name), Place::Source(dir, _) if is_unproven(dir)))
        .collect()
}

fn check_in_parallel(library: &Library, names: &[&str], cancel: &Cancel) -> Vec<Vec<Finding>> {
    library.load_with_dependencies(names);
    let world = World::of(library, names.iter().copied());
    let check_one = |name: &str| {
        if cancel.has_fired() {
            return Vec::new();
        }
        let mut findings = check_module(&world, name);
        if findings.iter().any(Finding::is_error) {
            let all_modules = library.names();
            downgrade_lucky_errors(library, name, all_modules, &mut findings);
        }
        findings
    };
    names
        .par_iter()
        .with_max_len(1)
        .map(|name| guarded(MANIFEST, || check_one(name)).unwrap_or_else(|failure| vec![failure]))
        .collect()
}

fn check_of<'a>(world: &'a World<'a>, name: &str, bystanders: &[&str]) -> Check<'a> {
    Check::new(Scope::new(world, name, bystanders).expect("a module under check has source"))
}

/// Runs every rule on one module. The two halves have a scope each, so they can run side by side.
fn check_module<'a>(world: &'a World<'a>, name: &str) -> Vec<Finding> {
    let half = |rules: fn(&Check)| {
        let check = check_of(world, name, &[]);
        rules(&check);
        (check.unanswered(), check.into_findings())
    };
    let halves = rayon::join(|| half(check_on_server), || half(check_in_browser));
    let check = check_of(world, name, &[]);
    for (questions, findings) in [halves.0, halves.1] {
        check.add_findings(findings);
        for question in questions {
            check.leave_open(question);
        }
    }
    if check.module.manifest.is_readable() {
        not_checked::report_open_questions(&check);
    }
    check.into_findings()
}

fn check_on_server(check: &Check) {
    let shown = check_install(check);
    if check.module.manifest.is_readable() {
        let needs = check_use(check);
        audiences::check_audiences(check, &shown, &needs);
        files::migrations::check_migrations(check);
        files::catalogs::check_catalogs(check);
    }
}

fn check_in_browser(check: &Check) {
    if check.module.manifest.is_readable() {
        check_client(check);
    }
}

/// The rules that can give an ERROR. It returns what the module's views show.
fn check_install<'a>(check: &Check<'a>) -> Vec<Shown<'a>> {
    manifest::syntax::check_syntax(check);
    if !check.module.manifest.is_readable() {
        return Vec::new();
    }
    manifest::check_manifest(check);
    assets::check_assets(check);
    unloaded_files::check_unloaded_files(check);
    python::check_python(check);
    models::check_models(check);
    files::check_files(check);
    records::check_records(check);
    rights::check_access_rights(check);
    views::check_views(check)
}

/// Code runs when the install is over. By then the modules that install themselves are there too,
/// so a fault that goes away with them is none.
fn check_use<'a>(check: &Check<'a>) -> Needs<'a> {
    let earlier = check.count_of_findings();
    let needs = runtime::check_runtime(check, &|_| true);
    let findings = check.take_findings_from(earlier).into_iter();
    let (mut doubtful, certain): (Vec<_>, _) = findings.partition(runtime::may_be_mended_by_module);
    if !doubtful.is_empty() {
        let library = check.library();
        let name = check.module.name.as_str();
        let companions = library.companions(name);
        let world = World::of(library, companions.iter().copied().chain([name]));
        let later = check_of(&world, name, &companions);
        runtime::check_runtime(&later, &|path| doubtful.iter().any(|one| one.file == path));
        let remaining = later.into_findings();
        doubtful.retain(|one| remaining.iter().any(|other| is_same_fault(one, other)));
    }
    check.add_findings(certain);
    check.add_findings(doubtful);
    needs
}

/// A server has also loaded modules that this one does not declare. An error that goes away with
/// them does not stop the install, but only by luck, so it becomes a warning.
fn downgrade_lucky_errors(
    library: &Library,
    name: &str,
    all_modules: &BTreeSet<String>,
    findings: &mut [Finding],
) {
    let bystanders = library.bystanders(name, all_modules);
    if bystanders.is_empty() {
        return;
    }
    let world = World::of(library, bystanders.iter().copied().chain([name]));
    let with_bystanders = check_of(&world, name, &bystanders);
    check_install(&with_bystanders);
    let remaining = with_bystanders.into_findings();
    for finding in findings {
        if finding.is_error() && !remaining.iter().any(|other| is_same_fault(finding, other)) {
            finding.severity = Severity::Warn;
            finding.message.push_str(
                " It installs only because a module that is not in `depends` happens to be loaded \
                 first.",
            );
        }
    }
}

fn is_same_fault(one: &Finding, other: &Finding) -> bool {
    one.rule == other.rule && one.line == other.line && one.file == other.file
}
