//! Translations that Odoo does not load.

use odoo_facts::changes::CODE_TERMS_NEED_COMMENT;
use sdd_base::text::{quote, regex};

use super::rules::IGNORED;
use crate::checks::{Finding, Severity};
use crate::translations::po::Entry;

const EXPORT: &str =
    "Run operation=export, which puts the file in order and keeps the translation.";

/// `described_by` is the entry from whose comments Odoo takes where the term is used.
pub fn check(
    path: &str,
    entry: &Entry,
    described_by: &Entry,
    series: Option<u32>,
) -> Option<Finding> {
    if entry.plural.is_some() {
        let hint = "Give it one msgstr, and no msgid_plural.";
        return Some(not_loaded(path, entry, "Odoo has no plural forms", hint));
    }
    // An export needs the module installed, which this very fault may prevent.
    if !described_by.names_its_module() {
        let why = "without a first comment \"#. module: …\" it fails on the whole file";
        let hint = "Add that comment, with the module's name, as the entry's first line.";
        return Some(not_loaded(path, entry, why, hint));
    }
    let why = fault_in_comments(described_by, series)?;
    let finding = not_loaded(path, entry, why, EXPORT);
    let confirmed = series.filter(|series| CODE_TERMS_NEED_COMMENT.is_confirmed_for(*series));
    Some(match fault_in_comments(described_by, confirmed) {
        Some(_) => finding,
        None => finding.at_most(Severity::Warn),
    })
}

pub fn not_in_template(path: &str, entry: &Entry) -> Finding {
    not_loaded(path, entry, "the template has no such term", EXPORT).at_most(Severity::Warn)
}

fn fault_in_comments(entry: &Entry, series: Option<u32>) -> Option<&'static str> {
    let known_reference = regex!(r"^(code|model|model_terms):");
    if !entry
        .references()
        .any(|reference| known_reference.is_match(reference))
    {
        return Some("it has no \"#:\" line that says where the term is used");
    }
    let needs_comment = series.is_some_and(|series| CODE_TERMS_NEED_COMMENT.has(series))
        && entry
            .references()
            .all(|reference| reference.starts_with("code:"));
    if needs_comment && !entry.notes().any(|note| note.starts_with("odoo-")) {
        return Some(
            "a term of the code needs the comment \"#. odoo-python\" or \"#. odoo-javascript\"",
        );
    }
    None
}

fn not_loaded(path: &str, entry: &Entry, why: &str, hint: &str) -> Finding {
    let term = quote(&entry.id, 80);
    let message = format!("Odoo does not load the translation of {term}: {why}.");
    Finding::new(IGNORED, path, entry.line, message, hint)
}
