//! Whether a module is safe. It reads bytes, not the disk, so that a checkpoint can be scanned like the working files.

mod disk;
mod flaw;
mod javascript;
mod python;
mod records;
mod secrets;
mod templates;

pub use disk::scan_path;
pub use flaw::Flaw;
use rayon::prelude::*;
use sdd_base::text::regex;

use super::{Finding, Rule, guarded, rules};
use crate::addons::MANIFEST;
use crate::addons::data::{Content, extension};
use crate::addons::file::{Broken, Language, Text};

rules! {
    pub NO_PATH = Error "path-not-found": "`module_dir` does not exist.";
    UNEXPLAINED = Warn "suppression-unexplained": "A suppression comment without a reason. It suppresses nothing.";
    DEBUG = Info "debug-leftover": "`pdb`, `breakpoint()` or `debugger`.";
}

pub const ALL_RULES: &[&[&Rule]] = &[
    RULES,
    python::sinks::RULES,
    python::routes::RULES,
    secrets::RULES,
    templates::RULES,
    records::RULES,
];

#[derive(Default)]
pub struct Scan {
    pub files: usize,
    pub flaws: Vec<Flaw>,
}

struct File {
    /// From the module's folder.
    path: String,
    text: Text,
    /// It is under `tests/`, and nothing that runs in production takes files from there.
    is_test: bool,
}

impl File {
    fn finding(
        &self,
        rule: &Rule,
        line: u32,
        message: impl AsRef<str>,
        hint: impl AsRef<str>,
    ) -> Finding {
        Finding::new(rule, &self.path, line, message, hint)
    }
}

fn language(path: &str) -> Language {
    match extension(path).as_str() {
        "py" => Language::Python,
        "xml" => Language::Xml,
        _ => Language::Other,
    }
}

/// Bundled libraries are other people's code.
pub fn is_scanned(path: &str) -> bool {
    match extension(path).as_str() {
        "js" => !path.contains("static/lib/") && !path.ends_with(".min.js"),
        other => matches!(other, "py" | "xml" | "csv" | "yml" | "yaml"),
    }
}

pub fn decode(
    path: &str,
    bytes: u64,
    read: impl FnOnce() -> std::io::Result<Vec<u8>>,
) -> Result<Text, Broken> {
    Text::require_size(bytes, language(path))?;
    Text::decode(
        &read().map_err(|error| Broken::skipped(format!("it cannot be read: {error}")))?,
        language(path),
    )
}

/// One module, or files outside any. `read` gives the text of each path.
pub fn scan_files(
    module: &str,
    paths: &[String],
    read: &(dyn Fn(&str) -> Result<Text, Broken> + Sync),
) -> Scan {
    let open = |path: &String| match read(path) {
        Ok(text) => Ok(File {
            path: path.clone(),
            text,
            is_test: path.starts_with("tests/") || path.starts_with("static/tests/"),
        }),
        Err(broken) => Err(Finding::not_read(path, &broken)),
    };
    let (mut files, mut findings): (Vec<File>, Vec<_>) =
        paths.par_iter().map(open).partition_map(|read| {
            read.map_or_else(rayon::iter::Either::Right, rayon::iter::Either::Left)
        });
    let takes_tests = regex!(
        r#"(?m)^\s*(from|import) (\.+|odoo\.addons\.\w+\.?)(tests\b|\s+import [^#\n]*\btests\b)|['"](\./)?tests/"#
    );
    if files.iter().any(|file| {
        !file.is_test && file.path.ends_with(".py") && takes_tests.is_match(&file.text.content)
    }) {
        files
            .iter_mut()
            .for_each(|file| file.is_test &= file.path.starts_with("static/"));
    }
    let alone = |file: &File| match extension(&file.path).as_str() {
        "js" => (javascript::scan(file), None),
        "yml" | "yaml" => (secrets::in_yaml(file), None),
        "py" => (Vec::new(), None),
        _ => match Content::parse(&file.path, |_| Ok(Text::new(file.text.content.clone()))) {
            Content::Broken(_) if file.is_test => (Vec::new(), None),
            Content::Broken(broken) => (vec![Finding::not_read(&file.path, &broken)], None),
            content => (templates::scan(file, &content), Some(content)),
        },
    };
    let results: Vec<_> = files
        .par_iter()
        .map(|file| {
            guarded(&file.path, || alone(file)).unwrap_or_else(|failure| (vec![failure], None))
        })
        .collect();
    let mut data = Vec::new();
    for (file, (mut found, content)) in files.iter().zip(results) {
        findings.append(&mut found);
        data.extend(
            content
                .filter(|_| !file.is_test)
                .map(|content| (file, content)),
        );
    }
    let together = || {
        let data = records::Data::of(module, data);
        let (mut found, models) = python::scan(module, &files, &data.scripts());
        found.extend(data.scan(&models));
        found
    };
    findings.extend(guarded(MANIFEST, together).unwrap_or_else(|failure| vec![failure]));
    findings.sort();
    // The worst of one rule on one line stands for all.
    let mut seen = rustc_hash::FxHashSet::default();
    findings.retain(|finding| seen.insert((finding.rule, finding.file.clone(), finding.line)));
    Scan {
        files: paths.len(),
        flaws: findings
            .into_iter()
            .flat_map(|finding| flaw::excuse(finding, &files))
            .collect(),
    }
}
