//! Installing and upgrading, with the checks before and the question after: does the server run this code?

use odoo_client::companion::Companion;
use odoo_client::{Client, Fault, Stage, modules, traceback};
use odoo_source::addons;
use sdd_base::{refuse, text};

use super::{Operation, Output, Params, output, own, server, unknown};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::host::Decision;
use crate::pipeline::change;
use crate::pipeline::claim::Claim;
use crate::pipeline::deployed::{
    Seen, {self},
};
use crate::pipeline::evidence::Check;
use crate::pipeline::freshness::{
    Code, Lag, {self},
};
use crate::tools::findings;

/// The modules as the server has them, once it has looked for new ones. Refuses if the operation cannot apply.
fn look_up(
    client: &Client,
    operation: Operation,
    names: &[String],
) -> Result<Vec<modules::Module>> {
    modules::update_list(client).map_err(|fault| {
        let why = match fault.exception() {
            Some(exception) => format!(
                "SERVER ERROR: while refreshing the module list, {}",
                traceback::explain(exception, names)
            ),
            None => format!("{fault} The {} was not started.", text::word(operation)),
        };
        fault.explained(why)
    })?;
    let found = modules::read(client, names)?;
    if let Some(name) = unknown(names, &found).next() {
        refuse!(
            "The server knows no module {}, even after refreshing its list.{} Its folder must be on the server's addons path, with a \
             valid __manifest__.py.",
            text::quote(name, 80),
            text::did_you_mean(name, modules::all_names(client)?)
        );
    }
    if let Some(module) = found.iter().find(|module| module.state == "uninstallable") {
        refuse!(
            "{}. Its manifest says installable: False, or has a version of another Odoo series.",
            module.line()
        );
    }
    Ok(found)
}

/// Refuses with what Odoo would refuse.
fn check_source(cx: &Context, client: &Client, own: &[change::Module]) -> Result<()> {
    let refusals = own::refusals(cx, client, own)?;
    if !refusals.is_empty() {
        let summary = format!(
            "NOT SENT: Odoo would refuse this, with {}. Fix them. If they are wrong, pass skip_checks=true.",
            text::count(refusals.len(), "ERROR")
        );
        refuse!(
            "{}",
            findings::page(cx, &summary, &refusals[..refusals.len().min(10)], 0)
        );
    }
    Ok(())
}

fn ask_for_production(
    cx: &Context,
    client: &Client,
    operation: &str,
    sent: &[String],
    own: &[change::Module],
) -> Result<()> {
    let (target, names) = (client.target(), text::list(sent, 30));
    cx.approve_on(
        client,
        &format!(
            "On {target}, {operation} {names}? Odoo also installs what they depend on, and no checkpoint can undo this."
        ),
    )?;
    let is_same = |then: &change::Module| {
        change::Module::read(&cx.project, &then.dir, &Default::default(), cx.cancel())
            .is_ok_and(|now| now.now == then.now)
    };
    if !own.iter().all(is_same) {
        refuse!(
            "The module's files changed while the person was deciding, so the approval is void. Call again."
        );
    }
    Ok(())
}

/// What is known of the code that the server runs.
struct Running {
    code: Code,
    lines: Vec<String>,
    restart_needed: Vec<String>,
}

impl Running {
    fn of(lags: &[(String, Lag)]) -> Self {
        let restart_needed = lags
            .iter()
            .filter(|(_, lag)| !matches!(lag, Lag::NotDeployed(_)))
            .map(|(name, _)| name.clone())
            .collect();
        let code = if lags.is_empty() {
            Code::Fresh
        } else {
            Code::Stale
        };
        Self {
            code,
            lines: lags.iter().map(|(name, lag)| lag.explain(name)).collect(),
            restart_needed,
        }
    }

