//! A spec's batches, and how each stands on each target, as far as the run has recorded it.

use std::collections::BTreeMap;

use sdd_base::digest::Digest;
use sdd_base::{disk, text};
use serde::Serialize;

use crate::access::place::Place;
use crate::error::Result;
use crate::functional::batch::{Batch, Scope};
use crate::functional::plan::Plan;
use crate::functional::run::{self, Reading, Record, Run, Verification};
use crate::functional::{self, is_running};
use crate::history::rejections::Rejection;
use crate::project::Project;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Configuration {
    spec_id: String,
    batches: Vec<ShownBatch>,
    verifications: Vec<ShownVerification>,
    /// Why the plan or a batch cannot be read.
    problems: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShownBatch {
    id: String,
    title: String,
    scope: Scope,
    is_import: bool,
    operations: usize,
    /// Whether the person's last answer about it was no.
    is_rejected: bool,
    /// Empty if it has run nowhere.
    targets: Vec<OnTarget>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Pending,
    Running,
    /// Something was sent, and nobody knows whether it ran.
    Unknown,
    Failed,
    Partial,
    Applied,
    /// Odoo was read after the last change, and was as the batch says.
    Verified,
    /// Odoo was read after the last change, and differed.
    Drifted,
    Undone,
    /// An earlier form of the batch is applied, and nothing of the present one.
    Replanned,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct OnTarget {
    place: Option<Place>,
    state: State,
    /// How many of the batch's operations are in effect.
    applied: usize,
    /// The records that an import has created and updated.
    created: usize,
    updated: usize,
    at: Option<String>,
    /// Why the first operation that went wrong did so.
    error: Option<String>,
    differences: Vec<String>,
    difference_count: usize,
}

/// One check of all the batches on one target.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ShownVerification {
    is_promotion: bool,
    place: Option<Place>,
    at: String,
    holds: bool,
    /// Whether no batch has run since, and no later look at the target has found otherwise.
    is_current: bool,
    warnings: Vec<String>,
}

/// The batches that were planned under an id that is no spec's, as under a waiver.
pub fn without_spec(
    project: &Project,
    spec_ids: &[String],
    rejections: &[Rejection],
) -> Result<Vec<Configuration>> {
    let mut ids = disk::names_in(&project.sdd(functional::DIR))?;
    ids.retain(|id| !spec_ids.contains(id) && project.sdd(functional::DIR).join(id).is_dir());
    let mut all = Vec::new();
    for id in ids {
        all.extend(of_run(project, &Run::load(project, &id)?, rejections));
    }
    Ok(all)
}

/// `None` if the run's spec has no plan.
pub fn of_run(project: &Project, run: &Run, rejections: &[Rejection]) -> Option<Configuration> {
    let mut shown = Configuration {
        spec_id: run.spec_id.clone(),
        ..Configuration::default()
    };
    match Plan::load(project, &run.spec_id).transpose()? {
        Ok(plan) => shown.fill(project, &plan, run, rejections),
        Err(error) => shown.problems.push(error.to_string()),
    }
    Some(shown)
}

impl Configuration {
    fn fill(&mut self, project: &Project, plan: &Plan, run: &Run, rejections: &[Rejection]) {
        // A process that was killed leaves its run as running.
        let is_live = run.state == run::Phase::Running && is_running(project);
        let latest = run.ops.iter().max_by_key(|record| &record.attempted_at);
        let running =
            latest.filter(|record| is_live && run.batch_id.as_ref() == Some(&record.batch_id));
        for raw in &plan.batches {
            match Batch::parse(raw) {
                Ok(batch) if batch.is_read_only() => {}
                Ok(batch) => self.batches.push(ShownBatch {
                    is_import: batch.is_import(),
                    operations: batch.operations.len(),
                    is_rejected: is_rejected(run, &batch, rejections),
                    targets: on_targets(run, &batch, running),
                    id: batch.id,
                    title: text::clip(&batch.title, 300),
                    scope: batch.scope,
                }),
                Err(error) => self.problems.push(error.to_string()),
            }
        }
        if let Some(verification) = &run.verified {
            self.verifications
                .push(ShownVerification::of(run, verification));
        }
        for promotion in &run.promotions {
            self.verifications.push(ShownVerification {
                is_promotion: true,
                ..ShownVerification::of(run, promotion)
            });
        }
    }
}

fn is_rejected(run: &Run, batch: &Batch, rejections: &[Rejection]) -> bool {
    let own = run.ops.iter().filter(|record| record.batch_id == batch.id);
    let last_approval = own.map(|record| record.approved_at.as_str()).max();
    rejections.iter().any(|rejection| {
        let topic = &rejection.topic;
        topic.operation == "odoo_functional/approve"
            && topic.spec.as_ref() == Some(&run.spec_id)
            && topic.subject.split(',').any(|id| id.trim() == batch.id)
            && rejection.approved_at.is_none()
            && Some(rejection.at.as_str()) > last_approval
    })
}

/// `running` is a record of the batch that is being sent now, on the target that it is sent to.
fn on_targets(run: &Run, batch: &Batch, running: Option<&Record>) -> Vec<OnTarget> {
    let mut names: BTreeMap<Option<Digest>, &str> = BTreeMap::new();
    for record in run.ops.iter().filter(|record| record.batch_id == batch.id) {
        names.insert(record.target, &record.target_name);
    }
    for reading in run.readings.iter().filter(|one| one.batch_id == batch.id) {
        names.insert(Some(reading.target), &reading.target_name);
    }
    let mut targets: Vec<_> = names.into_iter().collect();
    targets.sort_by_key(|(_, name)| *name);
    let show = |(target, name)| {
        let seen = Seen::of(run, batch, target);
        if running.is_some_and(|record| record.batch_id == batch.id && record.target == target) {
            return seen.show(name, State::Running);
        }
        seen.show(name, seen.state(batch))
    };
    targets.into_iter().map(show).collect()
}

/// What the run has of one batch on one target.
struct Seen<'r> {
    /// With the records of its earlier forms, and those that were undone.
    all: Vec<&'r Record>,
    /// The records of the batch as it is planned now.
    current: Vec<Record>,
    /// The last look at Odoo, unless the batch has run or been undone since.
    reading: Option<&'r Reading>,
}

