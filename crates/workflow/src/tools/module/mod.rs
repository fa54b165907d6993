//! `odoo_module`: the state of modules on the server, and the operations that change it.

pub(super) mod as_loaded;
mod folders;
mod install;
pub(super) mod own;
mod preview;
pub(super) mod safeguard;
mod server;
mod steps;
mod types;
mod uninstall;
pub(super) mod warnings;

use odoo_client::{Client, modules};
use sdd_base::{refuse, text};

pub(super) use self::steps::{Loading, bring_up_to_date, upgrade};
use self::types::{Operation, Output, Params};
use super::foreign;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::project::audit::Outcome;
use crate::tools::tool::{Tool, failed_unless};

pub struct Module;

impl Tool for Module {
    const NAME: &str = "odoo_module";
    const DESCRIPTION: &str = "Show, install, upgrade or uninstall Odoo modules. preview tells \
        what an upgrade would lose, and offers a script for a rename. A loss asks the person. Odoo \
        reads changed Python only after a restart: with the companion addon, install, upgrade and \
        restart do that. reset clears modules that are stuck in \"to upgrade\".";
    const TEXT: &str = "output";
    type Params = Params;
    type Output = Output;

    fn effect(arguments: &dyn Arguments) -> Option<Effect> {
        let effect = match arguments.choice("operation")? {
            Operation::Info | Operation::Preview => Effect::Nothing,
            operation @ (Operation::Install
            | Operation::Upgrade
            | Operation::Uninstall
            | Operation::Restart
            | Operation::Reset) => Effect::Odoo(format!("odoo_module {}", text::word(operation))),
        };
        Some(effect)
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        check_params(params)?;
        if !params.modules.is_empty() {
            let folders = folders::Folders::of(&cx.project)?;
            let notes = params
                .modules
                .iter()
                .filter_map(|name| folders.note_on(name));
            cx.notes.extend(notes);
        }
        let mut names = params.modules.clone();
        names.sort();
        names.dedup();
        foreign::ask_about_files(cx, None)?;
        let client = cx.client()?;
        match params.operation {
            Operation::Info => info(&client, &names),
            Operation::Install | Operation::Upgrade => install::run(cx, &client, params, &names),
            Operation::Preview => preview::run(cx, &client, &names),
            Operation::Uninstall => uninstall::run(cx, &client, &names),
            Operation::Restart => server::restart(cx, &client),
            Operation::Reset => server::reset(cx, &client),
        }
    }

    fn refused(_: &Context, params: &Params, error: &Error) -> Output {
        Output::failure(params.operation, error.to_string())
    }

    fn outcome(output: &Output) -> Outcome {
        failed_unless(output.success)
    }
}

fn check_params(params: &Params) -> Result<()> {
    let needs_modules = !matches!(params.operation, Operation::Restart | Operation::Reset);
    if needs_modules && params.modules.is_empty() {
        refuse!("modules is empty. Give the technical name of at least one module.");
    }
    let proves_criteria = matches!(params.operation, Operation::Install | Operation::Upgrade);
    if !proves_criteria && !params.criteria.is_empty() {
        refuse!(
            "{} proves no criterion. Pass criteria to install or upgrade.",
            text::word(params.operation)
        );
    }
    if params.rehearse && !params.criteria.is_empty() {
        refuse!(
            "A rehearsal proves no criterion, because the database stays as it is. Leave criteria \
             out."
        );
    }
    Ok(())
}

fn info(client: &Client, names: &[String]) -> Result<Output> {
    let rows = modules::read(client, names)?;
    let mut lines: Vec<_> = rows.iter().map(modules::Module::line).collect();
    for name in server::unlisted(names, &rows) {
        lines.push(format!(
            "{name}: not in the server's module list (install refreshes the list)"
        ));
    }
    lines.extend(server::stuck_notice(&rows));
    Ok(Output {
        modules: rows,
        ..Output::success(Operation::Info, lines.join("\n"))
    })
}
