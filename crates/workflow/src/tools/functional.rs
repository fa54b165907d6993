use std::collections::BTreeMap;

use odoo_client::{Object, Stage};
use schemars::JsonSchema;
use sdd_base::text;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::batches::{
    Watch, {self},
};
use super::{checkpoint, page};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::functional::apply::{
    Report, {self},
};
use crate::functional::batch::{Batch, Scope};
use crate::functional::plan::Plan;
use crate::functional::reconcile::{
    Decision, {self},
};
use crate::functional::rules::Finding;
use crate::functional::run::{Phase, Run, State};
use crate::functional::{
    Halt, Work, approval, atomic, compensate, halt, verify, {self},
};
use crate::guard::{Arguments, Effect};
use crate::pipeline::{access_report, claim};
use crate::project::audit::Outcome;
use crate::tools::tool::Tool;

pub struct Functional;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Operation {
    Plan,
    Approve,
    Apply,
    Rehearse,
    Inspect,
    Status,
    Reconcile,
    Verify,
    Compensate,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Decided {
    Applied,
    Failed,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    operation: Operation,
    spec_id: String,
    /// plan: {id, scope, title, acceptance: [criterion ids], companies: [ids], atomic?, backupReference?, operations: [{intent, model,
    /// method: create|write|unlink, values, xmlId or identity: [{field, value?}], label?, recovery: {kind}}]}. For an id write
    /// {"$ref": xml id} or {"$op": label}. The skill odoo-functional-sdd has the rest.
    batch: Option<Object>,
    /// plan: must be the target's.
    environment: Option<Stage>,
    server_version: Option<String>,
    batch_id: Option<String>,
    scope: Option<Scope>,
    /// Has no effect: the lock ends with its process.
    #[serde(default, rename = "release_stale_lock")]
    _release_stale_lock: bool,
    /// Needed by apply, and with decision.
    #[serde(default)]
    confirm_destructive: bool,
    /// reconcile: what you saw in Odoo.
    resolution: Option<String>,
    /// reconcile: put to the person, for one undecidable operation.
    decision: Option<Decided>,
    /// compensate: only these batches.
    #[serde(default)]
    undo: Vec<String>,
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Listed {
    id: String,
    scope: Scope,
    title: String,
    operations: usize,
    high_risk: bool,
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    ok: bool,
    operation: Operation,
    spec_id: String,
    status: String,
    detail: String,
    batch_id: Option<String>,
    scope: Option<Scope>,
    counts: Option<BTreeMap<String, usize>>,
    batches: Option<Vec<Listed>>,
    findings: Option<Vec<Finding>>,
    results: Option<Vec<Object>>,
    evidence: Option<Vec<String>>,
}

fn output(params: &Params, ok: bool, status: &str, detail: String) -> Output {
    let (scope, counts, batches, findings, results, evidence) = Default::default();
    let (operation, spec_id, batch_id) = (
        params.operation,
        params.spec_id.clone(),
        params.batch_id.clone(),
    );
    Output {
        ok,
        operation,
        spec_id,
        status: status.to_owned(),
        detail,
        batch_id,
        scope,
        counts,
        batches,
        findings,
        results,
        evidence,
    }
}

impl Output {
    fn about(self, batch: &Batch) -> Self {
        Self {
            batch_id: Some(batch.id.clone()),
            scope: Some(batch.scope),
            ..self
        }
    }
}

impl Tool for Functional {
    const NAME: &str = "odoo_functional";
    const DESCRIPTION: &str = "Configure a live Odoo in batches. plan stores a batch and shows its diff against the records; approve puts \
        that diff to the person; apply runs it once (inspect, for reads); rehearse runs it and rolls back; reconcile settles an unknown \
        outcome; verify reads everything back and records the evidence; compensate plans the undo.";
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
            // These send no change. `compensate` plans a batch, which `apply` then sends.
            Operation::Plan
            | Operation::Approve
            | Operation::Inspect
            | Operation::Status
            | Operation::Reconcile
            | Operation::Verify
            | Operation::Compensate => Effect::Nothing,
        };
        Some(effect)
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        functional::check_id("spec_id", &params.spec_id)?;
        let interim = output(
            params,
            true,
            "running",
            "The batch goes on as a job. Its result comes when it ends; do not call apply again."
                .to_owned(),
        );
        let watch = Watch::new(cx, &params.spec_id, json!(interim));
        Ok(
            operate(cx, params, &watch).unwrap_or_else(|Halt { status, error }| {
                output(params, false, status, error.to_string())
            }),
        )
    }

