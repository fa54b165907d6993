//! What changed since a checkpoint.

use sdd_base::text;

use super::choice;
use super::params::Params;
use crate::checkpoint::{self, Checkpoint, Difference};
use crate::context::Context;
use crate::data::{self, report};
use crate::error::Result;
use crate::tools::page;

/// How many effects of one call are named.
const EFFECTS_SHOWN: usize = 5;
const LINE_CHARS: usize = 1500;

/// The changes to Odoo.
pub fn journal(cx: &Context, params: &Params) -> Result<String> {
    let checkpoint = choice::named_or_active(cx, params)?;
    let lines = data_lines(cx, &checkpoint)?;
    let heading = format!(
        "Since checkpoint {}: {} not undone.",
        checkpoint.id,
        text::count(lines.len(), "data change")
    );
    Ok(paged(heading, lines, params.offset))
}

/// The changes to files, and then those to Odoo.
pub fn diff(cx: &Context, params: &Params) -> Result<String> {
    let checkpoint = choice::named_or_active(cx, params)?;
    let data = data_lines(cx, &checkpoint)?;
    let dirs = checkpoint::clean_dirs(&params.dirs)?;
    let files = Difference::since(&cx.project, &checkpoint, &dirs, cx.cancel())?;
    let changed: Vec<_> = files.changed().collect();
    let heading = format!(
        "Since checkpoint {}: {} changed, {} added, {} deleted; {}.",
        checkpoint.id,
        text::count(changed.len(), "file"),
        files.created.len(),
        files.deleted.len(),
        text::count(data.len(), "data change")
    );
    let mut lines = Vec::new();
    lines.extend(changed.iter().map(|path| format!("changed {path}")));
    lines.extend(files.created.iter().map(|path| format!("added {path}")));
    lines.extend(files.deleted.iter().map(|path| format!("deleted {path}")));
    lines.extend(data);
    Ok(paged(heading, lines, params.offset))
}

/// A line for each call since the checkpoint that is not undone.
fn data_lines(cx: &Context, since: &Checkpoint) -> Result<Vec<String>> {
    let entries = data::entries_since(&cx.project, since)?;
    let line = |entry| text::clip(&report::entry_line(entry, EFFECTS_SHOWN), LINE_CHARS);
    Ok(entries.iter().map(line).collect())
}

/// The heading, and as many of the lines from `offset` on as fit.
fn paged(heading: String, lines: Vec<String>, offset: usize) -> String {
    let all = lines.len();
    let shown = page::fitting(lines.into_iter().skip(offset), page::BUDGET);
    let next = offset.saturating_add(shown.len());
    let mut page = vec![heading];
    page.extend(shown);
    if next < all {
        let more = all - next;
        page.push(format!(
            "[TRUNCATED: {more} more; call again with offset={next}.]"
        ));
    }
    page.join("\n")
}