impl<'r> Seen<'r> {
    fn of(run: &'r Run, batch: &Batch, target: Option<Digest>) -> Self {
        let is_own = |record: &&Record| record.batch_id == batch.id && record.target == target;
        let all: Vec<_> = run.ops.iter().filter(is_own).collect();
        let current = match target {
            Some(target) => run.records(batch, target).into_values().collect(),
            None => all
                .iter()
                .copied()
                .filter(|record| record.is_current())
                .cloned()
                .collect(),
        };
        let reading = run.readings.iter().find(|reading| {
            reading.batch_id == batch.id
                && Some(reading.target) == target
                && all.iter().all(|record| record.result_at <= reading.at)
        });
        Self {
            all,
            current,
            reading,
        }
    }

    fn applied(&self) -> usize {
        self.current
            .iter()
            .filter(|record| record.is_in_effect())
            .count()
    }

    fn state(&self, batch: &Batch) -> State {
        let has = |state| self.current.iter().any(|record| record.state == state);
        let is_whole = self.applied() == batch.operations.len();
        let has_sent_rows = self.current.iter().any(|record| record.import.done > 0);
        if self
            .all
            .iter()
            .any(|record| record.is_unsettled() && record.is_current())
        {
            State::Unknown
        } else if has(run::State::Failed) {
            State::Failed
        } else if let Some(reading) = self.reading.filter(|_| is_whole || self.all.is_empty()) {
            if reading.difference_count == 0 {
                State::Verified
            } else {
                State::Drifted
            }
        } else if is_whole {
            State::Applied
        } else if self.applied() > 0 || has_sent_rows {
            State::Partial
        } else if self.all.iter().any(|record| record.is_in_effect()) {
            State::Replanned
        } else if self.current.is_empty() && self.all.iter().any(|record| record.is_undone) {
            State::Undone
        } else {
            State::Pending
        }
    }

    fn show(&self, name: &str, state: State) -> OnTarget {
        let reading = self
            .reading
            .filter(|_| matches!(state, State::Verified | State::Drifted));
        let last_result = self.current.iter().map(|record| &record.result_at).max();
        let at = reading.map(|reading| &reading.at).or(last_result);
        let failed = self.current.iter().find(|record| !record.error.is_empty());
        let describe =
            |record: &Record| text::clip(&format!("{}: {}", record.intent, record.error), 600);
        OnTarget {
            place: Place::named(name),
            state,
            applied: self.applied(),
            created: self
                .current
                .iter()
                .map(|record| record.import.created)
                .sum(),
            updated: self
                .current
                .iter()
                .map(|record| record.import.updated)
                .sum(),
            at: at.filter(|at| !at.is_empty()).cloned(),
            error: failed.map(describe),
            differences: reading
                .map(|reading| reading.differences.clone())
                .unwrap_or_default(),
            difference_count: reading.map_or(0, |reading| reading.difference_count),
        }
    }
}

impl ShownVerification {
    fn of(run: &Run, verification: &Verification) -> Self {
        let Verification {
            at, target, holds, ..
        } = verification;
        let is_contradicted = run.readings.iter().any(|reading| {
            reading.target_name == *target
                && reading.at > *at
                && reading.difference_count > 0
                && *holds
        });
        let here = run
            .ops
            .iter()
            .filter(|record| record.target_name == *target);
        let has_run_since = here.map(|record| &record.result_at).max() > Some(at);
        Self {
            is_promotion: false,
            place: Place::named(target),
            at: at.clone(),
            holds: *holds,
            is_current: !is_contradicted && !has_run_since,
            warnings: verification.warnings.clone(),
        }
    }
}
