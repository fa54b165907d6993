//! The counts before and after a call, and the evidence that a postcondition gives.

use odoo_client::Client;
use sdd_base::refuse;

use super::output::{Output, Status};
use super::params::Params;
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::evidence::claim::Claim;
use crate::pipeline::spec::Check;

/// The claim on the call's criteria, if it has any. It is prepared first, so that a call whose
/// evidence could not be recorded is not sent.
pub fn prepare_claim(cx: &Context, params: &Params) -> Result<Option<Claim>> {
    let Some(condition) = &params.postcondition else {
        return Ok(None);
    };
    let check = Check::Postcondition {
        model: params.model.clone(),
        condition: condition.clone(),
        context: params.context.clone(),
    };
    Claim::prepare(cx, &params.criteria, check)
}

pub fn require_precondition(client: &Client, params: &Params) -> Result<()> {
    let Some(condition) = &params.precondition else {
        return Ok(());
    };
    let seen = condition.evaluate(client, &params.model, &params.context)?;
    if !seen.holds {
        refuse!(
            "Precondition not met: expected {condition}, found {}. The call was not sent.",
            seen.found
        );
    }
    Ok(())
}

/// Adds the postcondition's verdict to `output`, and records it as evidence. Whatever becomes of
/// the postcondition, the result of a change must still say that the change was made.
pub fn check_postcondition(
    cx: &Context,
    client: &Client,
    params: &Params,
    claim: Option<Claim>,
    output: &mut Output,
) -> Result<()> {
    let Some(condition) = &params.postcondition else {
        return Ok(());
    };
    let seen = match condition.evaluate(client, &params.model, &params.context) {
        Ok(seen) => seen,
        Err(fault) if params.is_read() => {
            let why = format!("The postcondition could not be checked: {fault}");
            return Err(fault.explained(why).into());
        }
        Err(fault) => {
            let verdict = format!("POSTCONDITION NOT CHECKED: {fault}");
            output.status = Status::PostconditionNotChecked;
            output.reason = despite_the_change(&verdict, output);
            return Ok(());
        }
    };
    if seen.holds {
        output.reason += &format!("\nPostcondition met: {condition}.");
    } else {
        let found = seen.found;
        let verdict = format!("POSTCONDITION NOT MET: expected {condition}, found {found}.");
        output.status = Status::PostconditionNotMet;
        output.reason = if params.is_read() {
            verdict
        } else {
            despite_the_change(&verdict, output)
        };
    }
    if let Some(claim) = claim {
        let recorded = claim.record_outcome(cx, Some(client), seen.holds.into());
        output.reason += &format!("\n{recorded}");
    }
    Ok(())
}

fn despite_the_change(verdict: &str, output: &Output) -> String {
    format!("{verdict}\nThe call itself went through: {}", output.reason)
}
