//! From a job's events to one result for each test.

use std::collections::{BTreeSet, HashMap};

use base64::prelude::{BASE64_STANDARD, Engine};
use odoo_client::companion::{Event, Happening, Job, Outcome};
use odoo_client::traceback;
use sdd_base::{regex, text};

use crate::context::Context;
use crate::error::Result;
use crate::pipeline::evidence::change;
use crate::pipeline::final_checks::lines::Statement;
use crate::tools::module::own;
use crate::tools::page;
use crate::tools::pictures::Album;
use crate::tools::tests::types::{Status, TestResult};

const MAX_SKIP_REASON: usize = 300;
const MAX_OUTPUT: usize = 1200;
const MAX_FAILURE_MESSAGE: usize = 1500;

/// The dotted name of an event's test. `setUpClass (a.b.Class)` is `a.b.Class.setUpClass`.
pub fn test_id(event: &Event) -> String {
    regex!(r"^(\w+) \((.*)\)$")
        .replace(&event.test, "$2.$1")
        .into_owned()
}

/// The results in the order in which the tests ran. Paths that lead into `modules` are the
/// project's.
pub fn read(cx: &Context, job: &Job, modules: &[change::Module]) -> Result<Vec<TestResult>> {
    let mut album = Album::start(&cx.project, &format!("tours {}", modules[0].name))?;
    let mut results: Vec<TestResult> = Vec::new();
    let mut is_in_test = false;
    for event in &job.events {
        match event.event {
            Happening::Crash | Happening::Warning | Happening::Statements | Happening::Census => {
                continue;
            }
            Happening::Start => is_in_test = true,
            Happening::Stop => is_in_test = false,
            Happening::Skip | Happening::Fail | Happening::Browser => {}
        }
        // The set-up of a class can fail or skip with no start of its own.
        let id = test_id(event);
        if event.event == Happening::Start || results.last().is_none_or(|last| last.id != id) {
            results.push(TestResult::started(id));
        }
        // A test's first failure stands.
        if let Some(result) = results.last_mut()
            && result.outcome != Status::Failed
        {
            apply(cx, event, modules, result);
            if let Ok(png) = BASE64_STANDARD.decode(&event.picture)
                && !png.is_empty()
            {
                result.screenshot = Some(cx.project.show(&album.add(&result.name, &png)?));
            }
        }
    }
    add_executed(job, &mut results);
    if is_in_test {
        close_unfinished(job, &mut results);
    }
    Ok(results)
}

/// What has run before a test's start is the set-up of its class, and counts for each test of it.
fn add_executed(job: &Job, results: &mut [TestResult]) {
    let class_of = |id: &str| id.rsplit_once('.').unwrap_or_default().0.to_owned();
    let mut by_test_or_class: HashMap<String, BTreeSet<Statement>> = HashMap::new();
    for event in &job.events {
        let key = match event.event {
            Happening::Start => class_of(&event.test),
            _ => event.test.clone(),
        };
        let executed = by_test_or_class.entry(key).or_default();
        for (file, lines) in &event.lines {
            executed.extend(lines.iter().map(|line| (file.clone(), *line)));
        }
    }
    for result in results {
        for key in [class_of(&result.id), result.id.clone()] {
            result
                .executed
                .extend(by_test_or_class.get(&key).into_iter().flatten().cloned());
        }
    }
}

fn apply(cx: &Context, event: &Event, modules: &[change::Module], result: &mut TestResult) {
    match event.event {
        Happening::Browser => result.had_browser = true,
        Happening::Skip => {
            result.outcome = Status::Skipped;
            result.message = Some(text::clip(&event.message, MAX_SKIP_REASON));
        }
        Happening::Fail => {
            let exception = event.exception();
            let message = format!("{}: {}", exception.class(), exception.message);
            let message = own::with_project_paths(cx, &message, modules);
            let message = cx.redactor.suspected(&message);
            result.outcome = Status::Failed;
            result.message = Some(page::both_ends(&message, MAX_FAILURE_MESSAGE));
            let frames = traceback::frames_in(&exception, &own::names_of(modules));
            let frames = frames.iter().map(|frame| {
                let file = own::with_project_paths(cx, &frame.file, modules);
                format!("{file}:{}", frame.line.unwrap_or(0))
            });
            result.frames = Some(frames.collect());
            let output = cx.redactor.suspected(event.output.trim());
            result.output = (!output.is_empty()).then(|| text::tail(&output, MAX_OUTPUT));
            if let Some(place) = traceback::place(&exception, &own::names_of(modules)) {
                result.file = Some(own::with_project_paths(cx, &place.file, modules));
                result.line = place.line;
            }
        }
        Happening::Start
        | Happening::Stop
        | Happening::Crash
        | Happening::Warning
        | Happening::Statements
        | Happening::Census => {}
    }
}

/// The last test was still running when the job ended. That is no fault of the test's if the job
/// was cancelled.
fn close_unfinished(job: &Job, results: &mut Vec<TestResult>) {
    if job.end.outcome == Outcome::Stopped {
        results.pop();
    } else if let Some(last) = results.last_mut() {
        last.outcome = Status::Failed;
        last.message = Some("It did not end.".to_owned());
    }
}
