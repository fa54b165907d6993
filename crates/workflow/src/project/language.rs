//! The language in which a project writes its manuals.

use sdd_base::regex;

use super::Project;
use crate::store::files;

/// The code of the manual's language, and where that comes from.
pub fn of_manuals(project: &Project, typed: Option<&str>) -> (String, &'static str) {
    let names = [
        ("es", "spanish español espanol castellano"),
        ("en", "english inglés ingles"),
        ("pt", "portuguese português portugués"),
        ("fr", "french français francés"),
        ("de", "german deutsch alemán"),
        ("it", "italian italiano"),
    ];
    let named_in = |line: &str| {
        let line = line.to_lowercase();
        let code_of = |word: &str| {
            names
                .iter()
                .find(|(_, words)| words.split(' ').any(|own| own == word))
                .map(|(code, _)| (*code).to_owned())
        };
        line.split(|c: char| !c.is_alphabetic()).find_map(code_of)
    };
    let given = |typed: &str| {
        named_in(typed).or_else(|| {
            regex!(r"^\s*([A-Za-z]{2,3})(\b|_)")
                .captures(typed)
                .map(|code| code[1].to_lowercase())
        })
    };
    let in_file = |name: &'static str| {
        let text = files::read_text(&project.root.join(name)).ok()??;
        // "Code in English, documentation in Spanish."
        let clauses = regex!(r"(?i)\b(document|docs?\b|readme).*").find_iter(&text);
        Some((
            clauses
                .into_iter()
                .find_map(|clause| named_in(clause.as_str()))?,
            name,
        ))
    };
    (typed.and_then(given).map(|code| (code, "the parameter")))
        .or_else(|| {
            [
                "AGENTS.md",
                ".windsurf/rules/odoo-conventions.md",
                "CONTRIBUTING.md",
            ]
            .into_iter()
            .find_map(in_file)
        })
        .or_else(|| {
            Some((
                given(&project.config.documentation_language)?,
                "documentationLanguage",
            ))
        })
        .unwrap_or_else(|| ("en".to_owned(), "the default"))
}
