//! What a call asks to run, once that has been checked.

use std::path::Path;

use odoo_source::addons;
use sdd_base::{refuse, regex, text};

use crate::context::Context;
use crate::error::Result;
use crate::tools::findings;
use crate::tools::tests::types::Params;

const DEFAULT_SECONDS: u64 = 900;
const MAX_SECONDS: u64 = 7200;

pub struct Options {
    /// The module's technical name.
    pub module: String,
    /// The module's folder, from the project's root.
    pub folder: String,
    /// For Odoo's `--test-tags`. They select no test of another module.
    pub tags: String,
    /// After this time the run is stopped.
    pub seconds: u64,
}

impl Options {
    pub fn check(cx: &Context, params: &Params, dir: &Path) -> Result<Self> {
        let Some(folder) = findings::in_project(cx, dir) else {
            refuse!(
                "{} is outside the project. run takes one of the project's modules.",
                dir.display()
            )
        };
        let module = addons::name_of(&cx.project.root, &folder);
        let tags = tags_within(&module, params.tags.as_deref().unwrap_or_default())?;
        let options = Self {
            module,
            folder,
            tags,
            seconds: seconds_of(params)?,
        };
        if !params.criteria.is_empty() && !options.is_whole_suite() {
            refuse!("criteria are checked by the whole suite, so they take no tags.");
        }
        Ok(options)
    }

    pub fn is_whole_suite(&self) -> bool {
        self.tags == format!("/{}", self.module)
    }
}

pub fn seconds_of(params: &Params) -> Result<u64> {
    let seconds = params.timeout_seconds.unwrap_or(DEFAULT_SECONDS);
    if !(1..=MAX_SECONDS).contains(&seconds) {
        refuse!("timeout_seconds must be from 1 to {MAX_SECONDS}.");
    }
    Ok(seconds)
}

/// Odoo's tags, each kept to this module.
fn tags_within(module: &str, typed: &str) -> Result<String> {
    let mut tags = Vec::new();
    for typed_tag in typed.split(',').map(str::trim) {
        if typed_tag.is_empty() {
            continue;
        }
        let Some(tag) = tag_within(module, typed_tag) else {
            refuse!(
                "{} is no tag of {module}. Write [-][tag][:Class][.method], with commas between.",
                text::quote(typed_tag, 80)
            )
        };
        tags.push(tag);
    }
    // With nothing but exclusions, Odoo would run the tests of every module.
    if tags.iter().all(|tag| tag.starts_with('-')) {
        tags.insert(0, format!("/{module}"));
    }
    Ok(tags.join(","))
}

/// `None` for what is no tag, and for a tag that names another module.
fn tag_within(module: &str, typed: &str) -> Option<String> {
    let parts = regex!(r"(?-u)^([+-]?[\w*]*)(?:/(\w+))?((?::\w+)?(?:\.\w+)?)$").captures(typed)?;
    if parts.get(2).is_some_and(|named| named.as_str() != module) {
        return None;
    }
    let tag = &parts[1];
    let class_and_method = &parts[3];
    Some(format!("{tag}/{module}{class_and_method}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_stay_within_the_module() {
        let tags = |typed| tags_within("m", typed).ok();
        assert_eq!(tags("").unwrap(), "/m");
        assert_eq!(tags("-slow").unwrap(), "/m,-slow/m");
        assert_eq!(
            tags(":A.test_b, /m.test_c,post_install").unwrap(),
            "/m:A.test_b,/m.test_c,post_install/m"
        );
        for bad in ["/other", "a b", "a --dev=all"] {
            assert_eq!(tags(bad), None);
        }
    }
}
