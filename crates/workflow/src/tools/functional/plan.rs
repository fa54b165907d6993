//! `plan` and `compensate`, which each add a batch to the plan, and `drop`, which takes one out.

use odoo_client::Stage;
use serde_json::{Value, json};

use super::status::list_batches;
use super::types::{Output, Params};
use crate::context::Context;
use crate::functional::halt::{Halt, Status, halt};
use crate::functional::plan::Plan;
use crate::functional::recovery::compensating_batch;
use crate::functional::work::Work;
use crate::tools::batches::{self, CallSupervisor, Description};

pub fn plan(cx: &Context, params: &Params, supervisor: &CallSupervisor) -> Result<Output, Halt> {
    let Some((batch, environment)) = params.batch.as_ref().zip(params.environment) else {
        halt!(Status::Error, "plan needs batch and environment.")
    };
    submit(cx, params, supervisor, &json!(batch), environment)
}

pub fn compensate(
    work: &Work,
    params: &Params,
    supervisor: &CallSupervisor,
) -> Result<Output, Halt> {
    let batch = compensating_batch(work, params.batch_id.as_deref(), &params.undo)?;
    submit(work.cx, params, supervisor, &batch, work.plan.environment)
}

pub fn drop(cx: &Context, params: &Params) -> Result<Output, Halt> {
    let id = params.batch_id.as_deref().unwrap_or_default();
    let plan = Plan::drop_batch(&cx.project, &params.spec_id, id)?;
    let detail =
        format!("Batch {id} is dropped, and no criterion waits for it. Verify again before DONE.");
    Ok(Output {
        batches: Some(list_batches(&plan)),
        ..Output::success(params, Status::Dropped, detail)
    })
}

fn submit(
    cx: &Context,
    params: &Params,
    supervisor: &CallSupervisor,
    batch: &Value,
    environment: Stage,
) -> Result<Output, Halt> {
    let spec = &params.spec_id;
    let server_version = params.server_version.clone();
    let submission = Plan::submit(&cx.project, spec, batch, environment, server_version)?;
    let Description {
        detail,
        changes,
        obstacle,
    } = batches::describe_submission(supervisor, &submission);
    let output = if submission.is_accepted() {
        Output::success(params, Status::Planned, detail)
    } else {
        Output::failure(params, Status::Rejected, detail)
    };
    Ok(Output {
        changes,
        obstacle,
        findings: Some(submission.findings),
        batches: Plan::load(&cx.project, spec)?.as_ref().map(list_batches),
        ..output.about(&submission.batch)
    })
}
