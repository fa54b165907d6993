//! `sdd_checkpoint`: takes, lists, compares, restores and drops checkpoints.
//!
//! `manage` has `create`, `list` and `drop`, `history` has `diff` and `journal`, and `restore` has
//! the rest, with `database` for a checkpoint's copy of the database. `choice` says which
//! checkpoint a call means.

mod choice;
mod database;
mod history;
mod manage;
mod output;
mod params;
mod restore;

pub(super) use self::manage::for_journal;
use self::output::Output;
use self::params::{Operation, Params};
use super::foreign;
use crate::context::Context;
use crate::databases;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::project::audit::Outcome;
use crate::tools::tool::{Tool, failed_unless};

pub struct Checkpoint;

impl Tool for Checkpoint {
    const NAME: &str = "sdd_checkpoint";
    const DESCRIPTION: &str = "Snapshot the project's files, and list, restore or drop snapshots. \
        diff shows what changed since one, in files and in Odoo; journal lists the data changes. \
        restore first saves what it overwrites, and with restore_data also undoes the changes in \
        Odoo, after the person approves. Specs and secret files are never included. A spec gets a \
        base checkpoint by itself.";
    type Params = Params;
    type Output = Output;

    fn effect(arguments: &dyn Arguments) -> Option<Effect> {
        let effect = match arguments.choice("operation")? {
            Operation::Restore => Effect::TakesBack,
            Operation::Create
            | Operation::List
            | Operation::Drop
            | Operation::Journal
            | Operation::Diff => Effect::Nothing,
        };
        Some(effect)
    }

    fn run(cx: &mut Context, params: &Params) -> Result<Output> {
        foreign::ask_about_files(cx, params.spec_id.as_deref())?;
        if matches!(
            params.operation,
            Operation::Create | Operation::Restore | Operation::Drop
        ) {
            cx.project.require_writable()?;
        }
        let interrupted = databases::tidy_up(cx)?;
        cx.notes.extend(interrupted);
        let detail = match params.operation {
            Operation::Create => manage::create(cx, params)?,
            Operation::List => manage::list(cx, params)?,
            Operation::Restore => return restore::restore(cx, params),
            Operation::Drop => manage::drop_one(cx, params)?,
            Operation::Journal => history::journal(cx, params)?,
            Operation::Diff => history::diff(cx, params)?,
        };
        Ok(Output::success(cx, params, detail))
    }

    fn outcome(output: &Output) -> Outcome {
        failed_unless(output.ok)
    }

    fn refused(cx: &Context, params: &Params, error: &Error) -> Output {
        Output::failure(cx, params, error.to_string())
    }
}
