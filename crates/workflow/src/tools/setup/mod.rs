//! `odoo_setup`: credentials, instances, grants and delegation.

mod instances;
mod onboarding;
mod permissions;
mod purge;
mod types;

use sdd_base::text;

use self::types::{Mode, Output, Params, Status};
use super::{doctor, foreign};
use crate::access::grants;
use crate::access::instances::check_name;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::project::audit::Outcome;
use crate::project::config::Autonomy;
use crate::tools::tool::Tool;

pub struct Setup;

impl Tool for Setup {
    const NAME: &str = "odoo_setup";
    const DESCRIPTION: &str = "Set up access to Odoo. check shows the state, and doctor tests the \
        whole set-up. interactive writes a credential file for the person to fill in: never ask \
        for a secret. authorize asks the person for a grant, without which nothing connects. \
        instance lists, adds and chooses named targets for this conversation. purge deletes the \
        plugin's working files.";
    type Params = Params;
    type Output = Output;

    fn effect(_: &dyn Arguments) -> Option<Effect> {
        Some(Effect::Nothing)
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        // Taking authority away waits for no question.
        if !matches!(params.mode, Mode::Revoke | Mode::Purge) {
            foreign::ask_about_files(cx, None)?;
        }
        let output = run_mode(cx, params)?;
        Ok(with_mode_and_root(cx, params, output))
    }

    fn refused(cx: &Context, params: &Params, error: &Error) -> Output {
        let status = match params.mode {
            Mode::Interactive => Status::NeedsSetup,
            Mode::Autonomy | Mode::Authorize | Mode::Revoke | Mode::Purge => Status::NotAuthorized,
            _ => Status::Error,
        };
        with_mode_and_root(cx, params, Output::new(status, error))
    }

    fn outcome(output: &Output) -> Outcome {
        if output.status.is_refusal() {
            Outcome::Denied
        } else {
            Outcome::Ok
        }
    }
}

fn run_mode(cx: &mut Context, params: &Params) -> Result<Output> {
    let name = params.name.as_deref();
    if matches!(params.mode, Mode::Authorize | Mode::Revoke | Mode::Instance)
        && let Some(name) = name
        && let Err(error) = check_name(name)
    {
        return Ok(Output::new(Status::InvalidName, error));
    }
    match params.mode {
        Mode::Check => Ok(onboarding::check(&cx.project)),
        Mode::Doctor => Ok(diagnose(cx)),
        Mode::Interactive => onboarding::scaffold(&cx.project, params),
        Mode::Later => onboarding::defer(&cx.project),
        Mode::Skip => onboarding::skip(&cx.project),
        Mode::Reset => onboarding::reset(&cx.project),
        Mode::Autonomy => {
            permissions::delegate(cx, params.decision.unwrap_or(Autonomy::Supervised))
        }
        Mode::Authorize => permissions::authorize(cx, name, params.hours.unwrap_or(grants::HOURS)),
        Mode::Revoke => permissions::revoke(&cx.project, name),
        Mode::Purge => purge::purge(cx, params),
        Mode::Instance => instances::run(cx, params),
    }
}

fn diagnose(cx: &Context) -> Output {
    let diagnosis = doctor::diagnose(cx);
    let status = if diagnosis.is_ready() {
        Status::Ready
    } else {
        Status::NotReady
    };
    Output::new(status, diagnosis.for_model())
}

fn with_mode_and_root(cx: &Context, params: &Params, output: Output) -> Output {
    Output {
        mode: text::word(params.mode),
        project_root: Some(cx.project.root.display().to_string()),
        root_source: Some(text::word(cx.project.root_source)),
        ..output
    }
}
