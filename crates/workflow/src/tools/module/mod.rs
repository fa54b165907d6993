mod install;
pub(super) mod own;
mod server;

use odoo_client::modules;
use schemars::JsonSchema;
use sdd_base::refuse;
use serde::{Deserialize, Serialize};

use super::foreign;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::pipeline::freshness::Code;
use crate::project::audit::Outcome;
use crate::tools::tool::{Tool, failed_unless};

pub struct Module;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Info,
    Install,
    Upgrade,
    Restart,
    Reset,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    operation: Operation,
    /// Technical names. restart and reset take none.
    #[serde(default)]
    modules: Vec<String>,
    /// Ids of server-layer criteria that this install or upgrade checks, such as AC1.
    #[serde(default)]
    criteria: Vec<String>,
    /// Send it although odoo_validate has an ERROR.
    #[serde(default)]
    skip_checks: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    operation: Operation,
    success: bool,
    modules: Vec<modules::Module>,
    output: String,
    /// Whether the server runs the project's code of these modules. Stale is never a success.
    code: Option<Code>,
    /// Modules whose Python or manifest the server may not have read.
    restart_needed: Option<Vec<String>>,
    traceback: Option<String>,
}

impl Tool for Module {
    const NAME: &str = "odoo_module";
    const DESCRIPTION: &str = "Show the state of Odoo modules, or install or upgrade them, after checking their source. A failure gives the \
        exception, file and line. Odoo reads changed Python only after a restart: with the companion addon, install and upgrade do that \
        themselves, and so does restart. reset clears modules that are stuck in \"to upgrade\".";
    const TEXT: &str = "output";
    type Params = Params;
    type Output = Output;

    fn effect(arguments: &dyn Arguments) -> Option<Effect> {
        let effect = match arguments.choice("operation")? {
            Operation::Info => Effect::Nothing,
            operation @ (Operation::Install
            | Operation::Upgrade
            | Operation::Restart
            | Operation::Reset) => {
                Effect::Odoo(format!("odoo_module {}", sdd_base::text::word(operation)))
            }
        };
        Some(effect)
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        let mut names = params.modules.clone();
        names.sort();
        names.dedup();
        if names.is_empty() && !matches!(params.operation, Operation::Restart | Operation::Reset) {
            refuse!("modules is empty. Give the technical name of at least one module.");
        }
        if !matches!(params.operation, Operation::Install | Operation::Upgrade)
            && !params.criteria.is_empty()
        {
            refuse!(
                "{} proves no criterion. Pass criteria to install or upgrade.",
                sdd_base::text::word(params.operation)
            );
        }
        foreign::settle(cx, None)?;
        let client = cx.client()?;
        match params.operation {
            Operation::Install | Operation::Upgrade => {
                return install::run(cx, &client, params, &names);
            }
            Operation::Restart => return server::restart(cx, &client, params),
            Operation::Reset => return server::reset(cx, &client, params),
            Operation::Info => {}
        }
        let found = modules::read(&client, &names)?;
        let unknown = unknown(&names, &found).map(|name| {
            format!("{name}: not in the server's module list (install refreshes the list)")
        });
        let lines: Vec<_> = found
            .iter()
            .map(modules::Module::line)
            .chain(unknown)
            .chain(server::stuck(&found))
            .collect();
        Ok(Output {
            success: true,
            modules: found,
            ..output(params, lines.join("\n"))
        })
    }

    fn refused(_: &Context, params: &Params, error: &Error) -> Output {
        output(params, error.to_string())
    }

    fn outcome(output: &Output) -> Outcome {
        failed_unless(output.success)
    }
}

fn output(params: &Params, output: String) -> Output {
    Output {
        operation: params.operation,
        success: false,
        modules: Vec::new(),
        output,
        code: None,
        restart_needed: None,
        traceback: None,
    }
}

fn unknown<'a>(names: &'a [String], found: &[modules::Module]) -> impl Iterator<Item = &'a String> {
    names
        .iter()
        .filter(|name| !found.iter().any(|module| module.name == **name))
}
