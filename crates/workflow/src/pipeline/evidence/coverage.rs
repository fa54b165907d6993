//! Which of a spec's requirements the code cites, and which of those the test plan shows to hold.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};

use odoo_facts::changes::{NEWEST, OLDEST};
use odoo_source::addons::file::{Language, Text};
use odoo_source::addons::{self, data};
use odoo_source::checks::requirements::{COVERAGE, ORPHANED};
use odoo_source::checks::{Finding, Severity};
use sdd_base::text::{self, regex};

use crate::error::Result;
use crate::pipeline::documents::markdown::Markdown;
use crate::pipeline::documents::requirements::{Baseline, Requirement};
use crate::pipeline::documents::{self, Document, criteria, test_plan};
use crate::pipeline::spec::BASELINE;
use crate::store::files;

pub struct Coverage {
    pub summary: String,
    pub findings: Vec<Finding>,
}

/// A requirement's id in a comment.
struct Citation {
    file: String,
    line: u32,
    is_in_test: bool,
}

/// By the id that they cite.
type Citations = BTreeMap<String, Vec<Citation>>;

/// How a requirement falls short of being covered. The summary counts them in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shortfall {
    /// Its criteria have passed, and nothing outside the tests cites it.
    TestOnly,
    /// It is cited, and its criteria have not passed.
    Unimplemented,
    /// It is not cited, and its criteria have not passed.
    Untested,
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TestOnly => "test-only",
            Self::Unimplemented => "unimplemented",
            Self::Untested => "untested",
        })
    }
}

/// The major version under the spec's "Target Odoo Version".
pub fn target_version(spec_dir: &Path) -> Option<u32> {
    let spec = files::read_text(&spec_dir.join(Document::Spec.file())).ok()??;
    let section = Markdown::parse(&spec).written_under("Target Odoo Version")?;
    regex!(r"(?:^|[^\d.])(\d\d)\b")
        .captures_iter(&section)
        .filter_map(|found| found[1].parse().ok())
        .find(|version| (OLDEST..=NEWEST).contains(version))
}

pub fn measure(spec_dir: &Path, module_dirs: &[PathBuf]) -> Result<Coverage> {
    let texts = documents::read_all(spec_dir)?;
    if !spec_dir.join(Document::Spec.file()).is_file() {
        return Ok(not_checked());
    }
    let stored = files::read_text(&spec_dir.join(BASELINE))?.unwrap_or_default();
    let baseline: Baseline = serde_json::from_str(&stored).unwrap_or_default();
    let requirements = baseline.identify(&texts[&Document::Spec]);
    let rows = test_plan::rows(&texts[&Document::TestPlan]);
    let passed: HashSet<_> = rows
        .iter()
        .filter(|row| row.reads_pass())
        .map(|row| &row.id)
        .collect();
    let mut citations = citations_in(module_dirs);

    let mut findings = Vec::new();
    let mut counts: BTreeMap<Shortfall, usize> = BTreeMap::new();
    for requirement in &requirements {
        let criteria = criteria_named_by(requirement);
        let cited_at = citations.remove(&requirement.id).unwrap_or_default();
        if let Some(shortfall) = shortfall_of(&criteria, &passed, &cited_at) {
            *counts.entry(shortfall).or_default() += 1;
            findings.push(uncovered(requirement, &criteria, shortfall));
        }
    }
    let covered = requirements.len() - findings.len();
    findings.extend(orphans(&citations, &requirements));

    let rest: String = counts
        .iter()
        .map(|(shortfall, count)| format!(", {count} {shortfall}"))
        .collect();
    let total = requirements.len();
    Ok(Coverage {
        summary: format!("Requirement coverage: {covered} of {total} covered{rest}."),
        findings,
    })
}

fn not_checked() -> Coverage {
    let finding = Finding::new(
        COVERAGE,
        Document::Spec.file(),
        0,
        "spec_dir has no spec.md, so coverage was not checked.",
        "Give the folder of one spec.",
    );
    Coverage {
        summary: "Requirement coverage: not checked.".to_owned(),
        findings: vec![finding],
    }
}

