//! The sentences of each language, from `resources/`.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    English,
    Spanish,
    Chinese,
}

macro_rules! catalog_file {
    ($($part:literal),*) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../resources/", $($part),*, ".json"))
    };
}

macro_rules! files_of {
    ($code:literal) => {
        &[
            catalog_file!("questions/", $code, "/gates"),
            catalog_file!("questions/", $code, "/changes"),
            catalog_file!("questions/", $code, "/settings"),
            catalog_file!("questions/", $code, "/clients"),
            catalog_file!("runbook/", $code),
        ]
    };
}

impl Language {
    /// The language of a tag such as `es` or `zh-CN`. English stands in for all others.
    pub fn of_tag(tag: &str) -> Self {
        match tag.to_lowercase().split(['-', '_', '.']).next() {
            Some("es") => Self::Spanish,
            Some("zh") => Self::Chinese,
            _ => Self::English,
        }
    }

    pub fn code(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Spanish => "es",
            Self::Chinese => "zh",
        }
    }

    pub(super) fn between_clauses(self) -> &'static str {
        match self {
            Self::English | Self::Spanish => "; ",
            Self::Chinese => "；",
        }
    }

    pub(super) fn between_items(self) -> &'static str {
        match self {
            Self::English | Self::Spanish => ", ",
            Self::Chinese => "、",
        }
    }

    pub(super) fn files(self) -> &'static [&'static str] {
        match self {
            Self::English => files_of!("en"),
            Self::Spanish => files_of!("es"),
            Self::Chinese => files_of!("zh"),
        }
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Entry {
    Fixed(String),
    Counted { one: String, other: String },
}

impl Entry {
    pub fn singular(&self) -> &str {
        match self {
            Self::Fixed(template) | Self::Counted { one: template, .. } => template,
        }
    }

    pub fn plural(&self) -> &str {
        match self {
            Self::Fixed(template) => template,
            Self::Counted { other, .. } => other,
        }
    }
}

pub(super) type Catalog = BTreeMap<String, Entry>;

pub(super) fn parse(file: &str) -> Catalog {
    serde_json::from_str(file).expect("a test reads each catalog")
}

pub(super) fn of(language: Language) -> &'static Catalog {
    static CATALOGS: [OnceLock<Catalog>; 3] = [const { OnceLock::new() }; 3];
    let read = || language.files().iter().copied().flat_map(parse).collect();
    CATALOGS[language as usize].get_or_init(read)
}

pub(super) fn entry(language: Language, key: &str) -> &'static Entry {
    let entry = of(language).get(key);
    entry.expect("a test checks that each language has each key")
}
