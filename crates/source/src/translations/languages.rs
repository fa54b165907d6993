//! Language codes, and the files that Odoo loads for each.

use std::path::Path;

use sdd_base::text::{quote, regex};
use sdd_base::{FileError, Refusal, disk, refuse};

pub const FOLDER: &str = "i18n";

pub fn is_language(code: &str) -> bool {
    regex!(r"^[a-z]{2,3}(_([A-Z]{2}|\d{3}))?(@[A-Za-z]+)?$").is_match(code)
}

pub fn require_language(code: &str) -> Result<(), Refusal> {
    if !is_language(code) {
        refuse!(
            "{} is not a language code such as es, pt_BR, es_419 or sr@latin.",
            quote(code, 30)
        );
    }
    Ok(())
}

/// `pt` for `pt_BR`. Odoo loads its file too.
pub fn base_of(code: &str) -> &str {
    code.split('_').next().unwrap_or(code)
}

/// `es_ES` for `es`.
pub fn homeland(base: &str) -> String {
    format!("{base}_{}", base.to_uppercase())
}

/// The names of the module's `.po` files, without the extension.
pub fn stems(module: &Path) -> Result<Vec<String>, FileError> {
    let names = disk::names_in(&module.join(FOLDER))?;
    let mut stems: Vec<_> = names
        .iter()
        .filter_map(|name| name.strip_suffix(".po"))
        .map(str::to_owned)
        .collect();
    stems.sort();
    Ok(stems)
}

/// Those of `stems` that Odoo loads for a language, the one that wins first.
pub fn loaded_for<'s>(code: &str, stems: &'s [String]) -> Vec<&'s String> {
    let base = base_of(code);
    let own = if code == base {
        homeland(base)
    } else {
        code.to_owned()
    };
    // Some dialects fall back on a wider one before they fall back on the base.
    let wider = match code {
        "zh_HK" => "zh_TW",
        _ if base == "es" && !matches!(code, "es" | "es_ES") => "es_419",
        _ => code,
    };
    let mut found: Vec<_> = [&own, wider, base]
        .iter()
        .filter_map(|name| stems.iter().find(|stem| stem == name))
        .collect();
    found.dedup();
    found
}
