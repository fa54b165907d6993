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

/// The summary, then as many failures and skips as fit. The passes are only counted.
fn detail(summary: &[String], results: &[TestResult]) -> String {
    let mut groups = alike(results, Status::Failed);
    groups.extend(alike(results, Status::Skipped));
    let room = page::BUDGET.saturating_sub(summary.concat().len());
    let shown = page::fitting(groups.iter().map(|group| describe(group)), room);
    let left_out: usize = groups[shown.len()..].iter().map(Vec::len).sum();

    let mut lines = summary.to_vec();
    lines.extend(shown);
    if left_out > 0 {
        lines.push(format!(
            "{left_out} more are in the value's tests. tags narrows a run."
        ));
    }
    lines.join("\n")
}

/// The results with this outcome. Those with the same message at the same place are together.
fn alike(results: &[TestResult], status: Status) -> Vec<Vec<&TestResult>> {
    let mut groups: Vec<Vec<&TestResult>> = Vec::new();
    for result in results.iter().filter(|result| result.outcome == status) {
        let is_alike = |first: &TestResult| {
            (&first.message, &first.file, first.line)
                == (&result.message, &result.file, result.line)
        };
        match groups.iter_mut().find(|group| is_alike(group[0])) {
            Some(group) => group.push(result),
            None => groups.push(vec![result]),
        }
    }
    groups
}

fn name_and_place(result: &TestResult) -> String {
    match &result.file {
        Some(file) => format!("{} at {file}:{}", result.name, result.line.unwrap_or(0)),
        None => result.name.clone(),
    }
}

pub fn one_line(result: &TestResult) -> String {
    let message = result.message.as_deref().unwrap_or_default();
    format!("{}: {message}", name_and_place(result))
}

fn describe(group: &[&TestResult]) -> String {
    let first = group[0];
    let outcome = text::word(first.outcome).to_uppercase();
    let mut lines = vec![format!("{outcome} {}", name_and_place(first))];
    lines.extend(first.message.clone());
    if let Some(frames) = first.frames.as_ref().filter(|frames| frames.len() > 1) {
        lines.push(format!("Through {}", frames.join(" → ")));
    }
    if let Some(output) = &first.output {
        lines.push(format!("It printed and logged:\n{output}"));
    }
    if let Some(screenshot) = &first.screenshot {
        lines.push(format!("Screenshot: {screenshot}"));
    }
    if group.len() > 1 {
        let names = text::list(group[1..].iter().map(|result| &result.name), 10);
        lines.push(format!("The same in {names}"));
    }
    lines.join("\n").replace('\n', "\n  ")
}
