//! Running a module's tests on the server, and recording what they show.

use std::path::Path;
use std::time::{Duration, Instant};

use odoo_client::companion::{Companion, Event, Happening, Job, Order, Outcome};
use odoo_client::{Client, Fault, Stage, traceback};
use odoo_source::addons::suite::Suite;
use schemars::JsonSchema;
use sdd_base::digest::Digest;
use sdd_base::refuse;
use sdd_base::text::{
    regex, {self},
};
use serde::Serialize;

use super::{Output, Params, in_project, output};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::pipeline::change::{
    Change, {self},
};
use crate::pipeline::evidence::Check;
use crate::pipeline::freshness::{
    Lag, {self},
};
use crate::pipeline::naming::{
    Named, Test, {self},
};
use crate::pipeline::{Spec, claim, deployed};
use crate::tools::module::own;
use crate::tools::page;

const DEFAULT_SECONDS: u64 = 900;
const MAX_SECONDS: u64 = 7200;
/// After this a run goes on as a host job.
const FOREGROUND: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Status {
    Passed,
    Failed,
    Skipped,
}

#[derive(Serialize, JsonSchema)]
pub struct TestResult {
    /// `Class.method`
    name: String,
    outcome: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(skip)]
    id: String,
    #[serde(skip)]
    had_browser: bool,
}

/// Odoo's tags, each kept to this module.
fn tags(typed: &str, module: &str) -> Result<String> {
    let mut tags = Vec::new();
    for tag in typed
        .split(',')
        .map(str::trim)
        .filter(|tag| !tag.is_empty())
    {
        let parts = regex!(r"(?-u)^([+-]?[\w*]*)(?:/(\w+))?((?::\w+)?(?:\.\w+)?)$")
            .captures(tag)
            .filter(|parts| parts.get(2).is_none_or(|named| named.as_str() == module));
        let Some(parts) = parts else {
            refuse!(
                "{} is no tag of {module}. Write [-][tag][:Class][.method], with commas between.",
                text::quote(tag, 80)
            )
        };
        tags.push(format!("{}/{module}{}", &parts[1], &parts[3]));
    }
    if tags.iter().all(|tag| tag.starts_with('-')) {
        tags.insert(0, format!("/{module}"));
    }
    Ok(tags.join(","))
}

/// `setUpClass (a.b.Class)` is `a.b.Class.setUpClass`.
fn dotted(test: &str) -> String {
    regex!(r"^(\w+) \((.*)\)$")
        .replace(test, "$2.$1")
        .into_owned()
}

fn short(id: &str) -> &str {
    id.rmatch_indices('.')
        .nth(1)
        .map_or(id, |(at, _)| &id[at + 1..])
}

fn results(cx: &Context, job: &Job, modules: &[change::Module]) -> Vec<TestResult> {
    let names: Vec<_> = modules.iter().map(|module| module.name.clone()).collect();
    let (mut results, mut is_open) = (Vec::<TestResult>::new(), false);
    for event in job
        .events
        .iter()
        .filter(|event| event.event != Happening::Crash)
    {
        let id = dotted(&event.test);
        if event.event == Happening::Start || results.last().is_none_or(|last| last.id != id) {
            results.push(TestResult {
                name: short(&id).to_owned(),
                outcome: Status::Passed,
                file: None,
                line: None,
                message: None,
                id,
                had_browser: false,
            });
        }
        is_open = event.event == Happening::Start || is_open && event.event != Happening::Stop;
        let Some(result) = results
            .last_mut()
            .filter(|result| result.outcome != Status::Failed)
        else {
            continue;
        };
        result.had_browser |= event.event == Happening::Browser;
        if event.event == Happening::Skip {
            (result.outcome, result.message) =
                (Status::Skipped, Some(text::clip(&event.message, 300)));
        } else if event.event == Happening::Fail {
            let exception = event.exception();
            let place = traceback::place(&exception, &names);
            let message = own::localize(
                cx,
                &format!("{}: {}", exception.class(), exception.message),
                modules,
            );
            (result.outcome, result.message) = (
                Status::Failed,
                Some(page::both_ends(&cx.redactor.suspected(&message), 1500)),
            );
            (result.file, result.line) = place.map_or((None, None), |place| {
                (Some(own::localize(cx, &place.file, modules)), place.line)
            });
        }
    }
    match results.last_mut().filter(|_| is_open) {
        Some(_) if job.end.outcome == Outcome::Stopped => drop(results.pop()),
        Some(last) => {
            (last.outcome, last.message) = (Status::Failed, Some("It did not end.".to_owned()))
        }
        None => {}
    }
    results
}

