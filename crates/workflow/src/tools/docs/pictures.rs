//! `operation=pictures`: the screenshots of a module's last smoke run, in its manual.

use std::fs;
use std::path::Path;

use odoo_source::addons;
use odoo_source::manual::Fragment;
use sdd_base::{AtPath, disk, refuse, regex};

use crate::context::Context;
use crate::error::Result;
use crate::pipeline::documents::page::literal;
use crate::pipeline::evidence::claim;
use crate::store::files;

const USAGE: &str = "readme/USAGE.md";
const FOLDER: &str = "static/description";
const PREFIX: &str = "smoke-screen-";

/// Copies the pictures of the screens that work, and shows them at the end of the fragment on
/// usage, in place of the last ones. Returns the files that it has written.
pub fn add(cx: &Context, dir: &Path) -> Result<Vec<String>> {
    let spec = claim::open_spec(cx)?;
    let checks = spec.evidence.final_checks.get(&addons::name_of(dir, ""));
    let mut pictures: Vec<_> = checks.iter().flat_map(|checks| &checks.pictures).collect();
    pictures.retain(|picture| !picture.shows_fault && spec.dir.join(&picture.file).is_file());
    if pictures.is_empty() {
        refuse!(
            "The spec has no screenshot of this module. odoo_tests operation=smoke takes them."
        );
    }
    let has_both = ["DESCRIPTION", "USAGE"].map(|name| Fragment::find(dir, name));
    if !matches!(&has_both, [Some(_), Some(usage)] if usage.path == USAGE) {
        refuse!(
            "The pictures go in {USAGE}, beside a DESCRIPTION. operation=scaffold starts both."
        );
    }
    let folder = dir.join(FOLDER);
    files::refuse_links(dir, &folder)?;
    files::refuse_links(dir, &dir.join(USAGE))?;
    fs::create_dir_all(&folder).at("create", &folder)?;
    for name in disk::names_in(&folder)? {
        if regex!(r"^smoke-screen-\d+\.png$").is_match(&name) {
            files::remove(&folder.join(name))?;
        }
    }

    let old = files::read_text(&dir.join(USAGE))?.unwrap_or_default();
    let earlier = regex!(r"\s*!\[.*\]\(\.\./static/description/smoke-screen-\d+\.png\)");
    let mut usage = earlier.replace_all(&old, "").trim_end().to_owned();
    let mut written = Vec::new();
    for (number, picture) in (1..).zip(pictures) {
        let file = format!("{FOLDER}/{PREFIX}{number}.png");
        let source = spec.dir.join(&picture.file);
        files::write_keeping_mode(&dir.join(&file), fs::read(&source).at("read", &source)?)?;
        usage += &format!("\n\n![{}](../{file})", literal(&picture.title));
        written.push(file);
    }
    files::write_keeping_mode(&dir.join(USAGE), usage + "\n")?;
    written.push(USAGE.to_owned());
    Ok(written)
}
