use odoo_source::checks::{
    Finding, install, {self},
};
use schemars::JsonSchema;
use sdd_base::text;
use serde::{Deserialize, Serialize};

use super::{findings, foreign};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::pipeline::claim::Claim;
use crate::pipeline::coverage;
use crate::pipeline::evidence::Check;
use crate::project::{pointers, specs};
use crate::sources;
use crate::tools::tool::Tool;

pub struct Validate;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    /// A module, or a folder of modules.
    module_dir: String,
    /// A spec's folder, to check that the code cites its requirements.
    spec_dir: Option<String>,
    /// Such as "19.0". By default that of the source, the instance, the spec or the manifest.
    odoo_version: Option<String>,
    /// Ids of static-layer criteria that a result without ERROR proves.
    #[serde(default)]
    criteria: Vec<String>,
    /// How many findings the text skips.
    #[serde(default)]
    offset: usize,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    valid: bool,
    /// False if a file or a name could not be checked.
    complete: bool,
    findings: Vec<Finding>,
    detail: String,
    module_dir: String,
    project_root: String,
}

impl Tool for Validate {
    const NAME: &str = "odoo_validate";
    const DESCRIPTION: &str = "Tell from the source whether Odoo will install a module: manifest, Python, fields, data, access rights and views, \
        against Odoo's source or the granted instance. ERROR means that Odoo refuses it, or that a new model has no access rights. Run it before each install.";
    type Params = Params;
    type Output = Output;

    fn effect(_: &dyn Arguments) -> Option<Effect> {
        Some(Effect::Nothing)
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        let dir = findings::folder(cx, "module_dir", &params.module_dir)?;
        let version = params
            .odoo_version
            .as_deref()
            .filter(|typed| !typed.is_empty())
            .map(sources::parse_version)
            .transpose()?;
        foreign::settle(cx, None)?;
        let named = params
            .spec_dir
            .as_deref()
            .filter(|typed| !typed.is_empty())
            .map(|typed| findings::folder(cx, "spec_dir", typed))
            .transpose()?;
        let current = || specs::dir(&cx.project, &pointers::current(&cx.project).spec_id?).ok();
        let spec_version = named
            .clone()
            .or_else(current)
            .and_then(|spec| coverage::target_version(&spec));
        let mut claim = Claim::on_source(cx, &params.criteria, &dir, |dir| Check::Validates {
            dir,
            version: 0,
            is_complete: false,
        })?;

        let mut checked = sources::validate(
            cx,
            &sources::Request {
                dir: &dir,
                version,
                spec_version,
            },
        )?;
        let valid = !checked.findings.iter().any(Finding::is_error);
        let has_gap = findings::has_gap(&checked.findings);
        let complete = !has_gap
            && checked
                .findings
                .iter()
                .all(|finding| finding.rule != install::NOT_CHECKED.id);
        if let Some(spec) = named.filter(|_| checked.modules > 0) {
            let coverage = coverage::measure(&spec, std::slice::from_ref(&dir))?;
            checked.basis.push(coverage.summary);
            checked.findings.extend(coverage.findings);
            checked.findings.sort();
        }
        let verdict = match (valid, complete) {
            (false, _) => "INVALID",
            (true, true) => "VALID",
            (true, false) => "VALID as far as it could be checked",
        };
        let mut summary = vec![format!(
            "{verdict}: {} in {}.",
            checks::tally(&checked.findings),
            text::count(checked.modules, "module")
        )];
        summary.append(&mut checked.basis);
        summary.push(format!("Resolved module_dir: {}", dir.display()));
        if let Some(Check::Validates {
            version,
            is_complete,
            ..
        }) = claim.as_mut().map(Claim::check_mut)
        {
            (*version, *is_complete) = (checked.version, complete);
        }
        summary.extend(claim.map(|claim| claim.record(cx, None, valid && !has_gap)));
        let detail = findings::page(cx, &summary.join("\n"), &checked.findings, params.offset);
        Ok(Output {
            valid,
            complete,
            findings: checked.findings,
            module_dir: dir.display().to_string(),
            ..output(cx, params, detail)
        })
    }

    fn refused(cx: &Context, params: &Params, error: &Error) -> Output {
        output(cx, params, error.to_string())
    }
}

fn output(cx: &Context, params: &Params, detail: String) -> Output {
    let (module_dir, project_root) = (
        params.module_dir.clone(),
        cx.project.root.display().to_string(),
    );
    Output {
        valid: false,
        complete: false,
        findings: Vec::new(),
        detail,
        module_dir,
        project_root,
    }
}
