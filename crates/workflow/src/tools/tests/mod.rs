mod run;
mod scaffold;

use std::path::{Path, PathBuf};

use odoo_source::addons;
use odoo_source::addons::manifest::Manifest;
use odoo_source::addons::suite::Suite;
use odoo_source::checks::{
    Finding, tests, {self},
};
use schemars::JsonSchema;
use sdd_base::{refuse, text};
use serde::{Deserialize, Serialize};

use super::findings::in_project;
use super::{findings, foreign};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::pipeline::Spec;
use crate::pipeline::naming::{
    Named, {self},
};
use crate::project::audit::Outcome;
use crate::project::{pointers, specs};
use crate::tools::tool::{Tool, failed_unless};

pub struct Tests;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Check,
    Plan,
    Scaffold,
    Run,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    operation: Operation,
    module_dir: String,
    /// For plan and scaffold; by default the conversation's spec.
    spec_id: Option<String>,
    spec_dir: Option<String>,
    /// For run: Odoo's test tags, such as ":TestOrder.test_limit" or "-slow".
    tags: Option<String>,
    /// For run: 900 by default.
    timeout_seconds: Option<u64>,
    /// For run: go on as a job at once, not only after a minute.
    #[serde(default)]
    background: bool,
    /// How many findings the text skips.
    #[serde(default)]
    offset: usize,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    ok: bool,
    operation: Operation,
    findings: Vec<Finding>,
    summary: Vec<String>,
    detail: String,
    module_dir: String,
    project_root: String,
    passed: Option<usize>,
    failed: Option<usize>,
    skipped: Option<usize>,
    tests: Option<Vec<run::TestResult>>,
    /// The run goes on as a host job, whose output has the result.
    running: Option<bool>,
}

impl Tool for Tests {
    const NAME: &str = "odoo_tests";
    const DESCRIPTION: &str = "A module's tests. check finds those that Odoo would not run or that cannot fail; plan lists criteria without a test; \
        scaffold writes a stub for each. run upgrades the module and runs its tests and tours on the server, through the companion addon, and \
        records the outcome for each criterion that a test names (test_ac1_…, or AC1 in its docstring).";
    type Params = Params;
    type Output = Output;

    fn effect(arguments: &dyn Arguments) -> Option<Effect> {
        let effect = match arguments.choice("operation")? {
            Operation::Check | Operation::Plan => Effect::Nothing,
            Operation::Scaffold => {
                let module = arguments.text_or_empty("module_dir");
                Effect::Source(format!("odoo_tests scaffold in {module}"))
            }
            Operation::Run => Effect::Odoo("odoo_tests run".to_owned()),
        };
        Some(effect)
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        let dir = findings::module_folder(cx, &params.module_dir)?;
        if params.operation != Operation::Check {
            foreign::settle(cx, params.spec_id.as_deref())?;
        }
        let suite = Suite::read(&dir);
        let result = match params.operation {
            Operation::Check => check(cx, params, &dir, &suite),
            Operation::Plan => plan(cx, params, &named(cx, params, &dir, &suite)?.1),
            Operation::Scaffold => {
                let (spec_dir, named) = named(cx, params, &dir, &suite)?;
                scaffold::write(cx, params, &dir, &suite, &spec_dir, &named)?
            }
            Operation::Run => run::run(cx, params, &dir, &suite)?,
        };
        Ok(Output {
            module_dir: dir.display().to_string(),
            ..result
        })
    }

    fn refused(cx: &Context, params: &Params, error: &Error) -> Output {
        output(cx, params, error.to_string())
    }

    fn outcome(output: &Output) -> Outcome {
        failed_unless(output.ok || output.operation != Operation::Run)
    }
}

fn output(cx: &Context, params: &Params, detail: String) -> Output {
    let (module_dir, project_root) = (
        params.module_dir.clone(),
        cx.project.root.display().to_string(),
    );
    let (findings, summary, passed, failed, skipped, tests, running) = Default::default();
    Output {
        ok: false,
        operation: params.operation,
        findings,
        summary,
        detail,
        module_dir,
        project_root,
        passed,
        failed,
        skipped,
        tests,
        running,
    }
}

