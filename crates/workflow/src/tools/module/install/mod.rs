//! Installing and upgrading, with the checks before and the question after: does the server run
//! this code?
//!
//! `request` gathers the facts, and `decision` makes a plan of them without touching anything.
//! `send` carries the plan out, and `report` says what came of it.

mod decision;
mod report;
mod request;
mod running;
mod send;

use odoo_client::Client;
use sdd_base::refuse;

use self::decision::Decision;
use self::request::Request;
use self::send::Reply;
use super::types::{Output, Params};
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::evidence::claim::Claim;
use crate::pipeline::spec::Check;

pub(super) fn run(
    cx: &Context,
    client: &Client,
    params: &Params,
    names: &[String],
) -> Result<Output> {
    cx.project.require_writable()?;
    let check = Check::Installs {
        modules: names.to_vec(),
    };
    let claim = Claim::prepare(cx, &params.criteria, check)?;
    let request = Request::prepare(cx, client, params, names)?;
    let facts = request.gather_facts()?;

    let plan = match decision::decide(&facts) {
        Decision::Send(plan) => plan,
        Decision::NotDeployed => return Ok(report::not_deployed(&facts)),
        Decision::NotInstalled { name } => refuse!("{name}: uninstalled. Use operation=install."),
    };

    if plan.needs_approval {
        send::approve_on_production(&request, &plan)?;
    }
    match send::send(&request, &facts, &plan)? {
        Reply::Answered(answer) => Ok(report::answered(&request, &plan, answer, claim)),
        Reply::Indeterminate { why } => Ok(report::indeterminate(params.operation, &why)),
    }
}
