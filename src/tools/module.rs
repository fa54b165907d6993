use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Tool, failed_unless, review};
use crate::access::Stage;
use crate::context::Context;
use crate::error::{Error, Result, refuse};
use crate::odoo::{Client, Fault, modules, traceback};
use crate::pipeline::evidence::{Check, Claim};
use crate::pipeline::{Position, Spec, change, deployed};
use crate::project::audit::Outcome;
use crate::{source, text};

pub struct Module;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Info,
    Install,
    Upgrade,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    operation: Operation,
    /// Technical names.
    modules: Vec<String>,
    /// Ids of server-layer criteria that this install or upgrade checks, such as AC1.
    #[serde(default)]
    criteria: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    operation: Operation,
    success: bool,
    modules: Vec<modules::Module>,
    output: String,
    /// Modules whose Python or manifest the server may not have read.
    restart_needed: Option<Vec<String>>,
    traceback: Option<String>,
}

impl Tool for Module {
    const NAME: &str = "odoo_module";
    const DESCRIPTION: &str = "Show the state of Odoo modules, or install or upgrade them. A failure gives the exception, file and line. \
        Odoo reads changed Python or a changed manifest only after a restart.";
    const TEXT: &str = "output";
    type Params = Params;
    type Output = Output;

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        let mut names = params.modules.clone();
        names.sort();
        names.dedup();
        if names.is_empty() {
            refuse!("modules is empty. Give the technical name of at least one module.");
        }
        if params.operation == Operation::Info && !params.criteria.is_empty() {
            refuse!("info proves no criterion. Pass criteria to install or upgrade.");
        }
        review::settle(cx, None)?;
        let client = cx.client()?;
        if params.operation != Operation::Info {
            return change_state(cx, &client, params, &names);
        }
        let found = modules::read(&client, &names)?;
        let unknown = unknown(&names, &found)
            .map(|name| format!("{name}: not in the server's module list (install refreshes the list)"));
        let lines: Vec<_> = found.iter().map(modules::Module::line).chain(unknown).collect();
        Ok(Output { success: true, modules: found, ..output(params, lines.join("\n")) })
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
        restart_needed: None,
        traceback: None,
    }
}

fn unknown<'a>(names: &'a [String], found: &[modules::Module]) -> impl Iterator<Item = &'a String> {
    names.iter().filter(|name| !found.iter().any(|module| module.name == **name))
}

