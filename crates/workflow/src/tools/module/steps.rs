//! Installing and upgrading as a step of another tool's call.

use odoo_client::{Client, modules};

use super::types::{Operation, Output, Params};
use super::{install, own};
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::evidence::change::Module;
use crate::pipeline::evidence::deployed::{self, Needs};
use crate::pipeline::evidence::freshness;

/// Each text is the result of `odoo_module`.
pub enum Loading {
    Loaded,
    /// Odoo has raised an exception.
    Failed(String),
    /// It says nothing of the code: for example, the person must restart Odoo first.
    Unfinished(String),
}

/// Installs those of the modules that the target lacks, after it has upgraded those that it has in
/// an older form.
pub fn bring_up_to_date(cx: &Context, client: &Client, own: &[Module]) -> Result<Loading> {
    let rows = modules::read(client, &own::names_of(own))?;
    let is_installed = |module: &&Module| {
        rows.iter()
            .any(|row| row.name == module.name && row.is_installed())
    };
    let (installed, missing): (Vec<_>, Vec<_>) = own.iter().partition(is_installed);
    let lags = freshness::known_lags(cx, client, own)?;
    let is_behind = |module: &&Module| {
        lags.iter().any(|lagging| lagging.module == module.name)
            || deployed::is_behind(&cx.project, client.target(), module, Needs::LoadedCode)
    };
    let behind = own::names_of(installed.into_iter().filter(is_behind));
    let missing = own::names_of(missing);
    for (operation, names) in [(Operation::Upgrade, behind), (Operation::Install, missing)] {
        if names.is_empty() {
            continue;
        }
        let output = send(cx, client, operation, names)?;
        if output.traceback.is_some() {
            return Ok(Loading::Failed(output.output));
        }
        if !output.success {
            return Ok(Loading::Unfinished(output.output));
        }
    }
    Ok(Loading::Loaded)
}

/// Upgrades one module. Gives the result's text if that was no success.
pub fn upgrade(cx: &Context, client: &Client, name: &str) -> Result<Option<String>> {
    let output = send(cx, client, Operation::Upgrade, vec![name.to_owned()])?;
    Ok((!output.success).then_some(output.output))
}

fn send(cx: &Context, client: &Client, operation: Operation, names: Vec<String>) -> Result<Output> {
    let mut params = Params {
        operation,
        modules: names,
        criteria: Vec::new(),
        skip_checks: false,
        rehearse: false,
    };
    params.modules.sort();
    install::run(cx, client, &params, &params.modules)
}