    fn refused(_: &Context, params: &Params, error: &Error) -> Output {
        output(params, false, "error", error.to_string())
    }

    fn outcome(output: &Output) -> Outcome {
        batches::outcome(output.ok, &output.status)
    }
}

fn operate(cx: &Context, params: &Params, watch: &Watch) -> Result<Output, Halt> {
    match params.operation {
        Operation::Plan => return plan(cx, params, watch),
        Operation::Status => return status(cx, params),
        _ => {}
    }
    let work = Work::open(cx, &params.spec_id, watch)?;
    let batch = || work.batch(params.batch_id.as_deref().unwrap_or_default());
    let result = match params.operation {
        Operation::Approve => return approve(&work, params, &batch()?),
        Operation::Rehearse => {
            let batch = batch()?;
            batches::require_writing(cx, &params.spec_id)?;
            return Ok(
                output(params, true, "rehearsed", atomic::rehearse(&work, &batch)?).about(&batch),
            );
        }
        Operation::Compensate => {
            let raw = compensate::batch(&work, params.batch_id.as_deref(), &params.undo)?;
            return store(cx, params, watch, &raw, work.plan.environment);
        }
        Operation::Reconcile => settle(&work, params)?,
        Operation::Verify => check(&work, params)?,
        _ => run(&work, params, &batch()?)?,
    };
    let note = access_report::refresh(&cx.project, &params.spec_id)
        .err()
        .map(|error| format!("\nThe security report was not written: {error}"));
    Ok(Output {
        counts: Some(counts(&Run::load(&cx.project, &params.spec_id)?)),
        detail: result.detail + &note.unwrap_or_default(),
        ..result
    })
}

fn plan(cx: &Context, params: &Params, watch: &Watch) -> Result<Output, Halt> {
    let (Some(batch), Some(environment)) = (&params.batch, params.environment) else {
        halt!("error", "plan needs batch and environment.")
    };
    store(cx, params, watch, &json!(batch), environment)
}

fn store(
    cx: &Context,
    params: &Params,
    watch: &Watch,
    raw: &Value,
    environment: Stage,
) -> Result<Output, Halt> {
    let (batch, findings) = Plan::add(
        &cx.project,
        &params.spec_id,
        raw,
        environment,
        params.server_version.clone(),
    )?;
    let (is_stored, detail) = batches::planned(cx, &params.spec_id, watch, &batch, &findings);
    let all = Plan::load(&cx.project, &params.spec_id)?.map(|plan| listed(&plan));
    Ok(Output {
        findings: Some(findings),
        batches: all,
        ..output(
            params,
            is_stored,
            if is_stored { "planned" } else { "rejected" },
            detail,
        )
        .about(&batch)
    })
}

fn listed(plan: &Plan) -> Vec<Listed> {
    let row = |Batch {
                   id,
                   scope,
                   title,
                   operations,
                   high_risk,
                   ..
               }| Listed {
        id,
        scope,
        title,
        operations: operations.len(),
        high_risk,
    };
    plan.all().into_iter().map(row).collect()
}

fn counts(run: &Run) -> BTreeMap<String, usize> {
    let states = [
        State::Pending,
        State::InProgress,
        State::Applied,
        State::Failed,
        State::Indeterminate,
    ];
    let count = |state| {
        run.ops
            .iter()
            .filter(|record| record.state == state && !record.is_undone && !record.is_replaced)
            .count()
    };
    states
        .into_iter()
        .map(|state| (text::word(state), count(state)))
        .collect()
}

