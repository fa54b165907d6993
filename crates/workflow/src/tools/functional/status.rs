//! `status`: each batch's progress on each target. It needs no connection.

use std::collections::BTreeMap;

use sdd_base::text;

use super::types::{Listed, Output, Params};
use crate::context::Context;
use crate::functional::halt::{Halt, Status};
use crate::functional::is_running;
use crate::functional::plan::Plan;
use crate::functional::run::{Phase, Run, State};
use crate::tools::batches::fit_lines;

pub fn status(cx: &Context, params: &Params) -> Result<Output, Halt> {
    let plan = Plan::load(&cx.project, &params.spec_id)?;
    let run = Run::load(&cx.project, &params.spec_id)?;
    let status = match run.state {
        Phase::Idle => Status::Idle,
        Phase::Running if is_running(&cx.project) => Status::Running,
        // A process that was killed leaves its run as running.
        Phase::Running | Phase::Blocked => Status::Blocked,
        Phase::Done => Status::Done,
    };
    let batches = plan.as_ref().map(list_batches).unwrap_or_default();

    let headline = match &plan {
        Some(plan) => format!(
            "The run is {}. The plan is for {}.",
            text::word(status),
            text::word(plan.environment)
        ),
        None => "There is no plan yet. Add a batch with operation=plan.".to_owned(),
    };
    let mut lines = vec![headline];
    if status != Status::Running && run.needs_reconcile() {
        lines.push("Next: operation=reconcile.".to_owned());
    }
    for batch in &batches {
        lines.push(format!(
            "- {} {}, {}: {}",
            batch.id,
            text::quote(&batch.title, 80),
            text::count(batch.operations, "operation"),
            describe_progress(&run, &batch.id)
        ));
    }
    for record in run.ops.iter().filter(|record| !record.error.is_empty()) {
        let error = text::clip(&record.error, 300);
        lines.push(format!(
            "- {}, operation {}: {error}",
            record.batch_id, record.index
        ));
    }
    Ok(Output {
        counts: Some(count_by_state(&run)),
        batches: Some(batches),
        batch_id: run.batch_id,
        ..Output::success(params, status, fit_lines(&lines))
    })
}

/// How many of the batch's operations are in each state, on each target.
fn describe_progress(run: &Run, batch_id: &str) -> String {
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    for record in &run.ops {
        if record.batch_id != batch_id || record.is_replaced {
            continue;
        }
        let state = if record.is_undone {
            "undone".to_owned()
        } else {
            text::word(record.state)
        };
        *counts.entry((&record.target_name, state)).or_default() += 1;
    }
    if counts.is_empty() {
        return "not run".to_owned();
    }
    let parts: Vec<_> = counts
        .into_iter()
        .map(|((target, state), count)| format!("{count} {state} on {target}"))
        .collect();
    parts.join("; ")
}

pub fn list_batches(plan: &Plan) -> Vec<Listed> {
    let listed = plan.all().into_iter().map(|batch| Listed {
        id: batch.id,
        scope: batch.scope,
        title: batch.title,
        operations: batch.operations.len(),
        high_risk: batch.high_risk,
    });
    listed.collect()
}

/// How many operations are in each state, without those that were undone or replaced.
pub fn count_by_state(run: &Run) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for state in [
        State::Pending,
        State::InProgress,
        State::Applied,
        State::Failed,
        State::Indeterminate,
    ] {
        let records = run
            .ops
            .iter()
            .filter(|record| record.state == state && record.is_current());
        counts.insert(text::word(state), records.count());
    }
    counts
}
