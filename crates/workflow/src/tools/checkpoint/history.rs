//! What changed since a checkpoint.

use sdd_base::text;

use super::{Params, active, named};
use crate::checkpoint::{
    Checkpoint, Restore, {self},
};
use crate::context::Context;
use crate::data::{
    report, {self},
};
use crate::error::Result;
use crate::tools::page;

const EFFECTS_SHOWN: usize = 5;

fn chosen(cx: &Context, params: &Params) -> Result<Checkpoint> {
    match active(cx) {
        Some(active) if params.checkpoint_id.is_none() => Ok(active),
        _ => Ok(named(cx, params)?.0),
    }
}

fn data_lines(cx: &Context, since: &Checkpoint) -> Result<Vec<String>> {
    Ok(data::entries_since(&cx.project, since)?
        .iter()
        .map(|entry| text::clip(&report::entry_line(entry, EFFECTS_SHOWN), 1500))
        .collect())
}

fn paged(heading: String, lines: Vec<String>, offset: usize) -> String {
    let all = lines.len();
    let shown = page::fitting(lines.into_iter().skip(offset), page::BUDGET);
    let next = offset.saturating_add(shown.len());
    let more = (next < all).then(|| {
        format!(
            "[TRUNCATED: {} more; call again with offset={next}.]",
            all - next
        )
    });
    [heading]
        .into_iter()
        .chain(shown)
        .chain(more)
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn journal(cx: &Context, params: &Params) -> Result<String> {
    let checkpoint = chosen(cx, params)?;
    let lines = data_lines(cx, &checkpoint)?;
    Ok(paged(
        format!(
            "Since checkpoint {}: {} not undone.",
            checkpoint.id,
            text::count(lines.len(), "data change")
        ),
        lines,
        params.offset,
    ))
}

pub fn diff(cx: &Context, params: &Params) -> Result<String> {
    let checkpoint = chosen(cx, params)?;
    let (id, data) = (checkpoint.id.clone(), data_lines(cx, &checkpoint)?);
    let files = Restore::compare(
        &cx.project,
        checkpoint,
        &checkpoint::clean_dirs(&params.dirs)?,
        cx.cancel(),
    )?;
    let is_deleted = |path: &String| files.missing.binary_search(path).is_ok();
    let changed: Vec<_> = files
        .writes
        .iter()
        .map(|entry| &entry.path)
        .filter(|path| !is_deleted(path))
        .collect();
    let heading = format!(
        "Since checkpoint {id}: {} changed, {} added, {} deleted; {}.",
        text::count(changed.len(), "file"),
        files.created.len(),
        files.missing.len(),
        text::count(data.len(), "data change")
    );
    let lines = changed
        .iter()
        .map(|path| format!("changed {path}"))
        .chain(files.created.iter().map(|path| format!("added {path}")));
    Ok(paged(
        heading,
        lines
            .chain(files.missing.iter().map(|path| format!("deleted {path}")))
            .chain(data)
            .collect(),
        params.offset,
    ))
}