fn criteria_named_by(requirement: &Requirement) -> Vec<String> {
    regex!(r"\bAC[- ]?\d+(\.\d+)*[a-z]?\b")
        .find_iter(&requirement.text)
        .map(|id| criteria::normalize_id(id.as_str()))
        .collect()
}

/// `None` if the requirement with these criteria and citations is covered.
fn shortfall_of(
    criteria: &[String],
    passed: &HashSet<&String>,
    cited_at: &[Citation],
) -> Option<Shortfall> {
    let has_passed = !criteria.is_empty() && criteria.iter().all(|id| passed.contains(id));
    if has_passed {
        let is_cited_by_code = cited_at.iter().any(|citation| !citation.is_in_test);
        (!is_cited_by_code).then_some(Shortfall::TestOnly)
    } else if cited_at.is_empty() {
        Some(Shortfall::Untested)
    } else {
        Some(Shortfall::Unimplemented)
    }
}

fn uncovered(requirement: &Requirement, criteria: &[String], shortfall: Shortfall) -> Finding {
    let id = &requirement.id;
    let to_pass = if criteria.is_empty() {
        "Name its acceptance criterion in its line".to_owned()
    } else {
        format!("Close {}", criteria.join(", "))
    };
    let hint = match shortfall {
        Shortfall::TestOnly => format!("Cite {id} in a comment beside the code that meets it."),
        Shortfall::Unimplemented => to_pass + ".",
        Shortfall::Untested => format!("{to_pass}, and cite {id} in a comment beside its code."),
    };
    let message = format!(
        "{id} is {shortfall}: {}",
        text::quote(&requirement.text, 120)
    );
    let line = requirement.line as u32;
    Finding {
        severity: if is_binding(requirement) {
            Severity::Warn
        } else {
            Severity::Info
        },
        ..Finding::new(COVERAGE, Document::Spec.file(), line, message, hint)
    }
}

/// Whether the first of its words of obligation is "must" or "shall".
fn is_binding(requirement: &Requirement) -> bool {
    regex!(r"(?i)\b(must|shall|should|may)\b")
        .find(&requirement.text)
        .is_some_and(|word| matches!(&*word.as_str().to_lowercase(), "must" | "shall"))
}

/// A finding for each of the citations, none of which has a requirement.
fn orphans(citations: &Citations, requirements: &[Requirement]) -> Vec<Finding> {
    let known = text::list(requirements.iter().map(|requirement| &requirement.id), 6);
    let mut findings = Vec::new();
    for (id, places) in citations {
        for place in places {
            findings.push(Finding::new(
                ORPHANED,
                &place.file,
                place.line,
                format!("ORPHANED: the spec has no requirement {id}."),
                format!("Correct or remove it. The spec has: {known}."),
            ));
        }
    }
    findings
}

fn citations_in(module_dirs: &[PathBuf]) -> Citations {
    let is_searched = |folder: &str| !matches!(folder.rsplit('/').next(), Some("lib" | "i18n"));
    let mut citations = Citations::new();
    for dir in module_dirs {
        for file in addons::files_of(dir, &is_searched) {
            add_citations(&mut citations, dir, &file);
        }
    }
    citations
}

fn add_citations(citations: &mut Citations, module_dir: &Path, file: &str) {
    let (comments, language) = match data::extension(file).as_str() {
        "py" => (regex!(r#"#.*|(?s:""".*?"""|'''.*?''')"#), Language::Python),
        "js" | "ts" | "jsx" | "tsx" => (regex!(r"//.*|(?s:/\*.*?\*/)"), Language::Other),
        "xml" => (regex!(r"(?s)<!--.*?-->"), Language::Xml),
        _ => return,
    };
    let Ok(text) = Text::read(&module_dir.join(file), language) else {
        return;
    };
    if !text.content.contains("REQ-") {
        return;
    }
    let is_in_test = file
        .split('/')
        .any(|folder| matches!(folder, "tests" | "test"));
    for comment in comments.find_iter(&text.content) {
        for id in regex!(r"\bREQ-[A-Z0-9_]+-\d+\b").find_iter(comment.as_str()) {
            let citation = Citation {
                file: file.to_owned(),
                line: text.line(comment.start() + id.start()),
                is_in_test,
            };
            citations
                .entry(id.as_str().to_owned())
                .or_default()
                .push(citation);
        }
    }
}
