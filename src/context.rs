//! Everything that one tool call works with.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use crate::access::credentials::{self, Source};
use crate::access::{Redactor, grants, instances};
use crate::digest::Digest;
use crate::error::{Result, refuse};
use crate::host::{Cancel, Decision, Host};
use crate::odoo::{Client, Pool};
use crate::project::Project;
use crate::text;

/// What outlives a call.
#[derive(Default)]
pub struct Shared {
    pool: Pool,
    sources: crate::source::Cache,
    /// Questions that the person has said no to, and that are not put again.
    declined: Mutex<HashSet<Digest>>,
}

pub struct Context<'a> {
    pub project: Project,
    pub redactor: Redactor,
    /// Said after the result's own text.
    pub notes: Vec<String>,
    host: &'a dyn Host,
    shared: &'a Shared,
}

impl<'a> Context<'a> {
    pub fn new(project: Project, host: &'a dyn Host, shared: &'a Shared) -> Self {
        Self { redactor: Redactor::for_project(&project), project, notes: Vec::new(), host, shared }
    }

    pub fn cancel(&self) -> &'a Cancel {
        self.host.cancel()
    }

    pub fn host(&self) -> &'a dyn Host {
        self.host
    }

    /// See [`Host::detach`].
    pub fn detach(&self, label: &str, interim: impl serde::Serialize) {
        if let Ok(serde_json::Value::Object(mut result)) = serde_json::to_value(interim) {
            result.retain(|_, value| !value.is_null());
            self.host.detach(label, &result.into());
        }
    }

    pub fn sources(&self) -> &'a crate::source::Cache {
        &self.shared.sources
    }

    /// A client for this conversation's target, if the person has granted it.
    pub fn client(&self) -> Result<Client<'a>> {
        let credentials = credentials::load(&self.project, None)?;
        if let (Source::InstanceInherited, Some(name)) = (credentials.origin.source, &credentials.origin.instance) {
            // From here on, another conversation's choice cannot move this one.
            instances::pin(&self.project, name)?;
        }
        let granted = grants::require(&self.project, credentials)?;
        Ok(self.shared.pool.client(granted, self.project.config.odoo_api, self.cancel())?)
    }

    pub fn decide(&self, question: &str) -> Decision {
        if self.cancel().has_fired() {
            Decision::Cancelled
        } else if self.project.caller.subagent.is_some() {
            Decision::Unavailable
        } else {
            self.host.approve(&text::one_line(&self.redactor.known(question)))
        }
    }

    /// Asks the person, and refuses unless they approve. Check everything else first.
    pub fn approve(&self, question: &str) -> Result<()> {
        match self.decide(question) {
            Decision::Approved => Ok(()),
            other => refuse!("{}", self.why_not(other)),
        }
    }

    /// [`Self::approve`] for a change to the client's target, whose grant must still be live afterwards.
    pub fn approve_on(&self, client: &Client, question: &str) -> Result<()> {
        self.approve(question)?;
        if self.client()?.target() != client.target() {
            refuse!(
                "The conversation's target changed while the person was deciding, so the approval is void. Call again."
            );
        }
        Ok(())
    }

    pub fn why_not(&self, decision: Decision) -> &'static str {
        match decision {
            Decision::Approved | Decision::Rejected => {
                "NOT APPROVED: the person said no. Ask them what they want instead of repeating the call."
            }
            Decision::Cancelled => {
                "NOT APPROVED: the request was cancelled before the person decided. Call again when they are ready."
            }
            Decision::Unavailable if self.project.caller.subagent.is_some() => {
                "NOT APPROVED: nobody could be asked, because a subagent cannot reach the person. Report back, so that the main conversation asks."
            }
            Decision::Unavailable => {
                "NOT APPROVED: nobody could be asked, because this host has nothing that answers approvals. No marker or file stands in \
                 for the person: they must go on in an interactive session, such as dsh web."
            }
        }
    }

    pub fn has_declined(&self, question: Digest) -> bool {
        self.shared.declined.lock().unwrap_or_else(PoisonError::into_inner).contains(&question)
    }

    pub fn note_declined(&self, question: Digest) {
        self.shared.declined.lock().unwrap_or_else(PoisonError::into_inner).insert(question);
    }
}
