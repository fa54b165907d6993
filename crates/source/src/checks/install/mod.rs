//! Whether Odoo will install a module. Each file follows one part of Odoo's loader to the places where it raises.

mod access;
mod actions;
mod assets;
mod code;
mod domains;
mod fields;
mod files;
mod grammar;
mod manifest;
mod models;
mod names;
mod python;
mod records;
mod values;
mod views;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::OnceLock;

use rayon::prelude::*;
use sdd_base::{Cancel, text};

use super::{Finding, Rule, Severity, guarded, rules};
use crate::addons::data::Record;
use crate::addons::{Library, MANIFEST, Place, Scope, World};

rules! {
    pub NO_MANIFEST = Error "manifest-missing": "The folder is no module and holds none.";
    pub NOT_CHECKED = Info "not-checked": "Names that neither source nor the instance could confirm.";
}

pub const ALL_RULES: &[&[&Rule]] = &[
    RULES,
    manifest::RULES,
    assets::RULES,
    python::RULES,
    models::RULES,
    fields::RULES,
    files::RULES,
    names::RULES,
    records::RULES,
    values::RULES,
    domains::RULES,
    code::RULES,
    access::RULES,
    actions::RULES,
    views::RULES,
    views::arch::RULES,
    views::attributes::RULES,
    views::qweb::RULES,
    views::schema::RULES,
];

/// A place in the module.
#[derive(Clone, Copy)]
struct At<'a> {
    file: &'a str,
    line: u32,
    /// A fault here does not stop the install.
    is_soft: bool,
}

impl<'a> At<'a> {
    fn new(file: &'a str, line: u32) -> Self {
        Self {
            file,
            line,
            is_soft: false,
        }
    }

    /// Odoo installs a module whose demo data fails, without that data.
    fn of(record: Record<'a>) -> Self {
        Self::new(&record.file.path, record.line()).soft_unless(!record.file.is_demo)
    }

    fn line(self, line: u32) -> Self {
        Self { line, ..self }
    }

    fn soft(self) -> Self {
        self.soft_unless(false)
    }

    fn soft_unless(self, is_refused: bool) -> Self {
        Self {
            is_soft: self.is_soft || !is_refused,
            ..self
        }
    }
}

/// One module under check.
struct Check<'a> {
    scope: Scope<'a>,
    findings: RefCell<Vec<Finding>>,
}

impl<'a> std::ops::Deref for Check<'a> {
    type Target = Scope<'a>;

    fn deref(&self) -> &Scope<'a> {
        &self.scope
    }
}

impl Check<'_> {
    fn report(&self, rule: &Rule, at: At, message: impl AsRef<str>, hint: impl AsRef<str>) {
        let finding = Finding::new(rule, at.file, at.line, message, hint);
        self.findings.borrow_mut().push(if at.is_soft {
            finding.at_most(Severity::Warn)
        } else {
            finding
        });
    }

    fn run(self) -> Vec<Finding> {
        self.manifest();
        if self.module.manifest.is_readable() {
            self.assets();
            self.python();
            self.models();
            self.files();
            self.records();
            self.views();
            self.access();
            self.open_questions();
        }
        self.findings.into_inner()
    }

    fn open_questions(&self) {
        let (open, unread) = (self.unanswered(), self.unread().collect::<Vec<_>>());
        if open.is_empty() && unread.is_empty() {
            return;
        }
        let (why, hint) = match unread.is_empty() {
            true => (
                String::new(),
                "Only an install shows these. Odoo's source in communityRepoPath answers more than an instance does.",
            ),
            false => (
                format!(
                    " There is no source of {}, nor an instance that has it installed.",
                    text::list(unread, 6)
                ),
                "Set communityRepoPath (and enterpriseRepoPath) with odoo_config, or have the person grant an instance.",
            ),
        };
        let what = if open.is_empty() {
            "what it takes from its dependencies".to_owned()
        } else {
            text::list(&open, 8)
        };
        self.report(
            NOT_CHECKED,
            At::new(MANIFEST, 1),
            format!("Not checked: {what}.{why}"),
            hint,
        );
    }
}

