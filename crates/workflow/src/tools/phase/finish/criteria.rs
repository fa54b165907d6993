//! Runs the checks of the open criteria on the final code, as far as the plugin knows them.

use serde_json::json;

use super::{Stop, Work};
use crate::context::Context;
use crate::error::Result;
use crate::functional::run::Run;
use crate::pipeline::Spec;
use crate::pipeline::documents::outline::PortCriterion;
use crate::pipeline::evidence::claim::Claim;
use crate::pipeline::evidence::recording::Outcome;
use crate::pipeline::evidence::{Standing, recheck};
use crate::pipeline::final_checks::Summary;
use crate::pipeline::spec::check::WHOLE_SUITE;
use crate::pipeline::spec::{Check, languages};
use crate::tools::docs::Docs;
use crate::tools::functional::Functional;
use crate::tools::i18n::I18n;
use crate::tools::security::SecurityScan;
use crate::tools::tool::run_inside;
use crate::tools::validate::Validate;

/// A criterion that is not proven for this code.
pub struct Open {
    pub id: String,
    /// The one that was last run for it, or that its wording stands for.
    check: Option<Check>,
}

impl Open {
    pub fn is_whole_suite_of(&self, name: &str) -> bool {
        matches!(&self.check, Some(Check::Tests { module, tests, .. })
            if module == name && tests == &[WHOLE_SUITE])
    }
}

pub fn open(cx: &Context, spec: &Spec, work: &Work) -> Vec<Open> {
    let modules = || work.change.existing_modules();
    let mut open = Vec::new();
    for planned in spec.planned_criteria() {
        let standing = Standing::of(&cx.project, spec, &work.change, &planned);
        if !matches!(standing, Standing::Open(_)) {
            continue;
        }
        let by_wording = match PortCriterion::of(&planned.criterion) {
            Some(PortCriterion::Installs { modules }) => Some(Check::Installs { modules }),
            // It is recorded after the final checks, and waits for no other step.
            Some(PortCriterion::PassesFinalChecks) => continue,
            None => languages::of(&planned.criterion).map(|languages| Check::Translated {
                dirs: modules().map(|module| module.dir.clone()).collect(),
                languages,
            }),
        };
        let last = spec.evidence.record_of(&planned);
        open.push(Open {
            check: last.map(|record| record.check.clone()).or(by_wording),
            id: planned.criterion.id,
        });
    }
    open
}

/// The tests have run by now, and the final checks come later.
pub fn check_again(cx: &mut Context, work: &Work) -> Result<(), Stop> {
    verify_batches(cx, work)?;
    let spec = Spec::load(&cx.project, &work.id)?;
    for Open { id, check } in open(cx, &spec, work) {
        let Some(check) = check else { continue };
        let Some(said) = run(cx, &id, check)? else {
            continue;
        };
        let spec = Spec::load(&cx.project, &work.id)?;
        if open(cx, &spec, work).iter().any(|one| one.id == id) {
            return Err(Stop::Failed(format!("The check of {id} fails. {said}")));
        }
    }
    Ok(())
}

fn verify_batches(cx: &mut Context, work: &Work) -> Result<(), Stop> {
    if !Run::load(&cx.project, &work.id)?.has_batches() {
        return Ok(());
    }
    let said = run_inside::<Functional>(cx, &json!({ "operation": "verify", "spec_id": work.id }))?;
    match Run::load(&cx.project, &work.id)?.verified {
        Some(verified) if verified.holds => Ok(()),
        _ => Err(Stop::Failed(said)),
    }
}

/// Gives what the check has said. `None` for one that another step runs.
fn run(cx: &mut Context, id: &str, check: Check) -> Result<Option<String>> {
    let of_folder = |dir: &str| {
        let dir = if dir.is_empty() { "." } else { dir };
        json!({ "module_dir": dir, "criteria": [id] })
    };
    let said = match &check {
        Check::Tests { .. } | Check::Batches { .. } | Check::FinalChecks { .. } => return Ok(None),
        Check::Postcondition { .. } | Check::Installs { .. } => {
            let client = cx.client()?;
            let holds = recheck::still_holds(cx, &client, &check)?;
            let claim = Claim::prepare(cx, &[id.to_owned()], check.clone())?;
            let record = |claim: Claim| claim.record_outcome(cx, Some(&client), holds.into());
            format!(
                "It asks that {check}. {}",
                claim.map(record).unwrap_or_default()
            )
        }
        Check::Validates { dir, version, .. } => {
            let mut arguments = of_folder(dir);
            arguments["odoo_version"] = format!("{version}.0").into();
            run_inside::<Validate>(cx, &arguments)?
        }
        Check::ScansClean { dir } => run_inside::<SecurityScan>(cx, &of_folder(dir))?,
        Check::Documented { dir } => {
            let mut arguments = of_folder(dir);
            arguments["operation"] = "check".into();
            run_inside::<Docs>(cx, &arguments)?
        }
        Check::Translated { dirs, languages } => {
            // For a criterion, the tool checks every changed module, whichever it is given.
            let mut arguments = of_folder(dirs.first().map_or("", String::as_str));
            arguments["operation"] = "check".into();
            arguments["langs"] = json!(languages);
            run_inside::<I18n>(cx, &arguments)?
        }
    };
    Ok(Some(said))
}

/// Whether a test that stands for a criterion has failed on this code.
pub fn has_failed_test(spec: &Spec, work: &Work) -> bool {
    spec.evidence.criteria.values().any(|record| {
        let is_test = matches!(record.check, Check::Tests { .. });
        is_test && !record.passed && record.code == work.change.digest
    })
}

/// Gives the criterion that asks for the final checks their outcome.
pub fn record_final_checks(cx: &Context, work: &Work) -> Result<()> {
    let spec = Spec::load(&cx.project, &work.id)?;
    let mut ids = Vec::new();
    for planned in spec.planned_criteria() {
        if let Some(PortCriterion::PassesFinalChecks) = PortCriterion::of(&planned.criterion) {
            ids.push(planned.criterion.id);
        }
    }
    let summary = Summary::of(&cx.project.config, &spec, &work.change);
    let modules = work.change.existing_modules();
    let check = Check::FinalChecks {
        modules: modules.map(|module| module.name.clone()).collect(),
        failed: Vec::from_iter(summary.failed().iter().map(|item| item.name().to_string())),
    };
    if let Some(claim) = Claim::prepare(cx, &ids, check)? {
        let claim = claim.on_code(work.change.digest);
        claim.record_outcome(cx, Some(&cx.client()?), Outcome::Passed);
    }
    Ok(())
}
