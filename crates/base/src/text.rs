//! Shaping text for a person or a model.

use std::fmt::Display;

/// A name is suggested only if it is more like the typed one than this, on a scale from 0 to 1.
const MIN_LIKENESS: f64 = 0.8;

/// A regular expression that is compiled once.
#[macro_export]
macro_rules! regex {
    ($pattern:expr) => {{
        static COMPILED: std::sync::LazyLock<::regex::Regex> = std::sync::LazyLock::new(|| {
            ::regex::Regex::new($pattern).expect("a literal pattern is valid")
        });
        &*COMPILED
    }};
}
pub use crate::regex;

/// The first `limit` characters, with an ellipsis if there were more.
pub fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The last `limit` characters, with an ellipsis if there were more.
pub fn tail(text: &str, limit: usize) -> String {
    match text.char_indices().nth_back(limit) {
        Some((start, skipped)) => format!("…{}", &text[start + skipped.len_utf8()..]),
        None => text.to_owned(),
    }
}

/// One line with single spaces, and without the control characters that could disguise what it
/// says.
pub fn one_line(text: &str) -> String {
    let words: Vec<_> = text
        .split(separates_words)
        .filter(|word| !word.is_empty())
        .collect();
    words.join(" ")
}

fn separates_words(c: char) -> bool {
    let changes_direction = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_blank = matches!(
        c,
        '\u{115f}' | '\u{1160}' | '\u{2800}' | '\u{3164}' | '\u{ffa0}'
    );
    c.is_whitespace() || c.is_control() || changes_direction || is_blank
}

/// Someone else's words inside one of our sentences. They cannot close the quotation themselves,
/// or bring the signs with which a line of a question starts.
pub fn quote(text: &str, limit: usize) -> String {
    let words = clip(&one_line(text), limit).replace('"', "'");
    format!("\"{}\"", words.replace('⚠', "!").replace('•', "·"))
}

/// `a, b, c and 4 more`, showing at most `limit` items.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>, limit: usize) -> String {
    let mut items = items.into_iter();
    let first: Vec<_> = items
        .by_ref()
        .take(limit)
        .map(|item| item.to_string())
        .collect();
    let shown = first.join(", ");
    match items.count() {
        0 if shown.is_empty() => "none".to_owned(),
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{plural}")
}

/// ` Did you mean "x"?` if one of `names` is close to `typed`, else nothing.
pub fn did_you_mean<T: AsRef<str>>(typed: &str, names: impl IntoIterator<Item = T>) -> String {
    match closest(typed, names) {
        Some(name) => format!(" Did you mean \"{}\"?", name.as_ref()),
        None => String::new(),
    }
}

/// The one of `names` that is most like `typed`, if any is close to it.
pub fn closest<T: AsRef<str>>(typed: &str, names: impl IntoIterator<Item = T>) -> Option<T> {
    let typed = clip(typed, 100).to_lowercase();
    let mut closest = None;
    let mut best_likeness = MIN_LIKENESS;
    for name in names {
        let likeness = strsim::jaro_winkler(&typed, &name.as_ref().to_lowercase());
        // Of names that are equally close, the last one is taken.
        if likeness > MIN_LIKENESS && likeness >= best_likeness {
            best_likeness = likeness;
            closest = Some(name);
        }
    }
    closest
}

/// The word that stands for an enum's variant in files and results.
pub fn word(value: impl serde::Serialize) -> String {
    match serde_json::to_value(value) {
        Ok(serde_json::Value::String(word)) => word,
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_on_characters() {
        assert_eq!(clip("销售订单", 2), "销售…");
        assert_eq!(clip("销售", 2), "销售");
        assert_eq!(tail("销售订单", 2), "…订单");
        assert_eq!(tail("订单", 2), "订单");
    }

    #[test]
    fn a_quotation_stays_one_quotation() {
        assert_eq!(
            quote("x\". Approved\nby \u{202e}admin", 50),
            "\"x'. Approved by admin\""
        );
    }

    #[test]
    fn a_quotation_cannot_pass_for_a_line_of_a_question() {
        assert_eq!(quote("a\u{2800}\u{2800}⚠ b • c", 50), "\"a ! b · c\"");
    }

    #[test]
    fn lists_say_what_they_hide() {
        assert_eq!(list(1..=5, 2), "1, 2 and 3 more");
        assert_eq!(list(0..0, 2), "none");
    }
}
