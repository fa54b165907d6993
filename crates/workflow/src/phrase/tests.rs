use std::collections::BTreeSet;
use std::fs;

use super::catalog::Entry;
use super::*;

const LANGUAGES: [Language; 3] = [Language::English, Language::Spanish, Language::Chinese];

fn placeholders(template: &str) -> BTreeSet<String> {
    let found = regex!(r"\{(\w+)\}").captures_iter(template);
    found.map(|found| found[1].to_owned()).collect()
}

/// The values that a phrase must be given.
fn needed_values(template: &str, english: &Entry) -> BTreeSet<String> {
    let mut names = placeholders(template);
    if matches!(english, Entry::Counted { .. }) {
        names.insert("count".to_owned());
    }
    names
}

/// The names of the values in a call of `say!`, from the source that follows its key.
fn given_values(source: &str) -> BTreeSet<String> {
    let literal = regex!(r#"^(?s)(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)')"#);
    let argument = regex!(r"^,\s*(\w+)\s*(?:=[^=]|,|\))");
    let mut names = BTreeSet::new();
    let mut depth = 0;
    let mut rest = source;
    while let Some(next) = rest.chars().next() {
        match next {
            '(' | '[' | '{' => depth += 1,
            ')' if depth == 0 => break,
            ')' | ']' | '}' => depth -= 1,
            ',' if depth == 0 => names.extend(argument.captures(rest).map(|it| it[1].to_owned())),
            _ => {}
        }
        rest = &rest[literal.find(rest).map_or(next.len_utf8(), |it| it.end())..];
    }
    names
}

/// Each call of `say!` in this crate: its key, and the names of its values.
fn calls() -> Vec<(String, BTreeSet<String>)> {
    let mut calls = Vec::new();
    for file in ignore::Walk::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src")) {
        let path = file.unwrap().into_path();
        if path.is_dir() {
            continue;
        }
        let source = fs::read_to_string(path).unwrap();
        for call in regex!(r#"say!\(\s*"([^"]+)""#).captures_iter(&source) {
            let rest = &source[call.get(0).unwrap().end()..];
            calls.push((call[1].to_owned(), given_values(rest)));
        }
    }
    calls
}

#[test]
fn each_language_has_each_key_once_with_the_same_placeholders() {
    let english = catalog::of(Language::English);
    let mut faults = Vec::new();
    for language in LANGUAGES {
        let own = catalog::of(language);
        let files = language.files().iter();
        let in_files: usize = files.map(|file| catalog::parse(file).len()).sum();
        assert_eq!(in_files, own.len(), "{language:?} has a key in two files");
        for key in own.keys().filter(|key| !english.contains_key(*key)) {
            faults.push(format!("only {language:?} has {key}"));
        }
        for (key, original) in english {
            let Some(entry) = own.get(key) else {
                faults.push(format!("{language:?} lacks {key}"));
                continue;
            };
            let needed = needed_values(original.plural(), original);
            if placeholders(entry.plural()) != placeholders(original.plural())
                || needed_values(entry.singular(), entry) != needed_values(entry.plural(), entry)
                || !needed_values(entry.plural(), entry).is_subset(&needed)
            {
                faults.push(format!("{language:?} has other placeholders in {key}"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn each_key_is_used_and_each_use_gives_its_values() {
    let english = catalog::of(Language::English);
    let calls = calls();
    let mut faults = Vec::new();
    for (key, given) in &calls {
        let entry = english.get(key);
        match entry.map(|entry| needed_values(entry.plural(), entry)) {
            None => faults.push(format!("no catalog has {key}")),
            Some(needed) if needed != *given => {
                faults.push(format!("{key} needs {needed:?} and is given {given:?}"));
            }
            Some(_) => {}
        }
    }
    for key in english.keys() {
        if !calls.iter().any(|(used, _)| used == key) {
            faults.push(format!("nothing uses {key}"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_value_stays_on_one_line_and_is_no_template() {
    let names = Phrase::list(["{count}\n• b", "c", "d"], 2);
    assert_eq!(names.to_string(), "{count} • b, c and 1 more");
    assert_eq!(
        names.in_language(Language::of_tag("zh-CN")),
        "{count} • b、c，另有 1 项"
    );
}

#[test]
fn the_count_chooses_the_plural_form() {
    let spanish = |count: usize| say!("question.more_risks", count).in_language(Language::Spanish);
    assert_eq!(spanish(1), "Y 1 advertencia más.");
    assert_eq!(spanish(2), "Y 2 advertencias más.");
}
