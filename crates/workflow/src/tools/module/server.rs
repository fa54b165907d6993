//! The server as a whole: its list of modules, restarting it, and clearing modules that an
//! interrupted operation left behind.

use odoo_client::companion::{Companion, Order};
use odoo_client::{Client, Exception, Fault, Stage, modules};
use sdd_base::{refuse, text};

use super::own;
use super::types::{Operation, Output};
use crate::access;
use crate::context::Context;
use crate::error::Result;
use crate::phrase::{Phrase, say};

/// How long a child process may take to load.
pub(super) const CHILD_SECONDS: u64 = 900;

/// Those of `names` for which the server has no row.
pub(super) fn unlisted<'a>(
    names: &'a [String],
    rows: &[modules::Module],
) -> impl Iterator<Item = &'a String> {
    names
        .iter()
        .filter(|name| !rows.iter().any(|row| row.name == **name))
}

/// What to say of those of the modules that are stuck.
pub(super) fn stuck_notice(rows: &[modules::Module]) -> Option<String> {
    let stuck: Vec<_> = rows
        .iter()
        .filter(|row| row.is_pending())
        .map(modules::Module::line)
        .collect();
    if stuck.is_empty() {
        return None;
    }
    Some(format!(
        "STUCK: {}. An operation on it is running, or was interrupted, and Odoo may refuse all \
         others meanwhile. If none is running, odoo_module operation=reset clears that.",
        text::list(stuck, 10)
    ))
}

/// Call this before [`load_and_restart`]. Only a dev server is restarted without a question.
pub(super) fn approve_restart(cx: &Context, client: &Client, names: &[String]) -> Result<()> {
    let target = client.target();
    if target.stage() == Stage::Dev {
        return Ok(());
    }
    let ask = if names.is_empty() {
        say!("module.ask_restart")
    } else {
        say!(
            "module.ask_load_and_restart",
            modules = Phrase::list(names, 20)
        )
    };
    let mut question = access::question::about(target, ask);
    question.risk(say!("module.restarts"));
    cx.approve_on(client, &question)
}

/// Installs or upgrades `names` in a child process, and restarts the server once that has loaded.
/// It gives the warnings of that process. An exception means that the server was left as it was.
pub(super) fn load_and_restart(
    companion: &Companion,
    names: &[String],
) -> Result<Vec<String>, Fault> {
    let order = Order {
        modules: names,
        tags: "",
        restart: true,
        seconds: CHILD_SECONDS,
        copy: None,
    };
    load(companion, &order)
}

/// Runs a job that has no tests, and gives its warnings.
pub(super) fn load(companion: &Companion, order: &Order) -> Result<Vec<String>, Fault> {
    let job = companion.run(order, &mut |_| {})?;
    if job.end.code == Some(0) {
        return Ok(job.warnings().cloned().collect());
    }
    let exception = job.crash().unwrap_or_else(|| Exception {
        name: "Interrupted".to_owned(),
        message: job.interruption(CHILD_SECONDS),
        traceback: String::new(),
    });
    Err(Fault::Raised(exception))
}

pub(super) fn restart(cx: &Context, client: &Client) -> Result<Output> {
    cx.project.require_writable()?;
    let companion = match Companion::find(client)? {
        Ok(companion) => companion,
        Err(how) => {
            refuse!("Stock Odoo has no call for a restart, so ask the person for one. {how}")
        }
    };
    approve_restart(cx, client, &[])?;
    match load_and_restart(&companion, &[]) {
        Ok(_) => {
            let text = "restart OK: the server is back, with the Python that is on its disk.";
            Ok(Output::success(Operation::Restart, text))
        }
        Err(Fault::Raised(exception)) => {
            let why = own::explain(cx, &exception, &[], &own::locate_all(&cx.project));
            let text = format!("{why}\nThe server was NOT restarted, and still answers.");
            Ok(Output {
                traceback: Some(exception.traceback),
                ..Output::failure(Operation::Restart, text)
            })
        }
        Err(fault) => Err(fault.into()),
    }
}

pub(super) fn reset(cx: &Context, client: &Client) -> Result<Output> {
    cx.project.require_writable()?;
    let pending = modules::pending(client)?;
    if pending.is_empty() {
        return Ok(Output::success(Operation::Reset, "No module is stuck."));
    }
    let mut question = access::question::about(client.target(), say!("module.ask_reset"));
    question.risk(say!("module.reset_risk"));
    question.list(
        say!("module.pending"),
        pending.iter().map(modules::Module::line),
    );
    cx.approve_on(client, &question)?;
    modules::give_up(client, &pending)?;

    let names: Vec<_> = pending.into_iter().map(|row| row.name).collect();
    let after = modules::read(client, &names)?;
    if let Some(still_stuck) = stuck_notice(&after) {
        refuse!("{still_stuck}");
    }
    let lines: Vec<_> = after.iter().map(modules::Module::line).collect();
    let text = format!(
        "reset OK. An interrupted upgrade is not complete: upgrade again.\n{}",
        lines.join("\n")
    );
    Ok(Output {
        modules: after,
        ..Output::success(Operation::Reset, text)
    })
}
