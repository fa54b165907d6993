//! Installing and upgrading, with the checks before and the question after: does the server run
//! this code?
//!
//! `request` gathers the facts, and `decision` makes a plan of them without touching anything.
//! `send` carries the plan out, and `report` says what came of it. `rehearse` carries it out on
//! a copy of the database instead.

mod decision;
mod rehearse;
mod report;
mod request;
mod running;
mod send;

use odoo_client::Client;
use odoo_source::upgrade::Weight;
use sdd_base::refuse;

use self::decision::{Decision, Plan};
pub(super) use self::report::indeterminate;
use self::request::Request;
pub(super) use self::request::needing_upgrade;
use self::send::Reply;
use super::safeguard::{Deed, Safeguard};
use super::server;
use super::types::{Output, Params};
use crate::context::Context;
use crate::error::Result;
use crate::phrase::say;
use crate::pipeline::evidence::claim::Claim;
use crate::pipeline::spec::Check;
use crate::tools::page;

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

    if params.rehearse {
        if plan.to_send.is_empty() {
            refuse!(
                "It is installed already, so there is nothing to rehearse. Use operation=upgrade."
            );
        }
        return rehearse::run(&request, &plan);
    }
    let safeguard = Safeguard::for_loading(cx, client, &plan.to_load())?;
    if !params.skip_checks {
        safeguard.require_no_failure()?;
    }
    let saved = approve_and_save(&request, &plan, &safeguard)?;
    let mut output = match send::send(&request, &facts, &plan)? {
        Reply::Answered(answer) => report::answered(&request, &plan, answer, claim),
        Reply::Indeterminate { why } => indeterminate(params.operation, &why),
    };
    if output.success {
        let preview = &safeguard.preview;
        output.add_lines(page::fitting(
            preview.lines(Weight::Warning),
            page::BUDGET / 2,
        ));
    }
    output.add_lines(saved);
    Ok(output.with_preview(safeguard.preview))
}

/// Asks at most one question. Gives the lines on the checkpoint that it has taken.
fn approve_and_save(request: &Request, plan: &Plan, safeguard: &Safeguard) -> Result<Vec<String>> {
    let names = plan.to_load();
    if safeguard.is_lossy() {
        return safeguard.approve_and_save(Deed {
            words: send::deed(request, &names),
            besides: Vec::from_iter(plan.restarts().then(|| say!("module.restarts"))),
            own: &request.own,
        });
    }
    if plan.needs_approval {
        send::approve_on_production(request, plan, &safeguard.preview.resting_on_scripts())?;
    }
    if plan.restarts() {
        server::approve_restart(request.cx, request.client, &names)?;
    }
    Ok(Vec::from_iter(safeguard.save_if_due(&names)?))
}
