mod instances;
mod onboarding;
mod permissions;
mod purge;

use schemars::JsonSchema;
use sdd_base::text;
use serde::{Deserialize, Serialize};

use super::foreign;
use crate::access::grants;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::project::audit::Outcome;
use crate::project::config::Autonomy;
use crate::project::setup_state::Marker;
use crate::tools::tool::Tool;

pub struct Setup;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Check,
    Interactive,
    Later,
    Skip,
    Reset,
    Autonomy,
    Authorize,
    Revoke,
    Purge,
    Instance,
    Doctor,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    User,
    Project,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    mode: Mode,
    url: Option<String>,
    db: Option<String>,
    username: Option<String>,
    /// For interactive: where the credential file goes. Default user.
    scope: Option<Scope>,
    /// For autonomy.
    decision: Option<Autonomy>,
    /// For mode=instance. Default list.
    instance: Option<instances::Action>,
    /// An instance's name, for instance, authorize and revoke.
    name: Option<String>,
    /// For authorize. Default 12, at most 72.
    hours: Option<i64>,
    /// For purge and remove; the person is asked as well.
    #[serde(default)]
    confirm_destructive: bool,
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    mode: String,
    status: String,
    detail: String,
    env_file: Option<String>,
    gitignore_covered: Option<bool>,
    permissions_enforced: Option<bool>,
    project_root: Option<String>,
    root_source: Option<String>,
    active_instance: Option<String>,
    instance_source: Option<String>,
    instances: Option<Vec<instances::Row>>,
}

fn reply(status: &str, detail: impl ToString) -> Output {
    Output {
        status: status.to_owned(),
        detail: detail.to_string(),
        ..Output::default()
    }
}

fn located(cx: &Context, params: &Params, output: Output) -> Output {
    let (project_root, root_source) = (
        Some(cx.project.root.display().to_string()),
        Some(text::word(cx.project.root_source)),
    );
    Output {
        mode: text::word(params.mode),
        project_root,
        root_source,
        ..output
    }
}

impl Tool for Setup {
    const NAME: &str = "odoo_setup";
    const DESCRIPTION: &str = "Set up access to Odoo. check shows the state, and doctor tests the whole set-up. interactive writes a credential file for the person to fill in: never \
        ask for a secret. authorize asks the person for a grant, without which nothing connects. instance lists, adds and chooses \
        named targets for this conversation. purge deletes the plugin's working files.";
    type Params = Params;
    type Output = Output;

    fn effect(_: &dyn Arguments) -> Option<Effect> {
        Some(Effect::Nothing)
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        // Taking authority away waits for no question.
        if !matches!(params.mode, Mode::Revoke | Mode::Purge) {
            foreign::settle(cx, None)?;
        }
        let output = match (
            params.mode,
            params
                .name
                .as_deref()
                .map(crate::access::instances::check_name),
        ) {
            (Mode::Authorize | Mode::Revoke | Mode::Instance, Some(Err(error))) => {
                reply("invalid-name", error)
            }
            (Mode::Check, _) => onboarding::check(cx),
            (Mode::Doctor, _) => {
                let diagnosis = super::doctor::diagnose(cx);
                reply(
                    if diagnosis.is_ready {
                        "ready"
                    } else {
                        "not-ready"
                    },
                    diagnosis.text,
                )
            }
            (Mode::Interactive, _) => onboarding::scaffold(cx, params)?,
            (Mode::Later, _) => onboarding::mark(cx, Some(Marker::Deferred))?,
            (Mode::Skip, _) => onboarding::mark(cx, Some(Marker::Skipped))?,
            (Mode::Reset, _) => onboarding::mark(cx, None)?,
            (Mode::Autonomy, _) => {
                permissions::delegate(cx, params.decision.unwrap_or(Autonomy::Supervised))?
            }
            (Mode::Authorize, _) => permissions::authorize(
                cx,
                params.name.as_deref(),
                params.hours.unwrap_or(grants::HOURS),
            )?,
            (Mode::Revoke, _) => permissions::revoke(cx, params.name.as_deref())?,
            (Mode::Purge, _) => purge::purge(cx, params.confirm_destructive)?,
            (Mode::Instance, _) => instances::act(cx, params)?,
        };
        Ok(located(cx, params, output))
    }

    fn refused(cx: &Context, params: &Params, error: &Error) -> Output {
        let status = match params.mode {
            Mode::Interactive => "needs-setup",
            Mode::Autonomy | Mode::Authorize | Mode::Revoke | Mode::Purge => "not-authorized",
            _ => "error",
        };
        located(cx, params, reply(status, error))
    }

    fn outcome(output: &Output) -> Outcome {
        let is_refusal = matches!(
            output.status.as_str(),
            "invalid-name" | "unknown-instance" | "not-authorized" | "needs-confirmation"
        );
        if is_refusal {
            Outcome::Denied
        } else {
            Outcome::Ok
        }
    }
}
