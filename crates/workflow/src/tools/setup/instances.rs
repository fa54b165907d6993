//! Named instances.

use schemars::JsonSchema;
use sdd_base::{disk, refuse, text};
use serde::{Deserialize, Serialize};

use super::{Output, Params, onboarding, reply};
use crate::access::{credentials, grants, instances};
use crate::context::Context;
use crate::error::Result;
use crate::project::Project;
use crate::store::files;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    List,
    Show,
    Use,
    Add,
    Remove,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    db: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    username: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    environment: Option<String>,
    active: bool,
    project_default: bool,
    authorized: bool,
    legacy: bool,
    secure: bool,
    readable: bool,
}

fn is_legacy(project: &Project, name: &str) -> bool {
    instances::path(project, name) == project.sdd(".env")
}

/// The instance's row, and its line of text.
fn describe(project: &Project, name: &str, active: Option<&str>) -> (Row, String) {
    let path = instances::path(project, name);
    let read = credentials::target_of(&path);
    let target = read.as_ref().ok();
    let row = Row {
        name: name.to_owned(),
        url: target.map(|target| target.url.clone()),
        db: target.map(|target| target.db.clone()),
        username: target.map(|target| target.username.clone()),
        environment: target.and_then(|target| target.declared).map(text::word),
        active: active == Some(name),
        project_default: instances::project_default(project).as_deref() == Some(name),
        authorized: target.is_some_and(|target| grants::live(project, target).is_some()),
        legacy: is_legacy(project, name),
        secure: credentials::is_private(&path),
        readable: target.is_some(),
    };
    let what = read.map_or_else(|problem| problem.to_string(), |target| target.to_string());
    let line = format!(
        "{name}: {what} [{}{}]",
        if row.authorized {
            "granted"
        } else {
            "no grant"
        },
        if row.active {
            ", this conversation's"
        } else {
            ""
        }
    );
    (row, line)
}

fn listing(project: &Project, names: &[String], status: &str, heading: &str) -> Output {
    let origin = credentials::locate(project, None).ok();
    let active = origin.as_ref().and_then(|origin| origin.instance.clone());
    let (rows, lines): (Vec<_>, Vec<_>) = names
        .iter()
        .map(|name| describe(project, name, active.as_deref()))
        .unzip();
    let instance_source = origin.map(|origin| text::word(origin.source));
    Output {
        instances: Some(rows),
        active_instance: active,
        instance_source,
        ..reply(
            status,
            [vec![heading.to_owned()], lines].concat().join("\n"),
        )
    }
}

pub fn act(cx: &Context, params: &Params) -> Result<Output> {
    let project = &cx.project;
    let all = instances::all(project);
    let unknown = |name: &str| {
        listing(
            project,
            &all,
            "unknown-instance",
            &format!(
                "There is no instance {name}.{}",
                text::did_you_mean(name, &all)
            ),
        )
    };
    Ok(
        match (
            params.instance.unwrap_or(Action::List),
            params.name.as_deref(),
        ) {
            (Action::List, _) | (Action::Show, None) => match credentials::locate(project, None) {
                Err(problem)
                    if problem.reason == "needs_instance"
                        || (instances::chosen(project).is_some() && !all.is_empty()) =>
                {
                    listing(project, &all, "needs-instance", &problem.message)
                }
                _ if all.is_empty() => listing(
                    project,
                    &all,
                    "needs-instance",
                    "There are no instances. Add one with instance=add.",
                ),
                _ => listing(
                    project,
                    &all,
                    "ok",
                    &format!("{}:", text::count(all.len(), "instance")),
                ),
            },
            (_, None) => listing(project, &all, "needs-instance", "Give the instance's name."),
            (Action::Add, Some(name)) => add(project, params, name)?,
            (_, Some(name)) if !all.iter().any(|known| known == name) => unknown(name),
            (Action::Show, Some(name)) => listing(project, &[name.to_owned()], "ok", "Instance:"),
            (Action::Use, Some(name)) => choose(project, name)?,
            (Action::Remove, Some(name)) => remove(cx, name, params.confirm_destructive)?,
        },
    )
}

fn add(project: &Project, params: &Params, name: &str) -> Result<Output> {
    project.require_writable()?;
    let or =
        |value: &Option<String>, default: &str| value.clone().unwrap_or_else(|| default.to_owned());
    let content = onboarding::file_for(
        &or(&params.url, "http://localhost:8069"),
        &or(&params.db, "dev_sdd"),
        &or(&params.username, "admin"),
    )?;
    let (path, _lock) = (
        project.sdd_for_writing(instances::named_file(name))?,
        project.lock()?,
    );
    if instances::path(project, name).exists()
        || !files::write_new(&path, &content, files::PRIVATE)?
    {
        return Ok(reply(
            "exists",
            format!("Instance {name} exists and was left as it is."),
        ));
    }
    let detail = format!(
        "Added instance {name}. {} Then call mode=authorize name={name}.",
        onboarding::fill_in(&path)
    );
    Ok(Output {
        env_file: Some(path.display().to_string()),
        ..reply("needs-secret", detail)
    })
}

fn choose(project: &Project, name: &str) -> Result<Output> {
    if project.caller.subagent.is_some() && instances::chosen(project).as_deref() != Some(name) {
        refuse!(
            "A subagent works on its parent's instance. Report back, so that the main conversation chooses."
        );
    }
    if let Some(file) = project
        .environment
        .env_file
        .as_ref()
        .filter(|file| disk::resolve(file) != disk::resolve(&instances::path(project, name)))
    {
        refuse!(
            "ODOO_SDD_ENV_FILE fixes the target to {}. Ask the person to unset it before choosing an instance.",
            file.display()
        );
    }
    if let Err(error) = grants::require(project, credentials::load(project, Some(name))?) {
        return Ok(reply("not-authorized", error));
    }
    instances::choose(project, name)?;
    Ok(listing(
        project,
        &[name.to_owned()],
        "ok",
        "This conversation now works on:",
    ))
}

fn remove(cx: &Context, name: &str, is_confirmed: bool) -> Result<Output> {
    let project = &cx.project;
    project.require_writable()?;
    if is_legacy(project, name) {
        return Ok(reply(
            "legacy-target",
            "default is .sdd/.env, which only the person deletes.",
        ));
    }
    let (_, line) = describe(project, name, None);
    if !is_confirmed {
        return Ok(reply(
            "needs-confirmation",
            format!(
                "This deletes the credential file of {line}. Call again with confirm_destructive=true."
            ),
        ));
    }
    let path = project.sdd_for_writing(instances::named_file(name))?;
    let shown = files::read_text(&path)?;
    if let Err(error) = cx.approve(&format!(
        "Delete the credential file, secret included, of instance {line}? This cannot be undone."
    )) {
        return Ok(reply("not-authorized", error));
    }
    if files::read_text(&path)? != shown {
        refuse!(
            "The file changed while the person was deciding, so the approval is void. Call again."
        );
    }
    files::remove(&path)?;
    Ok(reply(
        "removed",
        format!("Removed instance {name}. A conversation that had chosen it must choose another."),
    ))
}
