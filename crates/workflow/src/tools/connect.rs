//! `odoo_connect`: logging in, to show that the conversation's target can be reached.

use odoo_client::{Login, Protocol, SecretKind};
use schemars::JsonSchema;
use sdd_base::text;
use serde::{Deserialize, Serialize};

use super::foreign;
use crate::access::credentials::{self, Credentials};
use crate::access::not_configured::NotConfigured;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::project::Project;
use crate::project::audit::Outcome;
use crate::project::setup_state::{self, Marker};
use crate::tools::tool::{Tool, failed_unless};

pub struct Connect;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NoParams {}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    connected: bool,
    target: String,
    server_version: Option<String>,
    uid: Option<i64>,
    project_root: String,
    root_source: String,
    detail: String,
}

impl Tool for Connect {
    const NAME: &str = "odoo_connect";
    const DESCRIPTION: &str = "Log in to this conversation's Odoo and report its version, user and \
        transport. Needs a grant from odoo_setup mode=authorize.";
    type Params = NoParams;
    type Output = Output;

    fn effect(_: &dyn Arguments) -> Option<Effect> {
        Some(Effect::Nothing)
    }

    fn run(cx: &mut Context, _: &NoParams) -> Result<Output> {
        foreign::ask_about_files(cx, None)?;
        if let Err(problem) = credentials::load(&cx.project, None) {
            return Err(Error::Refused(explain_missing_setup(&cx.project, &problem)));
        }
        let granted = cx.granted()?;
        let client = cx.client_for(&granted)?;
        let credentials = granted.credentials();
        let target = credentials.describe();
        let login = match client.log_in_again() {
            Ok(login) => login,
            Err(fault) => {
                let failed = output(cx, &format!("{fault}\nTarget: {target}"));
                return Ok(Output { target, ..failed });
            }
        };
        let mut lines = vec![
            format!("Connected to {} as uid={}.", login.version.name, login.uid),
            format!("Transport: {}", describe_transport(&login, credentials)),
            format!("Target: {target}"),
        ];
        lines.extend(credentials.warnings.iter().map(ToString::to_string));
        Ok(Output {
            connected: true,
            target,
            server_version: Some(login.version.name),
            uid: Some(login.uid),
            ..output(cx, &lines.join("\n"))
        })
    }

    fn refused(cx: &Context, _: &NoParams, error: &Error) -> Output {
        output(cx, &error.to_string())
    }

    fn outcome(output: &Output) -> Outcome {
        failed_unless(output.connected)
    }
}

fn explain_missing_setup(project: &Project, problem: &NotConfigured) -> String {
    let message = &problem.message;
    if problem.awaits_secret.is_some() {
        return format!("NEEDS_SECRET. {message}");
    }
    match setup_state::read(project).status {
        Some(Marker::Deferred) => {
            format!("DEFERRED: set-up was put off. When a connection is needed: {message}")
        }
        Some(Marker::Skipped) => {
            "SKIPPED: this project works without an instance. odoo_setup mode=reset undoes that."
                .to_owned()
        }
        _ => format!("NEEDS_SETUP ({}): {message}", problem.reason),
    }
}

fn describe_transport(login: &Login, credentials: &Credentials) -> &'static str {
    let secret = credentials.kind;
    match login.protocol {
        Protocol::Json2 { .. } => "JSON2",
        Protocol::JsonRpc if login.version.has_json2() && credentials.http_auth.is_some() => {
            "classic JSON-RPC (JSON-2 cannot be used with ODOO_HTTP_AUTH)"
        }
        Protocol::JsonRpc if login.version.has_json2() && secret == SecretKind::Password => {
            "classic JSON-RPC (JSON-2 needs an API key in ODOO_API_KEY)"
        }
        Protocol::JsonRpc => "classic JSON-RPC",
        Protocol::Missing => {
            "NONE: odooApi is pinned to json2, which this server does not offer; set odooApi=auto"
        }
    }
}

/// A result that is not connected, and holds nothing but its text and the project's root.
fn output(cx: &Context, detail: &str) -> Output {
    Output {
        connected: false,
        target: String::new(),
        server_version: None,
        uid: None,
        project_root: cx.project.root.display().to_string(),
        root_source: text::word(cx.project.root_source),
        detail: format!("{detail}\n{}", cx.project.root_line()),
    }
}
