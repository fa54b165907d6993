//! `odoo-sdd check`: runs the checks on each selected folder, and gathers one report.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use odoo_source::addons::{self, Cache};
use odoo_source::checks::security::{self, Flaw};
use odoo_source::checks::surroundings::Surroundings;
use odoo_source::checks::validation::{self, Request, Validation};
use odoo_source::checks::{Finding, install};
use rayon::prelude::*;
use sdd_base::disk::slashed;
use sdd_base::{Cancel, Refusal, refuse};

use crate::arguments::{CheckOptions, Kind};
use crate::report::{Basis, Report, Suppressed};
use crate::selection::Selection;

/// The rule's own hint names the plugin's settings, which this command does not read.
const NOT_CHECKED_HINT: &str = "Give Odoo's source, and each other folder of addons that the \
    module depends on, with --odoo. What is left then shows only in an install.";

struct Run<'a> {
    options: &'a CheckOptions,
    selection: &'a Selection,
    cache: &'a Cache,
}

pub fn run(options: &CheckOptions) -> Result<Report, Refusal> {
    let selection = Selection::of(options)?;
    // The process ends after the report, so freeing what was parsed would only delay that.
    let cache = ManuallyDrop::new(Cache::default());
    let run = Run {
        options,
        selection: &selection,
        cache: &cache,
    };
    let mut report = Report {
        current_dir: selection.current_dir.clone(),
        skipped_files: selection
            .stray_files
            .iter()
            .map(|file| run.shown(file))
            .collect(),
        ..Report::default()
    };
    for (folder, modules) in &selection.folders {
        run.check_folder(folder, modules, &mut report)?;
    }
    report
        .findings
        .sort_by(|a, b| (&a.file, a.line, a).cmp(&(&b.file, b.line, b)));
    // Both kinds of check report a file that cannot be read.
    report.findings.dedup();
    Ok(report)
}

impl Run<'_> {
    fn check_folder(
        &self,
        folder: &Path,
        modules: &[PathBuf],
        report: &mut Report,
    ) -> Result<(), Refusal> {
        let validate = || {
            self.options
                .wants(Kind::Install)
                .then(|| self.validate(folder, modules))
        };
        let scan = || {
            self.options
                .wants(Kind::Security)
                .then(|| scan(folder, modules))
        };
        let (validation, flaws) = addons::on_workers(|| rayon::join(validate, scan));

        report.modules += modules.len();
        if let Some(validation) = validation {
            self.add_validation(folder, validation?, report);
        }
        for flaw in flaws.into_iter().flatten() {
            let finding = self.placed(folder, flaw.finding);
            match flaw.excuse {
                Some(reason) => report.suppressed.push(Suppressed { finding, reason }),
                None => report.findings.push(finding),
            }
        }
        Ok(())
    }

    fn validate(&self, folder: &Path, modules: &[PathBuf]) -> Result<Validation, Refusal> {
        let surroundings = Surroundings {
            root: self.selection.project_of(folder),
            odoo_folders: self.selection.odoo_folders.clone(),
            cache: self.cache,
        };
        let request = Request {
            dir: folder,
            modules,
            neighbours: Some(folder),
            version: self.options.odoo_version,
            spec_version: None,
            server: None,
        };
        let validation = validation::validate(&surroundings, &request, &Cancel::default())?;
        if let Some(other) = validation.other_source
            && !self.options.sources.is_empty()
        {
            refuse!(
                "--odoo-version is {}, but the source is Odoo {other}. Give the source of that \
                 version, or leave out one of the two.",
                validation.version
            );
        }
        Ok(validation)
    }

    fn add_validation(&self, folder: &Path, validation: Validation, report: &mut Report) {
        let basis = Basis {
            version: validation.version,
            origin: validation.version_origin,
            used_source: validation.used_source,
        };
        if !report.bases.contains(&basis) {
            report.bases.push(basis);
        }
        for mut finding in validation.findings {
            if finding.rule == install::NOT_CHECKED.id {
                NOT_CHECKED_HINT.clone_into(&mut finding.hint);
            }
            report.findings.push(self.placed(folder, finding));
        }
    }

    /// The finding, whose path starts at `folder`, with the path that the report shows.
    fn placed(&self, folder: &Path, finding: Finding) -> Finding {
        let file = self.shown(&folder.join(&finding.file));
        Finding { file, ..finding }
    }

    fn shown(&self, path: &Path) -> String {
        slashed(
            path.strip_prefix(&self.selection.current_dir)
                .unwrap_or(path),
        )
    }
}

/// The security findings of these modules, with paths from `folder`.
fn scan(folder: &Path, modules: &[PathBuf]) -> Vec<Flaw> {
    let scan_one = |module: &PathBuf| {
        let scan = security::scan_path(&folder.join(module), &Cancel::default());
        let prefix = slashed(module);
        scan.flaws.into_iter().map(move |flaw| flaw.under(&prefix))
    };
    modules
        .par_iter()
        .with_max_len(1)
        .flat_map_iter(scan_one)
        .collect()
}
