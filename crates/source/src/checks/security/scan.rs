//! The scan of one module: first each file by itself, then its Python and its data together.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sdd_base::text::regex;

use super::file::File;
use super::flaw::{self, Flaw};
use super::records::Data;
use super::{javascript, python, records, secrets, templates};
use crate::addons::MANIFEST;
use crate::addons::data::{Content, extension};
use crate::addons::file::{Broken, Text};
use crate::checks::{Finding, guarded};

/// The result of a scan.
#[derive(Default)]
pub struct Scan {
    /// How many files it was given. With none, an empty list of flaws proves nothing.
    pub files: usize,
    /// Suppressed ones too.
    pub flaws: Vec<Flaw>,
}

/// What one file gives when it is read by itself.
struct FileScan {
    findings: Vec<Finding>,
    /// The parsed XML or CSV, whose records are checked later with those of the other files.
    content: Option<Content>,
}

impl FileScan {
    fn without_content(findings: Vec<Finding>) -> Self {
        Self {
            findings,
            content: None,
        }
    }
}

/// Scans one module, or files outside any. `read` gives the text of each path.
pub fn scan_files(
    module: &str,
    paths: &[String],
    read: &(dyn Fn(&str) -> Result<Text, Broken> + Sync),
) -> Scan {
    let mut findings = Vec::new();
    let files = read_files(paths, read, &mut findings);

    let file_scans: Vec<_> = files.par_iter().map(scan_alone).collect();
    let mut contents = Vec::new();
    for (file, file_scan) in files.iter().zip(file_scans) {
        findings.extend(file_scan.findings);
        if let Some(content) = file_scan.content
            && !file.is_test
        {
            contents.push((file, content));
        }
    }
    match guarded(MANIFEST, || scan_together(module, &files, contents)) {
        Ok(found) => findings.extend(found),
        Err(failure) => findings.push(failure),
    }

    keep_worst_of_each_line(&mut findings);
    Scan {
        files: paths.len(),
        flaws: flaw::from_findings(findings, &files),
    }
}

/// The files that can be read. Each of the others adds a finding.
fn read_files(
    paths: &[String],
    read: &(dyn Fn(&str) -> Result<Text, Broken> + Sync),
    findings: &mut Vec<Finding>,
) -> Vec<File> {
    let texts: Vec<_> = paths.par_iter().map(|path| read(path)).collect();
    let mut files = Vec::new();
    for (path, text) in paths.iter().zip(texts) {
        match text {
            Ok(text) => files.push(File {
                path: path.clone(),
                text,
                is_test: path.starts_with("tests/") || path.starts_with("static/tests/"),
            }),
            Err(broken) => findings.push(Finding::not_read(path, &broken)),
        }
    }
    if files.iter().any(uses_tests_in_production) {
        for file in &mut files {
            if !file.path.starts_with("static/") {
                file.is_test = false;
            }
        }
    }
    files
}

/// Whether it is production code that imports from `tests/`, or names a file there.
fn uses_tests_in_production(file: &File) -> bool {
    let use_of_tests = regex!(concat!(
        r"(?m)^\s*(from|import) (\.+|odoo\.addons\.\w+\.?)(tests\b|\s+import [^#\n]*\btests\b)",
        r#"|['"](\./)?tests/"#,
    ));
    !file.is_test && file.is_python() && use_of_tests.is_match(&file.text.content)
}

fn scan_alone(file: &File) -> FileScan {
    let result = guarded(&file.path, || match extension(&file.path).as_str() {
        "js" => FileScan::without_content(javascript::scan(file)),
        "yml" | "yaml" => FileScan::without_content(secrets::in_yaml(file)),
        // Values pass from one Python file to another, so those are read together.
        "py" => FileScan::without_content(Vec::new()),
        _ => scan_data_file(file),
    });
    result.unwrap_or_else(|failure| FileScan::without_content(vec![failure]))
}

fn scan_data_file(file: &File) -> FileScan {
    match Content::parse(&file.path, |_| Ok(Text::new(file.text.content.clone()))) {
        Content::Broken(_) if file.is_test => FileScan::without_content(Vec::new()),
        Content::Broken(broken) => {
            FileScan::without_content(vec![Finding::not_read(&file.path, &broken)])
        }
        content => FileScan {
            findings: templates::scan(file, &content),
            content: Some(content),
        },
    }
}

/// The data holds Python, in server actions. The Python makes the models that the data opens.
fn scan_together(module: &str, files: &[File], contents: Vec<(&File, Content)>) -> Vec<Finding> {
    let data = Data::new(module, contents);
    let scripts = data.scripts();
    let code = python::scan(module, files, &scripts);
    let mut findings = code.findings;
    findings.extend(records::scan(&data, &code.models));
    findings
}

/// Sorts the findings. The worst of one rule on one line stands for all.
fn keep_worst_of_each_line(findings: &mut Vec<Finding>) {
    findings.sort();
    let mut seen = FxHashSet::default();
    findings.retain(|finding| seen.insert((finding.rule, finding.file.clone(), finding.line)));
}
