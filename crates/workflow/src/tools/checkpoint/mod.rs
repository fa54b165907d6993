mod history;
mod restore;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use sdd_base::{refuse, text};
use serde::{Deserialize, Serialize};

use super::{foreign, page};
use crate::checkpoint::{
    Request, Tree, {self},
};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::guard::{Arguments, Effect};
use crate::pipeline::{Position, Spec};
use crate::project::audit::Outcome;
use crate::project::pointers;
use crate::tools::tool::Tool;

pub struct Checkpoint;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Create,
    List,
    Restore,
    Drop,
    Journal,
    Diff,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Params {
    operation: Operation,
    label: Option<String>,
    /// Folders to cover or to restore, from the project root. Default: all.
    #[serde(default)]
    dirs: Vec<String>,
    /// Default: this conversation's spec.
    spec_id: Option<String>,
    /// Needed for restore and drop. Default: the active one.
    checkpoint_id: Option<String>,
    /// For restore: also undo journaled changes in Odoo.
    #[serde(default)]
    restore_data: bool,
    /// For restore: delete files made since.
    #[serde(default)]
    remove_created: bool,
    /// Needed with restore_data.
    #[serde(default)]
    confirm_destructive: bool,
    /// For journal and diff: lines to skip.
    #[serde(default)]
    offset: usize,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    ok: bool,
    operation: Operation,
    active_checkpoint: Option<String>,
    restored: Vec<String>,
    /// What an undo could not bring back.
    not_restored: Option<Vec<String>>,
    detail: String,
}

impl Tool for Checkpoint {
    const NAME: &str = "sdd_checkpoint";
    const DESCRIPTION: &str = "Snapshot the project's files, and list, restore or drop snapshots. diff shows what changed since one, in files and \
        in Odoo; journal lists the data changes. restore first saves what it overwrites, and with restore_data also undoes the changes in Odoo, \
        after the person approves. Specs and secret files are never included. A spec gets a base checkpoint by itself.";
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
        foreign::settle(cx, params.spec_id.as_deref())?;
        if matches!(
            params.operation,
            Operation::Create | Operation::Restore | Operation::Drop
        ) {
            cx.project.require_writable()?;
        }
        let detail = match params.operation {
            Operation::Create => create(cx, params)?,
            Operation::List => list(cx, params)?,
            Operation::Restore => return restore::restore(cx, params),
            Operation::Drop => drop_one(cx, params)?,
            Operation::Journal => history::journal(cx, params)?,
            Operation::Diff => history::diff(cx, params)?,
        };
        Ok(Output {
            ok: true,
            ..output(cx, params, detail)
        })
    }

    fn outcome(output: &Output) -> Outcome {
        crate::tools::tool::failed_unless(output.ok)
    }

    fn refused(cx: &Context, params: &Params, error: &Error) -> Output {
        output(cx, params, error.to_string())
    }
}

fn active(cx: &Context) -> Option<checkpoint::Checkpoint> {
    Position::of(&cx.project).checkpoint(&cx.project)
}

fn output(cx: &Context, params: &Params, detail: String) -> Output {
    Output {
        ok: false,
        operation: params.operation,
        active_checkpoint: active(cx).map(|active| active.id),
        restored: Vec::new(),
        not_restored: None,
        detail,
    }
}

fn create(cx: &Context, params: &Params) -> Result<String> {
    let project = &cx.project;
    let dirs = checkpoint::clean_dirs(&params.dirs)?;
    let own = pointers::current(project).spec_id;
    let spec = match &params.spec_id {
        Some(id) => Some(Spec::load(project, id)?),
        None => own.as_ref().and_then(|id| Spec::load(project, id).ok()),
    };
    if !dirs.iter().any(|dir| project.root.join(dir).exists()) {
        refuse!(
            "None of {} exists, so the checkpoint would be empty. Give folders from the project root, or none.",
            text::list(&dirs, 10)
        );
    }
    let label = cx
        .redactor
        .known(params.label.as_deref().unwrap_or("before-change"));
    let (spec_id, phase) = (
        params.spec_id.as_deref().or(own.as_deref()),
        spec.as_ref().map(|spec| spec.state.phase.to_string()),
    );
    let (checkpoint, tree) = take(
        cx,
        &Request {
            label: &label,
            dirs: &dirs,
            spec_id,
            phase,
            base: false,
        },
        spec.as_ref(),
    )?;
    Ok(format!(
        "Created checkpoint {}: {}, {} bytes.{}",
        checkpoint.id,
        text::count(tree.files.len(), "file"),
        checkpoint.manifest.bytes,
        left_out(&tree)
    ))
}

