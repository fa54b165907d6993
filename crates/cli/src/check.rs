//! `odoo-sdd check`: runs the checks on the selected modules, and gathers one report.

use std::env;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use odoo_source::addons::{self, Cache, MANIFEST};
use odoo_source::checks::security::{self, Flaw};
use odoo_source::checks::surroundings::{Precedence, Surroundings};
use odoo_source::checks::validation::{self, Request, Validation};
use odoo_source::checks::{Finding, install};
use rayon::prelude::*;
use sdd_base::disk::slashed;
use sdd_base::{Cancel, Refusal};

use crate::arguments::{CheckOptions, Kind};
use crate::passes::{Pass, passes};
use crate::report::{Basis, Report, Skipped, Suppressed};
use crate::selection::Selection;
use crate::{discovery, sources};

// These stand in for the hints of `not-checked`, which name the plugin's settings.
const GIVE_SOURCE: &str = "Give Odoo's source, and each other folder of addons that the module \
    depends on, with --odoo.";
const ONLY_AN_INSTALL: &str = "If a module that it depends on is missing, give that module's \
    folder with --odoo. All else shows only in an install.";

struct Run<'a> {
    options: &'a CheckOptions,
    current_dir: PathBuf,
    odoo_folders: Vec<PathBuf>,
    cache: &'a Cache,
}

pub fn run(options: &CheckOptions) -> Result<Report, Refusal> {
    // The process ends after the report, so freeing what was parsed would only delay that.
    let cache = ManuallyDrop::new(Cache::default());
    let run = Run {
        options,
        current_dir: discovery::existing(Path::new("."))?,
        odoo_folders: sources::addons_folders(&options.sources, options.odoo_version)?,
        cache: &cache,
    };
    addons::on_workers(|| run.check())
}

impl Run<'_> {
    fn check(&self) -> Result<Report, Refusal> {
        let selection = Selection::of(&self.options.paths, &self.odoo_folders, self.cache)?;
        let (validations, flaws) =
            rayon::join(|| self.validate(&selection), || self.scan(&selection));

        let mut report = self.empty_report(&selection);
        for validation in validations? {
            self.add_validation(validation, &mut report);
        }
        for flaw in flaws {
            let finding = self.placed(flaw.finding);
            match flaw.excuse {
                Some(reason) => report.suppressed.push(Suppressed { finding, reason }),
                None => report.findings.push(finding),
            }
        }
        for file in &selection.misnamed_manifests {
            let message = "Odoo does not take this file for a manifest, so it sees no module here.";
            let hint = format!("Rename it to {MANIFEST}.");
            let finding = Finding::new(install::NO_MANIFEST, &self.shown(file), 1, message, hint);
            report.findings.push(finding);
        }
        report
            .findings
            .sort_by(|a, b| (&a.file, a.line, a).cmp(&(&b.file, b.line, b)));
        // Both kinds of check report a file that cannot be read.
        report.findings.dedup();
        Ok(report)
    }

    fn empty_report(&self, selection: &Selection) -> Report {
        let mut skipped = Vec::new();
        for (path, &reason) in &selection.skipped {
            let path = self.shown(path);
            skipped.push(Skipped { path, reason });
        }
        Report {
            current_dir: self.current_dir.clone(),
            modules: selection.modules.len(),
            skipped,
            ..Report::default()
        }
    }

    /// The findings have absolute paths.
    fn validate(&self, selection: &Selection) -> Result<Vec<Validation>, Refusal> {
        if !self.options.wants(Kind::Install) {
            return Ok(Vec::new());
        }
        let passes = passes(selection, self.cache);
        passes.iter().map(|pass| self.validate_pass(pass)).collect()
    }

    fn validate_pass(&self, pass: &Pass) -> Result<Validation, Refusal> {
        let surroundings = Surroundings {
            root: self.project_of(pass.folder),
            odoo_folders: self.odoo_folders.clone(),
            // What the user has named counts for more than what a search happens to find.
            precedence: Precedence::OdooFolders,
            cache: self.cache,
        };
        let request = Request {
            dir: Path::new(""),
            modules: &pass.modules,
            neighbours: Some(pass.folder),
            version: self.options.odoo_version,
            spec_version: None,
            server: None,
        };
        validation::validate(&surroundings, &request, &Cancel::default())
    }

    /// The folder under which the dependencies of the modules in `folder` are looked for.
    fn project_of<'a>(&'a self, folder: &'a Path) -> &'a Path {
        // A home folder holds many projects, and often several versions of Odoo.
        let holds_home = env::home_dir().is_some_and(|home| home.starts_with(&self.current_dir));
        if folder.starts_with(&self.current_dir) && !holds_home {
            &self.current_dir
        } else {
            folder
        }
    }

    /// The findings have absolute paths.
    fn scan(&self, selection: &Selection) -> Vec<Flaw> {
        if !self.options.wants(Kind::Security) {
            return Vec::new();
        }
        let scan_one = |module: &PathBuf| {
            let scan = security::scan_path(module, &Cancel::default());
            let folder = slashed(module);
            scan.flaws.into_iter().map(move |flaw| flaw.under(&folder))
        };
        let modules: Vec<_> = selection.modules.keys().collect();
        modules
            .into_par_iter()
            .with_max_len(1)
            .flat_map_iter(scan_one)
            .collect()
    }

    fn add_validation(&self, validation: Validation, report: &mut Report) {
        let basis = Basis {
            version: validation.version,
            origin: validation.version_origin,
            used_source: validation.used_source,
        };
        let hint = if basis.used_source {
            ONLY_AN_INSTALL
        } else {
            GIVE_SOURCE
        };
        if !report.bases.contains(&basis) {
            report.bases.push(basis);
        }
        for mut finding in validation.findings {
            if finding.rule == install::NOT_CHECKED.id {
                hint.clone_into(&mut finding.hint);
            }
            report.findings.push(self.placed(finding));
        }
    }

    fn placed(&self, finding: Finding) -> Finding {
        let file = self.shown(Path::new(&finding.file));
        Finding { file, ..finding }
    }

    fn shown(&self, path: &Path) -> String {
        slashed(path.strip_prefix(&self.current_dir).unwrap_or(path))
    }
}
