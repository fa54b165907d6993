//! What the tools that check a module share: its folder, and the page of findings.

use std::path::{Path, PathBuf};

use odoo_source::addons;
use odoo_source::checks::Finding;
use sdd_base::disk::slashed;
use sdd_base::{disk, refuse, text};

use super::page;
use crate::context::Context;
use crate::error::Result;

pub fn folder(cx: &Context, parameter: &str, typed: &str) -> Result<PathBuf> {
    if typed.trim().is_empty() {
        refuse!(
            "{parameter} is empty. Give a folder from the project's root, or \".\" for all of the project."
        );
    }
    let path = cx.project.environment.expand(&cx.project.root, typed);
    let real = disk::resolve(&path);
    // Odoo knows a linked module by the name of the link.
    Ok(match path.parent().zip(path.file_name()) {
        Some((parent, name))
            if real.file_name() != Some(name)
                && real != cx.project.root
                && addons::is_module(&real) =>
        {
            disk::resolve(parent).join(name)
        }
        _ => real,
    })
}

pub fn module_folder(cx: &Context, typed: &str) -> Result<PathBuf> {
    let dir = folder(cx, "module_dir", typed)?;
    if !addons::is_module(&dir) {
        let near = text::did_you_mean(
            typed,
            addons::modules_under(&cx.project.root).map(|folder| slashed(&folder)),
        );
        refuse!(
            "{} has no __manifest__.py. Give one module's folder.{near}",
            text::quote(typed, 200)
        );
    }
    Ok(dir)
}

/// The module's folder from the project's root, if it is inside, or linked into it.
pub fn in_project(cx: &Context, dir: &Path) -> Option<String> {
    let linked = || {
        addons::find(&cx.project.root, &dir.file_name()?.to_string_lossy())
            .filter(|found| disk::resolve(&cx.project.root.join(found)) == dir)
    };
    dir.strip_prefix(&cx.project.root)
        .ok()
        .map(slashed)
        .or_else(linked)
}

/// Before writing into a module. One that is only linked in is beyond the host's sandbox, and in no checkpoint.
pub fn require_own(cx: &Context, dir: &Path) -> Result<()> {
    let real = disk::resolve(dir);
    if !real.starts_with(&cx.project.root) {
        refuse!(
            "{} is outside the project, where the plugin writes nothing. Ask the person to move the module in, or to \
             open a folder that holds it as the project.",
            real.display()
        );
    }
    cx.project.require_writable()
}

/// `summary`, then as many findings from `offset` on as fit.
pub fn page(cx: &Context, summary: &str, findings: &[Finding], offset: usize) -> String {
    let row = |finding: &Finding| {
        if finding.hint.is_empty() {
            finding.headline()
        } else {
            format!("{}\n  hint: {}", finding.headline(), finding.hint)
        }
    };
    let rows = findings.iter().skip(offset).map(row);
    let rows = page::fitting(
        rows,
        page::BUDGET
            .saturating_sub(summary.chars().count())
            .max(2000),
    );
    let end = offset.saturating_add(rows.len());
    let more = match findings.len() {
        total if end < total => Some(format!(
            "Findings {} to {end} of {total}. Call again with offset={end} for more.",
            offset + 1
        )),
        total if offset >= total && offset > 0 => {
            Some(format!("offset is past the last of the {total} findings."))
        }
        _ => None,
    };
    cx.redactor
        .known(
            &[summary.to_owned()]
                .into_iter()
                .chain(rows)
                .chain(more)
                .collect::<Vec<_>>()
                .join("\n"),
        )
        .to_string()
}

/// Whether some file went unchecked.
pub fn has_gap(findings: &[Finding]) -> bool {
    findings.iter().any(Finding::is_gap)
}
