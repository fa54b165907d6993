//! Sentences for a person, in English, Spanish and Chinese.
//!
//! A [`Phrase`] is put into a language only when it is shown. So one question reaches the person in
//! their language, and the logbook and the proxy in English.

pub mod answers;
mod catalog;
#[cfg(test)]
mod tests;

use std::fmt;

use sdd_base::{regex, text};

pub use self::catalog::Language;

/// The sentence with this key in the catalogs, and a value for each of its placeholders. The value
/// named `count` chooses among its plural forms.
macro_rules! say {
    ($key:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::phrase::Phrase::from_catalog(
            $key,
            vec![$((stringify!($name), $crate::phrase::say!(@value $name $(= $value)?))),*],
        )
    };
    (@value $name:ident) => { $crate::phrase::Phrase::from($name) };
    (@value $name:ident = $value:expr) => { $crate::phrase::Phrase::from($value) };
}
pub(crate) use say;

/// A sentence, or a part of one. It is always shown on one line, so that words from a document or
/// a record cannot pass for a line of the plugin's own.
#[derive(Clone, Debug, PartialEq)]
pub struct Phrase(Form);

#[derive(Clone, Debug, PartialEq)]
enum Form {
    /// The same in each language.
    Text(String),
    /// It is cut only once it is masked, since no mask would find half a secret.
    Quotation {
        words: String,
        limit: usize,
    },
    Number(i128),
    FromCatalog {
        key: &'static str,
        values: Vec<(&'static str, Phrase)>,
    },
    Enumeration(Vec<Phrase>),
    Clauses(Vec<Phrase>),
    Sentences(Vec<Phrase>),
}

/// Takes the secrets out of a text.
pub type Mask<'a> = &'a dyn Fn(&str) -> String;

impl Phrase {
    /// Use [`say!`], whose keys a test checks.
    pub fn from_catalog(key: &'static str, values: Vec<(&'static str, Self)>) -> Self {
        Self(Form::FromCatalog { key, values })
    }

    /// Someone else's words. They cannot close the quotation themselves.
    pub fn quote(words: &str, limit: usize) -> Self {
        let words = words.to_owned();
        Self(Form::Quotation { words, limit })
    }

    /// `a, b, c and 4 more`, showing at most `limit` items.
    pub fn list(items: impl IntoIterator<Item: Into<Self>>, limit: usize) -> Self {
        let mut items = items.into_iter();
        let shown: Vec<_> = items.by_ref().take(limit).map(Into::into).collect();
        match items.count() {
            0 if shown.is_empty() => say!("list.none"),
            0 => Self(Form::Enumeration(shown)),
            count => say!("list.more", shown = Self(Form::Enumeration(shown)), count),
        }
    }

    /// `a; b; c`, for items that may have commas of their own.
    pub fn clauses(items: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self(Form::Clauses(items.into_iter().map(Into::into).collect()))
    }

    /// One sentence after the other.
    pub fn sentences(items: impl IntoIterator<Item: Into<Self>>) -> Self {
        let items = items.into_iter().map(Into::into);
        Self(Form::Sentences(
            items.filter(|item: &Self| !item.is_empty()).collect(),
        ))
    }

    pub fn is_empty(&self) -> bool {
        match &self.0 {
            Form::Text(words) => words.is_empty(),
            Form::Enumeration(items) | Form::Clauses(items) | Form::Sentences(items) => {
                items.is_empty()
            }
            Form::Quotation { .. } | Form::Number(_) | Form::FromCatalog { .. } => false,
        }
    }

    pub fn in_language(&self, language: Language) -> String {
        self.render(language, &str::to_owned)
    }

    /// `mask` sees each text as it was given, since a secret may have spaces in it.
    pub fn render(&self, language: Language, mask: Mask) -> String {
        let join = |items: &[Self], separator| {
            let parts = items.iter().map(|item| item.render(language, mask));
            parts.collect::<Vec<_>>().join(separator)
        };
        match &self.0 {
            Form::Text(words) => text::one_line(&mask(words)),
            Form::Quotation { words, limit } => text::quote(&mask(words), *limit),
            Form::Number(number) => number.to_string(),
            Form::Enumeration(items) => join(items, language.between_items()),
            Form::Clauses(items) => join(items, language.between_clauses()),
            Form::Sentences(items) => join(items, " "),
            Form::FromCatalog { key, values } => fill(key, values, language, mask),
        }
    }
}

fn fill(key: &str, values: &[(&str, Phrase)], language: Language, mask: Mask) -> String {
    let value_of = |wanted: &str| {
        let (_, value) = values.iter().find(|(name, _)| *name == wanted)?;
        Some(value)
    };
    let entry = catalog::entry(language, key);
    let template = match value_of("count") {
        Some(Phrase(Form::Number(1))) => entry.singular(),
        _ => entry.plural(),
    };
    let filled = regex!(r"\{(\w+)\}").replace_all(template, |found: &regex::Captures| {
        let value = value_of(&found[1]).expect("a test checks the placeholders of each phrase");
        value.render(language, mask)
    });
    filled.trim().to_owned()
}

/// In English.
impl fmt::Display for Phrase {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.in_language(Language::English))
    }
}

impl Default for Phrase {
    fn default() -> Self {
        String::new().into()
    }
}

impl From<String> for Phrase {
    fn from(words: String) -> Self {
        Self(Form::Text(words))
    }
}

impl From<&String> for Phrase {
    fn from(words: &String) -> Self {
        words.clone().into()
    }
}

impl From<&str> for Phrase {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}

impl From<&Phrase> for Phrase {
    fn from(phrase: &Phrase) -> Self {
        phrase.clone()
    }
}

macro_rules! from_numbers {
    ($($number:ty),*) => {$(
        impl From<$number> for Phrase {
            fn from(number: $number) -> Self {
                Self(Form::Number(number as i128))
            }
        }
    )*};
}
from_numbers!(usize, u32, u64, i32, i64);
