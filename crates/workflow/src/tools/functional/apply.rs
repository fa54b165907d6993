//! The operations on one batch of the plan: `approve`, `rehearse`, `apply` and `inspect`.

use odoo_client::Object;
use sdd_base::text;
use serde_json::{Value, json};

use super::spec;
use super::types::{Output, Params};
use crate::functional::batch::Batch;
use crate::functional::halt::{Halt, Status, halt};
use crate::functional::run::State;
use crate::functional::send::{self, OperationResult, Report};
use crate::functional::work::Work;
use crate::tools::batches::fit_lines;
use crate::tools::{checkpoint, page};

pub fn approve(work: &Work, params: &Params) -> Result<Output, Halt> {
    let batches = named_batches(work, params)?;
    for batch in batches.iter().filter(|batch| !batch.is_read_only()) {
        spec::require_may_apply(work.cx, &params.spec_id, batch)?;
    }
    let next = if batches.iter().all(Batch::is_read_only) {
        "operation=inspect"
    } else {
        "operation=apply confirm_destructive=true"
    };
    let approvals = send::ask_for_approval(work, &batches)?;
    let describe = |(batch, approval): (&Batch, Option<send::Approval>)| match approval {
        Some(approval) => format!(
            "The person approved batch {}, for one run: {} Next: {next}.",
            batch.id,
            approval.diff.summary(batch)
        ),
        None => format!(
            "Everything in batch {} is already so, and nobody was asked. {next} records that.",
            batch.id
        ),
    };
    let lines: Vec<_> = batches.iter().zip(approvals).map(describe).collect();
    Ok(Output::success(params, Status::Approved, fit_lines(&lines)).about(&batches[0]))
}

pub fn rehearse(work: &Work, params: &Params) -> Result<Output, Halt> {
    let batch = named_batch(work, params)?;
    spec::require_writing(work.cx, &params.spec_id)?;
    let detail = send::rehearse(work, &batch)?;
    Ok(Output::success(params, Status::Rehearsed, detail).about(&batch))
}

/// Several batches run in their order, until one stops.
pub fn apply(work: &Work, params: &Params) -> Result<Output, Halt> {
    let batches = named_batches(work, params)?;
    if let Some(batch) = batches.iter().find(|batch| batch.is_read_only()) {
        halt!(
            Status::Rejected,
            "Batch {} only reads. Use operation=inspect.",
            batch.id
        );
    }
    require_confirmation(params)?;
    let apply_one = |batch| {
        spec::require_may_apply(work.cx, &params.spec_id, batch)?;
        run_batch(work, params, batch)
    };
    let mut output = apply_one(&batches[0])?;
    for batch in &batches[1..] {
        if !output.ok {
            break;
        }
        let next = apply_one(batch).unwrap_or_else(|Halt { status, error }| {
            Output::failure(params, status, format!("Batch {}: {error}", batch.id)).about(batch)
        });
        output = Output {
            detail: format!("{}\n{}", text::clip(&output.detail, 3000), next.detail),
            ..next
        };
    }
    Ok(output)
}

pub fn require_confirmation(params: &Params) -> Result<(), Halt> {
    if !params.confirm_destructive {
        halt!(
            Status::NeedsConfirmation,
            "{} changes Odoo, so it needs confirm_destructive=true. Nothing was sent.",
            text::word(params.operation)
        );
    }
    Ok(())
}

pub fn inspect(work: &Work, params: &Params) -> Result<Output, Halt> {
    let batch = named_batch(work, params)?;
    if !batch.is_read_only() {
        halt!(
            Status::Rejected,
            "inspect runs only a batch of reads. Use operation=apply."
        );
    }
    run_batch(work, params, &batch)
}

/// There is at least one.
fn named_batches(work: &Work, params: &Params) -> Result<Vec<Batch>, Halt> {
    match params.batch_ids().as_slice() {
        [] => Ok(vec![named_batch(work, params)?]),
        ids => ids
            .iter()
            .map(|id| batch_in_scope(work, params, id))
            .collect(),
    }
}

fn named_batch(work: &Work, params: &Params) -> Result<Batch, Halt> {
    batch_in_scope(work, params, params.batch_id.as_deref().unwrap_or_default())
}

fn batch_in_scope(work: &Work, params: &Params, id: &str) -> Result<Batch, Halt> {
    let batch = work.checked_batch(id)?;
    if params.scope.is_some_and(|scope| scope != batch.scope) {
        halt!(
            Status::ScopeMismatch,
            "Batch {} has scope {}. Give that, or leave scope out.",
            batch.id,
            text::word(batch.scope)
        );
    }
    Ok(batch)
}

fn run_batch(work: &Work, params: &Params, batch: &Batch) -> Result<Output, Halt> {
    let report = send::apply(work, batch, || checkpoint::for_journal(work.cx))?;
    if report.has_changed {
        spec::log_change(work, batch, &report)?;
    }
    let detail = describe_report(work, batch, &report);
    let output = match report.stopped {
        None => Output::success(params, Status::Applied, detail),
        Some(_) => Output::failure(params, Status::Stopped, detail),
    };
    Ok(Output {
        results: Some(report.results.into_iter().map(result_row).collect()),
        ..output.about(batch)
    })
}

fn describe_report(work: &Work, batch: &Batch, report: &Report) -> String {
    let id = &batch.id;
    let headline = match &report.stopped {
        Some(why) => format!("Batch {id} STOPPED. {why}"),
        None if report.has_changed || batch.is_read_only() => {
            format!("Batch {id} ran to its end on {}.", work.client.target())
        }
        None => format!("Batch {id} is already so, and nothing was sent."),
    };
    let room_for_each = (page::BUDGET / report.results.len().max(1)).max(100);
    let mut lines = vec![headline];
    // The headline tells of the operation that stopped the batch.
    for result in report
        .results
        .iter()
        .filter(|result| result.state == State::Applied)
    {
        let value = match &result.value {
            Value::Null => String::new(),
            value => text::clip(&value.to_string(), room_for_each),
        };
        let state = text::word(result.state);
        let detail = text::clip(&result.detail, 1500);
        lines.push(format!("[{}] {state}: {detail} {value}", result.index));
    }
    fit_lines(&lines)
}

fn result_row(result: OperationResult) -> Object {
    let value = match result.value {
        Value::Array(_) | Value::Object(_) => text::clip(&result.value.to_string(), 500).into(),
        simple => simple,
    };
    Object::from_iter([
        ("index".to_owned(), json!(result.index)),
        ("state".to_owned(), json!(result.state)),
        ("value".to_owned(), value),
        ("detail".to_owned(), json!(result.detail)),
    ])
}