    /// Without the companion. `loaded` are the rows of the modules that have just been loaded with success.
    fn inferred(
        cx: &Context,
        client: &Client,
        own: &[change::Module],
        loaded: &[&modules::Module],
    ) -> Result<Self> {
        let (project, target) = (&cx.project, client.target());
        let (mut lags, mut open) = (Vec::new(), Vec::new());
        for (module, row) in own
            .iter()
            .filter_map(|module| Some((module, loaded.iter().find(|row| row.name == module.name)?)))
        {
            lags.extend(
                freshness::infer(cx, client, module, row)?.map(|lag| (module.name.clone(), lag)),
            );
        }
        if lags.is_empty() {
            lags.extend(
                deployed::known_stale(project, target, own)
                    .into_iter()
                    .map(|(name, proof)| (name, Lag::Either(proof))),
            );
            open.extend(
                own.iter()
                    .filter(|module| !deployed::is_loaded(project, target, module)),
            );
        }
        let (mut running, names) = (
            Self::of(&lags),
            text::list(open.iter().map(|module| &module.name), 20),
        );
        if open.is_empty() {
            running.code =
                running
                    .code
                    .max(if deployed::doubt(project, target, own, true).is_some() {
                        Code::Unknown
                    } else {
                        Code::Fresh
                    });
            return Ok(running);
        }
        let question = format!(
            "The Python or manifest of {names} changed. Odoo reports success while it runs the old code, and the plugin cannot see which it \
             runs. Are the current files deployed on {target}, and has Odoo been restarted since?"
        );
        running.code = Code::Unknown;
        match if loaded.is_empty() {
            Decision::Unavailable
        } else {
            cx.decide(&question)
        } {
            Decision::Approved => {
                deployed::note_seen(
                    project,
                    target,
                    &open
                        .iter()
                        .map(|module| (*module, Seen::Running))
                        .collect::<Vec<_>>(),
                )?;
                running.lines.push(format!(
                    "The person confirms that Odoo has loaded the current Python of {names}."
                ));
            }
            Decision::Rejected => {
                let proof = "the person says that it is not loaded";
                open.iter()
                    .try_for_each(|module| deployed::note_stale(project, target, module, proof))?;
                return Ok(Self::of(
                    &open
                        .iter()
                        .map(|module| (module.name.clone(), Lag::Either(proof.to_owned())))
                        .collect::<Vec<_>>(),
                ));
            }
            _ => {
                running
                    .restart_needed
                    .extend(open.iter().map(|module| module.name.clone()));
                running.lines.push(format!(
                    "RESTART NEEDED: the Python or manifest of {names} changed, and Odoo goes on running the old code whatever it reports. \
                     Unless the server was restarted after that change, ask the person to restart it, then try again."
                ));
            }
        }
        Ok(running)
    }

    fn into_output(self, mut output: Output) -> Output {
        output
            .output
            .extend(self.lines.iter().map(|line| format!("\n{line}")));
        Output {
            code: Some(self.code),
            restart_needed: Some(self.restart_needed).filter(|names| !names.is_empty()),
            ..output
        }
    }
}

