//! Which of a spec's criteria have a test in a module, and which have none.

use std::path::{Path, PathBuf};

use odoo_source::addons::suite::Suite;
use odoo_source::checks::{Finding, tests};
use sdd_base::{refuse, text};

use super::types::{Output, Params};
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::Spec;
use crate::pipeline::evidence::naming::{self, Named, Test};
use crate::project::{pointers, specs};
use crate::tools::findings;

const MAX_COVERED_SHOWN: usize = 40;

/// A spec's criteria, each with the module's tests that name it.
pub struct Criteria<'s> {
    /// The name of the spec's folder.
    pub spec_id: String,
    all: Vec<Named<'s>>,
}

impl<'s> Criteria<'s> {
    pub fn read(cx: &Context, params: &Params, dir: &Path, suite: &'s Suite) -> Result<Self> {
        let spec_dir = spec_dir(cx, params)?;
        let spec_id = spec_dir.file_name().unwrap_or_default();
        let spec_id = spec_id.to_string_lossy().into_owned();
        // A folder elsewhere may have the name of one of the project's specs.
        let spec = Spec::load(&cx.project, &spec_id).ok();
        let spec = spec.filter(|spec| spec.dir == spec_dir);
        let module_dir = findings::in_project(cx, dir).unwrap_or_default();
        let all = naming::pair(&cx.project, &spec_dir, spec.as_ref(), &module_dir, suite)?;
        Ok(Self { spec_id, all })
    }

    fn covered(&self) -> impl Iterator<Item = &Named<'s>> {
        self.all.iter().filter(|named| !named.tests.is_empty())
    }

    pub fn uncovered(&self) -> impl Iterator<Item = &Named<'s>> {
        self.all.iter().filter(|named| named.tests.is_empty())
    }
}

/// The folder of the spec that the call names, else that of the conversation's spec.
fn spec_dir(cx: &Context, params: &Params) -> Result<PathBuf> {
    if let Some(id) = findings::given(params.spec_id.as_deref()) {
        return specs::dir(&cx.project, id);
    }
    if let Some(typed) = findings::given(params.spec_dir.as_deref()) {
        return findings::folder(cx, "spec_dir", typed);
    }
    let Some(id) = pointers::current(&cx.project).spec_id else {
        refuse!(
            "{} needs spec_id or spec_dir.",
            text::word(params.operation)
        );
    };
    specs::dir(&cx.project, &id)
}

pub fn plan(cx: &Context, params: &Params, criteria: &Criteria) -> Output {
    let findings: Vec<_> = criteria.uncovered().map(uncovered_finding).collect();
    let covered = criteria.covered().count();
    let total = criteria.all.len();
    let mut summary = vec![format!("{covered} of {total} criteria have a test.")];
    summary.extend(criteria.covered().take(MAX_COVERED_SHOWN).map(covered_line));
    Output {
        ok: findings.is_empty(),
        ..Output::with_findings(cx, params, summary, findings)
    }
}

fn uncovered_finding(named: &Named) -> Finding {
    let id = &named.criterion.id;
    let wording = text::quote(&named.criterion.text, 160);
    let message = format!("No test names {id}: {wording}");
    let hint = format!("Put {id} in a test's docstring, or use operation=scaffold.");
    Finding::new(tests::UNCOVERED, "tests", 0, message, hint)
}

fn covered_line(named: &Named) -> String {
    let tests = named.tests.iter().map(|Test { method, .. }| {
        let remark = if method.is_stub { " (a stub)" } else { "" };
        format!("{}{remark}", method.name)
    });
    format!("{}: {}", named.criterion.id, text::list(tests, 2))
}