/// Takes a checkpoint and makes it the conversation's, after making `spec` the conversation's.
fn take(
    cx: &Context,
    request: &Request,
    spec: Option<&Spec>,
) -> Result<(checkpoint::Checkpoint, Tree)> {
    let project = &cx.project;
    checkpoint::create(project, request, cx.cancel(), |new| {
        spec.iter().try_for_each(|spec| spec.declare(project))?;
        pointers::update(project, &project.lock()?, |pointer| {
            if pointer.spec_id == new.manifest.spec_id {
                pointer.checkpoint_id = Some(new.id.clone());
            }
        })
    })
}

fn left_out(tree: &Tree) -> String {
    let mut by_reason: BTreeMap<_, Vec<_>> = BTreeMap::new();
    tree.left_out
        .iter()
        .for_each(|(path, why)| by_reason.entry(why).or_default().push(path));
    by_reason
        .into_iter()
        .map(|(why, paths)| format!("\nLeft out ({why}): {}", text::list(paths, 10)))
        .collect()
}

fn list(cx: &Context, params: &Params) -> Result<String> {
    let active = active(cx).map(|active| active.id);
    let mut all = checkpoint::list(&cx.project)?;
    all.retain(|checkpoint| {
        params.spec_id.is_none() || checkpoint.manifest.spec_id == params.spec_id
    });
    let line = |checkpoint: &checkpoint::Checkpoint| {
        let marks = [
            (active.as_ref() == Some(&checkpoint.id), ", active"),
            (checkpoint.is_base(&cx.project), ", base"),
            (checkpoint.has_journal(), ", has data changes"),
            (checkpoint.manifest.truncated, ", TRUNCATED"),
        ];
        let marks: String = marks
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, mark)| mark)
            .collect();
        let spec = checkpoint
            .manifest
            .spec_id
            .as_ref()
            .map_or("no spec".to_owned(), |id| format!("spec {id}"));
        format!(
            "{} ({spec}, {}{marks})",
            checkpoint.id,
            text::count(checkpoint.file_count(), "file")
        )
    };
    let lines = page::fitting(all.iter().rev().map(line), page::BUDGET);
    let more = if lines.len() < all.len() {
        "\n[TRUNCATED: narrow the list with spec_id.]"
    } else {
        ""
    };
    Ok(if all.is_empty() {
        "No checkpoints.".to_owned()
    } else {
        format!(
            "{}, newest first:\n{}{more}",
            text::count(all.len(), "checkpoint"),
            lines.join("\n")
        )
    })
}

/// The named checkpoint, and whether it is this conversation's spec's or its own.
fn named(cx: &Context, params: &Params) -> Result<(checkpoint::Checkpoint, bool)> {
    let Some(id) = &params.checkpoint_id else {
        refuse!(
            "{} needs checkpoint_id. operation=list shows them.",
            text::word(params.operation)
        )
    };
    let checkpoint = checkpoint::open(&cx.project, id)?;
    let is_own = match (
        &checkpoint.manifest.spec_id,
        &checkpoint.manifest.session_id,
    ) {
        (Some(spec), _) => pointers::current(&cx.project).spec_id.as_ref() == Some(spec),
        (None, session) => session.is_none() || *session == cx.project.caller.conversation,
    };
    Ok((checkpoint, is_own))
}

fn drop_one(cx: &Context, params: &Params) -> Result<String> {
    let (checkpoint, is_own) = named(cx, params)?;
    let id = checkpoint.id.clone();
    let spec = checkpoint
        .manifest
        .spec_id
        .as_ref()
        .and_then(|spec_id| Spec::load(&cx.project, spec_id).ok());
    if checkpoint.is_base(&cx.project) && spec.is_some_and(|spec| spec.state.phase.is_writing()) {
        refuse!(
            "{id} is the base checkpoint of a spec in progress, which defines its change. It is kept until the spec ends."
        );
    }
    let losses = [
        (!is_own, "It belongs to another spec or conversation."),
        (
            checkpoint.has_journal(),
            "Its journaled changes in Odoo can then never be undone.",
        ),
    ];
    let losses: Vec<_> = losses
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, loss)| loss)
        .collect();
    if !losses.is_empty() {
        cx.approve(&format!("Delete checkpoint {id}? {}", losses.join(" ")))?;
    }
    checkpoint::drop_one(&cx.project, checkpoint).map(|()| format!("Dropped checkpoint {id}."))
}

/// The conversation's checkpoint, for the journal. Where the checkpoint rule is off and there is none, it takes one.
pub(super) fn for_journal(cx: &Context) -> Result<checkpoint::Checkpoint> {
    if let Some(active) = active(cx) {
        return Ok(active);
    }
    let spec_id = pointers::current(&cx.project).spec_id;
    take(
        cx,
        &Request {
            label: "before-data-change",
            dirs: &[String::new()],
            spec_id: spec_id.as_deref(),
            phase: None,
            base: false,
        },
        None,
    )
    .map(|(checkpoint, _)| checkpoint)
}
