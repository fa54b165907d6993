//! From no credentials to a file that the person fills in.

use odoo_client::check_url;
use sdd_base::{refuse, text};

use super::{Output, Params, Scope, reply};
use crate::access::credentials::{
    Source, {self},
};
use crate::access::{env_file, grants};
use crate::context::Context;
use crate::error::{Result, refusal};
use crate::project::setup_state::{
    Marker, {self},
};
use crate::project::{Project, SDD};
use crate::store::files;

pub fn check(cx: &Context) -> Output {
    let project = &cx.project;
    let loaded = credentials::load(project, None);
    let (status, mut lines) = match (&loaded, setup_state::read(project).status) {
        (Ok(found), _) => {
            let grant = match grants::live(project, &found.target) {
                Some(grant) => format!("Granted until {}.", grant.expires_at),
                None => "No grant yet: odoo_setup mode=authorize asks the person.".to_owned(),
            };
            (
                "configured",
                [
                    vec![format!("Configured: {}", found.describe()), grant],
                    found.warnings.clone(),
                ]
                .concat(),
            )
        }
        (Err(problem), _) if problem.awaits_secret.is_some() => {
            ("needs-secret", vec![problem.to_string()])
        }
        (Err(problem), Some(Marker::Skipped)) => {
            ("skipped", vec![format!("Set-up was skipped. {problem}")])
        }
        (Err(problem), Some(Marker::Deferred)) => {
            ("deferred", vec![format!("Set-up was put off. {problem}")])
        }
        (Err(problem), _) => ("needs-setup", vec![problem.to_string()]),
    };
    let origin = credentials::locate(project, None).ok();
    let cascade = credentials::fallbacks(project).map(|(source, file)| {
        format!(
            "{} {} ({})",
            text::word(source),
            project.show(&file),
            if file.exists() { "found" } else { "absent" }
        )
    });
    let covered = is_out_of_git(
        project,
        origin
            .as_ref()
            .is_some_and(|origin| origin.source == Source::Legacy),
    );
    lines.extend([
        format!("Delegation: {}", text::word(setup_state::autonomy(project))),
        format!(
            "Cascade: ODOO_SDD_ENV_FILE, the chosen instance, then {}",
            cascade.join(", ")
        ),
        format!(
            "Git: {}",
            if covered {
                "credentials are ignored"
            } else {
                "add .sdd and .env to .gitignore"
            }
        ),
        project.root_line(),
    ]);
    Output {
        env_file: origin
            .as_ref()
            .map(|origin| origin.file.display().to_string()),
        gitignore_covered: Some(covered),
        permissions_enforced: loaded.ok().map(|found| found.private),
        instance_source: origin.as_ref().map(|origin| text::word(origin.source)),
        active_instance: origin.and_then(|origin| origin.instance),
        ..reply(status, lines.join("\n"))
    }
}

fn is_out_of_git(project: &Project, uses_root_env: bool) -> bool {
    let (rules, _) = ignore::gitignore::Gitignore::new(project.root.join(".gitignore"));
    let is_ignored = |name: &str, is_dir| rules.matched(name, is_dir).is_ignore();
    (project.sdd(".gitignore").exists() || is_ignored(SDD, true))
        && (!uses_root_env || is_ignored(".env", false))
}

/// The text of a new credential file.
pub fn file_for(url: &str, db: &str, username: &str) -> Result<String> {
    env_file::scaffold(
        &check_url(url)
            .map_err(|(reason, what)| refusal!("Nothing was written ({reason}): {what}."))?,
        db,
        username,
    )
}

pub fn fill_in(path: &std::path::Path) -> String {
    format!(
        "Ask the person to open {}, fill in ODOO_PASSWORD or ODOO_API_KEY, and set ODOO_SDD_ENVIRONMENT. They must not send the secret in the chat.",
        path.display()
    )
}

pub fn scaffold(cx: &Context, params: &Params) -> Result<Output> {
    let project = &cx.project;
    project.require_writable()?;
    let (Some(url), Some(db), Some(username)) = (&params.url, &params.db, &params.username) else {
        refuse!(
            "interactive needs url, db and username. Ask the person for them, never for the secret."
        );
    };
    let (content, scope) = (
        file_for(url, db, username)?,
        params.scope.unwrap_or(Scope::User),
    );
    let path = match scope {
        Scope::Project => project.sdd_for_writing(".env")?,
        Scope::User => project.environment.user_env_file(),
    };
    files::create_private_dir(path.parent().unwrap_or(&path))?;
    let lock = project.lock()?;
    let mut detail = match files::write_new(&path, &content, files::PRIVATE)? {
        true => format!(
            "Wrote a credential file without a secret. {}",
            fill_in(&path)
        ),
        false => format!(
            "{} exists and was left as it is. For a second target, use mode=instance instance=add.",
            path.display()
        ),
    };
    setup_state::update(project, &lock, |state| {
        (state.status, state.scope, state.env_file) = (
            Some(Marker::NeedsSecret),
            Some(text::word(scope)),
            Some(path.display().to_string()),
        );
    })?;
    if let Some(other) = credentials::locate(project, None)
        .ok()
        .filter(|origin| origin.file != path)
    {
        detail += &format!(
            " Note that {} comes first in the cascade, and is the one in use.",
            other.file.display()
        );
    }
    Ok(Output {
        env_file: Some(path.display().to_string()),
        permissions_enforced: Some(credentials::is_private(&path)),
        ..reply("needs-secret", detail)
    })
}

pub fn mark(cx: &Context, marker: Option<Marker>) -> Result<Output> {
    cx.project.require_writable()?;
    setup_state::update(&cx.project, &cx.project.lock()?, |state| {
        (state.status, state.scope, state.env_file) = (marker, None, None)
    })?;
    Ok(match marker {
        Some(Marker::Deferred) => reply(
            "deferred",
            "Set-up is put off. Specs and code can go ahead; checks on Odoo wait for it.",
        ),
        Some(_) => reply(
            "skipped",
            "This project works without an instance, so the person must vouch for each criterion at DONE.",
        ),
        None => reply(
            "needs-setup",
            "The set-up marker is cleared. Credentials, grants and the delegation choice are untouched.",
        ),
    })
}
