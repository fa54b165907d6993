//! `odoo_functional`: planning, approving, applying and checking batches.

mod apply;
mod instances;
mod plan;
mod recovery;
mod spec;
mod status;
mod types;
mod verdicts;

use sdd_base::text;
use serde_json::json;

use self::types::{Operation, Output, Params};
use super::batches::{self, CallSupervisor};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::functional::check_id;
use crate::functional::halt::{Halt, Status, halt};
use crate::functional::run::Run;
use crate::functional::work::Work;
use crate::guard::{Arguments, Effect};
use crate::pipeline::review::access_report;
use crate::project::audit::Outcome;
use crate::tools::tool::Tool;

pub struct Functional;

impl Tool for Functional {
    const NAME: &str = "odoo_functional";
    const DESCRIPTION: &str = "Configure a live Odoo in batches. plan stores a batch and shows its \
        diff against the records; approve puts that diff to the person; apply runs it once \
        (inspect, for reads); rehearse runs it and rolls back; reconcile settles an unknown \
        outcome; verify reads everything back and records the evidence; compensate plans the undo; \
        promote repeats the applied batches on the chosen instance; compare shows drift; drop \
        retires a batch.";
    type Params = Params;
    type Output = Output;

    fn effect(arguments: &dyn Arguments) -> Option<Effect> {
        let effect = match arguments.choice("operation")? {
            operation @ (Operation::Apply | Operation::Rehearse) => {
                let batch = arguments.text_or_empty("batch_id");
                Effect::Batch(format!(
                    "odoo_functional {} of {batch}",
                    text::word(operation)
                ))
            }
            Operation::Promote => Effect::Asked("odoo_functional promote".to_owned()),
            // These send no change. `compensate` plans a batch, which `apply` then sends.
            Operation::Plan
            | Operation::Approve
            | Operation::Inspect
            | Operation::Status
            | Operation::Reconcile
            | Operation::Verify
            | Operation::Compare
            | Operation::Drop
            | Operation::Compensate => Effect::Nothing,
        };
        Some(effect)
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        check_id("spec_id", &params.spec_id)?;
        super::recovery::put_back_working_files(cx)?;
        let as_job =
            "The batch goes on as a job. Its result comes when it ends; do not call apply again.";
        let interim = Output::success(params, Status::Running, as_job.to_owned());
        let supervisor = CallSupervisor::new(cx, &params.spec_id, json!(interim));
        Ok(match run_operation(cx, params, &supervisor) {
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

fn connect<'a>(
    cx: &'a Context<'a>,
    params: &Params,
    supervisor: &'a CallSupervisor,
) -> Result<Work<'a>, Halt> {
    let work = Work::open(cx, &params.spec_id, supervisor)?;
    if let Some(given) = params.environment
        && given != work.plan.environment
    {
        halt!(
            Status::EnvironmentMismatch,
            "The call says environment={}, and the target is {}. Nothing was sent. Choose the \
             other instance, and plan the batch again.",
            text::word(given),
            work.client.target()
        );
    }
    Ok(work)
}

fn run_operation(
    cx: &Context,
    params: &Params,
    supervisor: &CallSupervisor,
) -> Result<Output, Halt> {
    let connect = || connect(cx, params, supervisor);
    let anywhere = || Work::on_any_instance(cx, &params.spec_id, supervisor);
    let mut output = match params.operation {
        // These leave the run's records as they are.
        Operation::Plan => return plan::plan(cx, params, supervisor),
        Operation::Compensate => return plan::compensate(&connect()?, params, supervisor),
        Operation::Status => return status::status(cx, params),
        Operation::Approve => return apply::approve(&connect()?, params),
        Operation::Rehearse => return apply::rehearse(&connect()?, params),
        Operation::Drop => return plan::drop(cx, params),
        Operation::Compare => return instances::compare(&anywhere()?, params),
        Operation::Promote => return instances::promote(anywhere()?, params),

        Operation::Apply => apply::apply(&connect()?, params)?,
        Operation::Inspect => apply::inspect(&connect()?, params)?,
        Operation::Reconcile => recovery::reconcile(&anywhere()?, params)?,
        Operation::Verify => recovery::verify(&connect()?, params)?,
    };
    if let Err(error) = access_report::refresh(&cx.project, &params.spec_id) {
        output.detail += &format!("\nThe security report was not written: {error}");
    }
    let run = Run::load(&cx.project, &params.spec_id)?;
    output.counts = Some(status::count_by_state(&run));
    Ok(output)
}