fn pass<'a>(world: &'a World<'a>, name: &str, bystanders: &[&str]) -> Vec<Finding> {
    let scope = Scope::new(world, name, bystanders).expect("a module under check has source");
    Check {
        scope,
        findings: RefCell::default(),
    }
    .run()
}

/// Odoo also has loaded modules that this one does not declare. What only they save is no refusal, but it is luck.
fn with_bystanders(
    library: &Library,
    name: &str,
    strict: Vec<Finding>,
    known: &BTreeSet<String>,
) -> Vec<Finding> {
    let bystanders = library.bystanders(name, known);
    if bystanders.is_empty() {
        return strict;
    }
    let world = World::of(library, bystanders.iter().copied().chain([name]));
    let lenient = pass(&world, name, &bystanders);
    let stands = |finding: &Finding| {
        lenient.iter().any(|other| {
            (other.rule, other.line, &other.file) == (finding.rule, finding.line, &finding.file)
        })
    };
    let soften = |finding: Finding| match finding.is_error() && !stands(&finding) {
        true => Finding {
            severity: Severity::Warn,
            message: format!(
                "{} It installs only because a module that is not in `depends` happens to be loaded first.",
                finding.message
            ),
            ..finding
        },
        false => finding,
    };
    strict.into_iter().map(soften).collect()
}

pub fn is_refusal(finding: &Finding) -> bool {
    finding.is_error() && finding.rule != access::NO_ACCESS.id
}

/// The findings of each of these modules, in their order. Run it on the workers.
///
/// Those of their dependencies for whose folder `is_unproven` holds are checked too, as they can stop the install.
pub fn check(
    library: &Library,
    names: &[&str],
    is_unproven: &(dyn Fn(&Path) -> bool + Sync),
    cancel: &Cancel,
) -> Vec<Vec<Finding>> {
    let is_extra = |name: &&str| {
        !names.contains(name)
            && matches!(library.place(name), Place::Source(dir, _) if is_unproven(dir))
    };
    let all: Vec<_> = names
        .iter()
        .copied()
        .chain(
            library
                .closure(names.iter().copied())
                .into_iter()
                .filter(is_extra),
        )
        .collect();
    library.load_with_dependencies(&all);
    let (world, known) = (World::of(library, all.iter().copied()), OnceLock::new());
    let one = |name: &str| {
        let findings = if cancel.has_fired() {
            Vec::new()
        } else {
            pass(&world, name, &[])
        };
        match findings.iter().any(Finding::is_error) {
            true => with_bystanders(
                library,
                name,
                findings,
                known.get_or_init(|| library.names()),
            ),
            false => findings,
        }
    };
    let mut results: Vec<_> = all
        .par_iter()
        .with_max_len(1)
        .map(|name| guarded(MANIFEST, || one(name)).unwrap_or_else(|failure| vec![failure]))
        .collect();
    for (dependency, findings) in all[names.len()..]
        .iter()
        .zip(results.split_off(names.len()))
    {
        let Some(first) = findings
            .iter()
            .filter(|finding| is_refusal(finding) && finding.file != MANIFEST)
            .min()
        else {
            continue;
        };
        for (name, own) in names
            .iter()
            .zip(&mut results)
            .filter(|(name, _)| library.closure([**name]).contains(dependency))
        {
            let line = library
                .loaded(name)
                .map_or(1, |module| module.manifest.line_of("depends"));
            let message = format!(
                "The dependency {dependency} will not install. At its {}:{}: {}",
                first.file, first.line, first.message
            );
            own.push(Finding::new(
                manifest::DEPENDENCY,
                MANIFEST,
                line,
                message,
                format!("Run odoo_validate on {dependency}, and fix that first."),
            ));
        }
    }
    results
}
