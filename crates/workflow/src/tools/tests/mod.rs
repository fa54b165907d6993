//! `odoo_tests`: checking, planning, starting and running a module's tests, and smoke.

mod check;
mod plan;
mod progress;
mod run;
mod scaffold;
mod smoke;
mod steps;
mod types;

use odoo_source::addons::suite::Suite;

use self::plan::Criteria;
pub(super) use self::steps::{
    run_for_final_checks, run_for_finish, smoke_before_work, smoke_for_final_checks,
};
use self::types::{Operation, Output, Params};
use super::{findings, foreign};
use serde_json::Value;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::project::audit::Outcome;
use crate::smoke::report::FAULT_TITLE;
use crate::tools::tool::{Tool, failed_unless, field};

pub struct Tests;

impl Tool for Tests {
    const NAME: &str = "odoo_tests";
    const DESCRIPTION: &str = "A module's tests. check finds those that Odoo would not run or \
        that cannot fail; plan lists criteria without a test; scaffold writes a stub for each. \
        run upgrades the module and runs its tests and tours on the server, through the companion \
        addon, and records the outcome for each criterion that a test names (test_ac1_…, or AC1 \
        in its docstring). smoke opens the installed module's screens in a browser, \
        and saves, presses and prints as each group, keeping nothing.";
    type Params = Params;
    type Output = Output;

    fn pictures(result: &Value) -> Vec<&str> {
        let items = |key| result[key].as_array().into_iter().flatten();
        let mut of_smoke: Vec<_> = items("screenshots").collect();
        of_smoke.sort_by_key(|picture| !field(picture, "title").starts_with(FAULT_TITLE));
        let of_smoke = of_smoke.into_iter().map(|picture| field(picture, "file"));
        let of_tours = items("tests").filter_map(|test| test["screenshot"].as_str());
        of_tours.chain(of_smoke).collect()
    }

    fn effect(arguments: &dyn Arguments) -> Option<Effect> {
        let effect = match arguments.choice("operation")? {
            Operation::Check | Operation::Plan | Operation::Smoke => Effect::Nothing,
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
            foreign::ask_about_files(cx, params.spec_id.as_deref())?;
        }
        let suite = Suite::read(&dir);
        let mut output = match params.operation {
            Operation::Check => check::check(cx, params, &dir, &suite),
            Operation::Plan => {
                let criteria = Criteria::read(cx, params, &dir, &suite)?;
                plan::plan(cx, params, &criteria)
            }
            Operation::Scaffold => {
                let criteria = Criteria::read(cx, params, &dir, &suite)?;
                let summary = scaffold::write_stubs(cx, &dir, &suite, &criteria)?;
                Output {
                    ok: true,
                    ..Output::with_findings(cx, params, vec![summary], Vec::new())
                }
            }
            Operation::Run => run::run(cx, params, &dir, &suite)?,
            Operation::Smoke => smoke::smoke(cx, &cx.client()?, params, &dir)?,
        };
        output.module_dir = dir.display().to_string();
        Ok(output)
    }

    fn refused(cx: &Context, params: &Params, error: &Error) -> Output {
        Output::new(cx, params, error.to_string())
    }

    fn outcome(output: &Output) -> Outcome {
        failed_unless(output.ok || !matches!(output.operation, Operation::Run | Operation::Smoke))
    }
}
