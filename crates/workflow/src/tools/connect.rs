use odoo_client::{Protocol, SecretKind};
use schemars::JsonSchema;
use sdd_base::{refuse, text};
use serde::{Deserialize, Serialize};

use super::foreign;
use crate::access::credentials;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::project::audit::Outcome;
use crate::project::setup_state::{
    Marker, {self},
};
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
    const DESCRIPTION: &str = "Log in to this conversation's Odoo and report its version, user and transport. Needs a grant from odoo_setup mode=authorize.";
    type Params = NoParams;
    type Output = Output;

    fn effect(_: &dyn Arguments) -> Option<Effect> {
        Some(Effect::Nothing)
    }

    fn run(cx: &mut Context, _: &NoParams) -> Result<Output> {
        foreign::settle(cx, None)?;
        if let Err(problem) = credentials::load(&cx.project, None) {
            match setup_state::read(&cx.project).status {
                _ if problem.awaits_secret.is_some() => {
                    refuse!("NEEDS_SECRET. {}", problem.message)
                }
                Some(Marker::Deferred) => {
                    refuse!(
                        "DEFERRED: set-up was put off. When a connection is needed: {}",
                        problem.message
                    )
                }
                Some(Marker::Skipped) => {
                    refuse!(
                        "SKIPPED: this project works without an instance. odoo_setup mode=reset undoes that."
                    )
                }
                _ => refuse!("NEEDS_SETUP ({}): {}", problem.reason, problem.message),
            }
        }
        let granted = cx.granted()?;
        let client = cx.client_for(&granted)?;
        let target = granted.credentials().describe();
        let login = match client.log_in_again() {
            Ok(login) => login,
            Err(fault) => {
                return Ok(Output {
                    target: target.clone(),
                    ..output(cx, format!("{fault}\nTarget: {target}"))
                });
            }
        };
        let transport = match login.protocol {
            Protocol::Json2 { .. } => "JSON2",
            Protocol::JsonRpc
                if login.version.has_json2()
                    && granted.credentials().kind == SecretKind::Password =>
            {
                "classic JSON-RPC (JSON-2 needs an API key in ODOO_API_KEY)"
            }
            Protocol::JsonRpc => "classic JSON-RPC",
            Protocol::Missing => {
                "NONE: odooApi is pinned to json2, which this server does not offer; set odooApi=auto"
            }
        };
        let mut lines = vec![
            format!("Connected to {} as uid={}.", login.version.name, login.uid),
            format!("Transport: {transport}"),
            format!("Target: {target}"),
        ];
        lines.extend(granted.credentials().warnings.clone());
        Ok(Output {
            connected: true,
            target,
            server_version: Some(login.version.name),
            uid: Some(login.uid),
            ..output(cx, lines.join("\n"))
        })
    }

    fn refused(cx: &Context, _: &NoParams, error: &Error) -> Output {
        output(cx, error.to_string())
    }

    fn outcome(output: &Output) -> Outcome {
        failed_unless(output.connected)
    }
}

fn output(cx: &Context, detail: String) -> Output {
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
