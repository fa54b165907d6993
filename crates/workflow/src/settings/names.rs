//! The rules for settings that name a model, a method, a role or a language. They need no disk.

use std::collections::HashSet;

use sdd_base::regex;

use super::problem::{Problem, Weight, quoted};
use crate::phrase::{Phrase, say};
use crate::project::{Config, language};

/// The first words of Odoo's own models. None is a model by itself, and none is followed by an
/// underscore in a name without a dot.
const FAMILIES: [&str; 20] = [
    "account", "calendar", "crm", "event", "fleet", "helpdesk", "hr", "ir", "mail", "mrp",
    "payment", "pos", "product", "project", "purchase", "res", "sale", "stock", "survey", "uom",
];

type Objection = Option<(Weight, Phrase)>;

pub fn problems(config: &Config) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut add = |key: &str, objection: Objection| {
        if let Some((weight, words)) = objection {
            problems.push(Problem::new(key, weight, words));
        }
    };
    for entry in &config.execute_allowlist {
        add("executeAllowlist", check_model(entry));
    }
    for entry in &config.method_allowlist {
        add("methodAllowlist", check_method(entry));
    }
    for (key, entries) in [
        ("executeAllowlist", &config.execute_allowlist),
        ("methodAllowlist", &config.method_allowlist),
        ("roleModels", &config.role_models),
    ] {
        add(key, check_repeats(entries));
    }
    add(
        "documentationLanguage",
        check_language(&config.documentation_language),
    );
    problems
}

fn is_model_name(name: &str) -> bool {
    regex!(r"^[a-z0-9_]+(\.[a-z0-9_]+)*$").is_match(name) && !FAMILIES.contains(&name)
}

fn check_model(name: &str) -> Objection {
    let entry = quoted(name);
    if !is_model_name(name) {
        return Some((Weight::Mistake, say!("settings.no_model", entry)));
    }
    // A model that was made in the browser or in Studio is named like `x_library_book`.
    if name.contains('.') || name.starts_with("x_") {
        return None;
    }
    let (first_word, _) = name.split_once('_')?;
    let model = quoted(&name.replace('_', "."));
    if FAMILIES.contains(&first_word) {
        return Some((Weight::Mistake, say!("settings.table", entry, model)));
    }
    Some((Weight::Doubt, say!("settings.maybe_table", entry, model)))
}

fn check_method(name: &str) -> Objection {
    let entry = quoted(name);
    let parts = name.rsplit_once(['.', ':']);
    let parts = parts.filter(|(model, method)| {
        is_model_name(model) && regex!(r"^[A-Za-z_]\w*$").is_match(method)
    });
    let Some((model, method)) = parts else {
        return Some((Weight::Mistake, say!("settings.no_method", entry)));
    };
    if method.starts_with('_') {
        return Some((Weight::Mistake, say!("settings.private_method", entry)));
    }
    if let Some(objection) = check_model(model) {
        return Some(objection);
    }
    // Nearly every business method has an underscore, as `action_confirm` has.
    if !method.contains('_') && !name.contains(':') {
        let written = quoted(&format!("{model}:{method}"));
        return Some((Weight::Doubt, say!("settings.maybe_model", entry, written)));
    }
    None
}

/// Two entries of the form `role=model` repeat each other if they name the same role.
fn check_repeats(entries: &[String]) -> Objection {
    let mut seen = HashSet::new();
    let mut subjects = entries
        .iter()
        .map(|entry| entry.split('=').next().unwrap_or(entry).trim());
    let entry = quoted(subjects.find(|subject| !seen.insert(*subject))?);
    Some((Weight::Mistake, say!("settings.repeated", entry)))
}

fn check_language(typed: &str) -> Objection {
    if typed.is_empty() || language::is_language(typed) {
        return None;
    }
    let entry = quoted(typed);
    Some((Weight::Mistake, say!("settings.no_language", entry)))
}
