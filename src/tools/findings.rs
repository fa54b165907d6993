//! What `odoo_validate` and `odoo_security_scan` share: the folder, the page of findings, and the evidence.

use std::path::PathBuf;

use super::page;
use crate::checks::Finding;
use crate::context::Context;
use crate::error::{Result, refuse};
use crate::source;
use crate::store::files;

pub fn folder(cx: &Context, parameter: &str, typed: &str) -> Result<PathBuf> {
    if typed.trim().is_empty() {
        refuse!("{parameter} is empty. Give a folder from the project's root, or \".\" for all of the project.");
    }
    let path = cx.project.environment.expand(&cx.project.root, typed);
    let real = files::resolve(&path);
    // Odoo knows a linked module by the name of the link.
    Ok(match path.parent().zip(path.file_name()) {
        Some((parent, name))
            if real.file_name() != Some(name) && real != cx.project.root && source::is_module(&real) =>
        {
            files::resolve(parent).join(name)
        }
        _ => real,
    })
}

/// `summary`, then as many findings from `offset` on as fit.
pub fn page(cx: &Context, summary: &str, findings: &[Finding], offset: usize) -> String {
    let rows = findings.iter().skip(offset).map(|finding| format!("{}\n  hint: {}", finding.headline(), finding.hint));
    let rows = page::fitting(rows, page::BUDGET.saturating_sub(summary.chars().count()).max(2000));
    let end = offset.saturating_add(rows.len());
    let more = match findings.len() {
        total if end < total => {
            Some(format!("Findings {} to {end} of {total}. Call again with offset={end} for more.", offset + 1))
        }
        total if offset >= total && offset > 0 => Some(format!("offset is past the last of the {total} findings.")),
        _ => None,
    };
    cx.redactor
        .known(&[summary.to_owned()].into_iter().chain(rows).chain(more).collect::<Vec<_>>().join("\n"))
        .to_string()
}

/// Whether some file went unchecked.
pub fn has_gap(findings: &[Finding]) -> bool {
    findings.iter().any(Finding::is_gap)
}
