//! Restarting the server, and clearing modules that an interrupted operation left behind.

use odoo_client::companion::{Companion, Order};
use odoo_client::{Client, Exception, Fault, Stage, modules};
use odoo_source::addons;
use sdd_base::disk::slashed;
use sdd_base::{refuse, text};

use super::{Output, Params, output, own};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::pipeline::change;

const CHILD_SECONDS: u64 = 900;

/// Installs or upgrades `names` in a child process, and restarts the server once that has loaded. An exception
/// means that the server was left as it was.
pub(super) fn through_child(
    cx: &Context,
    client: &Client,
    companion: &Companion,
    names: &[String],
) -> Result<Result<(), Fault>> {
    if client.target().stage() != Stage::Dev {
        let upgrade = if names.is_empty() {
            String::new()
        } else {
            format!("load {} and ", text::list(names, 20))
        };
        cx.approve_on(
            client,
            &format!(
                "On {}, {upgrade}restart Odoo? Everyone who uses it loses it for some seconds.",
                client.target()
            ),
        )?;
    }
    let job = companion.run(
        &Order {
            modules: names,
            tags: "",
            restart: true,
            seconds: CHILD_SECONDS,
        },
        &mut |_| {},
    );
    Ok(job.and_then(|job| match job.crash() {
        _ if job.end.code == Some(0) => Ok(()),
        Some(exception) => Err(Fault::Raised(exception)),
        None => Err(Fault::Raised(Exception {
            name: "Interrupted".to_owned(),
            message: job.interruption(CHILD_SECONDS),
            traceback: String::new(),
        })),
    }))
}

pub(super) fn restart(cx: &Context, client: &Client, params: &Params) -> Result<Output> {
    cx.project.require_writable()?;
    let companion = Companion::find(client).map_err(|how| {
        Error::Refused(format!(
            "Stock Odoo has no call for a restart, so ask the person for one. {how}"
        ))
    })?;
    match through_child(cx, client, &companion, &[])? {
        Ok(()) => Ok(Output {
            success: true,
            ..output(
                params,
                "restart OK: the server is back, with the Python that is on its disk.".to_owned(),
            )
        }),
        Err(Fault::Raised(exception)) => {
            let root = &cx.project.root;
            let located = |folder: std::path::PathBuf| {
                let dir = slashed(&folder);
                change::Module {
                    name: addons::name_of(root, &dir),
                    dir,
                    now: None,
                    before: None,
                }
            };
            let why = own::explain(
                cx,
                &exception,
                &[],
                &addons::modules_under(root).map(located).collect::<Vec<_>>(),
            );
            Ok(Output {
                traceback: Some(exception.traceback),
                ..output(
                    params,
                    format!("{why}\nThe server was NOT restarted, and still answers."),
                )
            })
        }
        Err(fault) => Err(fault.into()),
    }
}

/// What to say of those of the modules that are stuck.
pub(super) fn stuck(found: &[modules::Module]) -> Option<String> {
    let stuck: Vec<_> = found
        .iter()
        .filter(|module| module.is_pending())
        .map(modules::Module::line)
        .collect();
    (!stuck.is_empty()).then(|| {
        format!(
            "STUCK: {}. An operation on it is running, or was interrupted, and Odoo may refuse all others meanwhile. If none is \
             running, odoo_module operation=reset clears that.",
            text::list(stuck, 10)
        )
    })
}

pub(super) fn reset(cx: &Context, client: &Client, params: &Params) -> Result<Output> {
    cx.project.require_writable()?;
    let pending = modules::pending(client)?;
    if pending.is_empty() {
        return Ok(Output {
            success: true,
            ..output(params, "No module is stuck.".to_owned())
        });
    }
    let lines = text::list(pending.iter().map(modules::Module::line), 20);
    cx.approve_on(
        client,
        &format!(
            "On {}, give up the pending operations of {lines}? Say no if someone is installing or upgrading there now.",
            client.target()
        ),
    )?;
    modules::give_up(client, &pending)?;
    let after = modules::read(
        client,
        &pending
            .iter()
            .map(|module| module.name.clone())
            .collect::<Vec<_>>(),
    )?;
    if let Some(still) = stuck(&after) {
        refuse!("{still}");
    }
    let lines: Vec<_> = after.iter().map(modules::Module::line).collect();
    Ok(Output {
        success: true,
        modules: after,
        ..output(
            params,
            format!(
                "reset OK. An interrupted upgrade is not complete: upgrade again.\n{}",
                lines.join("\n")
            ),
        )
    })
}