fn status(cx: &Context, params: &Params) -> Result<Output, Halt> {
    let (plan, run) = (
        Plan::load(&cx.project, &params.spec_id)?,
        Run::load(&cx.project, &params.spec_id)?,
    );
    // A process that was killed leaves its run as running.
    let state = if run.state == Phase::Running && !functional::is_running(&cx.project) {
        Phase::Blocked
    } else {
        run.state
    };
    let all = plan.as_ref().map(listed).unwrap_or_default();
    let line = |batch: &Listed| {
        let mut tally: BTreeMap<_, usize> = BTreeMap::new();
        for record in run
            .ops
            .iter()
            .filter(|record| record.batch_id == batch.id && !record.is_replaced)
        {
            let word = if record.is_undone {
                "undone".to_owned()
            } else {
                text::word(record.state)
            };
            *tally.entry((&record.target_name, word)).or_default() += 1;
        }
        let tally: Vec<_> = tally
            .into_iter()
            .map(|((target, word), count)| format!("{count} {word} on {target}"))
            .collect();
        let progress = if tally.is_empty() {
            "not run".to_owned()
        } else {
            tally.join("; ")
        };
        format!(
            "- {} {}, {}: {progress}",
            batch.id,
            text::quote(&batch.title, 80),
            text::count(batch.operations, "operation")
        )
    };
    let troubles = run.ops.iter().filter(|record| !record.error.is_empty());
    let troubles = troubles.map(|record| {
        format!(
            "- {}, operation {}: {}",
            record.batch_id,
            record.index,
            text::clip(&record.error, 300)
        )
    });
    let next = (state != Phase::Running
        && (run.unsettled().next().is_some() || run.action.is_some()))
    .then(|| "Next: operation=reconcile.".to_owned());
    let head = match &plan {
        Some(plan) => format!(
            "The run is {}. The plan is for {}.",
            text::word(state),
            text::word(plan.environment)
        ),
        None => "There is no plan yet. Add a batch with operation=plan.".to_owned(),
    };
    let detail = batches::lines(
        [head]
            .into_iter()
            .chain(next)
            .chain(all.iter().map(line))
            .chain(troubles),
    );
    Ok(Output {
        counts: Some(counts(&run)),
        batches: Some(all),
        batch_id: run.batch_id.clone(),
        ..output(params, true, &text::word(state), detail)
    })
}

fn approve(work: &Work, params: &Params, batch: &Batch) -> Result<Output, Halt> {
    if params.scope.is_some_and(|scope| scope != batch.scope) {
        halt!(
            "scope-mismatch",
            "Batch {} has scope {}. Give that, or leave scope out.",
            batch.id,
            text::word(batch.scope)
        );
    }
    let next = if batch.is_read_only() {
        "operation=inspect"
    } else {
        "operation=apply confirm_destructive=true"
    };
    let detail = match approval::ask(work, batch)? {
        Some(approval) => format!(
            "The person approved batch {}, for one run: {} Next: {next}.",
            batch.id,
            approval.diff.sentences(batch)[0]
        ),
        None => format!(
            "Everything in batch {} is already so, and nobody was asked. {next} records that.",
            batch.id
        ),
    };
    Ok(output(params, true, "approved", detail).about(batch))
}

