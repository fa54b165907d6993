//! Configuring a live Odoo in batches that a person has approved as a diff.

mod action;
pub mod apply;
pub mod approval;
pub mod atomic;
pub mod batch;
mod calls;
mod change;
mod compare;
pub mod compensate;
mod diff;
pub mod import;
pub mod inspect;
mod links;
mod lookup;
pub mod plan;
mod read_back;
pub mod reconcile;
pub mod rules;
pub mod run;
pub mod verify;
mod words;

use std::path::PathBuf;

use odoo_client::{Client, Fault};
use sdd_base::digest::Digest;
use sdd_base::text;

use self::batch::Batch;
use self::plan::Plan;
use crate::checkpoint::journal::Origin;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::project::Project;
use crate::store::Lock;

pub const DIR: &str = "functional";
const LOCK: &str = "locks/batch";

/// An error with the word for a result's `status`.
#[derive(Debug)]
pub struct Halt {
    pub status: &'static str,
    pub error: Error,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self {
            status: "error",
            error,
        }
    }
}

impl From<sdd_base::FileError> for Halt {
    fn from(error: sdd_base::FileError) -> Self {
        Error::from(error).into()
    }
}

impl From<odoo_client::Error> for Halt {
    fn from(error: odoo_client::Error) -> Self {
        Error::from(error).into()
    }
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Error::from(fault).into()
    }
}

/// Returns a [`Halt`] from a status and a format string.
macro_rules! halt {
    ($status:expr, $($text:tt)*) => {
        return Err($crate::functional::Halt { status: $status, error: $crate::error::refusal!($($text)*) })
    };
}
pub(crate) use halt;

pub trait Status<T> {
    fn or_status(self, status: &'static str) -> Result<T, Halt>;
}

impl<T, E: Into<Error>> Status<T> for Result<T, E> {
    fn or_status(self, status: &'static str) -> Result<T, Halt> {
        self.map_err(|error| Halt {
            status,
            error: error.into(),
        })
    }
}

/// What a batch needs from the spec and the host.
pub trait Frame {
    /// The digests of `spec.md` and `architecture.md`. Refuses once the spec is stopped.
    fn documents(&self) -> Result<[Digest; 2]>;

    fn progress(&self, line: &str);
}

/// One spec's plan, on a target whose environment is the plan's.
pub struct Work<'a> {
    pub cx: &'a Context<'a>,
    pub client: Client<'a>,
    pub plan: Plan,
    pub frame: &'a dyn Frame,
}

impl<'a> Work<'a> {
    pub fn open(cx: &'a Context<'a>, spec: &str, frame: &'a dyn Frame) -> Result<Self, Halt> {
        let Some(plan) = Plan::load(&cx.project, spec)? else {
            halt!(
                "no-plan",
                "Spec {spec} has no plan. Add a batch with odoo_functional operation=plan."
            )
        };
        Self::on(cx, plan, frame)
    }

    pub fn on(cx: &'a Context<'a>, plan: Plan, frame: &'a dyn Frame) -> Result<Self, Halt> {
        let client = cx.client().or_status("not-connected")?;
        let target = client.target();
        match target.declared {
            None => halt!(
                "needs-environment",
                "NEEDS_ENVIRONMENT: nothing says whether {target} is dev, staging or production. Ask the person to set \
                 ODOO_SDD_ENVIRONMENT in the credentials file."
            ),
            Some(declared) if declared != plan.environment => halt!(
                "environment-mismatch",
                "The plan is for {}, and the target is {target}. Choose the other instance, or plan the batch again with \
                 environment={}.",
                text::word(plan.environment),
                text::word(declared)
            ),
            Some(_) => Ok(Self {
                cx,
                client,
                plan,
                frame,
            }),
        }
    }

    fn project(&self) -> &'a Project {
        &self.cx.project
    }

    fn target(&self) -> Digest {
        self.client.target().fingerprint()
    }

    fn origin(&self, batch: &str) -> Origin {
        Origin {
            spec: self.plan.spec_id.clone(),
            batch: batch.to_owned(),
        }
    }

    /// The batch, if it meets the rules as they are now.
    pub fn batch(&self, id: &str) -> Result<Batch, Halt> {
        let batch = self.plan.batch(id)?;
        let findings = rules::check(&batch, self.plan.environment, &self.project().config);
        let errors: Vec<_> = findings
            .iter()
            .filter(|finding| finding.is_error())
            .collect();
        if !errors.is_empty() {
            halt!(
                "rejected",
                "Batch {id} breaks the rules. Plan it again without: {}",
                text::list(errors, 10)
            );
        }
        Ok(batch)
    }

    /// Held while a batch runs, in any process of the project.
    fn lock(&self) -> Result<Lock, Halt> {
        self.project().require_writable()?;
        let path = self.project().sdd_for_writing(LOCK)?;
        match Lock::take_within(&path, std::time::Duration::from_millis(200))? {
            Some(lock) => Ok(lock),
            None => halt!(
                "locked",
                "Another batch is running in this project. Wait until it ends, then call again."
            ),
        }
    }
}

pub fn is_running(project: &Project) -> bool {
    Lock::is_held(&project.sdd(LOCK))
}

/// One of a spec's files, from `.sdd/`.
fn file(spec: &str, name: &str) -> PathBuf {
    [DIR, spec, name].iter().collect()
}

/// An id becomes part of a path.
pub fn check_id(what: &str, id: &str) -> Result<()> {
    if !text::regex!(r"^\w[\w. -]{0,199}$").is_match(id)
        || id.ends_with(['.', ' '])
        || id.len() > 200
    {
        sdd_base::refuse!(
            "{what} {} is no plain name. Use up to 200 letters, digits, - and _.",
            text::quote(id, 60)
        );
    }
    Ok(())
}