fn line_of(result: &TestResult) -> String {
    let place = result
        .file
        .as_ref()
        .map(|file| format!(" at {file}:{}", result.line.unwrap_or(0)))
        .unwrap_or_default();
    let message = result
        .message
        .as_ref()
        .map(|message| format!("\n  {}", message.replace('\n', "\n  ")))
        .unwrap_or_default();
    format!(
        "{} {}{place}{message}",
        text::word(result.outcome).to_uppercase(),
        result.name
    )
}

fn descends(suite: &Suite, heir: &str, class: &str, hops: u32) -> bool {
    let bases = suite
        .classes()
        .filter(|(_, other)| other.name == heir)
        .flat_map(|(_, other)| &other.bases);
    bases
        .filter_map(|base| base.rsplit('.').next())
        .any(|base| base == class || (hops > 0 && descends(suite, base, class, hops - 1)))
}

/// A test also runs under the names of its class's heirs, and fails with the set-up of any of them.
fn runs_of<'r>(
    suite: &Suite,
    (file, class, method): &Test,
    results: &'r [TestResult],
) -> Vec<&'r TestResult> {
    let is_its = |result: &&TestResult| {
        let (owner, name) = result.name.split_once('.').unwrap_or_default();
        (name == method.name || name == "setUpClass")
            && (result.id == format!("{}.{}.{name}", file.dotted, class.name)
                || descends(suite, owner, &class.name, 6))
    };
    results.iter().filter(is_its).collect()
}

/// Whether a criterion's tests passed, or why they say nothing.
fn verdict(suite: &Suite, tests: &[Test], results: &[TestResult]) -> Result<bool, String> {
    let runs = |test: &Test| {
        runs_of(suite, test, results)
            .iter()
            .map(|result| result.outcome)
            .collect::<Vec<_>>()
    };
    if tests
        .iter()
        .any(|test| !test.2.is_stub && runs(test).contains(&Status::Failed))
    {
        return Ok(false);
    }
    for test in tests {
        let why = match runs(test).as_slice() {
            _ if test.2.is_stub => "is a stub",
            [] => "did not run",
            outcomes if outcomes.contains(&Status::Skipped) => "was skipped",
            _ if !suite.may_assert(test.2) => "asserts nothing",
            _ => continue,
        };
        return Err(format!("{} {why}", test.2.name));
    }
    Ok(true)
}

fn record(
    cx: &Context,
    client: &Client,
    (spec, code): &(Spec, Digest),
    module: &change::Module,
    suite: &Suite,
    results: &[TestResult],
) -> Result<Vec<String>> {
    let (planned, mut verdicts, mut lines) = (spec.planned().0, Vec::new(), Vec::new());
    for Named {
        criterion, tests, ..
    } in naming::pair(&cx.project, &spec.dir, Some(spec), &module.dir, suite)?
        .into_iter()
        .filter(|named| !named.tests.is_empty())
    {
        let Some(planned) = planned
            .iter()
            .find(|planned| planned.criterion.id == criterion.id)
        else {
            continue;
        };
        let reached: Vec<_> = tests
            .iter()
            .flat_map(|(.., method)| suite.reached_from(method))
            .collect();
        let check = Check::Tests {
            module: module.name.clone(),
            tests: tests
                .iter()
                .map(|(_, class, method)| format!("{}.{}", class.name, method.name))
                .collect(),
            code: Digest::of_parts(reached.iter().map(|method| &method.source)),
            // A tour that fails may never have reached its browser.
            has_tour: reached.iter().any(|method| method.has_tour)
                && tests
                    .iter()
                    .flat_map(|test| runs_of(suite, test, results))
                    .any(|run| run.had_browser || run.outcome != Status::Passed),
        };
        match claim::require_layer(planned, &check)
            .map_err(|error| error.to_string())
            .and_then(|()| verdict(suite, &tests, results))
        {
            Ok(passed) => verdicts.push((planned.clone(), check, passed)),
            Err(why) => lines.push(format!("No evidence for {}: {why}", criterion.id)),
        }
    }
    match verdicts.is_empty() {
        false => lines.insert(0, claim::record(cx, &spec.id, Some(client), Some(*code), &verdicts)),
        true if lines.is_empty() => lines.push(format!(
            "No test names a criterion of spec {0}, so no evidence was recorded. A test that is older than the spec counts only if its \
             docstring also says \"Spec: {0}\".",
            spec.id
        )),
        true => {}
    }
    Ok(lines)
}

