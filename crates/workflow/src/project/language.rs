//! The language in which a project writes its manuals.

use sdd_base::regex;

use super::Project;
use crate::store::files;

/// Each language's code, with the words by which people name it.
const NAMES: [(&str, &str); 6] = [
    ("es", "spanish español espanol castellano"),
    ("en", "english inglés ingles"),
    ("pt", "portuguese português portugués"),
    ("fr", "french français francés"),
    ("de", "german deutsch alemán"),
    ("it", "italian italiano"),
];

/// The files in which a project may state its conventions, in the order in which they count.
const CONVENTION_FILES: [&str; 3] = [
    "AGENTS.md",
    ".windsurf/rules/odoo-conventions.md",
    "CONTRIBUTING.md",
];

pub struct Language {
    /// Such as `es`.
    pub code: String,
    /// Where the choice comes from, in words for the model.
    pub origin: &'static str,
}

/// The language that the call asks for, else that of the project's conventions or its config.
pub fn of_manuals(project: &Project, typed: Option<&str>) -> Language {
    if let Some(code) = typed.and_then(parse) {
        return Language {
            code,
            origin: "the parameter",
        };
    }
    for file in CONVENTION_FILES {
        if let Some(code) = stated_in(project, file) {
            return Language { code, origin: file };
        }
    }
    if let Some(code) = parse(&project.config.documentation_language) {
        return Language {
            code,
            origin: "documentationLanguage",
        };
    }
    Language {
        code: "en".to_owned(),
        origin: "the default",
    }
}

/// Whether the text names a language, or is a whole code such as `pt_BR` or `sr@latin`.
pub fn is_language(typed: &str) -> bool {
    let code = regex!(r"^[A-Za-z]{2,3}([_@-][A-Za-z0-9]{2,8})*$");
    first_named_in(typed).is_some() || code.is_match(typed.trim())
}

/// The code for a language's name, or for a code such as `pt_BR`.
fn parse(typed: &str) -> Option<String> {
    if let Some(code) = first_named_in(typed) {
        return Some(code);
    }
    let code = regex!(r"^\s*([A-Za-z]{2,3})(\b|_)").captures(typed)?;
    Some(code[1].to_lowercase())
}

fn stated_in(project: &Project, file: &str) -> Option<String> {
    let text = files::read_text(&project.root.join(file)).ok()??;
    // Only the rest of the line counts, as in "Code in English, documentation in Spanish."
    regex!(r"(?i)\b(document|docs?\b|readme).*")
        .find_iter(&text)
        .find_map(|clause| first_named_in(clause.as_str()))
}

fn first_named_in(text: &str) -> Option<String> {
    let text = text.to_lowercase();
    let code = text.split(|c: char| !c.is_alphabetic()).find_map(code_of)?;
    Some(code.to_owned())
}

fn code_of(word: &str) -> Option<&'static str> {
    let (code, _) = NAMES
        .into_iter()
        .find(|(_, names)| names.split(' ').any(|name| name == word))?;
    Some(code)
}
