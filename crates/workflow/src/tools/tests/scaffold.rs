//! A failing stub for each criterion that no test names.

use std::fs;
use std::path::Path;

use odoo_source::addons::suite::{File, Suite};
use regex::Captures;
use sdd_base::{disk, refuse, regex, text};
use unicode_normalization::UnicodeNormalization;

use super::plan::Criteria;
use crate::context::Context;
use crate::error::{Result, refusal};
use crate::pipeline::evidence::naming::Named;
use crate::store::files;
use crate::tools::findings;

const INIT: &str = "tests/__init__.py";

/// The class of Odoo's from which the stubs' class inherits.
#[derive(Clone, Copy, PartialEq)]
enum BaseClass {
    Transaction,
    /// It can open a browser.
    Http,
}

impl BaseClass {
    fn needed_by(criteria: &[&Named]) -> Self {
        let browser = regex!(r"(?i)\b(tours?|ui|browser|website|http)\b");
        if criteria
            .iter()
            .any(|named| browser.is_match(&named.criterion.text))
        {
            Self::Http
        } else {
            Self::Transaction
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Transaction => "TransactionCase",
            Self::Http => "HttpCase",
        }
    }
}

/// Adds the stubs to the module's `tests/test_<module>_sdd.py`, and says what was written.
pub fn write_stubs(cx: &Context, dir: &Path, suite: &Suite, criteria: &Criteria) -> Result<String> {
    findings::require_own(cx, dir)?;
    require_readable(suite)?;
    let uncovered: Vec<_> = criteria.uncovered().collect();
    if uncovered.is_empty() {
        return Ok("Each criterion has a test. Nothing was written.".to_owned());
    }
    let module = slug(&dir.file_name().unwrap_or_default().to_string_lossy(), 20);
    let stem = format!("test_{module}_sdd");
    let path = format!("tests/{stem}.py");
    files::refuse_links(dir, &dir.join(&path))?;
    files::refuse_links(dir, &dir.join(INIT))?;

    let existing = find_file(suite, &path);
    let base = BaseClass::needed_by(&uncovered);
    let mut code = String::new();
    if !existing.is_some_and(|file| last_class_takes_stubs(dir, file, base)) {
        code += &class_header(&module, existing, base);
    }
    let mut taken = existing.map(method_names).unwrap_or_default();
    for named in &uncovered {
        let name = unused_name(named, &taken);
        code += &stub(&name, named, &criteria.spec_id);
        taken.push(name);
    }

    fs::create_dir_all(dir.join("tests"))
        .map_err(|error| refusal!("tests/ cannot be made: {error}"))?;
    append(&dir.join(&path), &code)?;
    if !is_imported(suite, &stem) {
        append(&dir.join(INIT), &format!("from . import {stem}\n"))?;
    }
    Ok(format!(
        "Wrote {} to {path}, for {}. A stub fails and proves nothing: write each test.",
        text::count(uncovered.len(), "stub"),
        text::list(uncovered.iter().map(|named| &named.criterion.id), 30)
    ))
}

fn require_readable(suite: &Suite) -> Result<()> {
    for file in &suite.files {
        if let Some(broken) = &file.broken {
            refuse!(
                "{}:{} cannot be read ({}), so nothing was written. Repair it first.",
                file.path,
                broken.line,
                broken.why
            );
        }
    }
    Ok(())
}

fn find_file<'s>(suite: &'s Suite, path: &str) -> Option<&'s File> {
    suite.files.iter().find(|file| file.path == path)
}

fn is_imported(suite: &Suite, stem: &str) -> bool {
    let Some(init) = find_file(suite, INIT) else {
        return false;
    };
    init.imports
        .iter()
        .any(|import| import.name.as_deref() == Some(stem))
}

fn method_names(file: &File) -> Vec<String> {
    let methods = file.classes.iter().flat_map(|class| &class.methods);
    methods.map(|method| method.name.clone()).collect()
}

