//! A spec's plan together with a connection to its target.

use odoo_client::Client;
use sdd_base::digest::Digest;
use sdd_base::text;

use super::batch::{Batch, rules};
use super::halt::{Halt, OrStatus, Status, halt};
use super::plan::Plan;
use super::run::{Records, Run};
use crate::checkpoint::journal::Origin;
use crate::context::Context;
use crate::error::Result;
use crate::project::Project;

/// The digests of the documents that an approval is bound to.
pub struct Documents {
    pub spec: Digest,
    pub architecture: Digest,
}

/// What a batch needs from its spec and from the host. The tools supply it, so that batches need
/// to know nothing of phases or jobs.
pub trait Supervisor {
    /// Refuses once the spec is stopped.
    fn documents(&self) -> Result<Documents>;

    fn report_progress(&self, line: &str);

    fn require_not_stopped(&self) -> Result<()> {
        self.documents()?;
        Ok(())
    }
}

/// One spec's plan, with a client for the conversation's target.
///
/// Everything that asks Odoo about a batch takes one of these. It exists only if the target has
/// declared the environment that the plan is for.
pub struct Work<'a> {
    pub cx: &'a Context<'a>,
    pub client: Client<'a>,
    pub plan: Plan,
    pub supervisor: &'a dyn Supervisor,
}

impl<'a> Work<'a> {
    /// With the spec's stored plan.
    pub fn open(
        cx: &'a Context<'a>,
        spec: &str,
        supervisor: &'a dyn Supervisor,
    ) -> Result<Self, Halt> {
        Self::with_plan(cx, Plan::require(&cx.project, spec)?, supervisor)
    }

    /// The same, with the plan taken as one for the target's own environment. Its batches must then
    /// meet the rules of that.
    pub fn on_any_instance(
        cx: &'a Context<'a>,
        spec: &str,
        supervisor: &'a dyn Supervisor,
    ) -> Result<Self, Halt> {
        let mut plan = Plan::require(&cx.project, spec)?;
        plan.environment = cx
            .client()
            .or_status(Status::NotConnected)?
            .target()
            .stage();
        Self::with_plan(cx, plan, supervisor)
    }

    pub fn with_plan(
        cx: &'a Context<'a>,
        plan: Plan,
        supervisor: &'a dyn Supervisor,
    ) -> Result<Self, Halt> {
        let client = cx.client().or_status(Status::NotConnected)?;
        let target = client.target();
        let Some(declared) = target.declared else {
            halt!(
                Status::NeedsEnvironment,
                "NEEDS_ENVIRONMENT: nothing says whether {target} is dev, staging or production. \
                 Ask the person to set ODOO_SDD_ENVIRONMENT in the credentials file."
            )
        };
        if declared != plan.environment {
            halt!(
                Status::EnvironmentMismatch,
                "The plan is for {}, and the target is {target}. Choose the other instance, or \
                 plan the batch again with environment={}. operation=promote repeats applied \
                 batches here.",
                text::word(plan.environment),
                text::word(declared)
            );
        }
        Ok(Self {
            cx,
            client,
            plan,
            supervisor,
        })
    }

    /// The batch, if it meets the rules as they are now.
    pub fn checked_batch(&self, id: &str) -> Result<Batch, Halt> {
        let batch = self.plan.batch(id)?;
        let mut errors = rules::check(&batch, self.plan.environment, &self.project().config);
        errors.retain(|finding| finding.is_error());
        if !errors.is_empty() {
            halt!(
                Status::Rejected,
                "Batch {id} breaks the rules. Plan it again without: {}",
                text::list(errors, 10)
            );
        }
        Ok(batch)
    }

    pub(super) fn project(&self) -> &'a Project {
        &self.cx.project
    }

    /// The target's fingerprint.
    pub(super) fn target(&self) -> Digest {
        self.client.target().fingerprint()
    }

    /// How the journal marks the calls of a batch.
    pub(super) fn origin(&self, batch_id: &str) -> Origin {
        Origin {
            spec: self.plan.spec_id.clone(),
            batch: batch_id.to_owned(),
        }
    }

    pub(super) fn load_run(&self) -> Result<Run> {
        Run::load(self.project(), &self.plan.spec_id)
    }

    /// What the run has on file for the batch on this target.
    pub(super) fn load_records(&self, batch: &Batch) -> Result<Records> {
        Ok(self.load_run()?.records(batch, self.target()))
    }

    /// Loads the run, and refuses if it has anything that `reconcile` must look at first.
    pub(super) fn load_settled_run(&self) -> Result<Run, Halt> {
        let run = self.load_run()?;
        if let Some(record) = run.unsettled_on(self.target()).next() {
            halt!(
                Status::NeedsReconcile,
                "Operation {} of batch {} is under way, or its outcome is unknown. Nothing was \
                 sent. Call operation=reconcile.",
                record.index,
                record.batch_id
            );
        }
        if let Some(action) = &run.action {
            halt!(
                Status::NeedsReconcile,
                "The server may still have the temporary action of batch {}. Call \
                 operation=reconcile.",
                action.batch
            );
        }
        Ok(run)
    }
}
