//! Tests and smoke as a step of another tool's call. Each `folder` is from the project's root.

use odoo_client::Client;
use odoo_client::companion::Companion;
use odoo_source::addons::suite::Suite;
use sdd_base::refuse;

use super::types::{Operation, Origin, Params};
use super::{run, smoke};
use crate::context::Context;
use crate::error::Result;
use crate::tools::findings;

/// Runs all tests of the module, which records them among the final checks.
pub fn run_for_final_checks(cx: &Context, client: &Client, folder: &str) -> Result<()> {
    let dir = cx.project.root.join(folder);
    let suite = Suite::read(&dir);
    if let Some(why) = why_no_run(client, &suite)? {
        refuse!("{why}");
    }
    let params = Params::for_step(Origin::FinalChecks, Operation::Run, folder);
    run::run(cx, &params, &dir, &suite)?;
    Ok(())
}

/// The same, and it records the evidence of criteria too. Gives the result's text if the run has
/// failed. That no test can run is left for the final checks to say.
pub fn run_for_finish(
    cx: &Context,
    client: &Client,
    folder: &str,
    criteria: Vec<String>,
) -> Result<Option<String>> {
    let dir = cx.project.root.join(folder);
    let suite = Suite::read(&dir);
    if why_no_run(client, &suite)?.is_some() {
        return Ok(None);
    }
    let params = Params {
        criteria,
        ..Params::for_step(Origin::ShortPath, Operation::Run, folder)
    };
    let output = run::run(cx, &params, &dir, &suite)?;
    Ok((!output.ok).then_some(output.detail))
}

fn why_no_run(client: &Client, suite: &Suite) -> Result<Option<String>> {
    if suite.classes().next().is_none() {
        return Ok(Some("The module has no tests.".to_owned()));
    }
    let how = Companion::find(client)?.err();
    Ok(how.map(|how| format!("Running tests takes the companion addon. {how}")))
}

pub fn smoke_for_final_checks(cx: &Context, client: &Client, folder: &str) -> Result<()> {
    let params = Params::for_step(Origin::FinalChecks, Operation::Smoke, folder);
    smoke::smoke(cx, client, &params, &cx.project.root.join(folder))?;
    Ok(())
}

/// Gives the faults that smoke has found, and noted as older than the spec's change.
pub fn smoke_before_work(cx: &Context, client: &Client, folder: &str) -> Result<Vec<String>> {
    let params = Params::for_step(Origin::ShortPath, Operation::Smoke, folder);
    let output = smoke::smoke(cx, client, &params, &findings::module_folder(cx, folder)?)?;
    let found = output.findings.iter();
    Ok(found.map(|step| step.finding.headline()).collect())
}
