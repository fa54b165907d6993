//! Which of a module's tests stand for which of a spec's criteria.

use std::path::Path;

use odoo_source::addons::suite::{Class, File, Method, Suite};
use sdd_base::refuse;
use sdd_base::text::{
    regex, {self},
};

use super::criteria::{
    Criterion, {self},
};
use super::requirements::Baseline;
use super::{Document, Spec, change, documents};
use crate::checkpoint::Packs;
use crate::error::Result;
use crate::project::Project;
use crate::store::files;

pub type Test<'s> = (&'s File, &'s Class, &'s Method);

pub struct Named<'s> {
    pub criterion: Criterion,
    pub requirement: Option<String>,
    pub tests: Vec<Test<'s>>,
}

/// The ids in a test's name, docstring and comments.
fn ids_in(method: &Method) -> Vec<String> {
    let prose = regex!(r#"#.*|(?s:""".*?"""|'''.*?''')|def \w+\(.*\n\s*["'].*"#)
        .find_iter(&method.source)
        .map(|found| found.as_str())
        .filter(|prose| !regex!(r"(?i)^#.*\b(todo|fixme)\b").is_match(prose));
    let in_prose = prose
        .flat_map(|prose| {
            regex!(r"\bREQ-[A-Z0-9_]+-\d+\b|\bAC[- ]?\d+(\.\d+)*[a-z]?\b").find_iter(prose)
        })
        .map(|id| id.as_str());
    let in_name = method
        .name
        .split('_')
        .filter(|word| regex!(r"(?i)^ac\d+[a-z]?$").is_match(word));
    in_prose
        .chain(in_name)
        .map(|id| {
            if id.starts_with("REQ-") {
                id.to_owned()
            } else {
                criteria::normalize_id(id)
            }
        })
        .collect()
}

/// The module's test files as they were before the spec, each by its path in the module.
fn at_base(
    project: &Project,
    spec: &Spec,
    module_dir: &str,
    suite: &Suite,
) -> Result<Vec<(String, String)>> {
    let (base, packs) = (change::base_tree(project, spec), Packs::open(project)?);
    let read = |file: &File| {
        let bytes = packs
            .bytes(
                &base
                    .get(&odoo_source::addons::path_in(module_dir, &file.path))?
                    .digest,
            )
            .ok()?;
        Some((
            file.path.clone(),
            String::from_utf8_lossy(&bytes)
                .lines()
                .map(str::trim_end)
                .collect::<Vec<_>>()
                .join("\n"),
        ))
    };
    Ok(suite.files.iter().filter_map(read).collect())
}

/// Each criterion of the spec in `spec_dir`, with the tests that name it.
///
/// Every spec has an AC1. So a test that is older than `spec` counts only if it names that spec too.
pub fn pair<'s>(
    project: &Project,
    spec_dir: &Path,
    spec: Option<&Spec>,
    module_dir: &str,
    suite: &'s Suite,
) -> Result<Vec<Named<'s>>> {
    let wording = documents::read_all(spec_dir)?
        .remove(&Document::Spec)
        .unwrap_or_default();
    let declared = criteria::declared(&wording);
    if declared.is_empty() {
        refuse!(
            "{} has no acceptance criteria. Write them as list items such as: - [ ] AC1: …",
            text::quote(&project.show(&spec_dir.join(Document::Spec.file())), 200)
        );
    }
    let baseline: Baseline =
        files::read_hint(&spec_dir.join(super::spec::BASELINE)).unwrap_or_default();
    let (requirements, spec_id) = (
        baseline.identify(&wording),
        spec_dir.file_name().unwrap_or_default().to_string_lossy(),
    );
    let older = spec
        .map(|spec| at_base(project, spec, module_dir, suite))
        .transpose()?
        .unwrap_or_default();
    let is_for_this_spec =
        |(file, _, method): &Test| match regex!(r"\bSpec: (\S+)").captures(&method.source) {
            Some(named) => named[1].trim_end_matches(['.', '"', '\'']) == spec_id,
            None => !older
                .iter()
                .any(|(path, old)| *path == file.path && old.contains(&method.source)),
        };
    let tests: Vec<_> = suite
        .tests()
        .filter(is_for_this_spec)
        .map(|test| (test, ids_in(test.2)))
        .collect();
    let named = |criterion: Criterion| {
        let declares = |text: &str| {
            regex!(r"^\W*(AC[- ]?[\w.]*\w)")
                .captures(text)
                .is_some_and(|id| criteria::normalize_id(&id[1]) == criterion.id)
        };
        let requirement = requirements
            .iter()
            .find(|requirement| declares(&requirement.text))
            .map(|requirement| requirement.id.clone());
        let names_it = |ids: &[String]| {
            ids.contains(&criterion.id) || requirement.as_ref().is_some_and(|id| ids.contains(id))
        };
        Named {
            tests: tests
                .iter()
                .filter(|(_, ids)| names_it(ids))
                .map(|(test, _)| *test)
                .collect(),
            criterion,
            requirement,
        }
    };
    Ok(declared.into_iter().map(named).collect())
}
