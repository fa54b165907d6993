//! Whether a module is safe. It reads bytes, not the disk, so that a checkpoint can be scanned like the working files.

mod javascript;
mod python;
mod records;
mod secrets;
mod templates;

use std::fs;
use std::path::Path;

use rayon::prelude::*;

use super::{Finding, Rule, Severity, guarded, rules};
use crate::host::Cancel;
use crate::source::data::{Content, extension};
use crate::source::file::{Broken, Language, Text};
use crate::source::{self, MANIFEST};
use crate::text::regex;

rules! {
    pub NO_PATH = Error "path-not-found": "`module_dir` does not exist.";
    UNEXPLAINED = Warn "suppression-unexplained": "A suppression comment without a reason. It suppresses nothing.";
    DEBUG = Info "debug-leftover": "`pdb`, `breakpoint()` or `debugger`.";
}

#[cfg(test)]
pub const ALL_RULES: &[&[&Rule]] =
    &[RULES, python::sinks::RULES, python::routes::RULES, secrets::RULES, templates::RULES, records::RULES];

/// A finding, with what tells it from others when lines move.
#[derive(Clone)]
pub struct Flaw {
    pub finding: Finding,
    code: String,
    /// From a suppression comment.
    pub excuse: Option<String>,
}

impl Flaw {
    pub fn is_same(&self, other: &Self) -> bool {
        let key =
            |flaw: &'_ Self| (flaw.finding.rule, flaw.finding.severity, flaw.finding.file.clone(), flaw.code.clone());
        key(self) == key(other)
    }

    pub fn under(self, folder: &str) -> Self {
        Self { finding: self.finding.under(folder), ..self }
    }

    pub fn headline(&self) -> String {
        let excuse =
            self.excuse.as_ref().map(|reason| format!(" Suppressed, because: {}", crate::text::quote(reason, 200)));
        self.finding.headline() + &excuse.unwrap_or_default()
    }
}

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
    fn finding(&self, rule: &Rule, line: u32, message: impl AsRef<str>, hint: impl AsRef<str>) -> Finding {
        Finding::new(rule, &self.path, line, message, hint)
    }
}

