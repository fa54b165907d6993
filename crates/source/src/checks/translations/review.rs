//! The review of a module's `i18n` folder, one language after another.

use sdd_base::FileError;

use super::export;
use super::language::{self, Counts, PoFile};
use super::rules::{IGNORED, MISSING, PENDING, SYNTAX};
use crate::addons::Module;
use crate::checks::{Finding, Severity};
use crate::translations::po::Catalog;
use crate::translations::{self, FOLDER};

/// How far one language is translated.
pub struct Progress {
    pub language: String,
    /// `None` if it has no file that can be read.
    pub counts: Option<Counts>,
}

/// The state of a module's translations, as Odoo would load them.
#[derive(Default)]
pub struct Review {
    pub languages: Vec<Progress>,
    /// The worst first, and of those what breaks before what is only missing.
    pub findings: Vec<Finding>,
}

/// Reviews the `wanted` languages. If there are none, it reviews each that has a file.
pub fn review(module: &Module, wanted: &[String]) -> Result<Review, FileError> {
    let (stems, misnamed): (Vec<_>, Vec<_>) = translations::stems(&module.dir)?
        .into_iter()
        .partition(|stem| translations::is_language(stem));
    let mut findings: Vec<_> = misnamed.iter().map(|stem| misnamed_file(stem)).collect();

    let template = open(
        module,
        format!("{FOLDER}/{}.pot", module.name),
        &mut findings,
    );
    if let Some(template) = &template {
        findings.extend(export::check(module, template));
    }
    let codes = if wanted.is_empty() { &stems } else { wanted };
    if codes.is_empty() {
        let hint = "Run operation=export with a lang.";
        findings.push(Finding::new(
            MISSING,
            FOLDER,
            0,
            "The module has no .po file.",
            hint,
        ));
    }
    let mut languages = Vec::new();
    for code in codes {
        let files = open_language(module, code, &stems, &mut findings);
        let counts = check_language(module, &files, template.as_ref(), &mut findings);
        languages.push(Progress {
            language: code.clone(),
            counts,
        });
    }

    let rank = |finding: &Finding| (finding.severity, finding.rule == PENDING.id);
    findings.sort_by(|a, b| rank(a).cmp(&rank(b)).then_with(|| a.cmp(b)));
    findings.dedup();
    Ok(Review {
        languages,
        findings,
    })
}

fn po_path(stem: &str) -> String {
    format!("{FOLDER}/{stem}.po")
}

fn misnamed_file(stem: &str) -> Finding {
    let message = "Odoo loads no file of this name.";
    let hint = "Name it for its language, as es.po or pt_BR.po.";
    Finding::new(IGNORED, &po_path(stem), 0, message, hint).at_most(Severity::Warn)
}

/// `None` if the file is not there, or if it is broken, which adds a finding.
fn open(module: &Module, path: String, findings: &mut Vec<Finding>) -> Option<PoFile> {
    match Catalog::read(&module.dir.join(&path)) {
        Ok(catalog) => Some(PoFile {
            path,
            catalog: catalog?,
        }),
        Err(broken) => {
            let message = format!("This file cannot be used: {}.", broken.why);
            findings.push(Finding::new(
                SYNTAX,
                &path,
                broken.line,
                message,
                "Repair it there.",
            ));
            None
        }
    }
}

/// The files that Odoo loads for a language, the one that wins first.
fn open_language(
    module: &Module,
    code: &str,
    stems: &[String],
    findings: &mut Vec<Finding>,
) -> Vec<PoFile> {
    let loaded = translations::loaded_for(code, stems);
    if loaded.is_empty() {
        let message = format!("There is no file for {code}.");
        let hint = format!("Run operation=export lang={code}.");
        findings.push(Finding::new(MISSING, &po_path(code), 0, message, hint));
    }
    loaded
        .iter()
        .filter_map(|stem| open(module, po_path(stem), findings))
        .collect()
}

/// `None` if the language has no `files`.
fn check_language(
    module: &Module,
    files: &[PoFile],
    template: Option<&PoFile>,
    findings: &mut Vec<Finding>,
) -> Option<Counts> {
    let most_general = files.last()?;
    if template.is_none() {
        findings.extend(export::check(module, most_general));
    }
    language::check_entries(files, template, module.manifest.series(), findings);
    Some(language::check_pending(files, template, findings))
}