fn run(work: &Work, params: &Params, batch: &Batch) -> Result<Output, Halt> {
    let cx = work.cx;
    match (params.operation == Operation::Inspect, batch.is_read_only()) {
        (true, false) => halt!(
            "rejected",
            "inspect runs only a batch of reads. Use operation=apply."
        ),
        (false, true) => halt!(
            "rejected",
            "Batch {} only reads. Use operation=inspect.",
            batch.id
        ),
        (false, false) if !params.confirm_destructive => {
            halt!(
                "needs-confirmation",
                "apply changes Odoo, so it needs confirm_destructive=true. Nothing was sent."
            )
        }
        (false, false) if batch.scope == Scope::Compensate => {}
        (false, false) => batches::require_writing(cx, &params.spec_id)?,
        (true, true) => {}
    }
    let Report {
        results,
        stopped,
        has_changed,
    } = apply::apply(work, batch, || checkpoint::for_journal(cx))?;
    if has_changed {
        batches::log(cx, &params.spec_id, batch, &work.client, stopped.is_none())?;
    }
    let room = page::BUDGET / results.len().max(1);
    let line = |done: &apply::Done| {
        let value = if done.value.is_null() {
            String::new()
        } else {
            text::clip(&done.value.to_string(), room.max(100))
        };
        format!(
            "[{}] {}: {} {value}",
            done.index,
            text::word(done.state),
            text::clip(&done.detail, 1500)
        )
    };
    let head = match &stopped {
        Some(why) => format!("Batch {} STOPPED. {why}", batch.id),
        None if has_changed || batch.is_read_only() => {
            format!(
                "Batch {} ran to its end on {}.",
                batch.id,
                work.client.target()
            )
        }
        None => format!("Batch {} is already so, and nothing was sent.", batch.id),
    };
    let detail = batches::lines(
        [head].into_iter().chain(
            results
                .iter()
                .filter(|done| done.state == State::Applied)
                .map(line),
        ),
    );
    let row = |done: apply::Done| {
        let value = if done.value.is_array() || done.value.is_object() {
            text::clip(&done.value.to_string(), 500).into()
        } else {
            done.value
        };
        Object::from_iter(
            [
                ("index", json!(done.index)),
                ("state", json!(done.state)),
                ("value", value),
                ("detail", json!(done.detail)),
            ]
            .map(|(key, value)| (key.to_owned(), value)),
        )
    };
    let status = if stopped.is_none() {
        "applied"
    } else {
        "stopped"
    };
    Ok(Output {
        results: Some(results.into_iter().map(row).collect()),
        ..output(params, stopped.is_none(), status, detail).about(batch)
    })
}

fn settle(work: &Work, params: &Params) -> Result<Output, Halt> {
    let (mut lines, mut is_settled) = reconcile::reconcile(work)?;
    let resolution = params.resolution.as_deref().unwrap_or_default().trim();
    match params.decision.filter(|_| !is_settled) {
        None if is_settled || resolution.is_empty() => {}
        Some(_) if !params.confirm_destructive => {
            halt!(
                "needs-confirmation",
                "A decision needs confirm_destructive=true."
            )
        }
        Some(decided) if !resolution.is_empty() => {
            let (line, is_all) = reconcile::decide(
                work,
                &Decision {
                    is_applied: decided == Decided::Applied,
                    resolution,
                },
            )?;
            (lines, is_settled) = (vec![line], is_all);
        }
        _ => halt!(
            "rejected",
            "Give resolution, with what you saw in Odoo, together with decision."
        ),
    }
    let next = if is_settled {
        "Nothing is unknown now. operation=apply goes on with what is left."
    } else {
        "Look at Odoo, then call again with decision=applied or failed, resolution and confirm_destructive=true. The person decides."
    };
    let results = lines
        .iter()
        .map(|line| Object::from_iter([("detail".to_owned(), json!(line))]))
        .collect();
    let detail = batches::lines(lines.into_iter().chain([next.to_owned()]));
    Ok(Output {
        results: Some(results),
        ..output(
            params,
            is_settled,
            if is_settled { "idle" } else { "blocked" },
            detail,
        )
    })
}

fn check(work: &Work, params: &Params) -> Result<Output, Halt> {
    let (checked, verification) = verify::verify(work)?;
    let head = format!(
        "{} on {}.",
        if verification.holds {
            "Verified"
        } else {
            "NOT verified"
        },
        verification.target
    );
    let recorded = claim::for_batches(work.cx, &params.spec_id, &work.client, &checked);
    let detail = batches::lines(
        [head]
            .into_iter()
            .chain(recorded)
            .chain(verification.lines.clone()),
    );
    Ok(Output {
        evidence: Some(verification.lines),
        ..output(
            params,
            true,
            if verification.holds {
                "verified"
            } else {
                "blocked"
            },
            detail,
        )
    })
}
