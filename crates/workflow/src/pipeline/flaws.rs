//! The security findings of a change, told apart from those that its modules had before.

use odoo_source::addons;
use odoo_source::checks::NOT_READ;
use odoo_source::checks::security::{
    Flaw, {self},
};
use sdd_base::refuse;

use super::Spec;
use super::change::{
    Change, {self},
};
use crate::checkpoint::{
    Packs, Tree, {self},
};
use crate::context::Context;
use crate::error::Result;

const MAX_TO_ACCEPT: usize = 20;

#[derive(Default)]
pub struct Flaws {
    pub new: Vec<Flaw>,
    pub older: Vec<Flaw>,
}

fn at_base(packs: &Packs, base: &Tree, module: &change::Module) -> Vec<Flaw> {
    let inside = |path: &str| path[module.dir.len()..].trim_start_matches('/').to_owned();
    let paths: Vec<_> = base
        .under(&module.dir)
        .iter()
        .map(|entry| inside(&entry.path))
        .filter(|path| security::is_scanned(path))
        .collect();
    let read = |path: &str| {
        let entry = base
            .get(&addons::path_in(&module.dir, path))
            .expect("the path is from this tree");
        security::decode(path, entry.bytes, || packs.bytes(&entry.digest))
    };
    security::scan_files(&module.name, &paths, &read).flaws
}

impl Flaws {
    pub fn of(cx: &Context, spec: &Spec, change: &Change) -> Result<Self> {
        let (base, packs, root, cancel) = (
            change::base_tree(&cx.project, spec),
            Packs::open(&cx.project)?,
            &cx.project.root,
            cx.cancel(),
        );
        let mut flaws = Self::default();
        for module in change.modules.iter().filter(|module| module.now.is_some()) {
            let (mut before, now) = addons::on_workers(|| {
                (
                    at_base(&packs, &base, module),
                    security::scan_path(&root.join(&module.dir), cancel),
                )
            });
            let has_gap = now.flaws.iter().any(|flaw| flaw.finding.is_gap());
            let files = if has_gap {
                checkpoint::scan_module(&cx.project, &module.dir, cancel)?
            } else {
                Tree::default()
            };
            let is_untouched = |file: &str| {
                let digest =
                    |tree: &Tree| Some(tree.get(&addons::path_in(&module.dir, file))?.digest);
                digest(&base).is_some() && digest(&base) == digest(&files)
            };
            for flaw in now.flaws {
                // Nobody can tell what is new in a changed file that cannot be read.
                let is_opaque = flaw.finding.is_gap()
                    && (flaw.finding.rule != NOT_READ.id || !is_untouched(&flaw.finding.file));
                let old = before
                    .iter()
                    .position(|old| old.is_same(&flaw) && !is_opaque)
                    .map(|at| before.swap_remove(at));
                if old.is_some() {
                    &mut flaws.older
                } else {
                    &mut flaws.new
                }
                .push(flaw.under(&module.dir));
            }
        }
        Ok(cancel.check().map(|()| flaws)?)
    }
}

/// What DONE needs the person to accept.
pub fn blocking(cx: &Context, spec: &Spec, change: &Change) -> Result<Vec<String>> {
    if !cx.project.config.security_review_required {
        return Ok(Vec::new());
    }
    let mut flaws = Flaws::of(cx, spec, change)?.new;
    flaws.retain(|flaw| flaw.finding.is_error() || flaw.finding.is_gap());
    if flaws.len() > MAX_TO_ACCEPT {
        refuse!(
            "Not ready for DONE: the change has {} new security findings, too many to put to the person. Run odoo_security_scan, and fix them.",
            flaws.len()
        );
    }
    Ok(flaws.iter().map(Flaw::headline).collect())
}
