//! Restoring files and undoing data, under one question.

use sdd_base::{refuse, text};

use super::{Output, Params, named, output};
use crate::checkpoint::{
    Restore, {self},
};
use crate::context::Context;
use crate::data::{
    Undo, Undone, {self},
};
use crate::error::Result;
use crate::functional;
use crate::pipeline::{Position, Spec};
use crate::tools::page;

pub fn restore(cx: &Context, params: &Params) -> Result<Output> {
    let project = &cx.project;
    let (checkpoint, is_own) = named(cx, params)?;
    if params.restore_data && !params.confirm_destructive {
        refuse!(
            "restore_data changes Odoo, so it needs confirm_destructive=true. Nothing was restored."
        );
    }
    if let Some(spec) = functional::run::unsettled_specs(project)
        .first()
        .filter(|_| params.restore_data)
    {
        refuse!(
            "A batch of spec {spec} is running, or its outcome is unknown. Nothing was restored. Call odoo_functional operation=reconcile first."
        );
    }
    let undo = if params.restore_data {
        Undo::plan(cx, &checkpoint)?
    } else {
        None
    };
    let files = Restore::plan(
        project,
        checkpoint.clone(),
        &checkpoint::clean_dirs(&params.dirs)?,
        params.remove_created,
        cx.cancel(),
    )?;

    // Outside a writing phase, or over another conversation's work, a restore is an edit that nobody has approved.
    let position = Position::of(project);
    let others = Position::other_writing_specs(project, position.pointer.spec_id.as_deref());
    let is_shared = !others.is_empty() && params.dirs.is_empty();
    let is_covered = is_own && position.may_change(project) && !is_shared;
    let parts = [
        undo.as_ref().map(|undo| undo.question(cx)).transpose()?,
        (!files.is_empty()).then(|| files.question()),
        (!is_own).then(|| "The checkpoint belongs to another spec or conversation.".to_owned()),
        (is_shared && !files.is_empty()).then(|| {
            format!(
                "The files may hold work of the specs in progress beside this one: {}.",
                text::list(&others, 5)
            )
        }),
    ];
    let question = parts.into_iter().flatten().collect::<Vec<_>>().join(" ");
    match &undo {
        Some(undo) => cx.approve_on(&undo.client, &question)?,
        None if !files.is_empty() && !is_covered => cx.approve(&question)?,
        None => {}
    }

    // Before anything is undone, so that a crash leaves no evidence standing.
    let spec_id = checkpoint
        .manifest
        .spec_id
        .as_deref()
        .or(position.writing_spec());
    if let Some(spec) = spec_id
        .filter(|_| undo.is_some())
        .and_then(|id| Spec::load(project, id).ok())
        .filter(|spec| spec.state.reached().is_writing())
    {
        Spec::update(project, &spec.id, |spec| {
            spec.note_undo(&format!(
                "Undo of the data changes since checkpoint {}.",
                checkpoint.id
            ));
            Ok(())
        })?;
    }
    let run = |undo: Undo| {
        let target = undo.client.target().clone();
        let undone = undo.run(project)?;
        functional::run::note_undone(project, &undone.origins, &target).map(|()| undone)
    };
    let undone = undo.map(run).transpose()?;
    let data = match &undone {
        Some(undone) => describe(undone),
        None if data::entries_since(project, &checkpoint)
            .is_ok_and(|entries| entries.is_empty()) =>
        {
            "The journal has no data change to undo.".to_owned()
        }
        None => {
            "Its journaled changes in Odoo were NOT undone; restore_data=true does that.".to_owned()
        }
    };
    let not_restored = undone
        .as_ref()
        .map(|undone| [undone.failed.clone(), undone.not_restored.clone()].concat());
    if undone.is_some_and(|undone| !undone.failed.is_empty()) {
        // The rest of the undo may need the modules as they are now.
        return Ok(Output {
            not_restored,
            ..output(cx, params, format!("{data}\nNo file was restored."))
        });
    }
    let restored = match files.run(project, cx.cancel()) {
        Ok(restored) => restored,
        Err(error) if not_restored.is_some() => {
            return Ok(Output {
                not_restored,
                ..output(cx, params, format!("{data}\n{error}"))
            });
        }
        Err(error) => return Err(error),
    };
    if let Some(spec_id) = position
        .writing_spec()
        .filter(|_| restored.saved_in.is_some())
    {
        Spec::log(
            project,
            spec_id,
            &format!("Restored the files of checkpoint {}.", checkpoint.id),
            !is_covered,
        )?;
    }
    let detail = if not_restored.is_some() {
        format!("{data}\n{restored}")
    } else {
        format!("{restored} {data}")
    };
    Ok(Output {
        ok: true,
        restored: restored.written,
        not_restored,
        ..output(cx, params, detail)
    })
}

fn describe(undone: &Undone) -> String {
    let calls = text::count(undone.calls, "call");
    let mut lines = vec![
        match (undone.failed.is_empty(), undone.not_restored.is_empty()) {
            (true, true) => format!("Undid {calls}, and read the records back."),
            (true, false) => format!("Undid {calls}, but NOT everything is as it was."),
            (false, _) => format!(
                "The undo is NOT finished, after {calls}. Remove the cause and call again: it goes on where it stopped. Records that were made again may be incomplete until then. If the cause cannot be removed, tell the person, and restore the files without restore_data."
            ),
        },
    ];
    let all = undone
        .failed
        .iter()
        .map(|why| format!("- Still to undo: {why}"))
        .chain(
            undone
                .not_restored
                .iter()
                .map(|why| format!("- NOT restored: {why}")),
        );
    let shown = page::fitting(all, page::BUDGET / 2);
    let hidden = undone.failed.len() + undone.not_restored.len() - shown.len();
    lines.extend(
        shown.into_iter().chain(
            (hidden > 0).then(|| format!("- and {hidden} more, in the value's notRestored")),
        ),
    );
    if !undone.recreated.is_empty() {
        lines.push(format!(
            "Made again under new ids, without their messages, followers and attachments: {}.",
            text::list(&undone.recreated, 20)
        ));
    }
    if undone.elsewhere > 0 {
        lines.push(format!(
            "{} went to another target, and must be undone there.",
            text::count(undone.elsewhere, "call")
        ));
    }
    lines.join("\n")
}