pub(super) fn run(
    cx: &Context,
    client: &Client,
    params: &Params,
    names: &[String],
) -> Result<Output> {
    cx.project.require_writable()?;
    let (project, target, operation) = (&cx.project, client.target(), text::word(params.operation));
    let claim = Claim::prepare(
        cx,
        &params.criteria,
        Check::Installs {
            modules: names.to_vec(),
        },
    )?;
    let dirs: Vec<_> = names
        .iter()
        .filter_map(|name| addons::find(&project.root, name))
        .collect();
    let around = own::adopt(cx, &dirs)?;
    let (mut own, mut names) = (around[..dirs.len()].to_vec(), names.to_vec());
    if params.operation == Operation::Upgrade && around.len() > own.len() {
        // Odoo upgrades what depends on a module, and not what the module depends on.
        let behind: Vec<_> = around[own.len()..]
            .iter()
            .filter(|module| deployed::is_behind(project, target, module, true))
            .collect();
        let rows = modules::read(
            client,
            &behind
                .iter()
                .map(|module| module.name.clone())
                .collect::<Vec<_>>(),
        )?;
        for module in behind.into_iter().filter(|module| {
            rows.iter()
                .any(|row| row.name == module.name && row.is_installed())
        }) {
            names.push(module.name.clone());
            own.push(module.clone());
        }
    }
    let names = &names[..];
    if !params.skip_checks {
        check_source(cx, client, &own)?;
    }
    let companion = Some(client)
        .filter(|_| !own.is_empty())
        .and_then(|client| Companion::find(client).ok());
    let watched = if companion.is_some() {
        around
    } else {
        own.clone()
    };
    let observe = || {
        companion
            .as_ref()
            .map(|companion| freshness::observe(cx, client, companion, &watched, names))
            .transpose()
    };
    let lags = observe()?.unwrap_or_default();
    if lags.iter().any(|(_, lag)| *lag != Lag::NotLoaded) {
        return Ok(Running::of(&lags)
            .into_output(output(params, format!("The {operation} was not sent."))));
    }

    // A server that has not read the manifest cannot list the module by it. The child process will.
    let (before, needs_child) = match lags
        .is_empty()
        .then(|| look_up(client, params.operation, names))
    {
        // A server that reloads by itself may already read a column that only the upgrade makes.
        Some(Err(Error::Odoo(why))) if companion.is_some() && why.fault.is_missing_column() => {
            (modules::read(client, names)?, true)
        }
        Some(found) => (found?, false),
        None => (modules::read(client, names)?, true),
    };
    let is_there = |name: &String| {
        before
            .iter()
            .any(|module| module.name == *name && !module.state.starts_with("uninstall"))
    };
    if let Some(name) = names
        .iter()
        .find(|name| !is_there(name) && params.operation == Operation::Upgrade)
    {
        refuse!("{name}: uninstalled. Use operation=install.");
    }
    // Odoo answers an install of an installed module with success, and loads nothing.
    let is_idle = |name: &String| {
        params.operation == Operation::Install
            && before
                .iter()
                .any(|module| module.name == *name && module.is_installed())
    };
    let (idle, mut sent): (Vec<_>, Vec<_>) = names.iter().cloned().partition(is_idle);
    if target.stage() == Stage::Production && !sent.is_empty() {
        ask_for_production(cx, client, &operation, &sent, &own)?;
    }
    let sending: Vec<_> = own
        .iter()
        .filter(|module| sent.contains(&module.name))
        .map(|module| (module, is_there(&module.name)))
        .collect();
    deployed::note_sending(project, target, &sending)?;
    let is_restarting = needs_child && !sent.is_empty();
    let pressed = match &companion {
        _ if sent.is_empty() => Ok(()),
        Some(companion) if is_restarting => {
            sent.extend(
                lags.iter()
                    .map(|(name, _)| name.clone())
                    .filter(|name| !names.contains(name)),
            );
            server::through_child(cx, client, companion, &sent)?
        }
        _ => modules::press(
            client,
            &format!("button_immediate_{operation}"),
            before.iter().filter(|module| sent.contains(&module.name)),
        ),
    };
    let unknown_outcome = |why: &dyn std::fmt::Display| {
        let advice = "It may have run, or still be running. Do not send it again: look first, with operation=info.";
        Ok(output(
            params,
            format!("INDETERMINATE: the outcome of the {operation} is unknown. {why} {advice}"),
        ))
    };
    let (exception, after) = match (pressed, || modules::read(client, names)) {
        (Ok(()), read) => match read() {
            Ok(after) => (None, after),
            Err(fault) => {
                return unknown_outcome(&format!(
                    "Odoo answered it, but the state could not be read afterwards: {fault}"
                ));
            }
        },
        (Err(Fault::Raised(exception)), read) => (Some(exception), read().unwrap_or_default()),
        (Err(Fault::Unknown(why)), _) => return unknown_outcome(&why),
        (Err(not_run), _) => return Err(not_run.into()),
    };
    let is_loaded = exception.is_none()
        && after.len() == names.len()
        && after.iter().all(modules::Module::is_installed);
    if is_loaded {
        deployed::note_installed(
            project,
            target,
            &watched
                .iter()
                .filter(|module| sent.contains(&module.name))
                .collect::<Vec<_>>(),
        )?;
    }
    let loaded: Vec<_> = after
        .iter()
        .filter(|module| is_loaded && sent.contains(&module.name))
        .collect();
    let seen = observe().and_then(|lags| {
        lags.map_or_else(
            || Running::inferred(cx, client, &own, &loaded),
            |lags| Ok(Running::of(&lags)),
        )
    });
    let mut running = seen.unwrap_or_else(|error| Running {
        code: Code::Unknown,
        lines: vec![format!(
            "Which code the server runs could not be told: {error}"
        )],
        ..Running::of(&[])
    });
    let success = is_loaded && running.code != Code::Stale;

    let mut lines = vec![match &exception {
        Some(exception) => own::explain(cx, exception, names, &watched),
        None if success => format!("{operation} OK"),
        None if is_loaded => format!(
            "STALE CODE: Odoo reports no error, but it does not run the project's code, so the {operation} does not count."
        ),
        None => format!(
            "{operation} FAILED: Odoo raised nothing, but did not end with every module installed. Its log has the cause."
        ),
    }];
    lines.extend(after.iter().map(modules::Module::line));
    if !idle.is_empty() {
        lines.push(format!(
            "Installed already, so nothing was loaded: {}. To load changed files, use operation=upgrade.",
            text::list(&idle, 20)
        ));
    }
    match (is_restarting, exception.is_some()) {
        (true, false) => lines.push("The server was restarted, for the changed Python or manifest.".to_owned()),
        (true, true) => {
            running.lines = vec![
                "The server was NOT restarted, and goes on running the old code. Fix this, and try again.".to_owned(),
            ]
        }
        _ => {}
    }
    if !is_loaded {
        lines.extend(server::stuck(&modules::pending(client).unwrap_or_default()));
    }
    // A missing right says nothing about the module.
    let says_something = exception
        .as_ref()
        .is_none_or(|exception| exception.class() != "AccessError")
        && !sent.is_empty()
        && success == is_loaded;
    lines.extend(claim.map(|claim| {
        if says_something {
            claim.record(cx, Some(client), success)
        } else {
            "No evidence was recorded.".to_owned()
        }
    }));
    let result = Output {
        success,
        modules: after,
        traceback: exception.map(|exception| exception.traceback),
        ..output(params, lines.join("\n"))
    };
    Ok(if own.is_empty() {
        result
    } else {
        running.into_output(result)
    })
}
