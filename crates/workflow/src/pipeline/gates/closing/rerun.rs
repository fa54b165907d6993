//! Running the stored checks once more, because the data in Odoo may have changed since.

use odoo_client::{Client, Target};
use sdd_base::clock;

use super::obstacles::Obstacle;
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::documents::criteria::Criterion;
use crate::pipeline::evidence::change::Change;
use crate::pipeline::evidence::deployed::Needs;
use crate::pipeline::evidence::{Proof, freshness, recheck};
use crate::pipeline::gates::blocking;
use crate::pipeline::spec::{Record, Spec};
use crate::project::Project;
use crate::project::config::EvidencePolicy;

/// A criterion whose check the plugin saw pass.
pub struct Recorded<'s> {
    pub criterion: Criterion,
    pub record: &'s Record,
}

/// Where typed statuses count, no record does.
pub fn recorded_checks<'s>(project: &Project, spec: &'s Spec, proof: &Proof) -> Vec<Recorded<'s>> {
    if project.config.evidence_policy != EvidencePolicy::Recorded {
        return Vec::new();
    }
    let mut checks = Vec::new();
    for planned in &proof.planned {
        if let Some(record) = spec.evidence.record_of(planned) {
            checks.push(Recorded {
                criterion: planned.criterion.clone(),
                record,
            });
        }
    }
    checks
}

/// Runs the checks that need a server, and returns their target if there are any. A failure is
/// recorded, and counts as a FAILED verdict.
pub fn run_again(
    cx: &Context,
    spec: &Spec,
    change: &Change,
    checks: &[Recorded],
) -> Result<Option<Target>> {
    let checks: Vec<_> = checks
        .iter()
        .filter(|one| one.record.check.needs_server())
        .collect();
    if checks.is_empty() {
        return Ok(None);
    }
    let client = cx.client()?;
    require_same_target(client.target(), &checks)?;
    freshness::require(cx, &client, change, Needs::LoadedCode)?;
    let failed = failing(cx, &client, checks)?;
    if failed.is_empty() {
        return Ok(Some(client.target().clone()));
    }
    let failures: Vec<_> = failed
        .iter()
        .map(|one| {
            format!(
                "{}: it is no longer true that {}",
                one.criterion.id, one.record.check
            )
        })
        .collect();
    spec.commit(&cx.project, |spec| {
        for one in &failed {
            record_failure(spec, &one.criterion.id);
        }
        spec.state.fail();
        spec.note_verdict(&failures.join("\n"));
        blocking::note_if_at_ceiling(spec);
        Ok(())
    })?;
    Err(Obstacle::ChecksFailedAgain(failures).into())
}

fn require_same_target(target: &Target, checks: &[&Recorded]) -> Result<(), Obstacle> {
    for Recorded { criterion, record } in checks {
        if record.target != target.fingerprint() {
            return Err(Obstacle::OtherTarget {
                id: criterion.id.clone(),
                checked_on: record.target_name.clone(),
                target: target.to_string(),
            });
        }
    }
    Ok(())
}

fn failing<'a>(
    cx: &Context,
    client: &Client,
    checks: Vec<&'a Recorded<'a>>,
) -> Result<Vec<&'a Recorded<'a>>, Obstacle> {
    let mut failed = Vec::new();
    for one in checks {
        let holds = recheck::still_holds(cx, client, &one.record.check).map_err(|error| {
            Obstacle::CheckCouldNotRun {
                id: one.criterion.id.clone(),
                cause: error.to_string(),
            }
        })?;
        if !holds {
            failed.push(one);
        }
    }
    Ok(failed)
}

fn record_failure(spec: &mut Spec, id: &str) {
    let Some(record) = spec.evidence.criteria.get_mut(id) else {
        return;
    };
    record.passed = false;
    record.at = clock::now();
    record.failed.insert(record.check.digest());
    spec.set_statuses([(id, "fail (recorded when run again)")]);
}
