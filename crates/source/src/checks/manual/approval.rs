//! Which findings keep the documentation of a change from being approved.

use std::fs;
use std::path::Path;

use sdd_base::text::regex;

use super::files::read_or_empty;
use super::occasion::Before;
use super::rules::{CHANGELOG, DIAGRAM, IMAGE, OUTDATED, SCAFFOLDED, SUMMARY, VERSION};
use crate::addons::MANIFEST;
use crate::checks::{Finding, Severity};

/// Whether it keeps the documentation from being approved.
pub fn is_blocking(finding: &Finding) -> bool {
    finding.is_error() || (finding.rule == SCAFFOLDED.id && finding.severity == Severity::Warn)
}

/// Turns into an INFO each blocking finding that the module had before the change, and drops the
/// other findings that it had. A change answers for its changelog entry and for what it touched, not
/// for the manual that the module never had.
pub fn excuse_older(findings: &mut Vec<Finding>, dir: &Path, before: Before) {
    findings.retain(|finding| is_blocking(finding) || !is_older_advice(finding, dir, before));
    for finding in findings {
        if is_blocking(finding) && is_older(finding, dir, before) {
            finding.severity = Severity::Info;
            finding.message += " That is older than this change.";
        }
    }
}

fn is_older_advice(finding: &Finding, dir: &Path, before: Before) -> bool {
    // It names the built file, and is about the fragments.
    if finding.rule == OUTDATED.id {
        return false;
    }
    if finding.rule == SUMMARY.id {
        return !regex!(r#"['"]summary['"]"#).is_match(&before(MANIFEST));
    }
    // A diagram is about the models, which may be new although its file is not.
    if finding.rule == DIAGRAM.id {
        return false;
    }
    is_older(finding, dir, before) || is_on_older_line(finding, dir, before)
}

fn is_on_older_line(finding: &Finding, dir: &Path, before: Before) -> bool {
    let now = read_or_empty(dir, &finding.file);
    let index = (finding.line as usize).checked_sub(1);
    let Some(line) = index.and_then(|index| now.lines().nth(index)) else {
        return false;
    };
    let old = before(&finding.file);
    old.lines().any(|known| known.trim() == line.trim())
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
