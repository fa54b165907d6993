//! `odoo_security_scan`: the security rules, run over a folder.

use std::path::Path;

use odoo_source::addons;
use odoo_source::checks::{self, Finding, security};
use schemars::JsonSchema;
use sdd_base::text;
use serde::{Deserialize, Serialize};

use super::{findings, foreign};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::pipeline::evidence::claim::Claim;
use crate::pipeline::spec::Check;
use crate::tools::tool::Tool;

pub struct SecurityScan;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    /// A module, or a folder of modules.
    module_dir: String,
    /// Ids of static-layer criteria that a result without ERROR proves.
    #[serde(default)]
    criteria: Vec<String>,
    /// How many findings the text skips.
    #[serde(default)]
    offset: usize,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    /// No ERROR, and every file could be read.
    clean: bool,
    scanned_files: usize,
    count: usize,
    findings: Vec<Finding>,
    /// Findings that a comment suppresses, each with its reason.
    suppressed: Vec<String>,
    detail: String,
}

impl Tool for SecurityScan {
    const NAME: &str = "odoo_security_scan";
    const DESCRIPTION: &str = "Find injection, unsafe sudo and routes, secrets and open access \
        rights in a module's Python, XML, CSV and JavaScript. To suppress a finding, comment on \
        its line: sdd-ignore: <rule> <reason>. At DONE a new ERROR, suppressed or not, needs the \
        person's approval.";
    type Params = Params;
    type Output = Output;

    fn effect(_: &dyn Arguments) -> Option<Effect> {
        Some(Effect::Nothing)
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        let dir = findings::folder(cx, "module_dir", &params.module_dir)?;
        if !params.criteria.is_empty() {
            foreign::ask_about_files(cx, None)?;
        }
        let claim = Claim::on_source(cx, &params.criteria, &dir, |dir| Check::ScansClean { dir })?;
        let cancel = cx.cancel();
        let scan = addons::on_workers(|| security::scan_path(&dir, cancel));
        cancel.check()?;

        let mut found = Vec::new();
        let mut suppressed = Vec::new();
        for flaw in scan.flaws {
            if flaw.excuse.is_some() {
                suppressed.push(flaw.headline());
            } else {
                found.push(flaw.finding);
            }
        }
        if !dir.exists() || scan.files == 0 {
            found = vec![nothing_to_scan(&dir, &params.module_dir)];
        }
        let clean = !found.iter().any(Finding::is_error) && !findings::has_gap(&found);

        let verdict = if clean { "CLEAN" } else { "NOT CLEAN" };
        let files = text::count(scan.files, "file");
        let mut summary = vec![format!("{verdict}: {} in {files}.", checks::tally(&found))];
        if !suppressed.is_empty() {
            let count = suppressed.len();
            summary.push(format!(
                "{count} suppressed by comments; the handoff lists them."
            ));
        }
        if let Some(claim) = claim {
            summary.push(claim.record_outcome(cx, None, clean.into()));
        }
        let detail = findings::page(cx, &summary.join("\n"), &found, params.offset);
        Ok(Output {
            clean,
            scanned_files: scan.files,
            count: found.len(),
            findings: found,
            suppressed,
            detail,
        })
    }

    fn refused(_: &Context, _: &Params, error: &Error) -> Output {
        Output {
            detail: error.to_string(),
            ..Output::default()
        }
    }
}

fn nothing_to_scan(dir: &Path, typed: &str) -> Finding {
    let message = if dir.exists() {
        "There is no file to scan here."
    } else {
        "There is no such file or folder."
    };
    let hint = "Give the module's folder, from the project's root.";
    Finding::new(security::NO_PATH, typed, 0, message, hint)
}
