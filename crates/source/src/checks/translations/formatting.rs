//! Translations whose placeholders or tags differ from those of their term.

use regex::Regex;
use sdd_base::text::{self, quote, regex};

use super::rules::{MARKUP, PLACEHOLDER};
use crate::checks::{Finding, Severity};
use crate::translations::po::Entry;

/// Where a term is used, which decides what counts as a placeholder.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Usage {
    Code,
    /// In a record, such as a view or a mail template.
    Data,
}

/// What is wrong with a translation.
struct Fault {
    /// It completes the sentence "The translation of …".
    what: String,
    severity: Severity,
}

impl Fault {
    fn error(what: impl Into<String>) -> Self {
        Self {
            what: what.into(),
            severity: Severity::Error,
        }
    }

    fn warning(what: impl Into<String>) -> Self {
        Self {
            what: what.into(),
            severity: Severity::Warn,
        }
    }
}

/// `described_by` is the entry from whose comments Odoo takes where the term is used.
pub fn check(path: &str, entry: &Entry, described_by: &Entry) -> Option<Finding> {
    let term = &entry.id;
    let translation = entry.translations.first()?;
    let is_in_code = described_by
        .reference_lines()
        .any(|line| line.starts_with("code:"));
    let usage = if is_in_code { Usage::Code } else { Usage::Data };
    let finding = |rule, fault: Fault, hint| {
        let message = format!("The translation of {} {}.", quote(term, 80), fault.what);
        Finding::new(rule, path, entry.line, message, hint).at_most(fault.severity)
    };
    if let Some(fault) = placeholder_fault(term, translation, usage) {
        return Some(finding(
            PLACEHOLDER,
            fault,
            "Keep each placeholder as the term has it.",
        ));
    }
    let fault = tag_fault(term, translation)?;
    Some(finding(
        MARKUP,
        fault,
        "Keep the term's tags, and translate the text between them.",
    ))
}

fn placeholder_pattern(usage: Usage) -> &'static Regex {
    match usage {
        Usage::Code => {
            regex!(r"%%|%(\(\w+\))?([-#+]?\d+)?(\.\d+)?[sdifr]|\{\{.*?\}\}|\{[\w.]*(:[^{}\s]*)?\}")
        }
        Usage::Data => regex!(r"\{\{.*?\}\}"),
    }
}

/// The placeholders of one text, in order.
#[derive(Default)]
struct Placeholders<'a> {
    /// As they are written, such as `%s`.
    unnamed: Vec<&'a str>,
    names: Vec<&'a str>,
}

impl<'a> Placeholders<'a> {
    fn of(text: &'a str, usage: Usage) -> Self {
        let mut all = Self::default();
        for found in placeholder_pattern(usage).find_iter(text) {
            let written = found.as_str();
            if written.starts_with("%(") || regex!(r"^\{[{\w]").is_match(written) {
                if let Some(name) = regex!(r"[\w.]+").find(written) {
                    all.names.push(name.as_str());
                }
            } else if written != "%%" {
                all.unnamed.push(written);
            }
        }
        all
    }
}

fn placeholder_fault(term: &str, translation: &str, usage: Usage) -> Option<Fault> {
    let wanted = Placeholders::of(term, usage);
    // A term without placeholders is never formatted.
    if wanted.unnamed.is_empty() && wanted.names.is_empty() {
        return None;
    }
    if usage == Usage::Code
        && let Some(what) = why_formatting_raises(term, translation)
    {
        return Some(Fault::error(what));
    }
    let given = Placeholders::of(translation, usage);
    if given.unnamed != wanted.unnamed {
        let given = text::list(given.unnamed, 8);
        let wanted = text::list(wanted.unnamed, 8);
        return Some(Fault::error(format!("has {given} for {wanted}")));
    }
    if let Some(name) = given.names.iter().find(|name| !wanted.names.contains(name)) {
        return Some(Fault::error(format!(
            "has the placeholder {name}, which the term lacks"
        )));
    }
    let name = wanted
        .names
        .iter()
        .find(|name| !given.names.contains(name))?;
    Some(Fault::warning(format!("leaves out the placeholder {name}")))
}

/// What would make Python's formatting raise, though the term itself does not.
fn why_formatting_raises(term: &str, translation: &str) -> Option<&'static str> {
    if adds_stray_mark(term, translation, &['%']) {
        return Some("has a % that is no placeholder; a percent sign is %%");
    }
    if adds_stray_mark(term, translation, &['{', '}']) {
        return Some("has a brace that is no placeholder");
    }
    let numbers = names_of_numbers(term);
    if names_of_numbers(translation)
        .iter()
        .any(|name| !numbers.contains(name))
    {
        return Some("formats a text as a number");
    }
    None
}

/// Whether the term is formatted with these `marks`, and only the translation has one of them
/// outside a placeholder.
fn adds_stray_mark(term: &str, translation: &str, marks: &[char]) -> bool {
    let placeholder = placeholder_pattern(Usage::Code);
    let has_stray_mark = |text| placeholder.replace_all(text, "").contains(marks);
    let is_formatted = placeholder
        .find_iter(term)
        .any(|found| found.as_str().starts_with(marks));
    is_formatted && !has_stray_mark(term) && has_stray_mark(translation)
}

/// `(count)` for each placeholder such as `%(count)d`.
fn names_of_numbers(text: &str) -> Vec<&str> {
    let placeholders = regex!(r"%(\(\w+\))[-#+\d.]*[dif]").captures_iter(text);
    placeholders
        .filter_map(|found| Some(found.get(1)?.as_str()))
        .collect()
}

fn tag_fault(term: &str, translation: &str) -> Option<Fault> {
    let mut wanted = tags(term);
    let mut given = tags(translation);
    if !wanted.is_empty() && close_in_order(&wanted) && !close_in_order(&given) {
        return Some(Fault::error("has tags that do not close in order"));
    }
    wanted.sort();
    given.sort();
    (wanted != given).then(|| Fault::warning("has other tags than the term"))
}

/// Each tag without its attributes, as `b`, `/b` or `i/`. A translator may move line breaks.
fn tags(text: &str) -> Vec<String> {
    regex!(r"<(/?[a-zA-Z][a-zA-Z0-9]*)(\s[^<>]*?)?(/?)>")
        .captures_iter(text)
        .map(|tag| format!("{}{}", &tag[1], &tag[3]))
        .filter(|tag| !matches!(tag.as_str(), "br" | "br/"))
        .collect()
}

fn close_in_order(tags: &[String]) -> bool {
    let mut open = Vec::new();
    for tag in tags {
        if let Some(name) = tag.strip_prefix('/') {
            if open.pop() != Some(name) {
                return false;
            }
        } else if !tag.ends_with('/') {
            open.push(tag.as_str());
        }
    }
    open.is_empty()
}
