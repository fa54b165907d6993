//! The security findings of a change, told apart from those that its modules had before.

use odoo_source::addons;
use odoo_source::checks::NOT_READ;
use odoo_source::checks::security::{self, Flaw};

use super::change::{self, Change, Module};
use crate::checkpoint::{self, Packs, Tree};
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::spec::Spec;

/// What the security scan finds in the changed modules, with paths from the project's root. A spec
/// answers only for the new findings.
#[derive(Default)]
pub struct Flaws {
    pub new: Vec<Flaw>,
    /// The base checkpoint has these too.
    pub older: Vec<Flaw>,
}

impl Flaws {
    /// It scans each changed module twice: as it is now, and as it was.
    pub fn of(cx: &Context, spec: &Spec, change: &Change) -> Result<Self> {
        let base = change::base_tree(&cx.project, spec);
        let packs = Packs::open(&cx.project)?;
        let mut flaws = Self::default();
        for module in change.existing_modules() {
            flaws.add_module(cx, &packs, &base, module)?;
        }
        cx.cancel().check()?;
        Ok(flaws)
    }

    fn add_module(
        &mut self,
        cx: &Context,
        packs: &Packs,
        base: &Tree,
        module: &Module,
    ) -> Result<()> {
        let dir = cx.project.root.join(&module.dir);
        let cancel = cx.cancel();
        let mut before = addons::on_workers(|| scan_base(packs, base, module));
        let now = addons::on_workers(|| security::scan_path(&dir, cancel)).flaws;
        // The files are compared only to judge gaps.
        let files = if now.iter().any(|flaw| flaw.finding.is_gap()) {
            checkpoint::scan_module(&cx.project, &module.dir, cancel)?
        } else {
            Tree::default()
        };
        for flaw in now {
            if !may_hide_something_new(&flaw, module, base, &files)
                && let Some(index) = before.iter().position(|old| old.is_same(&flaw))
            {
                // One old finding excuses one finding, and not also a copy of it.
                before.swap_remove(index);
                self.older.push(flaw.under(&module.dir));
            } else {
                self.new.push(flaw.under(&module.dir));
            }
        }
        Ok(())
    }
}

/// Whether DONE needs the finding fixed or accepted, if it is new.
pub fn is_serious(flaw: &Flaw) -> bool {
    flaw.finding.is_error() || flaw.finding.is_gap()
}

fn scan_base(packs: &Packs, base: &Tree, module: &Module) -> Vec<Flaw> {
    let paths: Vec<_> = base
        .under(&module.dir)
        .iter()
        .map(|entry| change::path_inside(&module.dir, &entry.path).to_owned())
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

/// Nobody can tell what is new in a changed file that cannot be read. So a gap in the scan is old
/// only if it is a file that was not read, and that file has not changed.
fn may_hide_something_new(flaw: &Flaw, module: &Module, base: &Tree, now: &Tree) -> bool {
    let finding = &flaw.finding;
    if !finding.is_gap() {
        return false;
    }
    let path = addons::path_in(&module.dir, &finding.file);
    let is_untouched = match (base.get(&path), now.get(&path)) {
        (Some(old), Some(new)) => old.digest == new.digest,
        _ => false,
    };
    finding.rule != NOT_READ.id || !is_untouched
}
