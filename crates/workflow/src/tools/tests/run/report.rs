//! What the model reads of a run of tests.

use odoo_client::companion::Job;
use sdd_base::text;

use super::decision::{Plan, Verdict};
use crate::context::Context;
use crate::tools::page;
use crate::tools::tests::types::{Output, Params, Status, TestResult};

pub fn headline(verdict: &Verdict) -> String {
    let word = if verdict.has_passed() {
        "PASSED"
    } else {
        "NOT PASSED"
    };
    format!(
        "{word}: {} passed, {} failed, {} skipped.",
        verdict.passed, verdict.failed, verdict.skipped
    )
}

/// What has become of the server itself, if the model needs to know.
pub fn server_notice(job: &Job, plan: &Plan) -> Option<String> {
    let notice = if job.end.restarts {
        "The server was restarted, since the upgrade dropped a column that its old code read."
    } else if plan.server_runs_old_code {
        "The tests ran the current code. The server itself runs the old Python until odoo_module \
         operation=upgrade."
    } else {
        return None;
    };
    Some(notice.to_owned())
}

pub fn output(
    cx: &Context,
    params: &Params,
    verdict: &Verdict,
    summary: Vec<String>,
    results: Vec<TestResult>,
) -> Output {
    let detail = detail(&summary, &results);
    Output {
        ok: verdict.has_passed(),
        summary,
        passed: Some(verdict.passed),
        failed: Some(verdict.failed),
        skipped: Some(verdict.skipped),
        tests: Some(results),
        ..Output::new(cx, params, detail)
    }
}

/// The summary, then as many results as fit, with the failures first.
fn detail(summary: &[String], results: &[TestResult]) -> String {
    let with_status = |status| {
        results
            .iter()
            .filter(move |result| result.outcome == status)
    };
    let sorted = [Status::Failed, Status::Skipped, Status::Passed]
        .into_iter()
        .flat_map(with_status);
    let room = page::BUDGET.saturating_sub(summary.concat().len());
    let shown = page::fitting(sorted.map(result_line), room);
    let left_out = results.len() - shown.len();

    let mut lines = summary.to_vec();
    lines.extend(shown);
    if left_out > 0 {
        lines.push(format!(
            "{left_out} more are in the value's tests. tags narrows a run."
        ));
    }
    lines.join("\n")
}

fn result_line(result: &TestResult) -> String {
    let outcome = text::word(result.outcome).to_uppercase();
    let mut line = format!("{outcome} {}", result.name);
    if let Some(file) = &result.file {
        line += &format!(" at {file}:{}", result.line.unwrap_or(0));
    }
    if let Some(message) = &result.message {
        line += &format!("\n  {}", message.replace('\n', "\n  "));
    }
    line
}
