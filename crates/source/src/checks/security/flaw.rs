//! A finding's identity across edits.

use sdd_base::text::{self, regex};

use super::file::File;
use super::suppression::{self, Suppression};
use crate::addons::MANIFEST;
use crate::checks::Finding;

/// How far above a function its `auth=` is looked for.
const MAX_DECORATOR_LINES: usize = 12;

/// A security finding that can be recognised in another version of the module.
///
/// The flaws of the working files are compared with those of a checkpoint, to tell which ones a
/// change has added. So a flaw must stay the same when lines move or a suppression comment is
/// added, and it must become another when the same line can do new harm.
#[derive(Clone)]
pub struct Flaw {
    pub finding: Finding,
    /// The line's code, the function around it, and whether its file is loaded.
    fingerprint: String,
    /// The reason that a suppression comment gives.
    pub excuse: Option<String>,
}

impl Flaw {
    pub fn is_same(&self, other: &Self) -> bool {
        self.finding.rule == other.finding.rule
            && self.finding.severity == other.finding.severity
            && self.finding.file == other.finding.file
            && self.fingerprint == other.fingerprint
            && self.message_without_digits() == other.message_without_digits()
    }

    /// The message names where the value comes from, and may have line numbers.
    fn message_without_digits(&self) -> String {
        self.finding
            .message
            .replace(|c: char| c.is_ascii_digit(), "")
    }

    /// The same flaw, with its path from a folder above the module.
    pub fn under(self, folder: &str) -> Self {
        Self {
            finding: self.finding.under(folder),
            ..self
        }
    }

    pub fn headline(&self) -> String {
        let headline = self.finding.headline();
        match &self.excuse {
            Some(reason) => format!(
                "{headline} Suppressed, because: {}",
                text::quote(reason, 200)
            ),
            None => headline,
        }
    }
}

/// A flaw for each finding, and one more for each suppression comment that gives no reason.
pub(super) fn from_findings(findings: Vec<Finding>, files: &[File]) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    for finding in findings {
        let mut flaw = Flaw {
            finding,
            fingerprint: String::new(),
            excuse: None,
        };
        let Some(file) = files.iter().find(|file| file.path == flaw.finding.file) else {
            flaws.push(flaw);
            continue;
        };
        flaw.fingerprint = fingerprint(file, flaw.finding.line, files);
        match suppression::find(file, &flaw.finding) {
            None => flaws.push(flaw),
            Some(Suppression::Explained(reason)) => {
                flaw.excuse = Some(reason);
                flaws.push(flaw);
            }
            Some(Suppression::Unexplained) => {
                let unexplained = Flaw {
                    finding: suppression::unexplained(file, &flaw.finding),
                    fingerprint: flaw.fingerprint.clone(),
                    excuse: None,
                };
                flaws.extend([flaw, unexplained]);
            }
        }
    }
    flaws
}

fn fingerprint(file: &File, line: u32, files: &[File]) -> String {
    let function = if file.is_python() {
        function_around(file, line)
    } else {
        String::new()
    };
    let code = suppression::without_comment(file.text.on_line(line.max(1)));
    // A flaw is new when its file starts to load.
    format!(
        "{} {function} {}",
        is_loaded(file, files),
        text::one_line(&code)
    )
}

/// The function around a line, and who may call it as a route.
fn function_around(file: &File, line: u32) -> String {
    let mut upwards = (1..=line).rev().map(|line| file.text.on_line(line));
    let definition = upwards.find_map(|line| regex!(r"^\s*(async )?def \w+").find(line));
    let name = definition.map_or("", |found| found.as_str().trim());
    let auth = upwards
        .take_while(|line| !line.trim().is_empty())
        .take(MAX_DECORATOR_LINES)
        .find_map(|line| regex!(r#"\bauth\s*=\s*['"](\w+)"#).captures(line)?.get(1));
    format!("{name} {}", auth.map_or("", |auth| auth.as_str()))
}

/// Whether the manifest names the file. For Python, whether each `__init__.py` above it does.
fn is_loaded(file: &File, files: &[File]) -> bool {
    let Some(stem) = file.path.strip_suffix(".py") else {
        return code_lines(files, MANIFEST).any(|line| line.contains(&file.path));
    };
    let mut package = String::new();
    for name in stem.split('/') {
        let init = format!("{package}__init__.py");
        let mut words = code_lines(files, &init).flat_map(|line| regex!(r"\w+").find_iter(line));
        if name != "__init__" && !words.any(|word| word.as_str() == name) {
            return false;
        }
        package = format!("{package}{name}/");
    }
    true
}

/// The lines of a Python file without their comments. A file that is not there has none.
fn code_lines<'a>(files: &'a [File], path: &str) -> impl Iterator<Item = &'a str> {
    let file = files.iter().find(|file| file.path == path);
    let content = file.map_or("", |file| &file.text.content);
    content.lines().filter_map(|line| line.split('#').next())
}
