//! `plan.json`: a spec's batches.

use odoo_client::Stage;
use sdd_base::{refuse, text};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::batch::{Batch, Finding, Scope, rules};
use super::folder::spec_file;
use super::halt::{Halt, OrStatus, Status, halt};
use super::run::{self, Record, Run};
use crate::error::Result;
use crate::project::{Project, copies};
use crate::store::files;

const FILE: &str = "plan.json";

/// A spec's batches, and the environment that they are meant for.
///
/// The file carries no authority, and anyone may edit it: an approval is bound to a batch's
/// content, and the rules are checked again before a batch is used.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub spec_id: String,
    pub environment: Stage,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server_version: Option<String>,
    /// As they were given, so that one which today's rules refuse does not hide the others.
    pub batches: Vec<Value>,
}

/// A batch that was offered to the plan, with what the rules say of it.
pub struct Submission {
    pub batch: Batch,
    pub findings: Vec<Finding>,
}

impl Submission {
    /// A batch with an error among its findings is not stored.
    pub fn is_accepted(&self) -> bool {
        !self.findings.iter().any(Finding::is_error)
    }
}

impl Plan {
    pub fn empty(spec: &str, environment: Stage) -> Self {
        Self {
            spec_id: spec.to_owned(),
            environment,
            server_version: None,
            batches: Vec::new(),
        }
    }

    pub fn load(project: &Project, spec: &str) -> Result<Option<Self>> {
        let path = project.sdd(spec_file(spec, FILE));
        let Some(content) = files::read_text(&path)? else {
            return Ok(None);
        };
        let mut plan: Self = match serde_json::from_str(&content) {
            Ok(plan) => plan,
            Err(error) => refuse!(
                "{} cannot be read ({error}). Ask the person to repair or remove it.",
                project.show(&path)
            ),
        };
        spec.clone_into(&mut plan.spec_id);
        Ok(Some(plan))
    }

    pub fn require(project: &Project, spec: &str) -> Result<Self, Halt> {
        let Some(plan) = Self::load(project, spec)? else {
            halt!(
                Status::NoPlan,
                "Spec {spec} has no plan. Add a batch with odoo_functional operation=plan."
            )
        };
        Ok(plan)
    }

    /// Takes a batch out of the plan, unless Odoo still has some of its work.
    pub fn drop_batch(project: &Project, spec: &str, id: &str) -> Result<Self, Halt> {
        project.require_writable()?;
        let _lock = project.lock()?;
        let mut plan = Self::require(project, spec)?;
        if !plan.batches.iter().any(|batch| batch["id"] == id) {
            plan.batch(id)?;
        }
        let run = Run::load(project, spec)?;
        let mut own = run
            .ops
            .iter()
            .filter(|record| record.batch_id == id && record.scope == Scope::Apply);
        let has_changed = |record: &Record| record.is_in_effect() && !record.lines.is_empty();
        let is_journaled = run::journaled_batches(project, spec)?
            .iter()
            .any(|one| one.batch == id);
        if is_journaled || own.any(|record| record.is_unsettled() || has_changed(record)) {
            halt!(
                Status::Rejected,
                "Batch {id} has changed Odoo, or may have, so verify and the runbook need it. Take \
                 it back first, with operation=compensate undo=[\"{id}\"]."
            );
        }
        plan.batches.retain(|batch| batch["id"] != id);
        copies::write_json(project, spec_file(spec, FILE), &plan)?;
        Ok(plan)
    }

    pub fn batch(&self, id: &str) -> Result<Batch, Halt> {
        let Some(raw) = self.batches.iter().find(|batch| batch["id"] == id) else {
            let ids = self.batches.iter().filter_map(|batch| batch["id"].as_str());
            halt!(
                Status::UnknownBatch,
                "The plan has no batch {}. Give batch_id, one of: {}.",
                text::quote(id, 80),
                text::list(ids, 30)
            )
        };
        Batch::parse(raw).or_status(Status::Rejected)
    }

    /// All the batches that can be read.
    pub fn all(&self) -> Vec<Batch> {
        self.batches
            .iter()
            .filter_map(|raw| Batch::parse(raw).ok())
            .collect()
    }

    /// Stores the batch last, in place of one with its id, if the rules accept it.
    pub fn submit(
        project: &Project,
        spec: &str,
        raw: &Value,
        environment: Stage,
        server_version: Option<String>,
    ) -> Result<Submission, Halt> {
        project.require_writable()?;
        let batch = Batch::parse(raw).or_status(Status::Rejected)?;
        let findings = rules::check(&batch, environment, &project.config);
        let submission = Submission { batch, findings };
        if !submission.is_accepted() {
            return Ok(submission);
        }

        let id = &submission.batch.id;
        let _lock = project.lock()?;
        let run = Run::load(project, spec)?;
        if run.unsettled().any(|record| record.batch_id == *id) {
            halt!(
                Status::Rejected,
                "Batch {id} is running, or has an operation of unknown outcome. Let it end, or \
                 reconcile it first."
            );
        }

        let mut plan = Self::load(project, spec)?.unwrap_or_else(|| Self::empty(spec, environment));
        plan.environment = environment;
        plan.server_version = server_version.or(plan.server_version);
        plan.batches.retain(|other| other["id"] != *id);
        plan.batches.push(raw.clone());
        copies::write_json(project, spec_file(spec, FILE), &plan)?;
        Ok(submission)
    }
}
