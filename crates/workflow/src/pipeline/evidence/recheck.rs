//! Looking again at what a stored check saw.

use std::fs;
use std::path::Path;

use odoo_client::{Client, modules};
use odoo_source::addons::{self, FileKind};
use sdd_base::digest::Digest;

use crate::context::Context;
use crate::error::Result;
use crate::functional::recovery::verify;
use crate::pipeline::spec::Check;
use crate::project::Project;

/// Asks the server again, and changes nothing. A check that does not need the server holds for as
/// long as the code is the same.
pub fn still_holds(cx: &Context, client: &Client, check: &Check) -> Result<bool> {
    match check {
        Check::Batches { spec, batches, .. } => verify::still_hold(cx, spec, batches),
        Check::Postcondition {
            model,
            condition,
            context,
        } => Ok(condition.evaluate(client, model, context)?.holds),
        Check::Installs { modules: names } => {
            let on_server = modules::read(client, names)?;
            let installed = on_server.iter().filter(|module| module.is_installed());
            Ok(installed.count() == names.len())
        }
        Check::Tests { .. }
        | Check::FinalChecks { .. }
        | Check::Validates { .. }
        | Check::ScansClean { .. }
        | Check::Documented { .. }
        | Check::Translated { .. } => Ok(true),
    }
}

/// The digest of the documentation or the translations that the check reads. They are no part of
/// the change's digest.
pub(super) fn prose_digest(project: &Project, check: &Check) -> Option<Digest> {
    let is_translation = |path: &str| path.starts_with("i18n/");
    match check {
        Check::Documented { dir } => {
            let dirs = std::slice::from_ref(dir);
            Some(digest_of_prose(project, dirs, |path| !is_translation(path)))
        }
        Check::Translated { dirs, .. } => Some(digest_of_prose(project, dirs, is_translation)),
        Check::Postcondition { .. }
        | Check::Installs { .. }
        | Check::FinalChecks { .. }
        | Check::Tests { .. }
        | Check::Validates { .. }
        | Check::ScansClean { .. }
        | Check::Batches { .. } => None,
    }
}

fn digest_of_prose(project: &Project, dirs: &[String], is_read: impl Fn(&str) -> bool) -> Digest {
    let mut parts = Vec::new();
    for dir in dirs {
        let dir = project.root.join(dir);
        for path in addons::files_of(&dir, &|_| true) {
            if addons::kind_of(&path) == FileKind::Prose && is_read(&path) {
                let digest = Digest::of(content_or_empty(&dir.join(&path)));
                parts.push(format!("{path} {digest}"));
            }
        }
    }
    Digest::of_parts(parts)
}

fn content_or_empty(file: &Path) -> Vec<u8> {
    if !file.is_file() {
        return Vec::new();
    }
    fs::read(file).unwrap_or_default()
}
