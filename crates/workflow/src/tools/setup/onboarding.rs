//! From no credentials to a file that the person fills in.

use std::path::Path;

use ignore::gitignore::Gitignore;
use odoo_client::canonical_url;
use sdd_base::{refuse, text};

use super::types::{Output, Params, Scope, Status};
use crate::access::credentials::{self, Credentials, Origin, Source};
use crate::access::not_configured::NotConfigured;
use crate::access::{env_file, grants};
use crate::error::{Result, refusal};
use crate::project::setup_state::{self, Marker};
use crate::project::{Project, SDD};
use crate::store::files;

/// How far set-up has got, and which files are looked at.
pub fn check(project: &Project) -> Output {
    let mut output = match credentials::load(project, None) {
        Ok(credentials) => configured(project, &credentials),
        Err(problem) => not_configured(project, &problem),
    };
    let origin = credentials::locate(project, None).ok();
    let is_covered = is_out_of_git(project, origin.as_ref());
    let git = if is_covered {
        "credentials are ignored"
    } else {
        "add .sdd and .env to .gitignore"
    };
    let lines = [
        output.detail,
        format!("Delegation: {}", text::word(setup_state::autonomy(project))),
        cascade_line(project),
        format!("Git: {git}"),
        project.root_line(),
    ];
    output.detail = lines.join("\n");
    output.gitignore_covered = Some(is_covered);
    if let Some(origin) = origin {
        output.env_file = Some(origin.file.display().to_string());
        output.instance_source = Some(text::word(origin.source));
        output.active_instance = origin.instance;
    }
    output
}

fn configured(project: &Project, credentials: &Credentials) -> Output {
    let grant = match grants::live(project, &credentials.target) {
        Some(grant) => format!("Granted until {}.", grant.expires_at),
        None => "No grant yet: odoo_setup mode=authorize asks the person.".to_owned(),
    };
    let mut lines = vec![format!("Configured: {}", credentials.describe()), grant];
    lines.extend(credentials.warnings.iter().map(ToString::to_string));
    Output {
        permissions_enforced: Some(credentials.private),
        ..Output::new(Status::Configured, lines.join("\n"))
    }
}

fn not_configured(project: &Project, problem: &NotConfigured) -> Output {
    if problem.awaits_secret.is_some() {
        return Output::new(Status::NeedsSecret, problem);
    }
    match setup_state::read(project).status {
        Some(Marker::Skipped) => {
            Output::new(Status::Skipped, format!("Set-up was skipped. {problem}"))
        }
        Some(Marker::Deferred) => {
            Output::new(Status::Deferred, format!("Set-up was put off. {problem}"))
        }
        _ => Output::new(Status::NeedsSetup, problem),
    }
}

fn cascade_line(project: &Project) -> String {
    let steps = credentials::fallbacks(project).map(|origin| {
        let source = text::word(origin.source);
        let presence = if origin.file.exists() {
            "found"
        } else {
            "absent"
        };
        format!("{source} {} ({presence})", project.show(&origin.file))
    });
    format!(
        "Cascade: ODOO_SDD_ENV_FILE, the chosen instance, then {}",
        steps.join(", ")
    )
}

/// Whether git ignores `.sdd/`, and also the root's `.env` if that is the file in use.
fn is_out_of_git(project: &Project, in_use: Option<&Origin>) -> bool {
    let (rules, _) = Gitignore::new(project.root.join(".gitignore"));
    let ignores_sdd = project.sdd(".gitignore").exists() || rules.matched(SDD, true).is_ignore();
    if in_use.is_some_and(|origin| origin.source == Source::Legacy) {
        ignores_sdd && rules.matched(".env", false).is_ignore()
    } else {
        ignores_sdd
    }
}

/// The text of a new credential file.
pub fn credential_file(url: &str, db: &str, username: &str) -> Result<String> {
    let url = canonical_url(url).map_err(|bad| {
        refusal!(
            "Nothing was written ({}): {}.",
            bad.reason(),
            bad.explanation()
        )
    })?;
    env_file::scaffold(&url, db, username)
}

pub fn how_to_fill_in(path: &Path) -> String {
    format!(
        "Ask the person to open {}, fill in ODOO_PASSWORD or ODOO_API_KEY, and set \
         ODOO_SDD_ENVIRONMENT. They must not send the secret in the chat.",
        path.display()
    )
}

/// Writes a credential file without a secret, unless one is there.
pub fn scaffold(project: &Project, params: &Params) -> Result<Output> {
    project.require_writable()?;
    let (Some(url), Some(db), Some(username)) = (&params.url, &params.db, &params.username) else {
        refuse!(
            "interactive needs url, db and username. Ask the person for them, never for the secret."
        );
    };
    let content = credential_file(url, db, username)?;
    let scope = params.scope.unwrap_or(Scope::User);
    let path = match scope {
        Scope::Project => project.sdd_for_writing(".env")?,
        Scope::User => project.environment.user_env_file(),
    };
    files::create_private_dir(path.parent().unwrap_or(&path))?;
    let lock = project.lock()?;
    let is_written = files::write_new(&path, &content, files::PRIVATE)?;
    setup_state::update(project, &lock, |state| {
        state.status = Some(Marker::NeedsSecret);
        state.scope = Some(text::word(scope));
        state.env_file = Some(path.display().to_string());
    })?;

    let mut detail = if is_written {
        format!(
            "Wrote a credential file without a secret. {}",
            how_to_fill_in(&path)
        )
    } else {
        format!(
            "{} exists and was left as it is. For a second target, use mode=instance instance=add.",
            path.display()
        )
    };
    if let Ok(in_use) = credentials::locate(project, None)
        && in_use.file != path
    {
        detail += &format!(
            " Note that {} comes first in the cascade, and is the one in use.",
            in_use.file.display()
        );
    }
    Ok(Output {
        env_file: Some(path.display().to_string()),
        permissions_enforced: Some(credentials::is_private(&path)),
        ..Output::new(Status::NeedsSecret, detail)
    })
}

pub fn defer(project: &Project) -> Result<Output> {
    set_marker(project, Some(Marker::Deferred))?;
    let detail = "Set-up is put off. Specs and code can go ahead; checks on Odoo wait for it.";
    Ok(Output::new(Status::Deferred, detail))
}

pub fn skip(project: &Project) -> Result<Output> {
    set_marker(project, Some(Marker::Skipped))?;
    let detail = "This project works without an instance, so the person must vouch for each \
                  criterion at DONE.";
    Ok(Output::new(Status::Skipped, detail))
}

pub fn reset(project: &Project) -> Result<Output> {
    set_marker(project, None)?;
    let detail = "The set-up marker is cleared. Credentials, grants and the delegation choice are \
                  untouched.";
    Ok(Output::new(Status::NeedsSetup, detail))
}

fn set_marker(project: &Project, marker: Option<Marker>) -> Result<()> {
    project.require_writable()?;
    let lock = project.lock()?;
    setup_state::update(project, &lock, |state| {
        state.status = marker;
        state.scope = None;
        state.env_file = None;
    })
}
