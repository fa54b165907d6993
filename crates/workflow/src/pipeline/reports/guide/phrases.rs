//! The sentences of the customer's guide, from `resources/runbook/`.

use serde::Deserialize;

/// `{}` stands where [`fill`] puts a name or a number.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Phrases {
    pub title: String,
    pub intro: String,
    pub company: String,
    pub menu: String,
    pub no_menu: String,
    pub role: String,
    pub create: String,
    pub change: String,
    pub delete: String,
    pub button: String,
    pub settings: String,
    pub app: String,
    pub language: String,
    pub import: String,
    pub import_sheet: String,
    pub columns: String,
    pub column: String,
    pub field: String,
    pub adjusted: String,
    pub counts: String,
    pub yes: String,
    pub no: String,
    pub empty: String,
    pub hidden: String,
    pub more: String,
    pub by_hand: String,
    pub check: String,
    pub undo: String,
    pub undo_text: String,
    pub appendix: String,
    pub not_connected: String,
    pub or: String,
}

macro_rules! file_of {
    ($code:literal) => {
        include_str!(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../../resources/runbook/",
            $code,
            ".json"
        ))
    };
}

impl Phrases {
    /// English for a language that has no file.
    pub fn of(code: &str) -> Self {
        let file = match code {
            "es" => file_of!("es"),
            "zh" => file_of!("zh"),
            _ => file_of!("en"),
        };
        serde_json::from_str(file).expect("a test reads each file")
    }
}

pub fn fill(phrase: &str, values: &[&str]) -> String {
    let parts = phrase.split("{}").zip(values.iter().chain([&""]));
    parts.flat_map(|(part, value)| [part, value]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_has_every_phrase() {
        for code in ["en", "es", "zh"] {
            let counts = fill(&Phrases::of(code).counts, &["3", "{}"]);
            assert!(
                counts.contains('3') && counts.matches("{}").count() == 1,
                "{counts}"
            );
        }
    }
}
