//! The prose that ships in `resources/manual/`, which is in English and Spanish.

const ENGLISH: &str = include_str!("../../../../resources/manual/en.md");
const SPANISH: &str = include_str!("../../../../resources/manual/es.md");

/// A heading or a label of the built manual. They are in the order of the part `TITLES`.
#[derive(Clone, Copy)]
pub enum Title {
    Context,
    Install,
    Configure,
    Usage,
    Roadmap,
    History,
    Contributors,
    Credits,
    Version,
    License,
    Develop,
    Author,
}

impl Title {
    pub fn text(self, language: &str) -> &'static str {
        let mut titles = part(language, "TITLES").split('|');
        titles
            .nth(self as usize)
            .expect("each language has all titles")
    }
}

/// What follows `=== NAME`. It is empty if there is no such part.
pub fn part(language: &str, name: &str) -> &'static str {
    let all = if language == "es" { SPANISH } else { ENGLISH };
    let found = all.split("=== ").find_map(|part| part.strip_prefix(name));
    found.unwrap_or_default().trim()
}
