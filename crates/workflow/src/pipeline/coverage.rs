//! Which of a spec's requirements the code cites, and which of those the test plan shows to hold.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use odoo_facts::changes::{NEWEST, OLDEST};
use odoo_source::addons::file::{Language, Text};
use odoo_source::addons::{
    data, {self},
};
use odoo_source::checks::{Finding, Severity, rules};
use sdd_base::text::{
    regex, {self},
};

use super::markdown::Markdown;
use super::requirements::Baseline;
use super::{Document, criteria, documents};
use crate::error::Result;
use crate::store::files;

rules! {
    COVERAGE = Warn "requirement-coverage": "A requirement that the code does not cite, or whose criteria have not passed. Without must or shall it is an INFO.";
    ORPHANED = Warn "requirement-orphaned": "A comment cites a requirement that the spec does not have.";
}

pub struct Coverage {
    pub summary: String,
    pub findings: Vec<Finding>,
}

struct Citation {
    file: String,
    line: u32,
    is_in_test: bool,
}

/// The major version under the spec's "Target Odoo Version".
pub fn target_version(spec_dir: &Path) -> Option<u32> {
    let spec = Markdown::parse(&files::read_text(&spec_dir.join(Document::Spec.file())).ok()??);
    let section = spec.written(spec.section("Target Odoo Version")?);
    regex!(r"(?:^|[^\d.])(\d\d)\b")
        .captures_iter(&section)
        .filter_map(|found| found[1].parse().ok())
        .find(|version| (OLDEST..=NEWEST).contains(version))
}

fn citations(dirs: &[PathBuf]) -> BTreeMap<String, Vec<Citation>> {
    let mut all: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let enters = |folder: &str| !matches!(folder.rsplit('/').next(), Some("lib" | "i18n"));
    for (dir, file) in dirs.iter().flat_map(|dir| {
        addons::files_of(dir, &enters)
            .into_iter()
            .map(move |file| (dir, file))
    }) {
        let (comments, language) = match data::extension(&file).as_str() {
            "py" => (regex!(r#"#.*|(?s:""".*?"""|'''.*?''')"#), Language::Python),
            "js" | "ts" | "jsx" | "tsx" => (regex!(r"//.*|(?s:/\*.*?\*/)"), Language::Other),
            "xml" => (regex!(r"(?s)<!--.*?-->"), Language::Xml),
            _ => continue,
        };
        let Some(text) = Text::read(&dir.join(&file), language)
            .ok()
            .filter(|text| text.content.contains("REQ-"))
        else {
            continue;
        };
        let is_in_test = file
            .split('/')
            .any(|folder| matches!(folder, "tests" | "test"));
        for comment in comments.find_iter(&text.content) {
            for id in regex!(r"\bREQ-[A-Z0-9_]+-\d+\b").find_iter(comment.as_str()) {
                all.entry(id.as_str().to_owned())
                    .or_default()
                    .push(Citation {
                        file: file.clone(),
                        line: text.line(comment.start() + id.start()),
                        is_in_test,
                    });
            }
        }
    }
    all
}

pub fn measure(spec_dir: &Path, module_dirs: &[PathBuf]) -> Result<Coverage> {
    let (texts, spec_file) = (documents::read_all(spec_dir)?, Document::Spec.file());
    if !spec_dir.join(spec_file).is_file() {
        let finding = Finding::new(
            COVERAGE,
            spec_file,
            0,
            "spec_dir has no spec.md, so coverage was not checked.",
            "Give the folder of one spec.",
        );
        return Ok(Coverage {
            summary: "Requirement coverage: not checked.".to_owned(),
            findings: vec![finding],
        });
    }
    let stored = files::read_text(&spec_dir.join(super::spec::BASELINE))?;
    let baseline: Baseline = stored
        .and_then(|json| serde_json::from_str(&json).ok())
        .unwrap_or_default();
    let (requirements, rows) = (
        baseline.identify(&texts[&Document::Spec]),
        criteria::rows(&texts[&Document::TestPlan]),
    );
    let passed: HashSet<_> = rows
        .iter()
        .filter(|row| row.reads_pass())
        .map(|row| &row.id)
        .collect();
    let (mut cited, mut findings, mut counts) = (
        citations(module_dirs),
        Vec::new(),
        BTreeMap::<_, usize>::new(),
    );
    for requirement in &requirements {
        let named: Vec<_> = regex!(r"\bAC[- ]?\d+(\.\d+)*[a-z]?\b")
            .find_iter(&requirement.text)
            .map(|id| criteria::normalize_id(id.as_str()))
            .collect();
        let passes = !named.is_empty() && named.iter().all(|id| passed.contains(id));
        let (id, places) = (
            &requirement.id,
            cited.remove(&requirement.id).unwrap_or_default(),
        );
        let (status, hint) = match (places.iter().any(|place| !place.is_in_test), passes) {
            (true, true) => ("covered", String::new()),
            (_, true) => (
                "test-only",
                format!("Cite {id} in a comment beside the code that meets it."),
            ),
            _ => {
                let to_pass = if named.is_empty() {
                    "Name its acceptance criterion in its line".to_owned()
                } else {
                    format!("Close {}", named.join(", "))
                };
                if places.is_empty() {
                    (
                        "untested",
                        format!("{to_pass}, and cite {id} in a comment beside its code."),
                    )
                } else {
                    ("unimplemented", to_pass + ".")
                }
            }
        };
        *counts.entry(status).or_default() += 1;
        if status != "covered" {
            let is_binding = regex!(r"(?i)\b(must|shall|should|may)\b")
                .find(&requirement.text)
                .is_some_and(|word| matches!(&*word.as_str().to_lowercase(), "must" | "shall"));
            let finding = Finding::new(
                COVERAGE,
                spec_file,
                requirement.line as u32,
                format!("{id} is {status}: {}", text::quote(&requirement.text, 120)),
                hint,
            );
            findings.push(Finding {
                severity: if is_binding {
                    Severity::Warn
                } else {
                    Severity::Info
                },
                ..finding
            });
        }
    }
    for (id, place) in cited
        .iter()
        .flat_map(|(id, places)| places.iter().map(move |place| (id, place)))
    {
        let hint = format!(
            "Correct or remove it. The spec has: {}.",
            text::list(requirements.iter().map(|requirement| &requirement.id), 6)
        );
        findings.push(Finding::new(
            ORPHANED,
            &place.file,
            place.line,
            format!("ORPHANED: the spec has no requirement {id}."),
            hint,
        ));
    }
    let covered = counts.remove("covered").unwrap_or(0);
    let rest: String = counts
        .iter()
        .map(|(status, count)| format!(", {count} {status}"))
        .collect();
    Ok(Coverage {
        summary: format!(
            "Requirement coverage: {covered} of {} covered{rest}.",
            requirements.len()
        ),
        findings,
    })
}
