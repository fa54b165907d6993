//! `reconcile` and `verify`, which look at what the batches have left in Odoo.

use odoo_client::Object;
use serde_json::json;

use super::types::{Decided, Output, Params};
use crate::functional::halt::{Halt, Status, halt};
use crate::functional::recovery::{self, Decision, Reconciled};
use crate::functional::work::Work;
use crate::pipeline::evidence::claim;
use crate::tools::batches::fit_lines;

pub fn reconcile(work: &Work, params: &Params) -> Result<Output, Halt> {
    // The person is asked only about what the plugin cannot find out by itself.
    let mut reconciled = recovery::reconcile(work)?;
    if !reconciled.is_settled
        && let Some(decision) = proposed_decision(params)?
    {
        reconciled = recovery::decide(work, decision, resolution(params))?;
    }

    let Reconciled {
        mut lines,
        is_settled,
    } = reconciled;
    let results = lines
        .iter()
        .map(|line| Object::from_iter([("detail".to_owned(), json!(line))]))
        .collect();
    let output = if is_settled {
        lines.push("Nothing is unknown now. operation=apply goes on with what is left.".to_owned());
        Output::success(params, Status::Idle, fit_lines(&lines))
    } else {
        let next = "Look at Odoo, then call again with decision=applied or failed, resolution and \
                    confirm_destructive=true. The person decides.";
        lines.push(next.to_owned());
        Output::failure(params, Status::Blocked, fit_lines(&lines))
    };
    Ok(Output {
        results: Some(results),
        ..output
    })
}

fn resolution(params: &Params) -> &str {
    params.resolution.as_deref().unwrap_or_default().trim()
}

/// The call's decision, if it has one. Refuses one that lacks a part.
fn proposed_decision(params: &Params) -> Result<Option<Decision>, Halt> {
    let has_decision = params.decision.is_some();
    let has_resolution = !resolution(params).is_empty();
    if has_decision && !params.confirm_destructive {
        halt!(
            Status::NeedsConfirmation,
            "A decision needs confirm_destructive=true."
        );
    }
    if has_decision != has_resolution {
        halt!(
            Status::Rejected,
            "Give resolution, with what you saw in Odoo, together with decision."
        );
    }
    Ok(params.decision.map(|decided| match decided {
        Decided::Applied => Decision::Applied,
        Decided::Failed => Decision::Failed,
    }))
}

/// The call is ok even if a batch fails the check, since the check itself has run.
pub fn verify(work: &Work, params: &Params) -> Result<Output, Halt> {
    let verified = recovery::verify::verify(work)?;
    let verification = &verified.verification;
    let verdict = if verification.holds {
        "Verified"
    } else {
        "NOT verified"
    };
    let mut lines = vec![format!("{verdict} on {}.", verification.target)];
    lines.extend(claim::for_batches(
        work.cx,
        &params.spec_id,
        &work.client,
        &verified.batches,
    ));
    lines.extend(verification.all_lines());

    let status = if verification.holds {
        Status::Verified
    } else {
        Status::Blocked
    };
    Ok(Output::success(params, status, fit_lines(&lines)).with_verification(verified))
}
