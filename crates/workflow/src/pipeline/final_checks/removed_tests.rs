//! The tests that a change has removed. "All tests pass" says less without them.

use std::collections::BTreeSet;

use odoo_source::addons::{self, suite::Suite};
use sdd_base::AtPath;
use sdd_base::text::{self, regex};

use crate::checkpoint::Packs;
use crate::error::Result;
use crate::pipeline::evidence::change::{self, Module};
use crate::pipeline::spec::Spec;
use crate::project::Project;

/// `None` if the module still has each test that the base checkpoint has.
pub fn line(project: &Project, spec: &Spec, module: &Module) -> Result<Option<String>> {
    let packs = Packs::open(project)?;
    let base = change::base_tree(project, spec);
    let mut removed = BTreeSet::new();
    for entry in base.under(&addons::path_in(&module.dir, "tests")) {
        if !regex!(r"/test_\w*\.py$").is_match(&entry.path) {
            continue;
        }
        let path = project.root.join(&entry.path);
        let bytes = packs
            .bytes(&entry.digest)
            .at("read the checkpoint's copy of", &path)?;
        let source = String::from_utf8_lossy(&bytes);
        let tests = regex!(r"(?m)^[ \t]+def (test\w*)\(").captures_iter(&source);
        removed.extend(tests.map(|found| found[1].to_owned()));
    }
    let suite = Suite::read(&project.root.join(&module.dir));
    for method in suite.classes().flat_map(|(_, class)| &class.methods) {
        removed.remove(&method.name);
    }
    if removed.is_empty() {
        return Ok(None);
    }
    let names = text::list(removed, 20);
    Ok(Some(format!(
        "These tests were removed or renamed: {names}."
    )))
}
