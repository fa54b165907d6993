//! Which of a module's tests stand for which of a spec's criteria.

use std::path::Path;

use odoo_source::addons;
use odoo_source::addons::suite::{Class, File, Method, Suite};
use sdd_base::refuse;
use sdd_base::text::{self, regex};

use super::change;
use crate::checkpoint::Packs;
use crate::error::Result;
use crate::pipeline::documents::criteria::{self, Criterion};
use crate::pipeline::documents::requirements::{Baseline, Requirement};
use crate::pipeline::documents::{self, Document};
use crate::pipeline::spec::{BASELINE, Spec};
use crate::project::Project;
use crate::store::files;

/// A test method, with the class and the file that define it.
#[derive(Clone, Copy)]
pub struct Test<'s> {
    pub file: &'s File,
    pub class: &'s Class,
    pub method: &'s Method,
}

/// A criterion, with the tests that name it by its own id or by its requirement's.
pub struct Named<'s> {
    pub criterion: Criterion,
    /// The id of the requirement that is this criterion's line.
    pub requirement: Option<String>,
    pub tests: Vec<Test<'s>>,
}

/// A test, with the ids of the criteria and requirements that it names.
struct NamingTest<'s> {
    test: Test<'s>,
    ids: Vec<String>,
}

/// A test file as it was before the spec.
struct OlderFile {
    /// In the module.
    path: String,
    /// Without the white space at the ends of its lines, like the source of a [`Method`].
    text: String,
}

/// Each criterion of the spec in `spec_dir`, with the tests that name it.
///
/// Every spec has an AC1. So a test that is older than `spec` counts only if it names that spec
/// too.
pub fn pair<'s>(
    project: &Project,
    spec_dir: &Path,
    spec: Option<&Spec>,
    module_dir: &str,
    suite: &'s Suite,
) -> Result<Vec<Named<'s>>> {
    let texts = documents::read_all(spec_dir)?;
    let wording = &texts[&Document::Spec];
    let declared = criteria::declared(wording);
    if declared.is_empty() {
        refuse!(
            "{} has no acceptance criteria. Write them as list items such as: - [ ] AC1: …",
            text::quote(&project.show(&spec_dir.join(Document::Spec.file())), 200)
        );
    }
    let baseline: Baseline = files::read_hint(&spec_dir.join(BASELINE)).unwrap_or_default();
    let requirements = baseline.identify(wording);
    let older = match spec {
        Some(spec) => older_files(project, spec, module_dir, suite)?,
        None => Vec::new(),
    };
    let spec_id = spec_dir.file_name().unwrap_or_default().to_string_lossy();
    let mut tests = Vec::new();
    for (file, class, method) in suite.tests() {
        if is_for_spec(&spec_id, &older, file, method) {
            tests.push(NamingTest {
                test: Test {
                    file,
                    class,
                    method,
                },
                ids: ids_in(method),
            });
        }
    }
    let named = declared
        .into_iter()
        .map(|criterion| with_tests(criterion, &requirements, &tests));
    Ok(named.collect())
}

fn with_tests<'s>(
    criterion: Criterion,
    requirements: &[Requirement],
    tests: &[NamingTest<'s>],
) -> Named<'s> {
    let requirement = requirements
        .iter()
        .find(|requirement| declares(requirement, &criterion))
        .map(|requirement| requirement.id.clone());
    let is_its_id = |id: &String| *id == criterion.id || Some(id) == requirement.as_ref();
    let tests = tests
        .iter()
        .filter(|naming| naming.ids.iter().any(is_its_id))
        .map(|naming| naming.test)
        .collect();
    Named {
        criterion,
        requirement,
        tests,
    }
}

/// Whether the requirement starts with the criterion's id.
fn declares(requirement: &Requirement, criterion: &Criterion) -> bool {
    regex!(r"^\W*(AC[- ]?[\w.]*\w)")
        .captures(&requirement.text)
        .is_some_and(|id| criteria::normalize_id(&id[1]) == criterion.id)
}

/// Whether the test names this spec, or names no spec and was written or changed under it.
fn is_for_spec(spec_id: &str, older: &[OlderFile], file: &File, method: &Method) -> bool {
    if let Some(named) = regex!(r"\bSpec: (\S+)").captures(&method.source) {
        return named[1].trim_end_matches(['.', '"', '\'']) == spec_id;
    }
    !older
        .iter()
        .any(|old| old.path == file.path && old.text.contains(&method.source))
}

/// The ids in a test's docstring, comments and name.
fn ids_in(method: &Method) -> Vec<String> {
    let comment_or_docstring = regex!(r#"#.*|(?s:""".*?"""|'''.*?''')|def \w+\(.*\n\s*["'].*"#);
    let any_id = regex!(r"\bREQ-[A-Z0-9_]+-\d+\b|\bAC[- ]?\d+(\.\d+)*[a-z]?\b");
    let mut ids = Vec::new();
    for prose in comment_or_docstring.find_iter(&method.source) {
        let is_about_future_work = regex!(r"(?i)^#.*\b(todo|fixme)\b").is_match(prose.as_str());
        if !is_about_future_work {
            ids.extend(
                any_id
                    .find_iter(prose.as_str())
                    .map(|id| normalized(id.as_str())),
            );
        }
    }
    for word in method.name.split('_') {
        if regex!(r"(?i)^ac\d+[a-z]?$").is_match(word) {
            ids.push(normalized(word));
        }
    }
    ids
}

fn normalized(id: &str) -> String {
    if id.starts_with("REQ-") {
        id.to_owned()
    } else {
        criteria::normalize_id(id)
    }
}

fn older_files(
    project: &Project,
    spec: &Spec,
    module_dir: &str,
    suite: &Suite,
) -> Result<Vec<OlderFile>> {
    let base = change::base_tree(project, spec);
    let packs = Packs::open(project)?;
    let mut older = Vec::new();
    for file in &suite.files {
        if let Some(entry) = base.get(&addons::path_in(module_dir, &file.path))
            && let Ok(bytes) = packs.bytes(&entry.digest)
        {
            let text = String::from_utf8_lossy(&bytes);
            let lines: Vec<_> = text.lines().map(str::trim_end).collect();
            older.push(OlderFile {
                path: file.path.clone(),
                text: lines.join("\n"),
            });
        }
    }
    Ok(older)
}
