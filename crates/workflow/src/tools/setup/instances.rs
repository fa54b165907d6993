//! Listing, adding, choosing and removing named instances.

use sdd_base::{disk, refuse, text};

use super::onboarding;
use super::types::{Action, Output, Params, Row, Status};
use crate::access::not_configured::Reason;
use crate::access::{credentials, grants, instances};
use crate::context::Context;
use crate::error::Result;
use crate::phrase::say;
use crate::project::Project;
use crate::question::Question;
use crate::store::files;

pub fn run(cx: &Context, params: &Params) -> Result<Output> {
    let project = &cx.project;
    let all = instances::all(project);
    let action = params.instance.unwrap_or(Action::List);
    let Some(name) = params.name.as_deref() else {
        return Ok(match action {
            Action::List | Action::Show => list(project, &all),
            Action::Use | Action::Add | Action::Remove => listing(
                project,
                Status::NeedsInstance,
                "Give the instance's name.",
                &all,
            ),
        });
    };
    match action {
        Action::List => Ok(list(project, &all)),
        Action::Add => add(project, params, name),
        _ if !all.iter().any(|known| known == name) => {
            let hint = text::did_you_mean(name, &all);
            let heading = format!("There is no instance {name}.{hint}");
            Ok(listing(project, Status::UnknownInstance, &heading, &all))
        }
        Action::Show => Ok(listing(
            project,
            Status::Ok,
            "Instance:",
            &[name.to_owned()],
        )),
        Action::Use => choose(project, name),
        Action::Remove => remove(cx, params, name),
    }
}

fn list(project: &Project, all: &[String]) -> Output {
    if let Err(problem) = credentials::locate(project, None) {
        let has_lost_its_choice = instances::chosen(project).is_some() && !all.is_empty();
        if problem.reason == Reason::NeedsInstance || has_lost_its_choice {
            return listing(project, Status::NeedsInstance, &problem.message, all);
        }
    }
    if all.is_empty() {
        let heading = "There are no instances. Add one with instance=add.";
        return listing(project, Status::NeedsInstance, heading, all);
    }
    let heading = format!("{}:", text::count(all.len(), "instance"));
    listing(project, Status::Ok, &heading, all)
}

/// A result with a row and a line for each of these instances.
fn listing(project: &Project, status: Status, heading: &str, names: &[String]) -> Output {
    let origin = credentials::locate(project, None).ok();
    let active = origin.as_ref().and_then(|origin| origin.instance.clone());
    let mut rows = Vec::new();
    let mut lines = vec![heading.to_owned()];
    for name in names {
        let description = describe(project, name, active.as_deref());
        rows.push(description.row);
        lines.push(description.line);
    }
    Output {
        instances: Some(rows),
        active_instance: active,
        instance_source: origin.map(|origin| text::word(origin.source)),
        ..Output::new(status, lines.join("\n"))
    }
}

/// One instance, for the result's value and for its text.
struct Description {
    row: Row,
    line: String,
}

/// `active` is the name of this conversation's instance.
fn describe(project: &Project, name: &str, active: Option<&str>) -> Description {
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
    let what = match read {
        Ok(target) => target.to_string(),
        Err(problem) => problem.to_string(),
    };
    let grant = if row.authorized {
        "granted"
    } else {
        "no grant"
    };
    let own = if row.active {
        ", this conversation's"
    } else {
        ""
    };
    let line = format!("{name}: {what} [{grant}{own}]");
    Description { row, line }
}

/// Whether the name stands for `.sdd/.env`.
fn is_legacy(project: &Project, name: &str) -> bool {
    instances::path(project, name) == project.sdd(".env")
}

fn add(project: &Project, params: &Params, name: &str) -> Result<Output> {
    project.require_writable()?;
    let url = params.url.as_deref().unwrap_or("http://localhost:8069");
    let db = params.db.as_deref().unwrap_or("dev_sdd");
    let username = params.username.as_deref().unwrap_or("admin");
    let content = onboarding::credential_file(url, db, username)?;
    let path = project.sdd_for_writing(instances::named_file(name))?;
    let _lock = project.lock()?;
    let is_written = !instances::path(project, name).exists()
        && files::write_new(&path, &content, files::PRIVATE)?;
    if !is_written {
        let detail = format!("Instance {name} exists and was left as it is.");
        return Ok(Output::new(Status::Exists, detail));
    }
    let detail = format!(
        "Added instance {name}. {} Then call mode=authorize name={name}.",
        onboarding::how_to_fill_in(&path)
    );
    Ok(Output {
        env_file: Some(path.display().to_string()),
        ..Output::new(Status::NeedsSecret, detail)
    })
}

fn choose(project: &Project, name: &str) -> Result<Output> {
    if project.caller.subagent.is_some() && instances::chosen(project).as_deref() != Some(name) {
        refuse!(
            "A subagent works on its parent's instance. Report back, so that the main \
             conversation chooses."
        );
    }
    if let Some(file) = &project.environment.env_file
        && disk::resolve(file) != disk::resolve(&instances::path(project, name))
    {
        refuse!(
            "ODOO_SDD_ENV_FILE fixes the target to {}. Ask the person to unset it before choosing \
             an instance.",
            file.display()
        );
    }
    let credentials = credentials::load(project, Some(name))?;
    if let Err(error) = grants::require(project, credentials) {
        return Ok(Output::new(Status::NotAuthorized, error));
    }
    instances::choose(project, name)?;
    let heading = "This conversation now works on:";
    Ok(listing(project, Status::Ok, heading, &[name.to_owned()]))
}

fn remove(cx: &Context, params: &Params, name: &str) -> Result<Output> {
    let project = &cx.project;
    project.require_writable()?;
    if is_legacy(project, name) {
        let detail = "default is .sdd/.env, which only the person deletes.";
        return Ok(Output::new(Status::LegacyTarget, detail));
    }
    let line = describe(project, name, None).line;
    if !params.confirm_destructive {
        let detail = format!(
            "This deletes the credential file of {line}. Call again with confirm_destructive=true."
        );
        return Ok(Output::new(Status::NeedsConfirmation, detail));
    }

    let path = project.sdd_for_writing(instances::named_file(name))?;
    let before = files::read_text(&path)?;
    let mut question = Question::new(say!("instance.ask_delete", instance = line));
    question.risk(say!("instance.loses_secret"));
    if let Err(error) = cx.approve(&question) {
        return Ok(Output::new(Status::NotAuthorized, error));
    }
    if files::read_text(&path)? != before {
        refuse!(
            "The file changed while the person was deciding, so the approval is void. Call again."
        );
    }
    files::remove(&path)?;
    let detail =
        format!("Removed instance {name}. A conversation that had chosen it must choose another.");
    Ok(Output::new(Status::Removed, detail))
}
