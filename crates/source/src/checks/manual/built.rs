//! The files that are built from the fragments: `README.rst` and the page for Odoo's Apps.

use sdd_base::text::regex;

use super::files::read;
use super::rules::{DARK, INDEX_ALT, NO_INDEX, OUTDATED, SCAFFOLDED};
use crate::addons::Module;
use crate::addons::file::Text;
use crate::checks::Finding;
use crate::manual::build::{self, README, Standing};
use crate::manual::{INDEX, SCAFFOLD};

const BUILD: &str = "Run operation=build.";
const WRITE_AND_BUILD: &str = "Write the fragments, then run operation=build.";

pub fn check(module: &Module, findings: &mut Vec<Finding>) {
    for path in [README, INDEX] {
        if is_outdated(module, path) {
            let message = "The fragments or the manifest have changed since it was built.";
            findings.push(Finding::new(OUTDATED, path, 1, message, BUILD));
        }
    }
    if read(&module.dir, README).is_some_and(|readme| readme.content.contains(SCAFFOLD)) {
        let message = "It was built from a scaffold.";
        findings.push(Finding::new(
            SCAFFOLDED,
            README,
            1,
            message,
            WRITE_AND_BUILD,
        ));
    }
    match read(&module.dir, INDEX) {
        Some(page) => check_page(&page, findings),
        None => {
            let message = "The module has no page for Odoo's Apps.";
            findings.push(Finding::new(NO_INDEX, INDEX, 0, message, BUILD));
        }
    }
}

/// Whether the file was generated, and a build would now give another text.
fn is_outdated(module: &Module, path: &'static str) -> bool {
    let Standing::Generated(language) = build::standing(&module.dir.join(path)) else {
        return false;
    };
    let Ok(fresh) = build::compile(module, &language) else {
        return false;
    };
    let Some(text) = read(&module.dir, path) else {
        return false;
    };
    let on_disk = text.content.replace("\r\n", "\n");
    let is_current = fresh
        .iter()
        .any(|built| built.path == path && built.text == on_disk);
    !is_current
}

fn check_page(page: &Text, findings: &mut Vec<Finding>) {
    if let Some(offset) = page.content.find(SCAFFOLD) {
        let message = "The page is a scaffold.";
        findings.push(Finding::new(
            SCAFFOLDED,
            INDEX,
            page.line(offset),
            message,
            WRITE_AND_BUILD,
        ));
    }
    if !page.content.contains("oe_dark") {
        let message = "The page has no `oe_dark` section.";
        let hint = "Check that it can be read in dark mode.";
        findings.push(Finding::new(DARK, INDEX, 1, message, hint));
    }
    for image in regex!(r"(?i)<img\b[^>]*>").find_iter(&page.content) {
        if !regex!(r"(?i)\salt\s*=").is_match(image.as_str()) {
            let line = page.line(image.start());
            let message = "This image has no `alt`.";
            findings.push(Finding::new(
                INDEX_ALT,
                INDEX,
                line,
                message,
                "Say what it shows.",
            ));
        }
    }
}