fn with_findings(
    cx: &Context,
    params: &Params,
    ok: bool,
    summary: Vec<String>,
    findings: Vec<Finding>,
) -> Output {
    let detail = findings::page(cx, &summary.join("\n"), &findings, params.offset);
    Output {
        ok,
        findings,
        summary,
        ..output(cx, params, detail)
    }
}

fn check(cx: &Context, params: &Params, dir: &Path, suite: &Suite) -> Output {
    let cache = cx.sources();
    let manifest = addons::on_workers(|| Manifest::read(&cache.reader(), dir));
    let findings = tests::check(dir, suite, manifest.as_deref());
    let methods: Vec<_> = suite.tests().map(|(.., method)| method).collect();
    let (assertions, ok) = (
        methods
            .iter()
            .map(|method| method.assertions)
            .sum::<usize>(),
        !findings.iter().any(Finding::is_error),
    );
    let files = suite
        .files
        .iter()
        .filter(|file| {
            file.classes
                .iter()
                .flat_map(|class| &class.methods)
                .any(|method| method.is_test())
        })
        .count();
    let summary = vec![
        format!(
            "{}: {}.",
            if ok { "OK" } else { "NOT OK" },
            checks::tally(&findings)
        ),
        format!(
            "{} in {}",
            text::count(methods.len(), "test method"),
            text::count(files, "file")
        ),
        format!(
            "{}, {:.1} a test",
            text::count(assertions, "assertion"),
            assertions as f64 / methods.len().max(1) as f64
        ),
        format!(
            "{} skipped, {}",
            methods.iter().filter(|method| method.is_skipped).count(),
            text::count(
                methods.iter().filter(|method| method.is_stub).count(),
                "stub"
            )
        ),
    ];
    with_findings(cx, params, ok, summary, findings)
}

fn named<'s>(
    cx: &Context,
    params: &Params,
    dir: &Path,
    suite: &'s Suite,
) -> Result<(PathBuf, Vec<Named<'s>>)> {
    let (project, given) = (&cx.project, |typed: &Option<String>| {
        typed.clone().filter(|typed| !typed.is_empty())
    });
    let spec_dir = match (
        given(&params.spec_id),
        given(&params.spec_dir),
        pointers::current(project).spec_id,
    ) {
        (None, Some(typed), _) => findings::folder(cx, "spec_dir", &typed)?,
        (Some(id), ..) | (None, None, Some(id)) => specs::dir(project, &id)?,
        _ => refuse!(
            "{} needs spec_id or spec_dir.",
            text::word(params.operation)
        ),
    };
    let spec = Spec::load(
        project,
        &spec_dir.file_name().unwrap_or_default().to_string_lossy(),
    )
    .ok()
    .filter(|spec| spec.dir == spec_dir);
    let named = naming::pair(
        project,
        &spec_dir,
        spec.as_ref(),
        &in_project(cx, dir).unwrap_or_default(),
        suite,
    )?;
    Ok((spec_dir, named))
}

fn plan(cx: &Context, params: &Params, named: &[Named]) -> Output {
    let uncovered = |Named { criterion, .. }: &Named| {
        let message = format!(
            "No test names {}: {}",
            criterion.id,
            text::quote(&criterion.text, 160)
        );
        Finding::new(
            tests::UNCOVERED,
            "tests",
            0,
            message,
            format!(
                "Put {} in a test's docstring, or use operation=scaffold.",
                criterion.id
            ),
        )
    };
    let findings: Vec<_> = named
        .iter()
        .filter(|one| one.tests.is_empty())
        .map(uncovered)
        .collect();
    let mut summary = vec![format!(
        "{} of {} criteria have a test.",
        named.len() - findings.len(),
        named.len()
    )];
    let covered = named.iter().filter(|one| !one.tests.is_empty()).take(40);
    summary.extend(covered.map(|one| {
        let tests = one.tests.iter().map(|(.., method)| {
            format!(
                "{}{}",
                method.name,
                if method.is_stub { " (a stub)" } else { "" }
            )
        });
        format!("{}: {}", one.criterion.id, text::list(tests, 2))
    }));
    with_findings(cx, params, findings.is_empty(), summary, findings)
}
