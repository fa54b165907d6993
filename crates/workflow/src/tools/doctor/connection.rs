//! The way to the project's Odoo: credentials, grant, server and companion addon.

use std::path::Path;

use odoo_client::companion::MODULE;
use odoo_client::{Api, BadUrl, Client, Fault, SecretKind, Stage, modules};
use sdd_base::text;

use super::report::{Grade, Report, Topic};
use crate::access::credentials::{self, Credentials};
use crate::access::env_file::{API_KEY, EnvFile};
use crate::access::not_configured::{NotConfigured, Reason};
use crate::access::{grants, instances};
use crate::context::Context;
use crate::error::Error;
use crate::phrase::{Phrase, say};
use crate::project::Project;

/// Ends at the first step that fails, and never connects without a grant. `package` is the folder in
/// which the plugin is installed.
pub fn check(cx: &Context, package: Option<&Path>, report: &mut Report) {
    let credentials = match credentials::load(&cx.project, None) {
        Ok(credentials) => credentials,
        Err(problem) => {
            let words = how_to_configure(&cx.project, &problem);
            let finding = report.add(Grade::Broken, Topic::Credentials, words);
            return finding.tell_model(problem.to_string());
        }
    };
    check_credentials(&credentials, report);

    let Some(grant) = grants::live(&cx.project, &credentials.target) else {
        let finding = report.add(Grade::Broken, Topic::Grant, say!("doctor.no_grant"));
        return finding.tell_model(
            "there is none, so the server was not asked. Call odoo_setup mode=authorize.",
        );
    };
    let until = grant.expires_at;
    report.add(Grade::Good, Topic::Grant, say!("doctor.grant", until));

    if let Err(error) = check_server(cx, package, report) {
        let words = how_to_reach(&cx.project, &credentials, &error);
        let finding = report.add(Grade::Broken, Topic::Server, words);
        finding.tell_model(error.to_string());
    }
}

fn how_to_configure(project: &Project, problem: &NotConfigured) -> Phrase {
    let Ok(origin) = credentials::locate(project, None) else {
        let instances = instances::all(project);
        if problem.reason == Reason::NeedsInstance && project.environment.env_file.is_some() {
            return say!("doctor.variable_contradicts");
        }
        if instances.is_empty() {
            return say!("doctor.no_credentials");
        }
        return say!(
            "doctor.choose_instance",
            instances = Phrase::list(instances, 20)
        );
    };
    let file = origin.file.display().to_string();
    if problem.awaits_secret.is_some() {
        return say!("doctor.fill_in_secret", file);
    }
    match problem.reason {
        Reason::EnvFileMissing | Reason::NeedsInstance => say!("doctor.file_unread", file),
        Reason::EnvFileInsecure => say!("doctor.file_not_private", file),
        Reason::RequiredVarMissing => say!("doctor.file_incomplete", file),
        Reason::InvalidEnvironment => say!("doctor.bad_environment", file),
        Reason::BadUrl(BadUrl::Malformed) => say!("doctor.bad_url", file),
        Reason::BadUrl(BadUrl::HoldsLogin) => say!("doctor.url_holds_login", file),
        Reason::BadUrl(BadUrl::Insecure) => say!("doctor.url_insecure", file),
    }
}

fn check_credentials(credentials: &Credentials, report: &mut Report) {
    let Credentials { origin, target, .. } = credentials;
    let file = &origin.file.display().to_string();
    let mut sentences = vec![say!(
        "doctor.credentials",
        db = Phrase::quote(&target.db, 200),
        url = &target.url,
        user = Phrase::quote(&target.username, 200),
        file
    )];
    sentences.push(match target.declared {
        Some(stage) => say!("doctor.environment", stage = text::word(stage)),
        None => say!("doctor.environment_undeclared"),
    });
    if !credentials.private && cfg!(unix) {
        sentences.push(say!("doctor.file_has_no_permissions"));
    }
    let has_key =
        matches!(EnvFile::read(&origin.file), Ok(Some(file)) if file.get(API_KEY).is_some());
    if has_key && credentials.kind == SecretKind::Password {
        sentences.push(say!("doctor.two_secrets"));
    }
    let grade = if credentials.warnings.is_empty() {
        Grade::Good
    } else {
        Grade::Limited
    };
    let finding = report.add(grade, Topic::Credentials, Phrase::sentences(sentences));
    let warnings = Phrase::sentences(&credentials.warnings).to_string();
    finding.tell_model(format!("{} {warnings}", credentials.describe()));
}

fn check_server(cx: &Context, package: Option<&Path>, report: &mut Report) -> Result<(), Error> {
    let client = cx.client()?;
    let version = client.log_in_again()?.version.name;
    report.add(Grade::Good, Topic::Server, say!("doctor.server", version));
    check_companion(&client, package, report);
    Ok(())
}

fn how_to_reach(project: &Project, credentials: &Credentials, error: &Error) -> Phrase {
    let file = credentials.origin.file.display().to_string();
    let is_refused =
        matches!(error, Error::Odoo(failure) if matches!(*failure.fault, Fault::Login(_)));
    let mut sentences = vec![if is_refused {
        say!("doctor.login_refused", file)
    } else {
        say!(
            "doctor.server_unusable",
            url = &credentials.target.url,
            file
        )
    }];
    if project.config.odoo_api != Api::Auto {
        sentences.push(say!("doctor.transport_pinned"));
    }
    let cause = Phrase::quote(&error.to_string(), 400);
    sentences.push(say!("doctor.cause", cause));
    Phrase::sentences(sentences)
}

/// The agent may install no module without a spec, so the remedy is the person's.
fn check_companion(client: &Client, package: Option<&Path>, report: &mut Report) {
    let remedy = if client.target().stage() == Stage::Production {
        say!("doctor.companion_on_production")
    } else {
        match modules::read(client, &[MODULE.to_owned()]).as_deref() {
            Ok([module, ..]) if module.is_installed() => {
                report.add(Grade::Good, Topic::Companion, say!("doctor.companion"));
                return;
            }
            Ok([_, ..]) => say!("doctor.install_companion"),
            Ok([]) => Phrase::sentences([how_to_copy(package), say!("doctor.install_companion")]),
            Err(fault) => say!("doctor.companion_unknown", why = fault.to_string()),
        }
    };
    let cost = say!("doctor.no_companion");
    let for_model = format!(
        "{cost} odoo_module installs it only under an approved spec or a waiver. Tell the person: \
         {remedy}"
    );
    let finding = report.add(
        Grade::Limited,
        Topic::Companion,
        Phrase::sentences([cost, remedy]),
    );
    finding.tell_model(for_model);
}

fn how_to_copy(package: Option<&Path>) -> Phrase {
    let package = package.unwrap_or(Path::new("dsh-odoo-sdd-rs"));
    let folder = package.join("resources").join("odoo").join(MODULE);
    say!(
        "doctor.copy_companion",
        folder = folder.display().to_string()
    )
}
