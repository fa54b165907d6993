//! The person's yes to one diff of one batch on one target. It is used once.

use std::path::PathBuf;

use odoo_client::{Stage, reads};
use sdd_base::digest::Digest;
use sdd_base::{clock, text};
use serde::{Deserialize, Serialize};

use super::batch::{Batch, Verb};
use super::change::Step;
use super::run::Run;
use super::{Halt, Status, Work, atomic, diff, file, halt, import, inspect, words};
use crate::data::image::{Images, ids_in};
use crate::data::report::fit_in_question;
use crate::error::Result;

const LIFETIME_HOURS: i64 = 12;
/// What an approval is bound to, besides the target.
const BOUND: [&str; 4] = ["spec.md", "architecture.md", "the batch", "the environment"];

/// A batch against the live records.
#[derive(Serialize, Deserialize)]
pub struct Diff {
    pub(super) steps: Vec<Step>,
    /// Each step in words.
    pub(super) lines: Vec<Vec<String>>,
}

#[derive(Serialize, Deserialize)]
pub struct Approval {
    pub at: String,
    bound: [Digest; 4],
    pub diff: Diff,
}

impl Diff {
    pub fn of(work: &Work, batch: &Batch) -> Result<Self> {
        let images = Images::new(&work.client, &batch.context);
        let known = Run::load(work.project(), &work.plan.spec_id)?.records(batch, work.target());
        let steps = diff::steps(work, &images, batch, &known)?;
        Ok(Self {
            lines: words::lines(&images, &batch.operations, &steps)?,
            steps,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.steps.iter().all(|step| step.changes.is_empty())
    }

    /// A summary, then each operation.
    pub fn sentences(&self, batch: &Batch) -> Vec<String> {
        let of_operation =
            |(index, (op, lines)): (usize, (&super::batch::Operation, &Vec<String>))| match op
                .verb()
            {
                Verb::Read => vec![format!("[{index}] {}", inspect::describe(op))],
                _ if lines.is_empty() => vec![format!(
                    "[{index}] Already so: {}.",
                    text::quote(&op.intent, 80)
                )],
                _ => lines
                    .iter()
                    .map(|line| format!("[{index}] {line}"))
                    .collect(),
            };
        let summary = if batch.is_read_only() {
            "It only reads".to_owned()
        } else {
            words::summary(&self.steps)
        };
        [format!("{summary}.")]
            .into_iter()
            .chain(
                batch
                    .operations
                    .iter()
                    .zip(&self.lines)
                    .enumerate()
                    .flat_map(of_operation),
            )
            .collect()
    }

    /// The question for the person. `terms` says how the batch will run.
    pub(super) fn question(
        &self,
        work: &Work,
        batch: &Batch,
        verb: &str,
        terms: &str,
    ) -> Result<String> {
        let mut context = serde_json::json!(self.steps.first().map(|step| &step.context));
        reads::mask_unnamed("", &mut context);
        let companies = context
            .as_object_mut()
            .and_then(|context| context.remove("allowed_company_ids"));
        let facts = [
            Some(format!(
                "{verb} batch {} ({}) on {}?",
                batch.id,
                text::quote(&batch.title, 120),
                work.client.target()
            )),
            batch.high_risk.then(|| "HIGH RISK.".to_owned()),
            Some(format!(
                "Companies: {}.",
                companies.map_or("any of the user's".to_owned(), |ids| words::companies(
                    &Images::new(&work.client, &batch.context),
                    &ids_in(&ids)
                ))
            )),
            (!batch.context.is_empty()).then(|| format!("Context: {context}.")),
            (!batch.backup_reference.is_empty()).then(|| {
                format!(
                    "The agent names this backup: {}.",
                    text::quote(&batch.backup_reference, 200)
                )
            }),
            Some(terms.to_owned()).filter(|terms| !terms.is_empty()),
            Some(fit_in_question(work.cx, self.sentences(batch))?),
        ];
        Ok(facts.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}

fn path(work: &Work, batch: &Batch) -> PathBuf {
    let name = Digest::of_parts([batch.id.clone(), work.target().to_string()]);
    file(
        &work.plan.spec_id,
        &format!("approval-{}.json", name.short()),
    )
}

fn bound(work: &Work, batch: &Batch) -> Result<[Digest; 4]> {
    let [spec, design] = work.frame.documents()?;
    let place = Digest::of_parts([text::word(work.plan.environment), work.target().to_string()]);
    Ok([spec, design, batch.digest(), place])
}

pub fn require_backup(work: &Work, batch: &Batch) -> Result<(), Halt> {
    if work.plan.environment == Stage::Production
        && !batch.is_read_only()
        && batch.backup_reference.trim().is_empty()
    {
        halt!(
            "needs-backup",
            "In production a batch needs backupReference. Ask the person which backup would restore this database, and plan the batch again with it."
        );
    }
    Ok(())
}

/// Puts the diff to the person. `None` if everything is already so, which needs no approval.
pub fn ask(work: &Work, batch: &Batch) -> Result<Option<Approval>, Halt> {
    let project = work.project();
    project.require_writable()?;
    require_backup(work, batch)?;
    super::reconcile::require_settled(work, &Run::load(project, &work.plan.spec_id)?)?;
    let (bound, diff) = (
        bound(work, batch)?,
        Diff::of(work, batch).or_status("not-approved")?,
    );
    let reads = batch.operations.iter().any(|op| op.verb() == Verb::Read);
    if diff.is_empty() && !reads {
        return Ok(None);
    }
    let terms = match batch.operations[0].verb() {
        _ if batch.atomic => atomic::terms(work).or_status("not-approved")?,
        Verb::Import => {
            import::dry_run(work, batch, &diff.steps[0].context).or_status("not-approved")?
        }
        _ if batch.is_read_only() || batch.operations.len() == 1 => String::new(),
        _ => "The operations run one by one. If one fails, those before it stay.".to_owned(),
    };
    let question = diff.question(
        work,
        batch,
        if batch.is_read_only() { "Run" } else { "Apply" },
        &terms,
    )?;
    work.cx
        .approve_on(&work.client, &question)
        .or_status("not-approved")?;
    let approval = Approval {
        at: clock::now(),
        bound,
        diff,
    };
    project.trust.write_json(
        &project.lock()?,
        &project.sdd_for_writing(path(work, batch))?,
        &approval,
    )?;
    Ok(Some(approval))
}

impl Approval {
    /// The approval, or why there is none that counts.
    pub(super) fn load(work: &Work, batch: &Batch) -> Result<Result<Self, String>> {
        let project = work.project();
        let Some(approval) = project
            .trust
            .read(&project.sdd(path(work, batch)))?
            .trusted::<Self>()
        else {
            return Ok(Err(format!(
                "Batch {} has no unused approval for {}.",
                batch.id,
                work.client.target()
            )));
        };
        Ok(match approval.lapse(work, batch)? {
            Some(why) => Err(why),
            None => Ok(approval),
        })
    }

    /// For a batch that finds everything already so.
    pub(super) fn needless(work: &Work, batch: &Batch, diff: Diff) -> Result<Self> {
        Ok(Self {
            at: clock::now(),
            bound: bound(work, batch)?,
            diff,
        })
    }

    /// Why it no longer counts, if it does not.
    pub(super) fn lapse(&self, work: &Work, batch: &Batch) -> Result<Option<String>> {
        let now = bound(work, batch)?;
        let changed: Vec<_> = (0..BOUND.len())
            .filter(|part| now[*part] != self.bound[*part])
            .map(|part| BOUND[part])
            .collect();
        Ok(if !changed.is_empty() {
            Some(format!(
                "The approval is void, because {} changed after it.",
                changed.join(" and ")
            ))
        } else {
            (!clock::is_after(&self.at, -60 * LIFETIME_HOURS))
                .then(|| format!("The approval is over {LIFETIME_HOURS} hours old."))
        })
    }

    pub(super) fn use_up(work: &Work, batch: &Batch) -> Result<()> {
        let project = work.project();
        project
            .trust
            .remove(&project.lock()?, &project.sdd(path(work, batch)))
            .map(drop)
    }
}