fn at_most(severity: Severity, finding: Finding) -> Finding {
    Finding { severity: finding.severity.max(severity), ..finding }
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

pub fn decode(path: &str, bytes: u64, read: impl FnOnce() -> std::io::Result<Vec<u8>>) -> Result<Text, Broken> {
    Text::require_size(bytes, language(path))?;
    Text::decode(&read().map_err(|error| Broken::skipped(format!("it cannot be read: {error}")))?, language(path))
}

/// One module, or files outside any. `read` gives the text of each path.
pub fn scan_files(module: &str, paths: &[String], read: &(dyn Fn(&str) -> Result<Text, Broken> + Sync)) -> Scan {
    let open = |path: &String| match read(path) {
        Ok(text) => Ok(File {
            path: path.clone(),
            text,
            is_test: path.starts_with("tests/") || path.starts_with("static/tests/"),
        }),
        Err(broken) => Err(Finding::not_read(path, &broken)),
    };
    let (mut files, mut findings): (Vec<File>, Vec<_>) = paths
        .par_iter()
        .map(open)
        .partition_map(|read| read.map_or_else(rayon::iter::Either::Right, rayon::iter::Either::Left));
    let takes_tests = regex!(r#"(?m)^\s*from \.+(tests\b|\s+import [^#\n]*\btests\b)|['"](\./)?tests/"#);
    if files.iter().any(|file| !file.is_test && file.path.ends_with(".py") && takes_tests.is_match(&file.text.content))
    {
        files.iter_mut().for_each(|file| file.is_test &= file.path.starts_with("static/"));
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
        .map(|file| guarded(&file.path, || alone(file)).unwrap_or_else(|failure| (vec![failure], None)))
        .collect();
    let mut data = Vec::new();
    for (file, (mut found, content)) in files.iter().zip(results) {
        findings.append(&mut found);
        data.extend(content.filter(|_| !file.is_test).map(|content| (file, content)));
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
    Scan { files: paths.len(), flaws: findings.into_iter().flat_map(|finding| excuse(finding, &files)).collect() }
}

/// Reads `sdd-ignore: <rule> <reason>` in a comment on the finding's line, or alone on the line above.
fn excuse(finding: Finding, files: &[File]) -> Vec<Flaw> {
    let Some(file) = files.iter().find(|file| file.path == finding.file) else {
        return vec![Flaw { finding, code: String::new(), excuse: None }];
    };
    let (own, above) = (
        file.text.on_line(finding.line.max(1)),
        if finding.line > 1 { file.text.on_line(finding.line - 1) } else { "" },
    );
    let comment = regex!(r"(?:#|//|/\*|<!--)\s*sdd-ignore:\s*([a-z-]+)(.*?)(?:-->|\*/|\r?$)");
    let above = Some(above).filter(|line| regex!(r"^\s*(#|//|/\*|<!--)").is_match(line));
    let reason = [Some(own), above]
        .into_iter()
        .flatten()
        .filter_map(|line| comment.captures(line))
        .find(|found| &found[1] == finding.rule);
    let reason =
        reason.map(|found| found[2].trim_matches(|c: char| c.is_whitespace() || "-:—,".contains(c)).to_owned());
    let code = crate::text::one_line(&comment.replace(own, ""));
    let is_explained = reason.as_ref().is_some_and(|reason| reason.chars().filter(|c| c.is_alphabetic()).count() >= 4);
    let unexplained = reason.as_ref().filter(|_| !is_explained).map(|_| {
        let hint = format!("Write sdd-ignore: {} and then why it is safe.", finding.rule);
        Flaw {
            finding: file.finding(
                UNEXPLAINED,
                finding.line,
                "This suppression gives no reason, so it does not count.",
                hint,
            ),
            code: code.clone(),
            excuse: None,
        }
    });
    std::iter::once(Flaw { finding, code, excuse: reason.filter(|_| is_explained) }).chain(unexplained).collect()
}

/// A module, a folder of modules, or one file. Run it on the workers.
pub fn scan_path(target: &Path, cancel: &Cancel) -> Scan {
    let name = |dir: &Path| dir.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let from_disk = |dir: &Path, paths: Vec<String>| {
        let paths: Vec<_> = paths.into_iter().filter(|path| is_scanned(path) && !cancel.has_fired()).collect();
        scan_files(&name(dir), &paths, &|path| match fs::metadata(dir.join(path)) {
            // Opening a named pipe would block for ever.
            Ok(metadata) if metadata.is_file() => decode(path, metadata.len(), || fs::read(dir.join(path))),
            _ => Err(Broken::skipped("it is not an ordinary file")),
        })
    };
    if !target.is_dir() {
        return from_disk(target.parent().unwrap_or(target), vec![name(target)]);
    }
    let mut folders: Vec<_> = source::modules_under(target).map(|folder| source::slashed(&folder)).collect();
    if !source::is_module(target) {
        folders.push(String::new());
    }
    let unit = |folder: &String| {
        let dir = target.join(folder);
        let is_outside = |inner: &str| {
            !folder.is_empty()
                || !(folders.iter().any(|module| module == inner) || dir.join(inner).join("pyvenv.cfg").exists())
        };
        let scan = from_disk(&dir, source::files_of(&dir, &is_outside));
        Scan { flaws: scan.flaws.into_iter().map(|flaw| flaw.under(folder)).collect(), ..scan }
    };
    let scans: Vec<_> = folders.par_iter().with_max_len(1).map(unit).collect();
    let mut all = Scan {
        files: scans.iter().map(|scan| scan.files).sum(),
        flaws: scans.into_iter().flat_map(|scan| scan.flaws).collect(),
    };
    all.flaws.sort_by(|a, b| a.finding.cmp(&b.finding));
    all
}
