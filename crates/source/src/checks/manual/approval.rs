//! Which findings keep the documentation of a change from being approved.

use std::fs;
use std::path::Path;

use sdd_base::text::regex;

use super::occasion::Before;
use super::rules::{CHANGELOG, IMAGE, SCAFFOLDED, VERSION};
use crate::addons::MANIFEST;
use crate::checks::{Finding, Severity};

/// Whether it keeps the documentation from being approved.
pub fn is_blocking(finding: &Finding) -> bool {
    finding.is_error() || (finding.rule == SCAFFOLDED.id && finding.severity == Severity::Warn)
}

/// Turns into an INFO each blocking finding that the module had before the change. A change answers
/// for its changelog entry and for what it touched, not for the manual that the module never had.
pub fn excuse_older(findings: &mut [Finding], dir: &Path, before: Before) {
    for finding in findings {
        if is_blocking(finding) && is_older(finding, dir, before) {
            finding.severity = Severity::Info;
            finding.message += " That is older than this change.";
        }
    }
}

fn is_older(finding: &Finding, dir: &Path, before: Before) -> bool {
    if finding.rule == CHANGELOG.id {
        return false;
    }
    if finding.rule == VERSION.id {
        let good_version = regex!(r#"['"]version['"]\s*:\s*['"]\d+(\.\d+){4}['"]"#);
        return !good_version.is_match(&before(MANIFEST));
    }
    if finding.rule == IMAGE.id && image_was_there(finding, before) {
        return false;
    }
    // A missing fragment is named as `.md`, and the change may have removed it as `.rst`.
    is_untouched(dir, &finding.file, before)
        && is_untouched(dir, &finding.file.replace(".md", ".rst"), before)
}

/// Whether the image that the finding quotes was in the module before the change.
fn image_was_there(finding: &Finding, before: Before) -> bool {
    let mut names = regex!(r#"([^/"]+)""#).captures_iter(&finding.message);
    names.any(|name| !before(&format!("static/description/{}", &name[1])).is_empty())
}

fn is_untouched(dir: &Path, path: &str, before: Before) -> bool {
    let old = before(path);
    let now = fs::read(dir.join(path)).unwrap_or_default();
    old == String::from_utf8_lossy(&now)
}
