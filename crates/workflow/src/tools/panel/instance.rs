//! The Odoo that the conversation works on, or why it has none.

use serde_json::{Value, json};

use crate::access::credentials::Credentials;
use crate::access::grants;
use crate::access::not_configured::{NotConfigured, Reason};
use crate::project::Project;

pub fn show(project: &Project, credentials: &Credentials) -> Value {
    let target = &credentials.target;
    let granted_until = grants::live(project, target).map(|grant| grant.expires_at);
    json!({
        "name": credentials.origin.instance,
        "url": target.url,
        "db": target.db,
        "environment": target.stage(),
        "granted": granted_until.is_some(),
        "grantUntil": granted_until,
    })
}

pub fn show_problem(project: &Project, problem: &NotConfigured) -> Value {
    let kind = match problem.reason {
        _ if problem.awaits_secret.is_some() => "noSecret",
        Reason::EnvFileMissing => "notSetUp",
        Reason::NeedsInstance => "notChosen",
        Reason::EnvFileInsecure
        | Reason::RequiredVarMissing
        | Reason::InvalidEnvironment
        | Reason::BadUrl(_) => "mistake",
    };
    let file = problem.awaits_secret.as_ref();
    json!({ "kind": kind, "file": file.map(|file| project.show(file)) })
}
