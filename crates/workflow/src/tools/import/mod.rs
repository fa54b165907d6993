//! `odoo_import`: from a file to a batch, by `prepare`, `preview`, `map` and `plan`.

pub(super) mod consent;
mod file;
mod map;
mod plan;
mod prepare;
mod preview;
mod profile;
mod types;

use odoo_client::Client;
use odoo_facts::Version;
use sdd_base::text;

use self::types::{Capabilities, Output, Params, Use};
use super::batches;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::functional::check_id;
use crate::functional::halt::{Halt, OrStatus, Status, halt};
use crate::functional::import::{Mapping, Prepared};
use crate::functional::plan::Plan;
use crate::guard::{Arguments, Effect};
use crate::project::audit::Outcome;
use crate::tools::tool::Tool;

pub struct Import;

impl Tool for Import {
    const NAME: &str = "odoo_import";
    const DESCRIPTION: &str = "Import a file: preview it (needs only file_path; model adds \
        suggested fields), then prepare, map and plan each sheet as a batch. odoo_functional then \
        approves it, after a dry run, and applies it.";
    type Params = Params;
    type Output = Output;

    fn effect(arguments: &dyn Arguments) -> Option<Effect> {
        let effect = match arguments.choice("use")? {
            Use::Prepare => Effect::Odoo("odoo_import prepare".to_owned()),
            // These leave nothing in Odoo but a temporary record of its importer.
            Use::Preview | Use::Map | Use::Plan | Use::Status => Effect::Nothing,
        };
        Some(effect)
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        let is_local = params.r#use == Use::Preview && params.file_path.is_some();
        if !is_local {
            check_id("spec_id", &params.spec_id)?;
            check_id("batch_id", &params.batch_id)?;
            super::recovery::put_back_working_files(cx)?;
        }
        let result = match params.r#use {
            Use::Preview if is_local => preview::of_local_file(cx, params),
            Use::Status => Ok(status(cx, params)),
            Use::Prepare => connected(cx, params, prepare::prepare),
            Use::Preview => connected(cx, params, preview::of_prepared_file),
            Use::Map => connected(cx, params, map::map),
            Use::Plan => connected(cx, params, plan::plan),
        };
        Ok(match result {
            Ok(output) => output,
            Err(Halt { status, error }) => Output::failure(params, status, error.to_string()),
        })
    }

    fn refused(_: &Context, params: &Params, error: &Error) -> Output {
        Output::failure(params, Status::Error, error.to_string())
    }

    fn outcome(output: &Output) -> Outcome {
        if output.ok {
            return Outcome::Ok;
        }
        batches::outcome_of_failure(output.status)
    }
}

/// Runs a step on a target that has an importer, and adds to its result what that importer is like.
fn connected(
    cx: &Context,
    params: &Params,
    step: fn(&Context, &Client, &Params) -> Result<Output, Halt>,
) -> Result<Output, Halt> {
    let client = cx.client().or_status(Status::NotConnected)?;
    let version = client.version().or_status(Status::NotConnected)?;
    let Some(family) = version.importer_family() else {
        halt!(
            Status::UnsupportedVersion,
            "Imports need Odoo {} or later, and this is {}.",
            Version::FIRST_WITH_IMPORTER,
            version.name
        )
    };
    let capabilities = Capabilities {
        family,
        upload: "text",
        apply: version.import_method(),
    };
    Ok(Output {
        capabilities: Some(capabilities),
        ..step(cx, &client, params)?
    })
}

fn status(cx: &Context, params: &Params) -> Output {
    let project = &cx.project;
    let Params {
        spec_id, batch_id, ..
    } = params;
    let Ok(prepared) = Prepared::load(project, spec_id, batch_id) else {
        let detail = format!("Batch {batch_id} has no file yet. Next: use=prepare.");
        return Output::success(params, Status::Ready, detail);
    };
    let plan = Plan::load(project, spec_id).unwrap_or_default();
    let next = if plan.is_some_and(|plan| plan.batch(batch_id).is_ok()) {
        "It is planned: odoo_functional operation=status has its progress."
    } else if Mapping::load(project, spec_id, batch_id).is_some() {
        "It is mapped. Next: use=plan."
    } else {
        "Next: use=preview, then use=map."
    };
    let file_name = text::quote(&prepared.file_name, 120);
    let detail = format!("{file_name} is prepared for {}. {next}", prepared.model);
    Output {
        import_id: Some(prepared.import_id),
        ..Output::success(params, Status::Ready, detail)
    }
}
