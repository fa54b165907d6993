//! What the tools that check a module share: its folder, and the page of findings.

use std::path::{Path, PathBuf};

use odoo_source::addons;
use odoo_source::checks::Finding;
use sdd_base::disk::slashed;
use sdd_base::{disk, refuse, text};

use super::page;
use crate::context::Context;
use crate::error::Result;

/// An optional parameter's value. An empty one counts as left out.
pub fn given(typed: Option<&str>) -> Option<&str> {
    typed.filter(|typed| !typed.is_empty())
}

/// The absolute path, with links resolved, of the folder that was typed for this parameter.
pub fn folder(cx: &Context, parameter: &str, typed: &str) -> Result<PathBuf> {
    if typed.trim().is_empty() {
        refuse!(
            "{parameter} is empty. Give a folder from the project's root, or \".\" for all of the \
             project."
        );
    }
    let path = cx.project.environment.expand(&cx.project.root, typed);
    let real = disk::resolve(&path);
    // Odoo knows a linked module by the name of the link.
    if let Some(parent) = path.parent()
        && let Some(name) = path.file_name()
        && real.file_name() != Some(name)
        && real != cx.project.root
        && addons::is_module(&real)
    {
        return Ok(disk::resolve(parent).join(name));
    }
    Ok(real)
}

/// [`folder`] for `module_dir`, where that must be one module.
pub fn module_folder(cx: &Context, typed: &str) -> Result<PathBuf> {
    let dir = folder(cx, "module_dir", typed)?;
    if !addons::is_module(&dir) {
        let modules = addons::modules_under(&cx.project.root).map(|folder| slashed(&folder));
        let hint = text::did_you_mean(typed, modules);
        refuse!(
            "{} has no __manifest__.py. Give one module's folder.{hint}",
            text::quote(typed, 200)
        );
    }
    Ok(dir)
}

/// The module's folder from the project's root, if it is inside, or linked into it.
pub fn in_project(cx: &Context, dir: &Path) -> Option<String> {
    let root = &cx.project.root;
    if let Ok(inside) = dir.strip_prefix(root) {
        return Some(slashed(inside));
    }
    let link = addons::find(root, &dir.file_name()?.to_string_lossy())?;
    (disk::resolve(&root.join(&link)) == dir).then_some(link)
}

/// Call this before writing into a module. One that is only linked in is beyond the host's sandbox,
/// and in no checkpoint.
pub fn require_own(cx: &Context, dir: &Path) -> Result<()> {
    let real = disk::resolve(dir);
    if !real.starts_with(&cx.project.root) {
        refuse!(
            "{} is outside the project, where the plugin writes nothing. Ask the person to move \
             the module in, or to open a folder that holds it as the project.",
            real.display()
        );
    }
    cx.project.require_writable()
}

/// `summary`, then as many findings from `offset` on as fit.
pub fn page(cx: &Context, summary: &str, findings: &[Finding], offset: usize) -> String {
    let text = page::of_rows(summary, findings.iter().map(row), offset, "Findings");
    cx.redactor.known(&text).into_owned()
}

fn row(finding: &Finding) -> String {
    if finding.hint.is_empty() {
        finding.headline()
    } else {
        format!("{}\n  hint: {}", finding.headline(), finding.hint)
    }
}

/// Whether some file went unchecked.
pub fn has_gap(findings: &[Finding]) -> bool {
    findings.iter().any(Finding::is_gap)
}
