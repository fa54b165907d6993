//! The entries of one language. Its `files` are those that Odoo loads, the one that wins first.

use rustc_hash::{FxHashMap, FxHashSet};
use sdd_base::text::quote;

use super::rules::{FUZZY, PENDING};
use super::{formatting, loading};
use crate::checks::Finding;
use crate::translations::po::{Catalog, Entry};

/// A `.po` file or the template.
pub struct PoFile {
    /// From the module's folder.
    pub path: String,
    pub catalog: Catalog,
}

/// How many of a language's terms are translated.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub translated: usize,
    pub total: usize,
}

/// Checks that Odoo loads each translation, and that it then works.
pub fn check_entries(
    files: &[PoFile],
    template: Option<&PoFile>,
    series: Option<u32>,
    findings: &mut Vec<Finding>,
) {
    let exported: Option<FxHashMap<_, _>> = template.map(|template| {
        template
            .catalog
            .live()
            .map(|entry| (entry.key(), entry))
            .collect()
    });
    for file in files {
        for entry in file.catalog.live().filter(|entry| !entry.is_blank()) {
            // Odoo replaces an entry's comments with the template's, and drops an entry that the
            // template lacks.
            let described_by = match &exported {
                Some(exported) => exported.get(&entry.key()).copied(),
                None => Some(entry),
            };
            let Some(described_by) = described_by else {
                findings.push(loading::not_in_template(&file.path, entry));
                continue;
            };
            let finding = loading::check(&file.path, entry, described_by, series)
                .or_else(|| formatting::check(&file.path, entry, described_by));
            findings.extend(finding);
        }
    }
}

/// Reports each term that none of the files translates. There must be at least one file.
pub fn check_pending(
    files: &[PoFile],
    template: Option<&PoFile>,
    findings: &mut Vec<Finding>,
) -> Counts {
    let mut translated = FxHashSet::default();
    let mut unfinished = FxHashMap::default();
    for file in files {
        for entry in file.catalog.live() {
            if entry.is_translated() {
                translated.insert(entry.key());
            } else {
                unfinished.entry(entry.key()).or_insert((file, entry));
            }
        }
    }
    let own_file = &files[0];
    let mut counts = Counts::default();
    for term in template.unwrap_or(own_file).catalog.live() {
        counts.total += 1;
        if translated.contains(&term.key()) {
            counts.translated += 1;
        } else if let Some((file, entry)) = unfinished.get(&term.key()) {
            findings.push(unfinished_entry(file, entry));
        } else {
            let message = format!("{} is only in the template.", quoted_term(term));
            let hint = "Run operation=export.";
            findings.push(Finding::new(PENDING, &own_file.path, 0, message, hint));
        }
    }
    counts
}

fn unfinished_entry(file: &PoFile, entry: &Entry) -> Finding {
    let term = quoted_term(entry);
    if entry.is_fuzzy() && !entry.is_blank() {
        let hint = "Correct its msgstr, and remove the flag.";
        return Finding::new(
            FUZZY,
            &file.path,
            entry.line,
            format!("{term} is fuzzy."),
            hint,
        );
    }
    Finding::new(PENDING, &file.path, entry.line, term, "")
}

fn quoted_term(entry: &Entry) -> String {
    quote(&entry.id, 300)
}