pub(super) fn run(cx: &Context, params: &Params, dir: &Path, suite: &Suite) -> Result<Output> {
    cx.project.require_writable()?;
    let Some(folder) = in_project(cx, dir) else {
        refuse!(
            "{} is outside the project. run takes one of the project's modules.",
            dir.display()
        )
    };
    let name = odoo_source::addons::name_of(&cx.project.root, &folder);
    let (tags, seconds) = (
        tags(params.tags.as_deref().unwrap_or_default(), &name)?,
        params.timeout_seconds.unwrap_or(DEFAULT_SECONDS),
    );
    if !(1..=MAX_SECONDS).contains(&seconds) {
        refuse!("timeout_seconds must be from 1 to {MAX_SECONDS}.");
    }
    let client = cx.client()?;
    let companion = Companion::find(&client).map_err(|how| {
        let by_hand = format!("odoo -c <its config> -d <a copy of the database> -u {name} --test-enable --test-tags '{tags}' --stop-after-init --http-port <a free one>");
        Error::Refused(format!("No test was run. {how}\nBy hand, on the server: {by_hand}"))
    })?;
    let modules = own::adopt(cx, &[folder])?;
    let spec = claim::open_spec(cx)
        .ok()
        .map(|spec| Change::of(&cx.project, &spec, cx.cancel()).map(|change| (spec, change.digest)))
        .transpose()?;
    let lags = freshness::observe(
        cx,
        &client,
        &companion,
        &modules,
        std::slice::from_ref(&name),
    )?;
    if let Some((name, lag)) = lags.iter().find(|(_, lag)| *lag != Lag::NotLoaded) {
        refuse!("No test was run. {}", lag.explain(name));
    }
    let mut sent = vec![name.clone()];
    let is_due = |module: &&change::Module| {
        lags.iter().any(|(other, _)| *other == module.name)
            || deployed::is_behind(&cx.project, client.target(), module, false)
    };
    sent.extend(
        modules[1..]
            .iter()
            .filter(is_due)
            .map(|module| module.name.clone()),
    );
    if client.target().stage() != Stage::Dev && !lags.is_empty() {
        let question = format!(
            "On {}, upgrade {} and run the tests? Odoo restarts if its running code no longer fits the database.",
            client.target(),
            text::list(&sent, 20)
        );
        cx.approve_on(&client, &question)?;
    }

    let (started, mut is_detached) = (Instant::now(), false);
    let mut on_news = |events: &[Event]| {
        events
            .iter()
            .filter(|event| matches!(event.event, Happening::Start | Happening::Fail))
            .for_each(|event| {
                cx.host().progress(&format!(
                    "{} {}",
                    if event.event == Happening::Start {
                        "Running"
                    } else {
                        "FAILED"
                    },
                    short(&dotted(&event.test))
                ));
            });
        if (params.background || started.elapsed() > FOREGROUND)
            && !std::mem::replace(&mut is_detached, true)
        {
            let detail =
                "The tests go on as a job, which records their evidence. Do not edit the module meanwhile.".to_owned();
            cx.detach(
                &format!("Tests of {name}"),
                Output {
                    running: Some(true),
                    ..output(cx, params, detail)
                },
            );
        }
    };
    on_news(&[]);
    let job = match companion.run(
        &Order {
            modules: &sent,
            tags: &tags,
            restart: false,
            seconds,
        },
        &mut on_news,
    ) {
        Err(Fault::Raised(exception)) => {
            let cause = own::explain(cx, &exception, &[], &modules);
            let why = format!("No test was run. {cause}");
            return Err(Fault::Raised(exception).explained(why).into());
        }
        other => other?,
    };

    let results = results(cx, &job, &modules);
    let count = |wanted| {
        results
            .iter()
            .filter(|result| result.outcome == wanted)
            .count()
    };
    let (passed, failed, skipped, crash) = (
        count(Status::Passed),
        count(Status::Failed),
        count(Status::Skipped),
        job.crash(),
    );
    let has_ended =
        crash.is_none() && (job.end.code == Some(0) || (job.end.code == Some(1) && failed > 0));
    let ok = has_ended && failed == 0 && passed > 0;
    let mut summary = vec![format!(
        "{}: {passed} passed, {failed} failed, {skipped} skipped.",
        if ok { "PASSED" } else { "NOT PASSED" }
    )];
    match &crash {
        Some(exception) => {
            summary.push(own::explain(cx, exception, &[], &modules));
            let refusals = own::refusals(cx, &client, &modules[..1]).unwrap_or_default();
            summary.extend(
                refusals
                    .iter()
                    .take(3)
                    .map(|finding| format!("{} {}", finding.headline(), finding.hint)),
            );
        }
        None if !has_ended => summary.push(own::localize(
            cx,
            &cx.redactor.suspected(&job.interruption(seconds)),
            &modules,
        )),
        None if passed + failed == 0 => summary.push(
            "No test ran to its end, which proves nothing. See operation=check, and the tags."
                .to_owned(),
        ),
        None => {}
    }
    if has_ended {
        deployed::note_installed(
            &cx.project,
            client.target(),
            &modules
                .iter()
                .filter(|module| sent.contains(&module.name))
                .collect::<Vec<_>>(),
        )?;
    }
    if let Some(spec) = spec.filter(|_| (has_ended || failed > 0) && !cx.cancel().has_fired()) {
        summary.extend(
            record(cx, &client, &spec, &modules[0], suite, &results)
                .unwrap_or_else(|error| vec![format!("No evidence was recorded: {error}")]),
        );
    }
    if job.end.restarts {
        summary.push(
            "The server was restarted, since the upgrade dropped a column that its old code read."
                .to_owned(),
        );
    } else if !lags.is_empty() {
        summary.push("The tests ran the current code. The server itself runs the old Python until odoo_module operation=upgrade.".to_owned());
    }
    let sorted = [Status::Failed, Status::Skipped, Status::Passed]
        .into_iter()
        .flat_map(|wanted| {
            results
                .iter()
                .filter(move |result| result.outcome == wanted)
        });
    let shown = page::fitting(
        sorted.map(line_of),
        page::BUDGET.saturating_sub(summary.concat().len()),
    );
    let rest = (shown.len() < results.len()).then(|| {
        format!(
            "{} more are in the value's tests. tags narrows a run.",
            results.len() - shown.len()
        )
    });
    let detail = summary
        .iter()
        .cloned()
        .chain(shown)
        .chain(rest)
        .collect::<Vec<_>>()
        .join("\n");
    Ok(Output {
        ok,
        summary,
        passed: Some(passed),
        failed: Some(failed),
        skipped: Some(skipped),
        tests: Some(results),
        ..output(cx, params, detail)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn tags_stay_within_the_module() {
        let tags = |typed| super::tags(typed, "m").ok();
        assert_eq!(tags("").unwrap(), "/m");
        assert_eq!(tags("-slow").unwrap(), "/m,-slow/m");
        assert_eq!(
            tags(":A.test_b, /m.test_c,post_install").unwrap(),
            "/m:A.test_b,/m.test_c,post_install/m"
        );
        assert_eq!(
            [tags("/other"), tags("a b"), tags("a --dev=all")],
            [None, None, None]
        );
    }
}