/// The modules as the server has them, once it has looked for new ones. Refuses if the operation cannot apply.
fn look_up(client: &Client, operation: Operation, names: &[String]) -> Result<Vec<modules::Module>> {
    modules::update_list(client).map_err(|fault| match fault {
        Fault::Raised(exception) => Error::Odoo(format!(
            "SERVER ERROR: while refreshing the module list, {}",
            traceback::explain(&exception, names)
        )),
        other => Error::Odoo(format!("{other} The {} was not started.", text::word(operation))),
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
    for module in &found {
        match module.state.as_str() {
            "uninstallable" => refuse!(
                "{}. Its manifest says installable: False, or has a version of another Odoo series.",
                module.line()
            ),
            "uninstalled" if operation == Operation::Upgrade => refuse!("{}. Use operation=install.", module.line()),
            _ => {}
        }
    }
    Ok(found)
}

/// Those of the modules that are in this project. They become the spec's own.
fn own_modules(cx: &Context, names: &[&String]) -> Result<Vec<change::Module>> {
    let (project, position) = (&cx.project, Position::of(&cx.project));
    let dirs: Vec<_> = names.iter().filter_map(|name| source::find(&project.root, name)).collect();
    let base = match position.writing_spec() {
        Some(id) => {
            let (spec, ()) = Spec::update(project, id, |spec| {
                spec.state.modules.extend(dirs.clone());
                Ok(())
            })?;
            change::base_tree(project, &spec)
        }
        None => position.checkpoint(project).and_then(|checkpoint| checkpoint.tree(project).ok()).unwrap_or_default(),
    };
    dirs.iter().map(|dir| change::Module::read(project, dir, &base, cx.cancel())).collect()
}

fn change_state(cx: &Context, client: &Client, params: &Params, names: &[String]) -> Result<Output> {
    cx.project.require_writable()?;
    let (project, target, operation) = (&cx.project, client.target(), text::word(params.operation));
    let claim = Claim::prepare(cx, &params.criteria, Check::Installs { modules: names.to_vec() })?;
    let before = look_up(client, params.operation, names)?;
    // Odoo answers an install of an installed module with success, and loads nothing.
    let (idle, sent): (Vec<_>, Vec<_>) =
        before.into_iter().partition(|module| module.is_installed() && params.operation == Operation::Install);
    let own = own_modules(cx, &sent.iter().map(|module| &module.name).collect::<Vec<_>>())?;
    if target.stage() == Stage::Production && !sent.is_empty() {
        let names = text::list(sent.iter().map(|module| &module.name), 30);
        cx.approve_on(client, &format!("On {target}, {operation} {names}? Odoo also installs what they depend on, and no checkpoint can undo this."))?;
        if own
            .iter()
            .map(|own| change::Module::read(project, &own.dir, &Default::default(), cx.cancel()))
            .zip(&own)
            .any(|(now, then)| !now.is_ok_and(|now| now.now == then.now))
        {
            refuse!("The module's files changed while the person was deciding, so the approval is void. Call again.");
        }
    }
    let was_installed =
        |own: &change::Module| sent.iter().any(|module| module.name == own.name && module.state != "uninstalled");
    deployed::note_sending(project, target, &own.iter().map(|own| (own, was_installed(own))).collect::<Vec<_>>())?;

    let pressed =
        if sent.is_empty() { Ok(()) } else { modules::press(client, &format!("button_immediate_{operation}"), &sent) };
    let unknown_outcome = |why: &dyn std::fmt::Display| {
        let advice = "It may have run, or still be running. Do not send it again: look first, with operation=info.";
        Ok(output(params, format!("INDETERMINATE: the outcome of the {operation} is unknown. {why} {advice}")))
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
    let success = exception.is_none() && after.len() == names.len() && after.iter().all(modules::Module::is_installed);
    if success {
        deployed::note_installed(project, target, &own.iter().collect::<Vec<_>>())?;
    }

    let mut lines = vec![match &exception {
        Some(exception) => format!("SERVER ERROR: {}", cx.redactor.known(&traceback::explain(exception, names))),
        None if success => format!("{operation} OK"),
        None => format!(
            "{operation} FAILED: Odoo raised nothing, but did not end with every module installed. Its log has the cause."
        ),
    }];
    lines.extend(after.iter().map(modules::Module::line));
    if !idle.is_empty() {
        let idle = text::list(idle.iter().map(|module| &module.name), 20);
        lines.push(format!(
            "Installed already, so nothing was loaded: {idle}. To load changed files, use operation=upgrade."
        ));
    }
    let (stale, told) = deployed::take_stale(project, target, &own)?;
    if !told.is_empty() {
        lines.push(format!("Odoo runs the current Python of {} only if it was restarted since that changed. The person confirms this at DONE.", text::list(&told, 20)));
    }
    if !stale.is_empty() {
        lines.push(format!(
            "RESTART NEEDED: the Python or manifest of {} changed, and Odoo goes on running the old code whatever it reports. Unless the \
             server was restarted after that change, ask the person to restart it, then {} again.",
            text::list(&stale, 20),
            if success { "upgrade" } else { &operation }
        ));
    }
    // A missing right says nothing about the module.
    let says_something =
        exception.as_ref().is_none_or(|exception| exception.class() != "AccessError") && !sent.is_empty();
    lines.extend(claim.map(|claim| {
        if says_something { claim.record(cx, target, success) } else { "No evidence was recorded.".to_owned() }
    }));
    let traceback = exception.map(|exception| exception.traceback);
    Ok(Output {
        success,
        modules: after,
        restart_needed: Some(stale).filter(|stale| !stale.is_empty()),
        traceback,
        ..output(params, lines.join("\n"))
    })
}