/// Whether stubs at the end of the file would become methods of a class that suits them.
fn last_class_takes_stubs(dir: &Path, file: &File, base: BaseClass) -> bool {
    let Ok(Some(source)) = files::read_text(&dir.join(&file.path)) else {
        return false;
    };
    let Some(class) = file.classes.last() else {
        return false;
    };
    let has_base = base == BaseClass::Transaction
        || class.bases.iter().any(|name| name.ends_with(base.name()));
    file.ends_in_class && has_base && has_tests_indented_by_four(&source)
}

/// The stubs are indented by four blanks, and must not go into a class that is indented otherwise.
fn has_tests_indented_by_four(source: &str) -> bool {
    let mut tests = regex!(r"(?m)^([ \t]+)def test")
        .captures_iter(source)
        .peekable();
    tests.peek().is_some() && tests.all(|test| &test[1] == "    ")
}

fn class_header(module: &str, existing: Option<&File>, base: BaseClass) -> String {
    let base = base.name();
    let mut name: String = module.split('_').map(capitalized).collect();
    let mut gap = "";
    if let Some(file) = existing {
        name += &(file.classes.len() + 1).to_string();
        gap = "\n\n";
    }
    format!(
        "{gap}from odoo.tests import {base}, tagged\n\n\n\
         @tagged(\"post_install\", \"-at_install\")\n\
         class Test{name}({base}):"
    )
}

fn capitalized(word: &str) -> String {
    let mut word = word.to_owned();
    if let Some(first) = word.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    word
}

/// The first words of the text, as a part of a name in Python.
fn slug(text: &str, max_words: usize) -> String {
    let ascii: String = text.nfd().filter(char::is_ascii).collect();
    let lower = ascii.to_lowercase();
    let words: Vec<_> = regex!("[a-z0-9]+")
        .find_iter(&lower)
        .take(max_words)
        .map(|word| word.as_str())
        .collect();
    let mut slug = words.join("_");
    slug.truncate(48);
    slug.trim_end_matches('_').to_owned()
}

/// A second method of one name would hide the first, so a name that is taken gets a number.
fn unused_name(named: &Named, taken: &[String]) -> String {
    let criterion = &named.criterion;
    let joined = format!(
        "test_{}_{}",
        slug(&criterion.id, 3),
        slug(&criterion.text, 6)
    );
    let plain = joined.trim_end_matches('_');
    let mut name = plain.to_owned();
    let mut number = 1;
    while taken.contains(&name) {
        number += 1;
        name = format!("{plain}_{number}");
    }
    name
}

fn stub(name: &str, named: &Named, spec_id: &str) -> String {
    let mut ids = for_docstring(&named.criterion.id);
    if let Some(requirement) = &named.requirement {
        ids += &format!(", {}", for_docstring(requirement));
    }
    let wording = for_docstring(&with_lower_case_ids(&named.criterion.text));
    let spec_id = for_docstring(spec_id);
    format!(
        r#"
    def {name}(self):
        """{ids}: {wording}

        Spec: {spec_id}
        """
        raise NotImplementedError
"#
    )
}

/// An id in a criterion's words would make the stub a test of that other criterion too.
fn with_lower_case_ids(wording: &str) -> String {
    let lowered = regex!(r"\b(AC|REQ)([- ]?\w)").replace_all(wording, |found: &Captures| {
        format!("{}{}", found[1].to_lowercase(), &found[2])
    });
    lowered.into_owned()
}

/// The text must not close the docstring.
fn for_docstring(text: &str) -> String {
    text::one_line(text)
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
}

/// Adds to a file, with the line ends that it has. All of its bytes stay.
fn append(path: &Path, addition: &str) -> Result<()> {
    let found = disk::found(fs::read(path))
        .map_err(|error| refusal!("{} cannot be read: {error}", path.display()))?;
    let mut bytes = found.unwrap_or_default();
    let mut addition = addition.to_owned();
    if bytes.last().is_some_and(|last| *last != b'\n') {
        addition.insert(0, '\n');
    }
    if memchr::memmem::find(&bytes, b"\r\n").is_some() {
        addition = addition.replace('\n', "\r\n");
    }
    bytes.extend(addition.bytes());
    files::write_keeping_mode(path, bytes)
}
