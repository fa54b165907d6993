//! Whether Odoo will install a module, and what will break in use, told from its source.

use std::path::{Path, PathBuf};
use std::slice;

use odoo_source::checks::{self, Finding, install};
use sdd_base::text;

use super::types::{Output, Params};
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::evidence::claim::Claim;
use crate::pipeline::evidence::coverage;
use crate::pipeline::spec::Check;
use crate::project::{Project, pointers, specs};
use crate::sources::{self, Validation};
use crate::tools::{findings, foreign};

pub fn run(cx: &mut Context, params: &Params) -> Result<Output> {
    let dir = findings::folder(cx, "module_dir", &params.module_dir)?;
    let typed_version = findings::given(params.odoo_version.as_deref());
    let version = typed_version.map(sources::parse_version).transpose()?;
    foreign::ask_about_files(cx, None)?;
    let named_spec = match findings::given(params.spec_dir.as_deref()) {
        Some(typed) => Some(findings::folder(cx, "spec_dir", typed)?),
        None => None,
    };
    let spec_dir = named_spec.clone().or_else(|| current_spec_dir(&cx.project));
    let request = sources::Request {
        dir: &dir,
        version,
        spec_version: spec_dir.and_then(|spec_dir| coverage::target_version(&spec_dir)),
    };
    // The version and the completeness are filled in after the check.
    let claim = Claim::on_source(cx, &params.criteria, &dir, |dir| Check::Validates {
        dir,
        version: 0,
        is_complete: false,
    })?;

    let mut checked = sources::validate(cx, &request)?;
    // The verdict is on the install alone, so it is taken before the coverage is added.
    let verdict = Verdict::of(&checked);
    if let Some(spec_dir) = named_spec
        && checked.modules > 0
    {
        add_coverage(&mut checked, &spec_dir, &dir)?;
    }

    let tally = checks::tally(&checked.findings);
    let modules = text::count(checked.modules, "module");
    let mut summary = vec![format!("{}: {tally} in {modules}.", verdict.word())];
    summary.append(&mut checked.basis);
    summary.push(format!("Resolved module_dir: {}", dir.display()));
    if let Some(claim) = claim {
        summary.push(verdict.record(cx, claim));
    }
    let detail = findings::page(cx, &summary.join("\n"), &checked.findings, params.offset);
    Ok(Output {
        valid: verdict.is_valid,
        complete: verdict.is_complete,
        findings: checked.findings,
        detail,
        module_dir: dir.display().to_string(),
        project_root: cx.project.root.display().to_string(),
        refused: None,
    })
}

/// What the install checks come to.
struct Verdict {
    /// The version of Odoo that they went by.
    version: u32,
    is_valid: bool,
    /// A whole file could not be checked. Then a valid result proves nothing.
    has_gap: bool,
    /// Every file, and every name in them, could be checked.
    is_complete: bool,
}

impl Verdict {
    fn of(checked: &Validation) -> Self {
        let found = &checked.findings;
        let has_gap = findings::has_gap(found);
        let has_unchecked_name = found
            .iter()
            .any(|finding| finding.rule == install::NOT_CHECKED.id);
        Self {
            version: checked.version,
            is_valid: !found.iter().any(Finding::is_error),
            has_gap,
            is_complete: !has_gap && !has_unchecked_name,
        }
    }

    fn word(&self) -> &'static str {
        if !self.is_valid {
            "INVALID"
        } else if self.is_complete {
            "VALID"
        } else {
            "VALID as far as it could be checked"
        }
    }

    fn record(&self, cx: &Context, mut claim: Claim) -> String {
        if let Check::Validates {
            version,
            is_complete,
            ..
        } = claim.check_mut()
        {
            *version = self.version;
            *is_complete = self.is_complete;
        }
        let has_passed = self.is_valid && !self.has_gap;
        claim.record_outcome(cx, None, has_passed.into())
    }
}

fn current_spec_dir(project: &Project) -> Option<PathBuf> {
    let id = pointers::current(project).spec_id?;
    specs::dir(project, &id).ok()
}

/// Adds whether the code in `dir` cites the spec's requirements.
fn add_coverage(checked: &mut Validation, spec_dir: &Path, dir: &PathBuf) -> Result<()> {
    let coverage = coverage::measure(spec_dir, slice::from_ref(dir))?;
    checked.basis.push(coverage.summary);
    checked.findings.extend(coverage.findings);
    checked.findings.sort();
    Ok(())
}
